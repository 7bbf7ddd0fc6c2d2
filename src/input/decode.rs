//! Bytes to text, whichever editor or shell saved them.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;

/// The detector is slow on all but ASCII, so it is shown only the first pieces of a file that hold anything else.
const PIECE_BYTES: usize = 1 << 16;
const PIECES_SHOWN: usize = 2;

/// Makes the detector settle a close call for Windows-1252.
const WESTERN_DOMAIN: &[u8] = b"fr";

pub struct Decoded {
    /// Its lines end in a bare line feed, and all its spaces are plain ones.
    pub text: String,
    /// What the user should know of how it was read. It completes "FILE ".
    pub guess: Option<String>,
}

/// The error completes "cannot read FILE: ".
pub fn decode(bytes: Vec<u8>) -> Result<Decoded, String> {
    if bytes.starts_with(b"PK\x03\x04") {
        return Err("it is a workbook or an archive; save the sheet as CSV".into());
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let show = |piece: &&[u8]| detector.feed(piece, piece.len() < PIECE_BYTES);
    bytes.chunks(PIECE_BYTES).filter(show).take(PIECES_SHOWN).for_each(drop);
    let (text, encoding, is_damaged) = detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow).decode(&bytes);

    refuse_binary(&text)?;
    if is_damaged {
        return Err(format!("it begins as {} but is damaged", encoding.name()));
    }
    let guess = match () {
        () if text.contains('\0') => Some("holds NUL bytes, which were left out".into()),
        () if encoding.output_encoding() != UTF_8 => Some(format!("is not UTF-8, and was read as {}", encoding.name())),
        () => None,
    };
    let utf8 = match text {
        Cow::Owned(text) => text.into_bytes(),
        Cow::Borrowed(_) => bytes,
    };
    let text = String::from_utf8(plain(utf8)).map_err(|error| error.to_string())?;
    Ok(Decoded { text, guess })
}

/// Text that has no encoding to guess, cleaned as `decode` cleans.
pub fn cleaned(text: &str) -> Result<String, String> {
    refuse_binary(text)?;
    String::from_utf8(plain(text.into())).map_err(|error| error.to_string())
}

fn refuse_binary(text: &str) -> Result<(), String> {
    match text.contains('\0') && text.contains(|c: char| c.is_ascii_control() && c != '\0' && !c.is_whitespace()) {
        true => Err("it is not a text file, or is UTF-16 with no byte-order mark; save it as UTF-8".into()),
        false => Ok(()),
    }
}

/// Whether the first character is left out. Any other becomes one character.
pub fn is_dropped(utf8: &[u8]) -> bool {
    const DROPPED: [&str; 8] = ["\0", "\r\n", "\r\r\n", "\u{feff}", "\u{200b}", "\u{2060}", "\u{200e}", "\u{200f}"];
    DROPPED.iter().any(|dropped| utf8.starts_with(dropped.as_bytes()))
}

/// Makes line ends and spaces plain, and drops what cannot be seen. It works in place, since a file may be large.
fn plain(mut utf8: Vec<u8>) -> Vec<u8> {
    utf8.retain(|&byte| byte != 0);
    while utf8.pop_if(|byte| *byte == b'\x1a').is_some() {}
    let (mut read, mut written) = (0, 0);
    while read < utf8.len() {
        let rest = &utf8[read..];
        let same = rest.iter().take_while(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t')).count();
        let width = same.max(rest[0].leading_ones().max(1) as usize).min(rest.len());
        let odd = if same == 0 { str::from_utf8(&rest[..width]).ok().and_then(|c| c.chars().next()) } else { None };
        let replacement = match odd {
            Some(_) if is_dropped(rest) => Some(""),
            Some('\r' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}') => Some("\n"),
            Some(c) if c.is_whitespace() => Some(" "),
            _ => None,
        };
        match replacement {
            Some(text) => utf8[written..][..text.len()].copy_from_slice(text.as_bytes()),
            None => utf8.copy_within(read..read + width, written),
        }
        (read, written) = (read + width, written + replacement.map_or(width, str::len));
    }
    utf8.truncate(written);
    utf8
}
