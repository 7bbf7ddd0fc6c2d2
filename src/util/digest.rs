//! A name for some texts that no others have in practice, on any platform and in any release.

use sha2::{Digest as _, Sha256};

#[derive(Clone, Default)]
pub struct Digest(Sha256);

impl Digest {
    pub fn of(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let mut digest = Self::default();
        texts.into_iter().for_each(|text| digest.add(text.as_ref()));
        digest.finish()
    }

    pub fn add(&mut self, text: &str) {
        self.0.update(format!("{}:", text.len()));
        self.0.update(text);
    }

    /// The first 32 hexadecimal digits of the SHA-256.
    pub fn finish(self) -> String {
        self.0.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
