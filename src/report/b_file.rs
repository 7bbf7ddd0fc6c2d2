//! The values of a sweep as an OEIS b-file, whose indices must follow each other without a gap.

use crate::model::Status;

/// What one run gives to the file.
pub enum BFileTerm {
    Proven(String),
    /// Why there is none.
    Missing(&'static str),
}

impl BFileTerm {
    pub const MISTAKE: BFileTerm = BFileTerm::Missing("a mistake in the puzzle");

    pub fn of(status: Status, value: Option<String>) -> Self {
        match value {
            Some(value) if !matches!(status, Status::Solved | Status::Unknown) => BFileTerm::Proven(value),
            _ => BFileTerm::Missing(status.name()),
        }
    }
}

/// Takes the runs in order. Values beyond the first gap are kept as comments.
#[derive(Default)]
pub enum BFile {
    #[default]
    Empty,
    Running,
    AtGap,
    Ended,
}

impl BFile {
    pub fn lines(&mut self, index: &str, term: BFileTerm) -> String {
        const ENDED: &str = "# the terms stop at that gap, since a b-file's indices are consecutive; later values:";
        let (next, lines) = match (&*self, term) {
            (BFile::Empty | BFile::Running, BFileTerm::Proven(value)) => {
                (Some(BFile::Running), format!("{index} {value}\n"))
            }
            (BFile::AtGap, BFileTerm::Proven(value)) => (Some(BFile::Ended), format!("{ENDED}\n# {index} {value}\n")),
            (BFile::Ended, BFileTerm::Proven(value)) => (None, format!("# {index} {value}\n")),
            (state, BFileTerm::Missing(why)) => {
                let gap = matches!(state, BFile::Running).then_some(BFile::AtGap);
                (gap, format!("# {index} has no proven value: {why}\n"))
            }
        };
        next.into_iter().for_each(|next| *self = next);
        lines
    }
}
