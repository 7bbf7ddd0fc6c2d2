//! What the lines under a board say of the variables that it does not show.

use std::sync::Arc;

use itertools::Itertools;

use crate::model::{Expr, Exprs, Family, Model, Value};
use crate::report::SceneLayout;
use crate::report::variables::ListingForm;
use crate::report::words::printable;

type ValueSpelling = fn(&Value) -> String;

/// `None` if the lines are not those of the variables.
pub fn clues(layout: &SceneLayout, lines: &[&str], exprs: &mut Exprs) -> Option<Expr> {
    let text = words(&lines.join(" "));
    let mut reader = VariableReader { model: layout.model, rest: &text, exprs, clues: Vec::new() };
    layout.unshown.iter().try_for_each(|family| reader.family(family))?;
    reader.rest.is_empty().then(|| reader.exprs.and(reader.clues))
}

/// Where a line was wrapped or padded says nothing.
fn words(text: &str) -> String {
    printable(text).split_whitespace().join(" ")
}

struct VariableReader<'a> {
    model: &'a Model,
    rest: &'a str,
    exprs: &'a mut Exprs,
    clues: Vec<Expr>,
}

impl VariableReader<'_> {
    fn family(&mut self, family: &Family) -> Option<()> {
        let name = &family.name;
        match ListingForm::of(self.model, family) {
            ListingForm::List { opening, closing } => {
                self.in_order(family, Value::to_string, |at| if at == 0 { opening.clone() } else { ",".into() })?;
                self.skip(closing)
            }
            ListingForm::Board(_) => {
                self.skip(&format!("{name} =")).and_then(|()| self.in_order(family, Value::symbol, |_| String::new()))
            }
            ListingForm::Table { rows, cols } => {
                self.skip(&format!("{name} = {}", cols.iter().join(" ")))?;
                let heading = |at: usize| at.is_multiple_of(cols.len()).then(|| format!("{}:", rows[at / cols.len()]));
                self.in_order(family, Value::symbol, |at| heading(at).unwrap_or_default())
            }
            ListingForm::Scattered if self.rest.starts_with(&format!("{name} is ")) => self.by_value(family),
            ListingForm::Scattered => {
                self.in_order(family, Value::to_string, |at| format!("{} =", family.entry_name(at)))
            }
        }
    }

    fn skip(&mut self, text: &str) -> Option<()> {
        self.rest = self.rest.strip_prefix(&words(text))?.trim_start();
        Some(())
    }

    /// Whether `item` comes next, and is not only the start of something longer.
    fn sees(&self, item: &str) -> bool {
        self.rest.strip_prefix(item).is_some_and(|after| after.is_empty() || after.starts_with([' ', ',', ']']))
    }

    /// Takes the longest of the items that comes next.
    fn take(&mut self, items: impl Iterator<Item = String>) -> Option<String> {
        let item = items.map(|item| words(&item)).filter(|item| self.sees(item)).max_by_key(String::len)?;
        self.skip(&item).map(|()| item)
    }

    /// Those that the entry at `offset` can have.
    fn values(&self, family: &Family, offset: usize) -> Arc<[Value]> {
        match family.is_partition() {
            true => (1..=offset as i64 + 1).map(Value::Int).collect(),
            false => self.model.variables[family.first.index() + offset].domain.clone(),
        }
    }

    /// Takes a text for each entry.
    fn note(&mut self, family: &Family, spell: ValueSpelling, texts: &[String]) {
        if family.is_partition() {
            return self.clues.extend(family.spelled(texts).map(|(var, value)| self.exprs.is(var, value)));
        }
        for (var, text) in family.vars().zip(texts) {
            let fitting = self.model.variables[var.index()].domain.iter().positions(|it| words(&spell(it)) == *text);
            self.clues.push(self.exprs.is_in(var, fitting.map(|position| position as u32).collect()));
        }
    }

    /// Each entry's value, after what `lead` says stands before it.
    fn in_order(&mut self, family: &Family, spell: ValueSpelling, lead: impl Fn(usize) -> String) -> Option<()> {
        let mut texts = Vec::new();
        for at in 0..family.keys().len() {
            self.skip(&lead(at))?;
            texts.push(self.take(self.values(family, at).iter().map(spell))?);
        }
        self.note(family, spell, &texts);
        Some(())
    }

    fn by_value(&mut self, family: &Family) -> Option<()> {
        let values = (0..family.keys().len()).flat_map(|at| self.values(family, at).to_vec()).unique().collect_vec();
        let mut texts = vec![Value::Bool(false).to_string(); family.keys().len()];
        while self.skip(&format!("{} is", family.name)).is_some() {
            let value = self.take(values.iter().map(ToString::to_string))?;
            self.skip("at [")?;
            for (index, text) in family.keys().iter().zip(&mut texts) {
                let is_listed = |end: &str| self.rest.starts_with(&(words(&index.to_string()) + end));
                if is_listed(",") || is_listed("]") {
                    self.skip(&index.to_string())?;
                    self.skip(",");
                    text.clone_from(&value);
                }
            }
            self.skip("]")?;
        }
        self.note(family, Value::to_string, &texts);
        Some(())
    }
}
