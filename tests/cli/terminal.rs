//! `puz play`, the progress display and colour, through a pseudo-terminal.

use std::process::Command;

use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};

use crate::folder;

const PATIENCE_MS: u64 = 60_000;
const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";
const LEAVE_SCREEN: &str = "\x1b[?1049l";
const CLEAR_LINE: &str = "\x1b[2K";

struct Terminal(PtySession);

impl Terminal {
    fn new(command: Command) -> Self {
        Self(spawn_command(command, Some(PATIENCE_MS)).unwrap())
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        self.0.exp_string(text).unwrap();
        self
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.0.send(keys).and_then(|_| self.0.flush()).unwrap();
        self
    }

    /// What it writes until it ends.
    #[track_caller]
    fn exits(&mut self, code: i32) -> String {
        let rest = self.0.exp_eof().unwrap();
        let status = self.0.process().wait().unwrap();
        assert!(matches!(status, WaitStatus::Exited(_, own) if own == code), "{status:?}: {rest}");
        rest
    }
}

#[test]
fn arrows_play_and_u_undoes() {
    let folder = folder::with(&["eight"]);
    let mut game = Terminal::new(folder.command("play eight.puz --set start=123/456/.78"));
    game.shows("8-puzzle: 0 moves").shows("slide(4, down)").shows("slide(7, left)").shows("q quit");
    game.press(UP).shows("no move goes up");
    game.press(DOWN).shows(": 1 move").press("u").shows(": 0 moves");
    game.press(LEFT).shows(": 1 move").press(LEFT).shows("solved in 2 moves");
    let farewell = game.press("q").shows(LEAVE_SCREEN).exits(0);
    assert!(farewell.ends_with("solved in 2 moves\r\nslide(7, left) slide(8, left)\r\n"), "{farewell}");
}

#[test]
fn the_keys_reach_every_direction_of_hexagons_and_cubes() {
    let [home, page_up, page_down] = ["\x1b[H", "\x1b[5~", "\x1b[6~"];
    let walks = [
        (
            "3 by 3 of hexagons",
            [page_down, page_down, home, page_up],
            "go(down_right) go(down_right) go(up_left) go(up_right)",
        ),
        ("2 by 2 by 3", [page_down, page_down, page_up, DOWN], "go(back) go(back) go(front) go(down)"),
    ];
    for (grid, keys, moves) in walks {
        let folder = folder::with(&[]);
        folder.write(
            "a.puz",
            format!("grid {grid}\nvar at: cells = cells[1]\nmove go(d in dirs) {{ at = at + d }}\nexplore"),
        );
        let mut game = Terminal::new(folder.command("play a.puz"));
        game.shows("q quit").press(&keys.concat()).shows(": 4 moves");
        let farewell = game.press("q").shows(LEAVE_SCREEN).exits(0);
        assert!(farewell.contains(moves), "{farewell}");
    }
}

#[test]
fn a_hint_and_the_solution_start_from_the_present_position() {
    let folder = folder::with(&["river"]);
    let mut game = Terminal::new(folder.command("play river.puz"));
    game.shows("q quit").press("h").shows("is the first of 11 moves");
    game.press("\r").shows(": 1 move").press("h").shows("is the first of 10 moves");
    game.press("r").shows(": 0 moves").press("1").shows(": 1 move").press("h").shows("is the first of 12 moves");
    game.press(&"s".repeat(12)).shows("solved in 13 moves");
    game.press("\x03").shows(LEAVE_SCREEN).exits(0);
}

#[test]
fn an_arrow_that_fits_several_moves_marks_the_piece_that_it_picks() {
    let folder = folder::with(&["rush-hour"]);
    let mut command = folder.command("play rush-hour.puz --set lot=BB..../....../AA....");
    command.env("NO_COLOR", "1");
    let mut game = Terminal::new(command);
    game.shows("[B][B]").shows("q quit").press(&RIGHT.repeat(4)).shows("[A][A]").shows("8 moves go right");
    game.press("\r").shows(": 1 move").press("q").shows("drive(A, right, 1)\r\n").exits(0);
}

#[test]
fn a_large_board_scrolls_with_the_walker_or_by_keys() {
    let board = "grid 60 by 90\nvar at: cells = cell(60, 90)\nshow c: if c == cell(60, 89) then \"N\" else if c == cell(1, 1) then \"F\" else \".\"";
    let folder = folder::with_program(&format!("{board}\nmove go(d in dirs) {{ at = at + d }}\ngoal at == cell(1, 1)"));
    let mut game = Terminal::new(folder.command("play p.puz"));
    assert!(!game.0.exp_string("shift+arrows scroll").unwrap().contains('F'));
    game.press(&"\x1b[1;2A\x1b[1;2D".repeat(12)).shows("F").press(UP).shows(": 1 move").shows("N");
    game.press("q").exits(0);
}

#[test]
fn a_dead_end_is_called_one() {
    let folder = folder::with(&["sokoban"]);
    let mut game = Terminal::new(folder.command("play sokoban.puz --set 'level=######/#.@$ #/######'"));
    game.shows("q quit").press(RIGHT).shows(": 1 move").press("h").shows("cannot be reached from here");
    game.press("q").exits(0);
}

#[test]
fn play_needs_moves_and_a_terminal() {
    let folder = folder::with(&["eight", "queens"]);
    folder.puz("play eight.puz").exits(2).tells("needs a terminal");
    folder.puz("play queens.puz").exits(2).tells("no moves");
}

#[test]
fn a_long_run_shows_its_progress_until_ctrl_c() {
    let folder = folder::with(&["queens"]);
    let mut run = Terminal::new(folder.command("run queens.puz --set n=20"));
    run.shows("states/s").shows("iB").press("\x03");
    let rest = run.shows(CLEAR_LINE).shows("unknown: the run was interrupted").exits(3);
    assert!(!rest.contains("states/s"), "{rest}");
}

#[test]
fn a_pipe_gets_no_progress() {
    let ran = folder::with(&["queens"]).puz("run queens.puz --set n=20 --timeout 0.8").exits(3);
    assert!(ran.err.lines().count() == 1 && !ran.err.contains(['\r', '\x1b']), "{}", ran.err);
}

#[test]
fn pieces_have_colours_on_a_terminal_unless_no_color_is_set() {
    let folder = folder::with(&["eight"]);
    let call = "run eight.puz --set start=123/456/7.8";
    assert!(Terminal::new(folder.command(call)).exits(0).contains("48;5;"));
    let mut plain = folder.command(call);
    plain.env("NO_COLOR", "1");
    assert!(!Terminal::new(plain).exits(0).contains("\x1b[0m") && !folder.puz(call).out.contains('\x1b'));
}
