//! Each program in `tests/diagnostics` draws the errors or warnings that stand beside it.

use std::fs;
use std::process::Command;

use crate::folder::Ran;

#[test]
fn diagnostics_match_their_snapshots() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/diagnostics");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let programs: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "puz")).collect();
    assert!(!programs.is_empty());
    for program in programs {
        let name = program.file_name().unwrap().to_str().unwrap();
        let output =
            Command::new(env!("CARGO_BIN_EXE_puz")).args(["check", name]).current_dir(folder).output().unwrap();
        let said = Ran::from(output).exits(if name.starts_with("warning") { 0 } else { 2 }).err;
        let snapshot = program.with_extension("stderr");
        if std::env::var_os("PUZ_BLESS").is_some() {
            fs::write(&snapshot, &said).unwrap();
        }
        assert!(!said.is_empty() && said == fs::read_to_string(&snapshot).unwrap(), "{name} now draws:\n{said}");
    }
}
