//! A file and those it uses, as one list of declarations with their names resolved.

mod load;
mod readers;
mod resolve;
mod statements;
mod survey;

use std::sync::Arc;

use ahash::AHashMap;
use indexmap::IndexMap;

use self::resolve::Resolver;
pub use self::survey::{Meaning, Mention, NameKind, Survey};
use super::moves::Detail;
use super::{Expectation, Setting, SettingValue};
use crate::diagnostic::{Diagnostic, Source, Span, error};
use crate::syntax::ast::{self, Item, ItemKind, Name};
use crate::syntax::{parse_engine, parse_expression, parse_query};

/// It can be compiled many times. A global's id is its place in `declarations`.
#[derive(Default)]
pub struct Program {
    pub(super) declarations: Vec<Declaration>,
    pub(super) grid: Option<usize>,
    /// The first direction above the grid.
    pub(super) early_direction: Option<Span>,
    pub(super) start: Option<usize>,
    /// The title, query, `show` and annotations that nothing replaced, by keyword.
    pub(super) standing: IndexMap<Arc<str>, usize>,
    /// Where the grounding of each move begins. Only tests ask for less than the most.
    pub(super) detail: Detail,
    /// The globals that `use ... with` reads, and where.
    pub(super) passed_on: Vec<(usize, Span)>,
    /// The names in sight at the end of the file.
    scope: Scope,
    pub expectations: Vec<Expectation>,
    pub warnings: Vec<Diagnostic>,
}

type Scope = AHashMap<Arc<str>, usize>;

pub struct Declaration {
    pub item: Item,
    /// What `use ... with` gives a parameter, which is then a parameter no more.
    pub bound: Option<ast::ExprTree>,
    /// Whether a variable's domain uses its index names.
    pub domain_varies: bool,
    pub start_varies: bool,
    /// The globals that it names, once for each time.
    reads: Vec<usize>,
    /// All that it has in quotes.
    texts: String,
    /// Whether `clues` read the symbol at their own cell.
    pub reads_own_clue: bool,
}

impl Declaration {
    pub(super) fn reads(&self, id: usize) -> bool {
        self.reads.contains(&id)
    }
}

impl Item {
    /// The name that it gives to a value or a function. Moves are named apart.
    pub fn name(&self) -> Option<&Name> {
        match &self.kind {
            ItemKind::Param { name, .. } | ItemKind::Let { name, .. } => Some(name),
            ItemKind::Function(function) => Some(&function.name),
            ItemKind::Var(var) => Some(&var.name),
            ItemKind::Partition(partition) => Some(&partition.name),
            ItemKind::Piece(piece) => Some(&piece.name),
            _ => None,
        }
    }

    /// That, or a move's.
    fn own_name(&self) -> Option<&Name> {
        if let ItemKind::Move(declared) = &self.kind { Some(&declared.name) } else { self.name() }
    }
}

impl Program {
    pub(super) fn kinds(&self) -> impl Iterator<Item = (usize, &ItemKind)> {
        self.declarations.iter().map(|declaration| &declaration.item.kind).enumerate()
    }

    pub fn has_moves(&self) -> bool {
        self.kinds().any(|(_, kind)| matches!(kind, ItemKind::Move(_)))
    }

    pub(super) fn standing(&self, keyword: &str) -> Option<&Item> {
        self.standing.get(keyword).map(|&id| &self.declarations[id].item)
    }

    pub fn title(&self) -> Option<&str> {
        match &self.standing("puzzle")?.kind {
            ItemKind::Title(title) => Some(&title.text),
            _ => None,
        }
    }

    /// The text of each declaration, which is all that its meaning depends on.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let spans = self.declarations.iter().flat_map(|it| [Some(&it.item.span), it.bound.as_ref().map(|it| &it.span)]);
        spans.flatten().map(Span::text)
    }

    /// The ids and names of the parameters that a caller may set.
    pub fn params(&self) -> impl Iterator<Item = (usize, &str)> {
        self.kinds().filter_map(|(id, kind)| match kind {
            ItemKind::Param { name, .. } if self.declarations[id].bound.is_none() => Some((id, &*name.text)),
            _ => None,
        })
    }

    /// The parameter that a caller may set under this name.
    pub(super) fn param(&self, name: &str) -> Result<usize, Diagnostic> {
        let (ids, names): (Vec<usize>, Vec<&str>) = self.params().unzip();
        if let Some(at) = names.iter().position(|param| *param == name) {
            return Ok(ids[at]);
        }
        let error = error!("the puzzle has no parameter `{name}`");
        let error = match self.scope.get(name).map(|&id| &self.declarations[id]) {
            Some(Declaration { bound: Some(value), .. }) => error.label(&value.span, "`use` gives it this value"),
            Some(Declaration { item, .. }) => {
                error.label(item.name().map_or(&item.span, |name| &name.span), "this is not a `param`")
            }
            None => error,
        };
        let listed = if names.is_empty() { "it has none".into() } else { format!("it has `{}`", names.join("`, `")) };
        Err(error.hint(listed).suggest(name, names))
    }

    /// A text from outside, read as if it stood at the declaration `id`.
    pub(super) fn expression_at(&self, id: usize, source: &Arc<Source>) -> Result<ast::ExprTree, Diagnostic> {
        let named = |(id, declaration): (usize, &Declaration)| Some((declaration.item.name()?.text.clone(), id));
        let scope = self.declarations[..id].iter().enumerate().filter_map(named).collect();
        let mut expr = parse_expression(source)?;
        let mut resolver = Resolver::new(&self.declarations, &scope, &[]);
        resolver.expr(&mut expr);
        resolver.errors.into_iter().next().map_or(Ok(expr), Err)
    }

    /// A query from outside, read as if it stood at the end.
    pub(super) fn query_from(&self, source: &Arc<Source>) -> Result<ast::QueryDecl, Diagnostic> {
        let mut query = parse_query(source)?;
        let mut resolver = Resolver::new(&self.declarations, &self.scope, &[]);
        resolver.query(&mut query);
        resolver.errors.into_iter().next().map_or(Ok(query), Err)
    }

    /// Likewise, an engine and its options.
    pub(super) fn engine_from(&self, source: &Arc<Source>) -> Result<ast::Annotation, Diagnostic> {
        let mut engine = parse_engine(source)?;
        let mut resolver = Resolver::new(&self.declarations, &self.scope, &[]);
        resolver.assignments(&mut engine.options);
        resolver.errors.into_iter().next().map_or(Ok(engine), Err)
    }
}

fn written(assignment: ast::Assignment) -> Setting {
    Setting { name: assignment.name.text.to_string(), value: SettingValue::Written(Arc::new(assignment.value)) }
}
