//! Bytes as people have them, turned into the values that the compiler takes. No I/O, and nothing of solving.
//!
//! `decode` makes text of the bytes, `detect` decides its format, and one reader in `formats` gives its entries one
//! at a time, so that a collection takes no more memory than its text.

pub mod claim;
mod decode;
mod detect;
mod entry;
#[cfg(any(test, fuzzing))]
mod exercise;
mod formats;
mod reading;
mod template;
#[cfg(test)]
mod tests;
mod text;
mod tidy;

use std::sync::Arc;

pub use decode::{decode, is_dropped};
pub use detect::{detect, is_code};
pub use entry::{Content, Doubt, Entry};
#[cfg(fuzzing)]
pub use exercise::exercise;
pub use formats::{Format, read};
pub use reading::{Reading, Target, Wanted};
pub use text::expand_tabs;
pub use tidy::{comparable, straighten};

use crate::diagnostic::{Diagnostic, Source, error};

/// Text that comes from no file, cleaned as a file's bytes are.
pub fn clean(name: &str, text: &str) -> Result<String, Diagnostic> {
    decode::cleaned(text).map_err(|why| error!("cannot read {name}: {why}"))
}

/// A flag's value, or a program that is in no file.
pub fn typed(name: &str, text: &str) -> Result<Arc<Source>, Diagnostic> {
    Ok(Source::new(name, straighten(&clean(name, text)?)))
}
