//! Cuts a text into tokens, for laying it out and for explaining its mistakes.

use std::sync::Arc;

use pest::unicode::{XID_CONTINUE, XID_START};

use super::ast::BinaryOp;
use crate::diagnostic::{Source, Span};

pub const RESERVED: [&str; 13] =
    ["if", "then", "else", "for", "in", "not", "and", "or", "implies", "has", "true", "false", "none"];

pub const DECLARATION_WORDS: [&str; 26] = [
    "puzzle", "param", "require", "let", "fn", "use", "grid", "var", "hidden", "piece", "rule", "move", "goal", "show",
    "expect", "solve", "count", "sample", "minimize", "maximize", "explore", "clues", "total", "mean", "draw", "start",
];

pub const STATEMENT_WORDS: [&str; 8] = ["require", "shift", "remove", "place", "let", "if", "for", "while"];

/// Longer ones come first.
const SYMBOLS: [&str; 24] = [
    "==", "!=", "<=", ">=", "..", "<", ">", "+", "-", "*", "/", "%", "^", "=", ":", ",", ".", "@", "(", ")", "[", "]",
    "{", "}",
];

/// Operators of other languages, kept whole so that an error can name them.
const FOREIGN_SYMBOLS: [&str; 24] = [
    "===", "!==", "..=", "..<", "...", "<=>", "<->", "==>", "&&", "||", "**", "++", "+=", "-=", "*=", "/=", "%=", ":=",
    "=>", "->", "=<", "<>", "<<", ">>",
];

/// How many characters of a token an error repeats.
const LONGEST_QUOTED: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Text,
    Symbol,
    /// A line of a picture, with its `|`.
    Row,
    /// Anything that is no part of the language.
    Foreign,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    /// How many lines further down it stands than the token before it.
    pub lines_down: usize,
    /// How many characters stand before it, if it is the first on its line.
    pub indent: Option<usize>,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self, source: &Arc<Source>) -> Span {
        Span::new(source, self.start..self.end())
    }

    /// What an error calls it.
    pub fn in_words(&self) -> String {
        match (self.kind, self.text.char_indices().nth(LONGEST_QUOTED)) {
            (Kind::Row, _) => "a row of a picture".into(),
            (_, Some((cut, _))) => format!("`{}...`", &self.text[..cut]),
            (_, None) => format!("`{}`", self.text),
        }
    }

    pub fn starts_line(&self) -> bool {
        self.indent.is_some()
    }

    pub fn is_reserved(&self) -> bool {
        RESERVED.contains(&self.text)
    }

    pub fn is_name(&self) -> bool {
        self.kind == Kind::Word && !self.is_reserved()
    }

    pub fn is_binary_operator(&self) -> bool {
        BinaryOp::from_name(self.text).is_some()
    }

    pub fn is_opener(&self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn is_closer(&self) -> bool {
        matches!(self.text, ")" | "]" | "}")
    }
}

pub fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut start, mut lines_down, mut indent) = (0, 0, Some(0));
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        if first == '\n' {
            (lines_down, indent) = (lines_down + 1, Some(0));
            start += 1;
        } else if first.is_whitespace() || first == '\u{feff}' {
            indent = indent.map(|indent| indent + 1);
            start += first.len_utf8();
        } else if rest.starts_with("//") {
            start += line_length(rest);
        } else {
            let (kind, length) = measure(rest, first, indent.is_some());
            tokens.push(Token { kind, text: &rest[..length], start, lines_down, indent });
            (lines_down, indent) = (0, None);
            start += length;
        }
    }
    tokens
}

/// Between the tokens there is nothing else but white space.
pub fn comments(source: &Arc<Source>, tokens: &[Token]) -> Vec<Span> {
    let starts = [0].into_iter().chain(tokens.iter().map(Token::end));
    let ends = tokens.iter().map(|token| token.start).chain([source.text.len()]);
    let mut comments = Vec::new();
    for (mut start, end) in starts.zip(ends) {
        while let Some(found) = source.text[start..end].find("//") {
            let length = line_length(&source.text[start + found..]);
            comments.push(Span::new(source, start + found..start + found + length));
            start += found + length;
        }
    }
    comments
}

/// The kind and length of the token that `rest` begins with.
fn measure(rest: &str, first: char, starts_line: bool) -> (Kind, usize) {
    let one_of = |symbols: &[&str]| symbols.iter().find(|symbol| rest.starts_with(**symbol)).map(|symbol| symbol.len());
    match first {
        '|' if starts_line => (Kind::Row, line_length(rest)),
        '"' => {
            quoted_length(rest, '"').map_or_else(|| (Kind::Foreign, line_length(rest)), |length| (Kind::Text, length))
        }
        '\'' | '`' => (Kind::Foreign, quoted_length(rest, first).unwrap_or(1)),
        '“' | '„' => (Kind::Foreign, quoted_length(rest, '”').unwrap_or_else(|| line_length(rest))),
        '‘' => (Kind::Foreign, quoted_length(rest, '’').unwrap_or_else(|| line_length(rest))),
        '#' => (Kind::Foreign, line_length(rest)),
        '/' if rest.starts_with("/*") => (Kind::Foreign, rest.find("*/").map_or(rest.len(), |end| end + 2)),
        '0'..='9' => measure_number(rest),
        _ if first == '_' || XID_START(first) => (Kind::Word, word_length(rest)),
        _ => match (one_of(&FOREIGN_SYMBOLS), one_of(&SYMBOLS)) {
            (None, Some(length)) => (Kind::Symbol, length),
            (length, _) => (Kind::Foreign, length.unwrap_or(first.len_utf8())),
        },
    }
}

/// Takes `8x8` and `1.5` whole, as foreign.
fn measure_number(rest: &str) -> (Kind, usize) {
    let length = word_length(rest);
    match rest[length..].strip_prefix('.') {
        Some(fraction) if fraction.starts_with(|c: char| c.is_ascii_digit()) => {
            (Kind::Foreign, length + 1 + word_length(fraction))
        }
        _ if rest[..length].bytes().all(|byte| byte.is_ascii_digit()) => (Kind::Number, length),
        _ => (Kind::Foreign, length),
    }
}

fn word_length(rest: &str) -> usize {
    rest.find(|c| !XID_CONTINUE(c)).unwrap_or(rest.len())
}

fn line_length(rest: &str) -> usize {
    let line = rest.split('\n').next().unwrap_or(rest);
    line.strip_suffix('\r').unwrap_or(line).len()
}

/// With both quotes, if the second is on the same line.
fn quoted_length(rest: &str, quote: char) -> Option<usize> {
    let mut escaped = false;
    for (at, c) in rest.char_indices().skip(1).take_while(|&(_, c)| c != '\n') {
        if c == quote && (!escaped || quote != '"') {
            return Some(at + quote.len_utf8());
        }
        escaped = c == '\\' && !escaped;
    }
    None
}
