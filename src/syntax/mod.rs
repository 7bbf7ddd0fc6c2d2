//! Text to a tree with spans. Knows nothing of meaning.

pub mod ast;

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Source};

/// The declarations of a file, or one error for each declaration that cannot be read.
pub fn parse_file(source: &Arc<Source>) -> Result<Vec<ast::Item>, Vec<Diagnostic>> {
    todo!("{}", source.name)
}

/// A text that is one expression, such as the value of `--set`.
pub fn parse_expression(source: &Arc<Source>) -> Result<ast::Expr, Diagnostic> {
    todo!("{}", source.name)
}

/// A text that is one query, such as the value of `--query`.
pub fn parse_query(source: &Arc<Source>) -> Result<ast::Query, Diagnostic> {
    todo!("{}", source.name)
}
