//! Formats that puz does not read, which must not pass for pictures or titles.

const SIGNATURES: [(&str, &str); 4] = [
    ("%PDF-", "a PDF document"),
    ("{\\rtf", "a document in rich text"),
    ("pzprv3", "a file of the pzpr editor, whose URL would do"),
    ("ipuz(", "an ipuz file"),
];

fn refusal(what: &str) -> String {
    format!("this is {what}; puz does not read that format")
}

/// Why a whole file cannot be read.
pub fn file(text: &str) -> Option<String> {
    let text = text.trim_start();
    let is_saved_game = text.starts_with("SAVEFILE:");
    let signed = SIGNATURES.iter().find(|(signature, _)| text.starts_with(signature)).map(|(_, what)| *what);
    signed.or(is_saved_game.then_some("a saved game of Tatham's collection")).map(refusal)
}

/// Why a line such as `5x5t0:a2b3a1` or `3x3#8812` cannot be read. It may end the address of a game.
pub fn game_id(line: &str) -> Option<String> {
    let line = line.trim();
    if !line.contains(':') && !line.contains('#') {
        return None;
    }
    let id = line.split_once(".html#").map_or(line, |(_, id)| id);
    let (settings, description) = id.split_once([':', '#']).or_else(|| id.split_once("%23"))?;
    // A seed has only letters and digits, which tells it from a picture with walls.
    if id[settings.len()..].starts_with('#') && !description.chars().all(|c| c.is_ascii_alphanumeric()) {
        return None;
    }
    let after_size = settings.trim_start_matches(|c: char| c.is_ascii_digit());
    let has_two_sides = after_size.strip_prefix('x').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    // Behind a plain number there may as well be a numbered picture, which has dots or capitals.
    let is_coded = description.contains(|c: char| c.is_ascii_lowercase() || c == ',')
        && !description.contains(|c: char| c.is_ascii_uppercase() || c == '.');
    let is_id = after_size.len() < settings.len()
        && settings.chars().all(|c| c.is_ascii_alphanumeric() || c == '.')
        && description.len() > 3
        && !description.contains(char::is_whitespace)
        && (has_two_sides || is_coded || (after_size.len() > 1 && description.len() > 8));
    is_id.then(|| refusal("a game ID of Tatham's collection"))
}
