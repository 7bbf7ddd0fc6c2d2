//! A scratch folder to run `puz` in, and what a run leaves behind.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use itertools::Itertools;
use serde_json::Value as Json;

pub struct Folder(tempfile::TempDir);

/// A folder that holds copies of these bundled puzzles.
pub fn with(puzzles: &[&str]) -> Folder {
    let folder = Folder(tempfile::tempdir().unwrap());
    for name in puzzles {
        folder.puz(&format!("new {name} --from {name}")).exits(0);
    }
    folder
}

/// A folder that holds `p.puz`.
pub fn with_program(text: &str) -> Folder {
    let folder = with(&[]);
    folder.write("p.puz", text);
    folder
}

/// A test whose program is not installed says so and passes, unless `PUZ_NEEDS_TOOLS` is set.
pub fn may_test(program: &str, is_installed: bool) -> bool {
    assert!(is_installed || std::env::var_os("PUZ_NEEDS_TOOLS").is_none(), "{program} is not installed");
    if !is_installed {
        // What `eprintln!` writes is not shown for a test that passes.
        let notice = format!("left out: the test under {program}, which is not installed\n");
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    is_installed
}

impl Folder {
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).sorted().collect()
    }

    /// `line` is cut at its spaces, except between single quotes.
    pub fn command(&self, line: &str) -> Command {
        let words = line.split('\'').enumerate().flat_map(|(place, part)| match place % 2 {
            0 => part.split_whitespace().collect(),
            _ => vec![part],
        });
        let mut command = Command::new(env!("CARGO_BIN_EXE_puz"));
        command.args(words).current_dir(&self.0).env_remove("NO_COLOR").env("TERM", "xterm-256color");
        command
    }

    pub fn spawn(&self, line: &str) -> std::process::Child {
        self.command(line).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn puz(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    pub fn puz_reading(&self, line: &str, input: &str) -> Ran {
        let mut child = self.spawn(line);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }
}

pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), out, err }
    }
}

impl Ran {
    #[track_caller]
    fn that(self, holds: bool, wanted: &str) -> Self {
        assert!(holds, "wanted {wanted}\nexit: {:?}\nout:\n{}\nerr:\n{}", self.code, self.out, self.err);
        self
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        let holds = self.code == Some(code);
        self.that(holds, &format!("exit status {code}"))
    }

    /// Standard output is exactly this.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        let holds = self.out == text;
        self.that(holds, &format!("the output\n{text}"))
    }

    /// Standard output holds this.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let holds = self.out.contains(text);
        self.that(holds, &format!("in the output: {text}"))
    }

    /// Standard error holds this.
    #[track_caller]
    pub fn tells(self, text: &str) -> Self {
        let holds = self.err.contains(text);
        self.that(holds, &format!("on standard error: {text}"))
    }

    pub fn objects(&self) -> Vec<Json> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn object(&self) -> Json {
        self.objects().into_iter().exactly_one().unwrap_or_else(|_| panic!("not one object: {}{}", self.out, self.err))
    }

    /// One field of each object.
    pub fn column(&self, field: &str) -> Json {
        self.objects().iter().map(|object| object[field].clone()).collect()
    }
}
