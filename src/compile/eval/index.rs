//! `x[i]` and `x.field`.

use super::{Compiler, Escape, Eval, FaultKind, List, Sort, Val, describe, mismatch};
use crate::diagnostic::{Span, error};
use crate::model::{Expr, Pos, Tiling, Value, size_in_words};
use crate::syntax::ast::{self, ExprKind, Name};

impl Compiler<'_> {
    pub(super) fn index(&mut self, target: &ast::ExprTree, indices: &[ast::ExprTree]) -> Eval {
        let val = self.eval(target)?;
        let (key, key_span) = self.key(indices)?;
        let entry = self.entry(&val, &key, [&target.span, &key_span]);
        let is_written_out = matches!(indices, [ast::ExprTree { kind: ExprKind::Int(_) | ExprKind::Text(_), .. }]);
        match entry {
            Err(escape) if is_written_out && val.sort() == Sort::Kind => Err(escape.into_mistake()),
            Err(escape) if escape.is_wrong_type() && indices.len() > 1 && val.sort() == Sort::List => {
                let is_variable = matches!(val, Val::Family(..));
                Err(if is_variable { escape } else { escape.hint(format!("write `{}[i][j]`", target.span.text())) })
            }
            other => other,
        }
    }

    /// One index, or several as a tuple.
    pub fn key(&mut self, indices: &[ast::ExprTree]) -> Eval<(Val, Span)> {
        match indices {
            [only] => Ok((self.eval(only)?, only.span.clone())),
            _ => {
                Ok((Val::tuple_of(&mut self.eval_all(indices)?), indices[0].span.to(&indices[indices.len() - 1].span)))
            }
        }
    }

    fn entry(&mut self, target: &Val, key: &Val, spans @ [target_span, span]: [&Span; 2]) -> Eval {
        match target {
            Val::Choice(choice) => self.distribute(choice, target_span, &mut |this, case| this.entry(case, key, spans)),
            _ if key.sort() == Sort::List && self.takes_lists_apart(target) => self.entries_at(target, key, spans),
            Val::Partition(family) => self.lift(key, span, &mut |this, key| this.part_at(*family, key, span)),
            Val::Family(family, writes) => self.lift(key, span, &mut |this, key| {
                let var = this.variables.entry(*family, key, span)?;
                Ok(this.variable_val(var, writes.as_deref()))
            }),
            Val::Kind(classes) => self.lift(key, span, &mut |this, label| this.labelled(classes.clone(), label, span)),
            Val::Known(Value::Text(_)) => {
                let picture = self.picture(target, target_span)?;
                self.entry(&Value::Picture(picture).into(), key, spans)
            }
            Val::Known(Value::Picture(picture)) if key.sort() == Sort::Number => {
                self.entry(&Value::List(picture.symbols.clone()).into(), key, spans)
            }
            Val::Known(Value::Picture(picture)) => self.lift(key, span, &mut |_, key| {
                let pos = match key {
                    Value::Cell(pos) => *pos,
                    Value::Tuple(parts) if let [Value::Int(row), Value::Int(col)] = parts[..] => Pos::new(row, col),
                    Value::Tuple(parts) if let [Value::Int(row), Value::Int(col), Value::Int(layer)] = parts[..] => {
                        Pos { depth: layer.clamp(0, i32::MAX.into()) as i32 - 1, ..Tiling::Cubes.at(row, col) }
                    }
                    corner @ Value::Corner(_) => {
                        let error = Escape::expected("a cell", &corner.clone().into(), span);
                        return Err(error.hint("for a picture of the corners, write `[p.row, p.col]`"));
                    }
                    other => return Err(Escape::expected("a cell", &other.clone().into(), span)),
                };
                picture.get(pos).cloned().map(Val::Known).ok_or_else(|| {
                    let title = format!("the picture has no position {}", Value::Cell(pos));
                    Escape::undefined(title, span, format!("the picture is {}", size_in_words(picture.size())))
                        .hint("test it first, as in `c in cells and ...`")
                })
            }),
            Val::Known(Value::List(items) | Value::Tuple(items)) => {
                self.lift(key, span, &mut |_, key| Ok(items[offset(key, items.len(), span)?].clone().into()))
            }
            Val::Tuple(parts) => self.lift(key, span, &mut |_, key| Ok(parts[offset(key, parts.len(), span)?].clone())),
            Val::List(_) | Val::Runs(_) | Val::Part(_) => {
                let list = self.list(target, target_span)?;
                self.lift(key, span, &mut |this, key| this.nth(&list, key, span))
            }
            other => Err(Escape::expected("something with indices", other, target_span)),
        }
    }

    /// Whether a list in its brackets is so many indices, and not one.
    pub fn takes_lists_apart(&self, target: &Val) -> bool {
        match target {
            Val::Family(family, _) | Val::Partition(family) => {
                let indexes_by_lists =
                    || self.variables.families[*family].keys().iter().any(|index| matches!(index, Value::List(_)));
                !*self.indexes.by_lists.borrow_mut().entry(*family).or_insert_with(indexes_by_lists)
            }
            other => matches!(other.sort(), Sort::List | Sort::Picture | Sort::Text),
        }
    }

    fn entries_at(&mut self, target: &Val, keys: &Val, spans: [&Span; 2]) -> Eval {
        let (keys, mut entries) = (self.list(keys, spans[1])?, Vec::new());
        for (present, key) in &keys.entries {
            self.spend(1, spans[1])?;
            let entry = match *present {
                Expr::TRUE => Some(self.entry(target, key, spans)?),
                present => self.guarded(present, |this| this.entry(target, key, spans))?,
            };
            entries.extend(entry.map(|entry| (*present, entry)));
        }
        Ok(if keys.is_certain {
            Val::list(entries.into_iter().map(|it| it.1).collect())
        } else {
            self.list_val(entries)
        })
    }

    pub fn nth(&mut self, list: &List, key: &Value, span: &Span) -> Eval {
        let at = offset(key, list.entries.len(), span);
        if list.is_certain {
            return Ok(list.entries[at?].1.clone());
        }
        let at = at.map_err(Escape::here)? as i64;
        let ranks = self.ranks(list, span)?;
        let is_long_enough = self.exprs.within(ranks[list.entries.len()], at + 1, i64::MAX);
        self.need(is_long_enough);
        let case = |((present, entry), rank): (&(Expr, Val), Expr)| {
            let is_next = self.exprs.within(rank, at, at);
            (self.exprs.and([*present, is_next]), entry.clone())
        };
        let cases = list.entries.iter().zip(ranks).map(case).collect();
        let cases = self.possible(cases);
        self.merge(cases, span)
    }

    pub fn field(&mut self, val: &Val, field: &Name, span: &Span) -> Eval {
        match (val, &*field.text) {
            (Val::Choice(choice), _) => self.distribute(choice, span, &mut |this, case| this.field(case, field, span)),
            (Val::Known(Value::Cell(pos) | Value::Corner(pos) | Value::Dir(pos)), name) => match name {
                "row" => Ok(Val::int(pos.row)),
                "col" => Ok(Val::int(pos.col)),
                _ if pos.tiling != Tiling::Cubes => Err(no_field(val, field, &["row", "col"])),
                "layer" => Ok(Val::int(if val.sort() == Sort::Dir { pos.depth.into() } else { pos.layer() })),
                _ => Err(no_field(val, field, &["row", "col", "layer"])),
            },
            (Val::Piece(_) | Val::Kind(_) | Val::Known(Value::Piece(_)), _) => self.piece_field(val, field, span),
            (Val::Known(Value::Picture(picture)), name) => match name {
                "height" => Ok(Val::int(picture.rows as i64)),
                "width" => Ok(Val::int(picture.cols as i64)),
                _ => Err(no_field(val, field, &["height", "width"])),
            },
            (Val::Known(Value::None), name) => {
                Err(Escape::undefined(format!("`none` has no `.{name}`"), span, "this is `none`"))
            }
            _ => Err(no_field(val, field, &[])),
        }
    }
}

pub(super) fn no_field(val: &Val, field: &Name, fields: &[&str]) -> Escape {
    let error = error!("{} has no field `{}`", val.describe(), field.text).at(&field.span);
    let error = match (fields, val.sort()) {
        ([], Sort::List) => error.hint("`size(...)` gives the length of a list"),
        ([], _) => error,
        _ => error.hint(format!("it has `.{}`", fields.join("`, `."))),
    };
    Escape::new(FaultKind::WrongType, error)
}

fn offset(key: &Value, len: usize, span: &Span) -> Eval<usize> {
    match *key {
        Value::Int(index) if (1..=len as i64).contains(&index) => Ok(index as usize - 1),
        Value::Int(index) => {
            let has = if len == 1 { "1 item".into() } else { format!("{len} items") };
            let missing = Escape::undefined(format!("the list has no item {index}"), span, format!("it has {has}"));
            Err(if index <= 0 { missing.hint("lists count from 1; `last(...)` gives the last item") } else { missing })
        }
        Value::None => Err(Escape::expected("a number", &Val::NONE, span)),
        _ => Err(mismatch(format!("a list is indexed by a number, not by {}", describe(key)), span)),
    }
}
