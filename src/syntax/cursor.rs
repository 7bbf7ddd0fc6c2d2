//! What the tokens alone say of a place in a text, which need not parse.

use std::ops::Range;

use itertools::Itertools;

use super::layout;
use super::tokens::{DECLARATION_WORDS, Kind, RESERVED, STATEMENT_WORDS, Token, tokenize};

/// The words that have a meaning only inside one kind of declaration.
const CLAUSE_WORDS: [(&str, &[&str]); 9] = [
    ("param", &["of", "chars", "words"]),
    ("use", &["with"]),
    ("grid", &["by", "like", "of", "hexagon", "triangle", "hexagons", "triangles", "without", "wrap"]),
    ("var", &["partition", "of", "by"]),
    ("piece", &["shape", "from", "without", "alike", "at", "among", "copies", "turns", "flips"]),
    ("move", &["cost", "by", "at"]),
    ("solve", &["unique", "all", "any", "forced", "random", "minimizing", "maximizing"]),
    ("count", &["by", "after", "mod", "up to symmetry"]),
    ("expect", &["with"]),
];

pub struct Cursor<'a> {
    /// The word that it is in or just behind; or else the empty range at it.
    pub word: Range<usize>,
    pub due: Due,
    /// Those that could stand there.
    pub keywords: Vec<&'static str>,
    /// The other names in its declaration.
    pub names: Vec<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Due {
    /// It is in a comment, a text, a number or a picture.
    Nothing,
    Declaration,
    Field,
    Name,
}

pub fn cursor(text: &str, at: usize) -> Cursor<'_> {
    let tokens = tokenize(text);
    let own = tokens.iter().find(|token| token.kind == Kind::Word && (token.start..=token.end()).contains(&at));
    let word = own.map_or(at..at, |own| own.start..own.end());
    // The word is read as if it were the last of the file, so that what follows cannot mislead.
    let probe = format!("{}_", &text[..word.start]);
    let before = tokenize(&probe);
    let is_code = before.last().is_some_and(|last| last.start == word.start && last.kind == Kind::Word);
    let declaration = layout::declarations(&before).last().unwrap_or_default();
    let (due, keywords) = match declaration {
        _ if !is_code => (Due::Nothing, Vec::new()),
        [_] => (Due::Declaration, DECLARATION_WORDS.to_vec()),
        [.., Token { text: ".", .. }, _] => (Due::Field, Vec::new()),
        _ => (Due::Name, keywords(declaration)),
    };
    let first = declaration.first().map_or(at, |first| first.start);
    let whole = layout::declarations(&tokens[tokens.partition_point(|token| token.start < first)..]).next();
    let others = whole.into_iter().flatten().skip(1).filter(|token| token.is_name() && token.start != word.start);
    let names = others.map(|token| token.text).filter(|name| !keywords.contains(name)).unique().collect();
    Cursor { word, due, keywords, names }
}

pub(super) fn keywords(declaration: &[Token]) -> Vec<&'static str> {
    let clauses = CLAUSE_WORDS.iter().filter(|(first, _)| *first == declaration[0].text).flat_map(|(_, words)| *words);
    let statements = STATEMENT_WORDS.iter().filter(|_| declaration.iter().any(|token| token.text == "{"));
    RESERVED.iter().chain(clauses).chain(statements).copied().unique().collect()
}

/// Whether a declaration could give this name.
pub fn is_name(text: &str) -> bool {
    matches!(tokenize(text)[..], [only] if only.is_name() && only.text == text && text != "_")
}
