//! What the tokens alone say of how a text is coloured. It need not parse.

use std::sync::Arc;

use super::cursor::keywords;
use super::layout;
use super::tokens::{self, DECLARATION_WORDS, Kind, tokenize};
use crate::diagnostic::{Source, Span};
use crate::util::named_enum;

named_enum! {
    pub enum Style {
        Keyword "keyword",
        Builtin "builtin",
        Number "number",
        Text "text",
        Picture "picture",
        Comment "comment",
    }
}

/// In no order. A name that is spelt like a keyword is taken for one.
pub fn highlights(source: &Arc<Source>) -> Vec<(Span, Style)> {
    let tokens = tokenize(&source.text);
    let mut found = Vec::from_iter(tokens::comments(source, &tokens).into_iter().map(|span| (span, Style::Comment)));
    for declaration in layout::declarations(&tokens) {
        let keywords = Vec::from_iter(keywords(declaration).into_iter().flat_map(str::split_whitespace));
        let mut before = None;
        for token in declaration {
            let style = match (token.kind, before.replace(token.text)) {
                (Kind::Number, _) => Style::Number,
                (Kind::Text, _) => Style::Text,
                (Kind::Row, _) => Style::Picture,
                (Kind::Word, None | Some("hidden")) if DECLARATION_WORDS.contains(&token.text) => Style::Keyword,
                (_, before) if before == Some("@") || token.text == "@" || keywords.contains(&token.text) => {
                    Style::Keyword
                }
                _ => continue,
            };
            found.push((token.span(source), style));
        }
    }
    found
}
