//! The `var` declaration.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use crate::compile::eval::{Compiler, Domain, Escape, Eval, Sort, Val, describe};
use crate::compile::picture;
use crate::compile::program::Declaration;
use crate::diagnostic::{Diagnostic, Span, error};
use crate::limits;
use crate::model::{Constraint, Expr, Family, FamilyKind, Origin, Value, VarId};
use crate::syntax::ast::{self, Binding, ExprKind, Generator};

impl Compiler<'_> {
    pub(super) fn declare_var(&mut self, var: &ast::Var, declaration: &Declaration) -> Eval<usize> {
        self.check_against_puzzle_kind(var)?;
        let first = VarId(self.exprs.var_count() as u32);
        let (mut indices, mut starts) = (Vec::new(), Vec::<Value>::new());
        let mut last_domain: Option<Rc<Domain>> = None;
        self.each_index(&var.indices, &mut Vec::new(), &mut |this, index| {
            limits::VARIABLES.check(this.exprs.var_count() + 1, &var.name.span)?;
            let index = if let [only] = index { only.clone() } else { Value::Tuple(index.into()) };
            let domain = match last_domain.take() {
                Some(same) if !declaration.domain_varies => same,
                last => this.domain(var, &index, last)?,
            };
            this.new_variable(last_domain.insert(domain).clone(), var.hidden, 0);
            indices.push(index);
            if let Some(start) = &var.start {
                let shared = starts.last().filter(|_| !declaration.start_varies).cloned();
                starts.push(shared.map_or_else(|| this.constant(start, "a starting value"), Ok)?);
            }
            Ok(())
        })?;
        self.variables.offsets.push(indices.iter().cloned().zip(0..).collect());
        let (name, arity) = (var.name.text.clone(), var.indices.len());
        let is_arcs = |list: &ast::ExprTree| matches!(&list.kind, ExprKind::Name(ast::Name { text, binding: Binding::Builtin(_), .. }) if &**text == "arcs");
        let kind = if arity == 1 && is_arcs(&var.indices[0].list) { FamilyKind::Arrows } else { FamilyKind::Plain };
        let family = Family { name, arity, indices: indices.into(), first, hidden: var.hidden, kind };
        if let Some(start) = &var.start {
            self.set_starts(&family, starts, declaration.start_varies, &start.span)?;
        }
        self.variables.families.push(family);
        Ok(self.variables.families.len() - 1)
    }

    fn check_against_puzzle_kind(&self, var: &ast::Var) -> Result<(), Diagnostic> {
        let ast::Name { text: name, span, .. } = &var.name;
        match (&var.start, self.program.has_moves()) {
            (_, true) if var.hidden => Err(Diagnostic::error("a move puzzle has no hidden variables")
                .label(span, "every variable is part of the state")),
            (None, true) => Err(error!("`{name}` needs a starting value")
                .label(span, "the puzzle has moves")
                .hint("add `= VALUE` after the domain")),
            (Some(start), false) => Err(Diagnostic::error("only a move puzzle has starting values")
                .label(&start.span, "the puzzle has no `move`")
                .hint("to fix a variable, write a rule")),
            _ => Ok(()),
        }
    }

    fn each_index(
        &mut self,
        generators: &[Generator],
        index: &mut Vec<Value>,
        visit: &mut dyn FnMut(&mut Self, &[Value]) -> Eval<()>,
    ) -> Eval<()> {
        let Some((generator, rest)) = generators.split_first() else { return visit(self, index) };
        for item in self.distinct_items(&generator.list, "a list of indices")?.iter() {
            self.spend(1, &generator.list.span)?;
            index.push(item.clone());
            self.bound(&generator.pattern, item.clone().into(), |this| this.each_index(rest, index, visit))?;
            index.pop();
        }
        Ok(())
    }

    pub(super) fn distinct_items(&mut self, list: &ast::ExprTree, role: &str) -> Eval<Arc<[Value]>> {
        let value = self.constant(list, role)?;
        if let Value::Tuple(_) = value {
            let hint = "a list stands in square brackets, and a range is written `1..9`";
            return Err(Escape::expected("a list", &value.into(), &list.span).hint(hint));
        }
        let items = self.items(&value, &list.span)?;
        self.spend(items.len(), &list.span)?;
        Ok(if items.is_sorted_by(|a, b| a < b) { items } else { items.iter().unique().cloned().collect() })
    }

    fn domain(&mut self, var: &ast::Var, index: &Value, last: Option<Rc<Domain>>) -> Eval<Rc<Domain>> {
        let values = self.distinct_items(&var.domain, "a domain")?;
        if !values.is_empty() {
            return Ok(last.filter(|last| last.values == values).unwrap_or_else(|| Domain::new(values)));
        }
        let bindings = if var.indices.is_empty() { vec![] } else { vec![("index".into(), index.clone())] };
        let name = Some(format!("`{}` has an empty domain", var.name.text).into());
        self.variables.empty.push(Origin { name, span: var.domain.span.clone(), bindings: bindings.into() });
        self.warn(Diagnostic::warning("this domain is empty, so there is no solution").at(&var.domain.span));
        // A stand-in lets the rest of the file compile.
        Ok(last.unwrap_or_else(|| Domain::new(Arc::new([Value::None]))))
    }

    pub(super) fn forbid_empty_domains(&mut self, constraints: &mut Vec<Constraint>) {
        constraints.extend(self.variables.empty.drain(..).map(|origin| Constraint { holds: Expr::FALSE, origin }));
    }

    fn set_starts(&mut self, family: &Family, mut starts: Vec<Value>, varies: bool, span: &Span) -> Eval<()> {
        let domains = self.variables.domains[family.first.index()..].to_vec();
        if let Some(whole) = starts.first().filter(|_| !varies && family.arity > 0)
            && domains.iter().any(|domain| domain.position(whole).is_none())
            && let Some(each) = self.one_for_each_index(family, whole, span)?
        {
            starts = each;
        }
        for (offset, (start, domain)) in starts.iter().zip(&domains).enumerate() {
            let outside = || {
                let error = error!("`{}` cannot start as {}", family.entry_name(offset), describe(start));
                let error = error.label(span, format!("its domain is {}", domain.brief()));
                let is_drawn = domain.is_bool() && Sort::of(start) != Sort::Truth;
                if is_drawn {
                    error.hint("compare each symbol, as in `var lit[c in cells]: bool = start[c] == \"#\"`")
                } else {
                    error
                }
            };
            self.variables.start[family.first.index() + offset] = domain.position(start).ok_or_else(outside)?;
        }
        Ok(())
    }

    /// The entries that a picture or a list gives a whole variable; `None` if the value is neither.
    pub fn one_for_each_index(&mut self, family: &Family, value: &Value, span: &Span) -> Eval<Option<Vec<Value>>> {
        let items = match value {
            Value::List(items) => items.clone(),
            Value::Text(text) if family.indices.len() > 1 && text.chars().count() >= family.indices.len() => {
                let picture = self.picture(&value.clone().into(), span)?;
                return self.one_for_each_index(family, &Value::Picture(picture), span);
            }
            Value::Picture(picture) => {
                if let (Some(cells), Some(grid)) =
                    (family.indices.iter().map(Value::as_cell).collect::<Option<Vec<_>>>(), &self.board.grid)
                {
                    let fits = picture.size() == grid.size();
                    if let Some(each) =
                        cells.into_iter().map(|cell| picture.get(cell).cloned().filter(|_| fits)).collect()
                    {
                        return Ok(Some(each));
                    }
                    if picture.rows * picture.layers > 1 {
                        return Err(picture::unlike_grid(picture, grid, span).into());
                    }
                }
                picture.symbols.clone()
            }
            _ => return Ok(None),
        };
        let fits = items.len() == family.indices.len();
        if fits {
            Ok(Some(items.to_vec()))
        } else {
            Err(wrong_size(&family.name, family.indices.len(), items.len(), span))
        }
    }

    pub fn is_in_every_domain(&self, family: &Family, val: &Val) -> bool {
        let holds = |var: VarId| val.as_known().and_then(|value| self.variables.domains[var.index()].position(value));
        family.vars().all(|var| holds(var).is_some())
    }
}

pub fn wrong_size(name: &str, size: usize, given: usize, span: &Span) -> Escape {
    let error = error!("`{name}` needs {size} values");
    error.label(span, format!("this has {given}")).into()
}
