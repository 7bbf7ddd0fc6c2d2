//! What an editor needs of a program that may be half written: every name in it, and what each stands for.

use super::Program;
use crate::compile::builtins::BUILTINS;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{Item, ItemKind};

pub struct Survey {
    /// With the declarations that could be read. It compiles only if there are no errors.
    pub program: Program,
    pub errors: Vec<Diagnostic>,
    /// Declarations of names are among them. A file that is used twice is there twice.
    pub mentions: Vec<Mention>,
    pub comments: Vec<Span>,
    /// The declarations that could not be read.
    pub broken: Vec<Span>,
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub span: Span,
    pub of: Meaning,
}

#[derive(Clone, Debug)]
pub enum Meaning {
    /// Where the name is declared or bound.
    Declared(Span),
    /// How it is written, as in `ray(c, d)`.
    Builtin(&'static str),
    /// The path in a `use`, with the whole of the file that it leads to.
    File(Span),
}

/// The kind of thing that a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Constant,
    Variable,
    Function,
    Piece,
    Keyword,
    Field,
}

impl Mention {
    pub(super) fn declaring(name: &Span) -> Self {
        Self { span: name.clone(), of: Meaning::Declared(name.clone()) }
    }
}

impl Survey {
    /// Each built-in's name and kind, and how it is written.
    pub fn builtins() -> impl Iterator<Item = (&'static str, NameKind, &'static str)> {
        let kind = |is_function| if is_function { NameKind::Function } else { NameKind::Constant };
        BUILTINS.iter().map(move |builtin| (builtin.name(), kind(builtin.arity().is_some()), builtin.usage))
    }

    /// Each parameter that a caller may set, with its default as a setting would write it.
    #[cfg(feature = "playground")]
    pub fn defaults(&self) -> impl Iterator<Item = (String, String)> {
        self.program.params().filter_map(|(id, name)| {
            let ItemKind::Param { default, .. } = &self.program.declarations[id].item.kind else { return None };
            let crate::syntax::ast::ExprKind::Picture(rows) = &default.kind else {
                return Some((name.into(), default.span.text().into()));
            };
            Some((name.into(), Vec::from_iter(rows.iter().map(Span::text)).join("\n")))
        })
    }

    #[cfg(feature = "playground")]
    pub fn only_counts(&self) -> bool {
        use crate::syntax::ast::QueryKind::{Count, CountBy, CountUpToSymmetry, Mean, Total};
        matches!(self.program.standing("query").map(|item| &item.kind), Some(ItemKind::Query(query))
            if matches!(query.kind, Count | CountUpToSymmetry | CountBy(_) | Total(_) | Mean(_)))
    }

    /// The name and the kind of each declaration that has a name, moves too, with its whole span.
    pub fn declared(&self) -> impl Iterator<Item = (&Span, NameKind, &Span)> {
        self.program.declarations.iter().filter_map(|declaration| {
            let item @ Item { kind, span } = &declaration.item;
            let kind = match kind {
                ItemKind::Function(_) | ItemKind::Move(_) => NameKind::Function,
                ItemKind::Var(_) | ItemKind::Partition(_) => NameKind::Variable,
                ItemKind::Piece(_) => NameKind::Piece,
                _ => NameKind::Constant,
            };
            Some((&item.own_name()?.span, kind, span))
        })
    }
}
