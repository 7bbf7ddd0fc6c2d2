//! Programs, expressions and golden files, less what editors do to them.

use itertools::Itertools;

/// Undoes a word processor's quotes and dashes, except inside text, comments and pictures.
pub fn straighten(program: &str) -> String {
    if program.is_ascii() { program.into() } else { program.split('\n').map(straighten_line).join("\n") }
}

fn straighten_line(line: &str) -> String {
    const CURLY: [char; 4] = ['“', '”', '„', '‟'];
    if line.trim_start().starts_with('|') {
        return line.into();
    }
    let last_straight = line.rfind('"');
    let mut straight = String::with_capacity(line.len());
    let mut opened_by = None;
    let mut chars = line.char_indices();
    while let Some((at, c)) = chars.next() {
        // Between straight quotes, curly ones are part of the text.
        let is_quoted = opened_by == Some('"') && last_straight > Some(at);
        if c == '"' || (CURLY.contains(&c) && !is_quoted) {
            opened_by = opened_by.xor(Some(c));
            straight.push('"');
            continue;
        }
        match (c, opened_by) {
            ('/', None) if line[at..].starts_with("//") => return straight + &line[at..],
            ('\\', Some(_)) => straight.extend([c].into_iter().chain(chars.next().map(|(_, escaped)| escaped))),
            ('‘' | '’', None) => straight.push('\''),
            ('−' | '–', None) => straight.push('-'),
            _ => straight.push(c),
        }
    }
    straight
}

/// The lines of an output that count when it is compared with a golden file.
pub fn comparable(output: &str) -> Vec<String> {
    let plain = |c: char| match c {
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    let lines = output.lines().map(str::trim_end).filter(|line| !line.is_empty());
    lines.map(|line| line.chars().map(plain).collect()).collect()
}
