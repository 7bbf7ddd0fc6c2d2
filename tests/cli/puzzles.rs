//! Every bundled puzzle keeps its `expect` lines and its golden file.

use std::process::Command;

#[test]
fn the_bundled_puzzles_pass_their_tests() {
    let mut puz = Command::new(env!("CARGO_BIN_EXE_puz"));
    let output = puz.args(["test", "puzzles"]).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{out}{err}");
}
