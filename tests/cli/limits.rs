//! `--timeout`, `--memory` and Ctrl-C. None of these puzzles would end in a test's time.

use serde_json::Value as Json;

use crate::folder::{self, Folder};

const HARD_START: &str = "'start=17 1 20 9 16/2 22 19 14 5/15 21 . 3 24/23 18 13 12 7/10 8 6 4 11'";
const HARD_TARGET: &str = "'target=. 1 2 3 4/5 6 7 8 9/10 11 12 13 14/15 16 17 18 19/20 21 22 23 24'";

fn hard_puzzles() -> Folder {
    folder::with(&["queens", "paths", "eight", "domination"])
}

fn sliding(engine: &str) -> String {
    format!("eight.puz --set {HARD_START} --set {HARD_TARGET} --engine {engine}")
}

fn assert_unknown(object: &Json, limit: &str) {
    assert!(object["status"] == "unknown" && object["value"].is_null() && object["stopped"] == limit, "{object}");
}

#[test]
fn the_timeout_stops_every_exact_engine() {
    let folder = hard_puzzles();
    let arrangements = ["queens.puz --set n=24".to_owned(), "paths.puz --set n=16".into()];
    for call in arrangements.into_iter().chain(["bfs", "astar", "idastar"].map(sliding)) {
        assert_unknown(&folder.puz(&format!("run {call} --timeout 0.3 --json")).exits(3).object(), "timeout");
    }
}

#[test]
fn the_timeout_stops_the_compiler() {
    let folder = folder::with_program("require all(a + b + c > 0 for a in 1..200 for b in 1..200 for c in 1..100)");
    folder.puz("run p.puz --timeout 0.01").exits(3).says("unknown: the time limit was reached\n");
    folder.puz("check p.puz --timeout 0.01").exits(3).tells("the time limit was reached");
}

#[test]
fn the_timeout_ends_the_wait_for_input() {
    let folder = folder::with(&["sudoku"]);
    let mut child = folder.spawn("run sudoku.puz --set given=@- --timeout 0.1 --json");
    let _open_input = child.stdin.take();
    assert_unknown(&folder::Ran::from(child.wait_with_output().unwrap()).exits(3).object(), "timeout");
}

#[test]
fn the_memory_limit_holds_while_a_collection_is_read() {
    let folder = folder::with(&["queens"]);
    folder.write("many.txt", "1\n".repeat(40_000_000));
    folder.puz("run queens.puz --each n=@many.txt --memory 60M").exits(3).prints("").tells("the memory limit");
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let folder = folder::with(&["sudoku"]);
    std::fs::File::create(folder.path("huge")).unwrap().set_len(300 << 20).unwrap();
    folder.puz("run huge").exits(2).tells("larger than 16 MiB");
    folder.puz("run sudoku.puz --each given=@huge").exits(2).tells("larger than 256 MiB");
}

#[test]
fn a_stopped_count_is_a_lower_bound() {
    let folder = hard_puzzles();
    folder.puz("run queens.puz --set n=18 --timeout 1").exits(3).says("unknown: ").says("\nat least ");
}

#[test]
fn a_stopped_optimisation_gives_its_best_solution_unproven() {
    let folder = hard_puzzles();
    for engine in ["dfs", "ga"] {
        let object =
            folder.puz(&format!("run domination.puz --set n=24 --engine {engine} --timeout 1 --json")).object();
        assert!(object["status"] == "solved" && object["value"].is_string(), "{object}");
    }
}

#[test]
fn the_memory_limit_stops_the_engines_that_need_more() {
    let folder = hard_puzzles();
    for call in ["paths.puz --set n=20".to_owned(), sliding("bfs")] {
        assert_unknown(&folder.puz(&format!("run {call} --memory 60M --json")).exits(3).object(), "memory");
    }
}

#[test]
fn search_takes_over_an_optimisation_whose_sweep_lacks_memory() {
    let folder = folder::with_program("use \"paths.puz\" with n = 18\n@engine(auto)\nminimize count(walked)");
    folder.write("paths.puz", include_str!("../../puzzles/paths.puz"));
    let object = folder.puz("run p.puz --memory 100M --timeout 5 --json").exits(0).object();
    assert!(
        object["engine"] == "dfs" && object["notes"].to_string().contains("the sweep ran out of memory"),
        "{object}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_address_space_is_a_limit_on_memory() {
    let folder = hard_puzzles();
    let within = |kibibytes: u32, call: &str| -> folder::Ran {
        let script = format!("ulimit -v {kibibytes} && exec \"$0\" run {call} --json");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_puz")]).current_dir(folder.path("")).output().unwrap().into()
    };
    for threads in ["", "--threads 64"] {
        assert_eq!(within(400_000, &format!("queens.puz {threads}")).exits(0).object()["value"], "92");
    }
    for call in [sliding("bfs"), sliding("bfs") + " --memory 8G", "paths.puz --set n=20".into()] {
        assert_unknown(&within(500_000, &call).exits(3).object(), "memory");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_and_sigterm_print_what_is_known() {
    ["-INT", "-TERM"].into_iter().for_each(stop_by_signal);
}

#[cfg(unix)]
fn stop_by_signal(signal: &str) {
    use std::io::{BufRead, BufReader, Read};

    let folder = hard_puzzles();
    let mut child = folder.spawn("run queens.puz --each 'n=[4, 24, 25, 26]' --threads 1 --json");
    let (mut output, mut text) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    output.read_line(&mut text).unwrap();
    assert!(std::process::Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap().success());
    output.read_to_string(&mut text).unwrap();
    let ran = folder::Ran { out: text, ..child.wait_with_output().unwrap().into() }.exits(3).tells("2 of 4 runs");
    assert_unknown(&ran.objects()[1], "interrupt");
}
