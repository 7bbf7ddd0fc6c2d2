//! Text to a tree with spans. Knows nothing of meaning.
//!
//! `tokens` and `layout` cut a file into declarations, and `nesting` checks their brackets. The grammar in
//! `grammar/puz.pest` reads each one; `declarations`, `statements` and `expressions` build the tree.
//! Where the grammar gives up, `failure` says why, with the help of `expected` and `habits`.
//! `format` lays a file out afresh, and `cursor` tells an editor what could stand at a place.

pub mod ast;
mod cursor;
mod declarations;
mod expected;
mod expressions;
mod failure;
mod format;
mod grammar;
mod habits;
#[cfg(feature = "playground")]
mod highlight;
mod layout;
mod nesting;
mod statements;
#[cfg(test)]
mod tests;
mod tokens;

use std::sync::Arc;

use pest::Parser;

pub use self::cursor::{Due, cursor, is_name};
pub use self::format::format;
use self::grammar::{Grammar, Match, Rule};
#[cfg(feature = "playground")]
pub use self::highlight::{Style, highlights};
use self::tokens::{DECLARATION_WORDS, Kind, Token, tokenize};
use crate::diagnostic::{Diagnostic, Source, Span};

type Parsed<T> = Result<T, Diagnostic>;

/// Enough for the grammar and the builders even without optimisation. Only the pages in use cost memory.
const STACK_PER_LEVEL: usize = 48 << 10;
const SPARE_LEVELS: usize = 8;

/// A file with more errors is hardly a puzzle, and the first ones would scroll out of sight.
const MOST_ERRORS: usize = 20;

/// A file, as far as it can be read.
#[derive(Debug, Default)]
pub struct Tree {
    pub items: Vec<ast::Item>,
    pub comments: Vec<Span>,
    /// One for each declaration that cannot be read, up to a limit.
    pub errors: Vec<Diagnostic>,
    pub broken: Vec<Broken>,
}

/// A declaration that cannot be read.
#[derive(Debug)]
pub struct Broken {
    pub span: Span,
    /// Its first few words, among which is any name that it was to declare.
    pub opening: Vec<String>,
}

pub fn parse_file(source: &Arc<Source>) -> Tree {
    let tokens = tokenize(&source.text);
    let mut tree = Tree { comments: tokens::comments(source, &tokens), ..Tree::default() };
    let mut broken_indent = None;
    for tokens in layout::declarations(&tokens) {
        let (first, last) = (&tokens[0], &tokens[tokens.len() - 1]);
        let broken = || Broken {
            span: first.span(source).to(&last.span(source)),
            opening: tokens.iter().take(3).map(|token| token.text.into()).collect(),
        };
        // What is indented under a broken declaration is most likely the rest of it.
        let is_rest =
            broken_indent.is_some() && first.indent > broken_indent && !DECLARATION_WORDS.contains(&first.text);
        if is_rest {
            tree.broken.push(broken());
            continue;
        }
        broken_indent = None;
        match parse(source, tokens, Rule::whole_declaration, declarations::declaration) {
            Ok(item) => tree.items.push(item),
            Err(error) if tree.errors.len() + 1 == MOST_ERRORS => {
                tree.errors.push(error.note("the file was not read beyond this error"));
                tree.broken.push(Broken { span: Span::new(source, first.start..source.text.len()), ..broken() });
                break;
            }
            Err(error) => {
                tree.errors.push(error);
                tree.broken.push(broken());
                broken_indent = first.indent;
            }
        }
    }
    tree
}

/// A text that is one expression, such as the value of `--set`.
pub fn parse_expression(source: &Arc<Source>) -> Result<ast::ExprTree, Diagnostic> {
    parse(source, &tokenize(&source.text), Rule::whole_expression, expressions::expression)
}

/// A text that is one query, such as the value of `--query`.
pub fn parse_query(source: &Arc<Source>) -> Result<ast::QueryDecl, Diagnostic> {
    parse(source, &tokenize(&source.text), Rule::whole_query, declarations::query)
}

/// A text that is an engine and its options, such as the value of `--engine`.
pub fn parse_engine(source: &Arc<Source>) -> Result<ast::Annotation, Diagnostic> {
    parse(source, &tokenize(&source.text), Rule::whole_engine, declarations::engine)
}

fn parse<T>(source: &Arc<Source>, tokens: &[Token], entry: Rule, build: fn(&Match) -> Parsed<T>) -> Parsed<T> {
    reject_gaps_in_pictures(source, tokens)?;
    let depth = nesting::depth(source, tokens).map_err(|error| {
        // Text that is never closed, or a `#`, takes the brackets on its line with it.
        tokens.iter().find_map(|token| habits::foreign(source, None, token)).unwrap_or(error)
    })?;
    let flat = layout::flatten(tokens);
    let offset = tokens.first().map_or(0, |first| first.start);
    let stack = (depth + SPARE_LEVELS) * STACK_PER_LEVEL;
    stacker::maybe_grow(stack, stack, || match Grammar::parse(entry, &flat) {
        Ok(mut pairs) => build(&Match { pair: pairs.next().expect("an entry rule holds one node"), source, offset }),
        Err(error) => Err(failure::explain(source, tokens, entry, &flat, error)),
    })
}

fn reject_gaps_in_pictures(source: &Arc<Source>, tokens: &[Token]) -> Parsed<()> {
    let has_gap =
        |[above, below]: &&[Token; 2]| above.kind == Kind::Row && below.kind == Kind::Row && below.lines_down > 1;
    let Some([_, below]) = tokens.array_windows().find(has_gap) else { return Ok(()) };
    Err(Diagnostic::error("this picture has a gap")
        .label(&below.span(source), "a blank line or a comment parts this row from the one above")
        .hint("keep the rows of a picture together, and put comments above it"))
}
