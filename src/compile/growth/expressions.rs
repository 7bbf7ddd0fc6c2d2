//! The sort of an expression. `None` is a refusal.

use std::mem::{replace, take};

use super::Interpreter;
use super::sort::{Abstract, Extent, Sort};
use crate::compile::SettingValue;
use crate::syntax::ast::{
    BinaryOp, Binding, Clause, ExprKind, ExprTree, FunctionBody, Generator, ItemKind, Name, Pattern, Var,
};

/// Functions and `let`s are gone through each time that they are used.
const MOST_STEPS: usize = 200_000;
const DEEPEST: usize = 200;

impl Interpreter<'_> {
    pub(super) fn eval(&mut self, expr: &ExprTree) -> Option<Abstract> {
        (self.steps, self.depth) = (self.steps + 1, self.depth + 1);
        let value = if self.steps < MOST_STEPS && self.depth < DEEPEST { self.of_kind(&expr.kind) } else { None };
        let value = value.filter(|value| !value.reach.is_nan());
        self.depth -= 1;
        match &value {
            Some(value) => self.reach = self.reach.max(value.reach),
            None => drop(self.blame.get_or_insert_with(|| expr.span.clone())),
        }
        value
    }

    pub(super) fn eval_all(&mut self, exprs: &[ExprTree]) -> Option<Vec<Abstract>> {
        exprs.iter().map(|expr| self.eval(expr)).collect()
    }

    fn of_kind(&mut self, kind: &ExprKind) -> Option<Abstract> {
        Some(match kind {
            ExprKind::Int(number) => Abstract::of(Sort::number(*number)),
            ExprKind::Bool(_) => Abstract::of(Sort::TRUTH),
            ExprKind::None => Abstract::of(Sort::Nothing),
            ExprKind::Text(text) => Abstract::of(Sort::text(text)),
            ExprKind::Picture(rows) => Abstract::of(Sort::plain(
                rows.iter().map(|row| row.text().trim().len()).fold(rows.len(), usize::max) as f64,
            )),
            ExprKind::Name(name) => self.name(name)?,
            ExprKind::Tuple(parts) => {
                let parts =
                    self.eval_all(parts)?.into_iter().map(|part| self.as_place(part)).collect::<Option<Vec<_>>>()?;
                parts
                    .iter()
                    .fold(Abstract::of(Sort::Tuple(parts.iter().map(|it| it.sort.clone()).collect())), Abstract::and)
            }
            ExprKind::List(items) => {
                let item = self
                    .eval_all(items)?
                    .into_iter()
                    .try_fold(Abstract::of(Sort::Nothing), |a, b| self.either(a, b))?;
                item.giving(Sort::short(item.sort.clone(), items.len() as f64))
            }
            ExprKind::Comprehension(item, clauses) => self.comprehension(clauses, |this| this.eval(item))?,
            ExprKind::If { condition, then, otherwise } => {
                let (condition, then, otherwise) = (self.eval(condition)?, self.eval(then)?, self.eval(otherwise)?);
                let either =
                    self.either(then, otherwise).filter(|it| !matches!(it.sort, Sort::List(_, Extent::Sifted)));
                condition.size().and(either)?.then(&condition)
            }
            ExprKind::Not(operand) | ExprKind::Negate(operand) => {
                let operand = self.eval(operand)?;
                operand.giving(if let Sort::Somewhere = operand.sort {
                    Sort::Everywhere
                } else {
                    Sort::plain(operand.size()?)
                })
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.eval(left)?, self.eval(right)?);
                self.binary(*op, left, right)?
            }
            ExprKind::Index(list, indices) => {
                let (list, indices) = (self.eval(list)?, self.eval_all(indices)?);
                self.index(&list, indices)?
            }
            ExprKind::Call(name, args) => {
                let args = self.eval_all(args)?;
                match name.binding {
                    Binding::Global(id) => self.apply(id, args)?,
                    _ => self.call(&name.text, &args)?,
                }
            }
            ExprKind::Field(owner, field) => {
                let (owner, axis) =
                    (self.eval(owner)?, ["row", "col", "layer"].iter().position(|it| **it == *field.text)?);
                let grid = self.grid.filter(|grid| grid.is_regular)?;
                owner.giving(match owner.sort {
                    Sort::Spot { moves } if axis == grid.axis => Sort::Along { moves },
                    Sort::Spot { .. } => Sort::plain(grid.width + 1.0 + owner.reach),
                    _ => Sort::plain(owner.size()?),
                })
            }
        })
    }

    fn name(&mut self, name: &Name) -> Option<Abstract> {
        match name.binding {
            Binding::Local(_) => self.locals.iter().rfind(|(own, _)| *own == name.text).map(|(_, value)| value.clone()),
            Binding::Global(id) if id == self.length => Some(Abstract::of(Sort::Length(1))),
            Binding::Global(id) => {
                let outer = (take(&mut self.locals), take(&mut self.is_in_long_loop));
                let value = self.global(id);
                (self.locals, self.is_in_long_loop) = outer;
                value
            }
            _ => self.constant(&name.text),
        }
    }

    pub(super) fn global(&mut self, id: usize) -> Option<Abstract> {
        let declaration = &self.program.declarations[id];
        match &declaration.item.kind {
            ItemKind::Param { .. } if let Some(bound) = &declaration.bound => self.eval(bound),
            ItemKind::Param { name, default, .. } => {
                match self.request.settings.iter().find(|it| *it.name == *name.text).map(|it| &it.value) {
                    None => self.eval(default),
                    Some(SettingValue::Value(value)) => Sort::of(value).map(Abstract::of),
                    Some(SettingValue::Written(expr)) => self.eval(expr),
                    Some(SettingValue::Text(source)) if matches!(default.kind, ExprKind::Picture(_)) => {
                        Some(Abstract::of(Sort::text(&source.text)))
                    }
                    Some(SettingValue::Text(source)) => self.eval(&self.program.expression_at(id, source).ok()?),
                }
            }
            ItemKind::Let { value, .. } => self.eval(value),
            ItemKind::Var(var) => self.family(var),
            ItemKind::Piece(piece) => Some(Abstract::of(Sort::Kind(self.piece_extent(piece)?))),
            _ => None,
        }
    }

    fn apply(&mut self, id: usize, args: Vec<Abstract>) -> Option<Abstract> {
        let ItemKind::Function(function) = &self.program.declarations[id].item.kind else { return None };
        let FunctionBody::Value(body) = &function.body else { return None };
        let outer = replace(&mut self.locals, function.params.iter().map(|name| name.text.clone()).zip(args).collect());
        let value = self.eval(body);
        self.locals = outer;
        value
    }

    pub(super) fn family(&mut self, var: &Var) -> Option<Abstract> {
        let clauses = Vec::from_iter(var.indices.iter().cloned().map(Clause::For));
        let mut index = Vec::new();
        let values = self.bound_by(&clauses, &mut index, |this| Some(this.eval(&var.domain)?.short()?.0))?;
        let (value, extent) = values.items()?;
        if var.indices.is_empty() {
            return Some(Abstract { reads_an_end: true, ..value });
        }
        Some(value.giving(Sort::Family { index: Sort::Tuple(index).into(), value: value.sort.clone().into(), extent }))
    }

    pub(super) fn comprehension(
        &mut self,
        clauses: &[Clause],
        item: impl FnOnce(&mut Self) -> Option<Abstract>,
    ) -> Option<Abstract> {
        self.bound_by(clauses, &mut Vec::new(), item)
    }

    /// `bound` gets the sort of each generator's items.
    fn bound_by(
        &mut self,
        clauses: &[Clause],
        bound: &mut Vec<Sort>,
        item: impl FnOnce(&mut Self) -> Option<Abstract>,
    ) -> Option<Abstract> {
        let (locals, was_in_long_loop) = (self.locals.len(), self.is_in_long_loop);
        let (mut chosen, mut extent) = (Abstract::of(Sort::Nothing), Extent::Short(1.0));
        for (at, clause) in clauses.iter().enumerate() {
            let (read, own) = match clause {
                Clause::If(condition) => (self.eval(condition).filter(|it| it.size().is_some())?, Extent::Short(1.0)),
                Clause::For(generator) => {
                    let (item, own) = self.generator(generator, &clauses[at + 1..])?;
                    bound.push(item.sort.clone());
                    (item, own)
                }
            };
            chosen = chosen.and(&read);
            extent = match (extent, own) {
                (Extent::Short(a), Extent::Short(b)) => Extent::Short(a * b),
                _ if clauses.len() == 1 => own,
                _ => Extent::Sifted,
            };
        }
        let item = item(self).and_then(|item| self.as_place(item))?;
        let is_long = self.is_in_long_loop && !was_in_long_loop;
        (self.is_in_long_loop, _) = (was_in_long_loop, self.locals.truncate(locals));
        // A bare name has gone no further than its generator; but a filter looks from where the item was found.
        let is_sifted = clauses.iter().any(|clause| matches!(clause, Clause::If(_)));
        let item = if is_sifted && !item.sort.places().is_empty() { item.then(&chosen) } else { item.and(&chosen) };
        let is_allowed = match item.sort {
            Sort::Everywhere | Sort::Somewhere | Sort::Sum | Sort::Total => false,
            Sort::Global | Sort::Count => !is_long,
            _ => !is_long || !item.reads_an_end,
        };
        is_allowed.then(|| item.giving(Sort::List(item.sort.clone().into(), extent)))
    }

    /// Binds the names. Within one long loop, another must be held near its place by the filter that follows.
    fn generator(&mut self, Generator { pattern, list }: &Generator, rest: &[Clause]) -> Option<(Abstract, Extent)> {
        let (mut item, mut extent) = self.eval(list)?.items()?;
        if !matches!(extent, Extent::Short(_)) && replace(&mut self.is_in_long_loop, true) {
            let Some(Clause::If(filter)) = rest.first() else { return None };
            let anchor = self.anchor(pattern, filter)?;
            let is_whole = |places: Vec<bool>| !places.is_empty() && !places.contains(&false);
            let moves = is_whole(item.sort.places()).then(|| is_whole(anchor.sort.places()))?;
            (item, extent) = (item.giving(item.sort.clone().near(moves)).then(&anchor), Extent::Short(f64::INFINITY));
        }
        self.bind(pattern, &item)?;
        Some((item, extent))
    }

    /// What a name of the pattern must be near, if the filter demands `name in LIST` or `distance(name, c) <= k`.
    fn anchor(&mut self, pattern: &Pattern, filter: &ExprTree) -> Option<Abstract> {
        let ExprKind::Binary(op, left, right) = &filter.kind else { return None };
        let is_own = |expr: &ExprTree| matches!(&expr.kind, ExprKind::Name(name) if binds(pattern, name));
        // The pattern's names are not bound yet, but they may hide others.
        let locals = self.locals.clone();
        self.locals.retain(|(text, _)| !pattern.names().iter().any(|own| own.text == *text));
        let anchor = match (op, &left.kind) {
            (BinaryOp::And, _) => self.anchor(pattern, left).or_else(|| self.anchor(pattern, right)),
            (BinaryOp::In, _) if is_own(left) => self.eval(right).and_then(|list| Some(list.short()?.0)),
            (BinaryOp::Equal | BinaryOp::Less | BinaryOp::AtMost, _) if let Some(ends) = ends_of_a_distance(left) => {
                let other = ends.into_iter().find(|end| !is_own(end)).filter(|_| ends.into_iter().any(is_own));
                other.and_then(|other| Some(self.eval(other)?.further(self.eval(right)?.size()?)))
            }
            _ => None,
        };
        self.locals = locals;
        anchor.filter(|anchor| !anchor.sort.places().is_empty())
    }

    fn bind(&mut self, pattern: &Pattern, value: &Abstract) -> Option<()> {
        match (pattern, &value.sort) {
            (Pattern::Ignored, _) => {}
            (Pattern::Name(name), _) => self.locals.push((name.text.clone(), value.clone())),
            (Pattern::Tuple(patterns, _), Sort::Tuple(parts)) if patterns.len() == parts.len() => patterns
                .iter()
                .zip(parts)
                .try_for_each(|(pattern, part)| self.bind(pattern, &value.giving(part.clone())))?,
            (Pattern::Tuple(patterns, _), _) => {
                patterns.iter().try_for_each(|pattern| self.bind(pattern, &value.short()?.0))?
            }
        }
        Some(())
    }
}

/// Of `distance(a, b)` or `abs(a - b)`.
fn ends_of_a_distance(expr: &ExprTree) -> Option<[&ExprTree; 2]> {
    let ExprKind::Call(Name { text, binding: Binding::Builtin(_), .. }, args) = &expr.kind else { return None };
    match (&**text, &args[..]) {
        ("distance", [a, b]) => Some([a, b]),
        ("abs", [ExprTree { kind: ExprKind::Binary(BinaryOp::Subtract, a, b), .. }]) => Some([a, b]),
        _ => None,
    }
}

fn binds(pattern: &Pattern, name: &Name) -> bool {
    pattern.names().iter().any(|own| own.text == name.text)
}
