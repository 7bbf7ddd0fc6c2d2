//! Parameters, the values that replace them, and the checks on them.

use std::sync::Arc;

use itertools::Itertools;

use crate::compile::eval::{Compiler, Escape, Eval, Sort, describe};
use crate::compile::{Parameter, SettingValue, alphabet, picture};
use crate::diagnostic::{Diagnostic, Source, Span, error};
use crate::model::Value;
use crate::syntax::ast::{self, ExprKind, ItemKind, Symbols, Text};

impl Compiler<'_> {
    pub(super) fn check_settings(&self) -> Result<(), Diagnostic> {
        let names = self.request.settings.iter().map(|setting| &setting.name);
        if let Some(name) = names.clone().duplicates().next() {
            return Err(error!("the parameter `{name}` is set twice"));
        }
        names.into_iter().try_for_each(|name| self.program.param(name).map(|_| ()))
    }

    pub fn parameter(&mut self, id: usize) -> Eval<Parameter> {
        let ItemKind::Param { symbols, ref allowed, ref default, .. } = self.program.declarations[id].item.kind else {
            return Err(Escape::Reported);
        };
        let default = match (self.written_value(default, symbols)?, symbols) {
            (value @ Value::Picture(_), _) | (value, Symbols::Inferred) => value,
            (Value::Text(text), _) => Value::Picture(picture::from_text(&text, symbols, &default.span)?),
            (other, _) => return Err(Escape::expected("a picture", &other.into(), &default.span)),
        };
        let allowed = allowed.as_ref().map(|list| self.allowed(list)).transpose()?;
        Ok(Parameter { default, symbols, allowed, written: self.program.clue_punctuation(id) })
    }

    fn allowed(&mut self, list: &ast::ExprTree) -> Eval<Vec<Value>> {
        let value = self.constant(list, "a parameter's symbols")?;
        let symbol = |item: &Value| match item {
            Value::Text(text) if text.parse::<i64>().is_ok() => Ok(picture::symbol(text)),
            Value::Int(_) | Value::Text(_) => Ok(item.clone()),
            _ => Err(Escape::expected("a list of numbers and texts", &value.clone().into(), &list.span)),
        };
        self.items(&value, &list.span)?.iter().map(symbol).collect()
    }

    fn written_value(&mut self, expr: &ast::ExprTree, symbols: Symbols) -> Eval<Value> {
        match &expr.kind {
            ExprKind::Picture(rows) => {
                if symbols == Symbols::Chars && rows.iter().all(|row| row.text().ends_with(' ')) {
                    let warning = Diagnostic::warning("every row of this picture ends in a space").at(&rows[0]);
                    self.warn(warning.hint("after `: chars` a space is a symbol, so these make a column"));
                }
                Ok(Value::Picture(picture::from_rows(rows, symbols, &expr.span)?))
            }
            _ => self.constant(expr, "a parameter"),
        }
    }

    pub(super) fn param(&mut self, id: usize) -> Eval<Value> {
        let declaration = &self.program.declarations[id];
        let name = declaration.item.name().ok_or(Escape::Reported)?;
        let setting = self.request.settings.iter().find(|setting| *setting.name == *name.text);
        let ItemKind::Param { allowed: list, default, .. } = &declaration.item.kind else {
            return Err(Escape::Reported);
        };
        let parameter = match self.parameter(id) {
            // A default that other settings have left undefined does not matter once it is replaced.
            Err(Escape::Fault(_)) if (setting.is_some() || declaration.bound.is_some()) && !self.is_exhausted() => {
                let allowed = list.as_ref().map(|list| self.allowed(list)).transpose()?;
                Parameter { allowed, ..Parameter::like(Value::None) }
            }
            other => other?,
        };
        let (value, span) = match (&declaration.bound, setting.map(|setting| &setting.value)) {
            (Some(expr), _) => (self.written_value(expr, parameter.symbols)?, expr.span.clone()),
            (_, Some(SettingValue::Written(expr))) => (self.written_value(expr, parameter.symbols)?, expr.span.clone()),
            (_, Some(SettingValue::Value(value))) => (value.clone(), name.span.clone()),
            (_, Some(SettingValue::Text(source))) => (self.typed_value(id, source, &parameter)?, Span::whole(source)),
            (None, None) => (parameter.default.clone(), default.span.clone()),
        };
        let value = match (&parameter.default, value) {
            (Value::Picture(default), Value::Text(text)) => {
                Value::Picture(picture::from_line(&text, parameter.symbols, default, &span)?)
            }
            (Value::Picture(_), value) if !matches!(Sort::of(&value), Sort::Picture | Sort::List) => {
                let error = error!("`{}` is a picture, not {}", name.text, describe(&value));
                return Err(error.at(&span).hint("write its rows in quotes, as in \"12/34\"").into());
            }
            (_, value) => value,
        };
        alphabet::check(&name.text, &value, &parameter, &span)?;
        Ok(value)
    }

    /// What was typed on the command line, or read from a file named there.
    fn typed_value(&mut self, id: usize, source: &Arc<Source>, parameter: &Parameter) -> Eval<Value> {
        let whole = Span::whole(source);
        if let Value::Picture(default) = &parameter.default {
            let given = picture::from_lines(&whole, parameter, default)?;
            if given.rows * given.layers == 1
                && default.rows * default.layers > 1
                && !source.text.trim_end_matches(['"', ' ', '\n']).ends_with('/')
            {
                self.warn(picture::one_row(&given, default, &whole)?);
            }
            return Ok(Value::Picture(given));
        }
        // Where the default is a picture written as text, `12/34` is two rows and no division.
        if matches!(&parameter.default, Value::Text(default) if default.contains('/')) && !source.text.contains('"') {
            return Ok(Value::text(&source.text.trim().lines().join("/")));
        }
        let expr = self.program.expression_at(id, source);
        let value = expr.map_err(Escape::from).and_then(|expr| self.written_value(&expr, parameter.symbols));
        match (&parameter.default, value) {
            // A shell takes the quotes off a text.
            (Value::Text(_), Err(Escape::Fault(_))) if !source.text.contains('"') => {
                Ok(Value::text(source.text.trim()))
            }
            (Value::List(_), Err(escape)) => {
                Err(escape.map(|error| error.note("a list is written in brackets, and its texts in quotes")))
            }
            (_, value) => value,
        }
    }

    pub(super) fn require(&mut self, message: Option<&Text>, condition: &ast::ExprTree) -> Eval<()> {
        match self.constant(condition, "what a `require` outside a move tests")? {
            Value::Bool(true) => Ok(()),
            Value::Bool(false) => {
                let title = message.map_or("the parameters fail a requirement", |message| &message.text);
                Err(Diagnostic::error(title).label(&condition.span, "this is false").into())
            }
            other => Err(Escape::expected(Sort::Truth.name(), &other.into(), &condition.span)),
        }
    }
}
