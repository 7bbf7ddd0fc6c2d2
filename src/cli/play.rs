//! `puz play`: the terminal, the keys and the solver behind a game.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue, style};

use super::args::EngineAndPuzzleArgs;
use super::exit::Exit;
use super::game_view::GameView;
use super::session::CliSession;
use crate::api::{Game, Instance};
use crate::control::{Halt, Stop};
use crate::diagnostic::{Diagnostic, error};
use crate::model::{Pos, Tiling};
use crate::report::{TextReport, plural, printable};
use crate::runtime::files;

const USUAL_SIZE: (u16, u16) = (80, 24);
/// Too short for a player to notice.
const KEY_POLL: Duration = Duration::from_millis(20);

/// Keys that come sooner than this were typed ahead, and are not meant to stop the solver.
const THINKING_GRACE: Duration = Duration::from_millis(500);

pub fn play(args: &EngineAndPuzzleArgs, session: &CliSession) -> Result<Exit, Halt> {
    let (puzzle, inputs) = session.open_job(args)?;
    let instance = &session.compile(&puzzle, &inputs, &session.watch.start(None).control)?;
    let Some(game) = Game::new(instance.model())? else {
        let error = error!("{} has no moves to play", args.puzzle.file.display());
        return Err(error
            .hint("`puz run` solves an arrangement puzzle, and `puz verify` checks your own solution")
            .into());
    };
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(Diagnostic::error("`puz play` needs a terminal")
            .hint("`puz verify` checks a list of moves")
            .into());
    }
    session.give_up_terminal();

    let text = TextReport::new(instance.compiled.layout(), session.console.colour);
    let mut player = GameLoop { session, instance, text, view: GameView::new(game)? };
    let screen = Screen::enter().map_err(broken_terminal)?;
    while player.turn()? {}
    drop(screen);
    let game = &player.view.game;
    session.console.out(&format!("{}\n{}\n", game.standing(), printable(&game.transcript())).replace("\n\n", "\n"));
    Ok(Exit::Answer)
}

fn broken_terminal(error: io::Error) -> Diagnostic {
    error!("cannot use the terminal: {}", files::reason(error))
}

/// The terminal is put back as it was when this is dropped.
struct Screen;

impl Screen {
    fn enter() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        // A release build does not unwind, so a panic would leave the terminal raw.
        let (screen, report) = (Screen, std::panic::take_hook());
        std::panic::set_hook(Box::new(move |panic| {
            drop(Screen);
            report(panic)
        }));
        execute!(io::stdout(), terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)?;
        Ok(screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        execute!(io::stdout(), cursor::Show, terminal::EnableLineWrap, terminal::LeaveAlternateScreen).ok();
        terminal::disable_raw_mode().ok();
    }
}

struct GameLoop<'a> {
    session: &'a CliSession,
    instance: &'a Instance<'a>,
    text: TextReport<'a>,
    view: GameView<'a>,
}

impl GameLoop<'_> {
    /// Draws the game and acts on one key. Returns whether to go on.
    fn turn(&mut self) -> Result<bool, Diagnostic> {
        self.draw()?;
        while !event::poll(KEY_POLL * 5).map_err(broken_terminal)? {
            if self.session.watch.is_cancelled() {
                return Ok(false);
            }
        }
        let Some(key) = event::read().map_err(broken_terminal)?.as_key_press_event() else { return Ok(true) };
        let view = &mut self.view;
        view.message.clear();
        match key.code {
            _ if is_quit(key) => return Ok(false),
            code if let Some(direction) = arrow(code, self.instance.model().tiling()) => {
                match key.modifiers.contains(KeyModifiers::SHIFT) {
                    true => view.scroll(&self.text.layout, direction),
                    false => view.steer(direction)?,
                }
            }
            KeyCode::Tab => view.select(1),
            KeyCode::BackTab => view.select(-1),
            KeyCode::Enter | KeyCode::Char(' ') => view.play_selected()?,
            KeyCode::Char(digit @ '1'..='9') => view.play(digit as usize - '1' as usize)?,
            KeyCode::Char('u') | KeyCode::Backspace => view.undo(1)?,
            KeyCode::Char('r') => view.undo(usize::MAX)?,
            KeyCode::Char('h') => self.hint()?,
            KeyCode::Char('s') => self.step()?,
            _ => {}
        }
        Ok(true)
    }

    fn draw(&self) -> Result<(), Diagnostic> {
        let (width, height) =
            terminal::size().ok().filter(|&(width, height)| width > 0 && height > 0).unwrap_or(USUAL_SIZE);
        let lines = self.view.screen(&self.text, (width.into(), height.into()), self.session.console.colour)?;
        let write = || {
            let mut frame = Vec::new();
            for (line, row) in lines.iter().zip(0..height) {
                queue!(frame, cursor::MoveTo(0, row), style::Print(line.trim_end()), Clear(ClearType::UntilNewLine))?;
            }
            queue!(frame, Clear(ClearType::FromCursorDown))?;
            io::stdout().write_all(&frame)?;
            io::stdout().flush()
        };
        write().map_err(broken_terminal)
    }

    fn hint(&mut self) -> Result<(), Diagnostic> {
        self.find_plan()?;
        if let Some((call, left)) = self.view.select_planned() {
            self.view.message = format!("hint: {call} is the first of {} to the goal", plural(left, "move"));
        }
        Ok(())
    }

    fn step(&mut self) -> Result<(), Diagnostic> {
        self.find_plan()?;
        if let Some((call, left)) = self.view.select_planned() {
            self.view.play_selected()?;
            self.view.message = format!("played {call}; {} to go", plural(left - 1, "move"));
        }
        Ok(())
    }

    /// Solves from the present position, unless the game is following a solution already.
    fn find_plan(&mut self) -> Result<(), Diagnostic> {
        if self.view.has_plan() {
            return Ok(());
        }
        self.view.message = "thinking; any key stops it".into();
        self.draw()?;

        let run = self.session.watch.start(None);
        let is_done = AtomicBool::new(false);
        let hint = std::thread::scope(|scope| {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    std::thread::sleep(KEY_POLL);
                    let is_listening = run.began.elapsed() > THINKING_GRACE && !is_done.load(Ordering::Relaxed);
                    if is_listening
                        && event::poll(Duration::ZERO).unwrap_or(true)
                        && event::read().map_or(true, |event| event.is_key_press())
                    {
                        return run.control.stop(Stop::Interrupted);
                    }
                }
            });
            let hint = self.instance.hint(&self.view.game, &run.control);
            is_done.store(true, Ordering::Relaxed);
            hint
        })?;
        match hint {
            Ok(moves) => self.view.follow(&moves),
            Err(why) => self.view.message = why,
        }
        Ok(())
    }
}

/// Which way a key points on the screen. The slanting ones are the corners of a numeric keypad.
fn arrow(code: KeyCode, tiling: Tiling) -> Option<Pos> {
    match code {
        KeyCode::Up => Some(Pos::UP),
        KeyCode::Down => Some(Pos::DOWN),
        KeyCode::Left => Some(Pos::LEFT),
        KeyCode::Right => Some(Pos::RIGHT),
        KeyCode::PageUp if tiling == Tiling::Cubes => Some(Pos { depth: -1, ..Pos::new(0, 0) }),
        KeyCode::PageDown if tiling == Tiling::Cubes => Some(Pos { depth: 1, ..Pos::new(0, 0) }),
        _ if tiling != Tiling::Hexagons => None,
        KeyCode::Home => Some(Pos::new(-1, -1)),
        KeyCode::PageUp => Some(Pos::new(-1, 1)),
        KeyCode::End => Some(Pos::new(1, -1)),
        KeyCode::PageDown => Some(Pos::new(1, 1)),
        _ => None,
    }
}

fn is_quit(key: KeyEvent) -> bool {
    let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
    matches!(key.code, KeyCode::Char('q') | KeyCode::Esc)
        || (is_control && matches!(key.code, KeyCode::Char('c' | 'd')))
}
