//! Arguments, files, progress and exit status: the only place with I/O.

pub fn main() -> std::process::ExitCode {
    todo!()
}
