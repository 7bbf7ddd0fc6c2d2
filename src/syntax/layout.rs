//! Decides where declarations and statements end, so that the grammar need not know about lines.

use super::tokens::{DECLARATION_WORDS, Kind, Token};

/// Splits a file into its declarations. A broken one ends where the next clearly begins.
pub fn declarations<'t, 'a>(mut tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    std::iter::from_fn(move || {
        let (declaration, rest) = tokens.split_at(declaration_length(tokens)?);
        tokens = rest;
        Some(declaration)
    })
}

fn declaration_length(tokens: &[Token]) -> Option<usize> {
    let first = tokens.first()?;
    let mut open = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if at > 0 && token.starts_line() {
            let joined = joins(&tokens[at - 1], token);
            let is_rule_clause = first.text == "rule" && matches!(token.text, "for" | "if");
            let starts_anew = token.indent <= first.indent && cannot_continue(&tokens[at..], open.last().copied());
            if starts_anew || (open.is_empty() && !joined && !is_rule_clause) {
                return Some(at);
            }
        }
        track_brackets(&mut open, token);
    }
    Some(tokens.len())
}

fn track_brackets<'a>(open: &mut Vec<&'a str>, token: &Token<'a>) {
    if token.is_opener() {
        open.push(token.text);
    } else if token.is_closer() {
        open.pop();
    }
}

/// Whether a line that ends in `last` goes on with the line that starts with `next`.
fn joins(last: &Token, next: &Token) -> bool {
    last.is_binary_operator()
        || matches!(last.text, ":" | "=" | "," | "then" | "else" | "not")
        || matches!(next.text, "then" | "else" | "and" | "or" | "implies" | "," | "{")
        || next.kind == Kind::Row
}

/// Whether `line` can only be a new declaration, even though `bracket` is open or a value is due.
fn cannot_continue(line: &[Token], bracket: Option<&str>) -> bool {
    let [first, second, ..] = line else { return false };
    let is_statement = bracket == Some("{") && matches!(first.text, "let" | "require");
    // No expression has two values side by side.
    let second_is_value = matches!(second.kind, Kind::Number | Kind::Text)
        || (second.is_name() && !matches!(second.text, "by" | "at" | "with"));
    let is_rule = (first.text, second.text) == ("rule", "for") && !matches!(bracket, Some("(" | "["));
    let is_declaration = DECLARATION_WORDS.contains(&first.text) && !is_statement && !second.starts_line();
    first.text == "@" || (is_declaration && (second_is_value || is_rule))
}

/// The text that the grammar reads. Every token keeps its distance from the first.
pub fn flatten(tokens: &[Token]) -> String {
    let mut flat = String::new();
    let mut open = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if open.last() == Some(&"{") && separates_statements(&tokens[at - 1], token) {
            flat.push('\n');
        }
        let gap = token.start - tokens[0].start - flat.len();
        flat.extend(std::iter::repeat_n(' ', gap));
        match token.kind {
            Kind::Row => flat.extend(std::iter::repeat_n('|', token.text.len())),
            Kind::Foreign => flat.extend(std::iter::repeat_n('?', token.text.len())),
            _ => flat.push_str(token.text),
        }
        track_brackets(&mut open, token);
    }
    flat
}

/// Whether a statement in a block ends between these tokens.
pub fn separates_statements(last: &Token, next: &Token) -> bool {
    next.starts_line() && !joins(last, next) && last.text != "{" && next.text != "}"
}
