//! What reads a picture of clues. Rules that do not are the same for every picture.

use ahash::AHashSet;

use super::Program;
use crate::diagnostic::{Diagnostic, Span, error};
use crate::syntax::ast::{Binding, ExprKind, GridSize, ItemKind, Name};

impl Program {
    /// The parameters that are pictures of clues.
    pub fn clue_params(&self) -> impl Iterator<Item = &str> {
        let pictures = self
            .kinds()
            .filter_map(|(_, kind)| if let ItemKind::Clues(it) = kind { Some(&*it.picture.text) } else { None });
        pictures.filter(|name| self.param(name).is_ok())
    }

    /// The punctuation that the parameter's `clues` have in quotes, or the functions and constants that they use.
    pub(in crate::compile) fn clue_punctuation(&self, param: usize) -> String {
        let (mut used, mut marks) = (AHashSet::new(), String::new());
        for (id, declaration) in self.declarations.iter().enumerate().rev() {
            let has_a_say = match &declaration.item.kind {
                ItemKind::Clues(clues) => clues.picture.binding == Binding::Global(param),
                ItemKind::Let { .. } | ItemKind::Function(_) => used.contains(&id),
                _ => false,
            };
            if has_a_say {
                used.extend(declaration.reads.iter().copied());
                marks.extend(declaration.texts.chars().filter(|&c| !c.is_alphanumeric() && !matches!(c, ' ' | '/')));
            }
        }
        marks
    }

    /// Whether the grid is `like` this parameter, as it stands.
    pub(in crate::compile) fn is_grid_like(&self, param: usize) -> bool {
        matches!(self.grid.map(|id| &self.declarations[id].item.kind), Some(ItemKind::Grid(grid))
            if matches!(&grid.size, GridSize::Like(picture)
                if matches!(picture.kind, ExprKind::Name(Name { binding: Binding::Global(id), .. }) if id == param)))
    }

    /// Whether something that leaves the solutions alone reads the parameter; an error if something else does, but for
    /// its one `clues` and the grid's shape.
    pub(in crate::compile) fn other_readers(&self, param: usize, clues: &Span) -> Result<bool, Diagnostic> {
        let name = self.declarations[param].item.name().map_or("", |name| &name.text);
        let blame = |span: &Span| {
            error!("`{name}` is read outside its `clues`").label(span, "this would change with each clue").hint(
                "let the `clues` say all that a clue asks. They may read their own symbol, the grid may be `like` the \
                picture, and `show` and `draw` may read it",
            )
        };
        if let Some(bound) = &self.declarations[param].bound {
            return Err(error!("`{name}` cannot be set").label(&bound.span, "`use` gives it this value"));
        }
        let (mut tainted, mut is_read) = (vec![param], false);
        for (id, declaration) in self.declarations.iter().enumerate() {
            let (item, reads) = (&declaration.item, declaration.reads.iter().filter(|id| tainted.contains(id)).count());
            match &item.kind {
                _ if reads == 0 => {}
                ItemKind::Let { .. } | ItemKind::Function(_) | ItemKind::Param { .. } => tainted.push(id),
                ItemKind::Grid(_) if reads == 1 && self.is_grid_like(param) => {}
                ItemKind::Clues(_) if reads == 1 && item.span == *clues => {}
                ItemKind::Clues(other) if item.span != *clues && other.picture.binding == Binding::Global(param) => {
                    let error = error!("`{name}` has `clues` twice").at(&item.span);
                    return Err(error.hint("a cell shows one symbol, so join them with `if`, or give each a picture"));
                }
                ItemKind::Show { .. }
                | ItemKind::Draw(_)
                | ItemKind::Require { .. }
                | ItemKind::Query(_)
                | ItemKind::Annotation(_) => is_read = true,
                _ => return Err(blame(&item.span)),
            }
        }
        self.passed_on.iter().find(|(id, _)| tainted.contains(id)).map_or(Ok(is_read), |(_, span)| Err(blame(span)))
    }
}
