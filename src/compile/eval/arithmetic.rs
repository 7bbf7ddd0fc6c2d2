//! Arithmetic on numbers, positions and directions; ranges; and order.

use super::{Compiler, Escape, Eval, Sort, Val, describe, mismatch};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Expr, Pos, Tiling, Value, divide};
use crate::syntax::ast::BinaryOp;

pub fn overflow(span: &Span) -> Escape {
    Diagnostic::error("this overflows").label(span, "the result needs more than 64 bits").into()
}

fn division_by_zero(divisor: &Span) -> Escape {
    Escape::undefined("division by zero", divisor, "this is 0")
}

fn negative_power(exponent: &Span) -> Escape {
    Escape::undefined("a negative power has no value", exponent, "this is below 0").hint("numbers are whole")
}

/// `None` if the result is undefined, or overflows.
pub fn on_whole_numbers(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Subtract => a.checked_sub(b),
        BinaryOp::Multiply => a.checked_mul(b),
        // Only -1, 0 and 1 have such high powers, and theirs repeat.
        BinaryOp::Power if b >= 0 => a.checked_pow(b.min(64 + b % 2) as u32),
        BinaryOp::Divide => a.checked_div(b).map(|_| divide(a, b).0),
        BinaryOp::Remainder if b != 0 => Some(divide(a, b).1),
        _ => None,
    }
}

impl Compiler<'_> {
    pub(super) fn negate(&mut self, val: &Val, span: &Span) -> Eval {
        if !val.can_be(Sort::Dir) {
            self.number(val, span)?;
        }
        self.arithmetic(BinaryOp::Multiply, [&Val::int(-1), val], [span, span], span)
    }

    pub fn arithmetic(&mut self, op: BinaryOp, [a, b]: [&Val; 2], spans: [&Span; 2], span: &Span) -> Eval {
        if let Some((_, span)) = [a, b].into_iter().zip(spans).find(|(operand, _)| operand.is_none()) {
            let undefined = Escape::undefined("this computes with `none`", span, "this is `none`");
            let is_cell = span.text().ends_with(".cell");
            return Err(if is_cell { undefined.hint("a removed piece has no cell") } else { undefined });
        }
        let is_list = |val: &Val| matches!(val.sort(), Sort::List | Sort::Picture | Sort::Kind);
        match (a, b) {
            _ if op == BinaryOp::Add && is_list(a) && is_list(b) => self.joined([a, b], span),
            (Val::Known(a), Val::Known(b)) => self.compute(op, a, b, spans[1], span).map(Val::Known),
            _ if op == BinaryOp::Power && a.can_be(Sort::Number) && b.can_be(Sort::Number) => {
                self.power([a, b], spans, span)
            }
            _ if a.can_be(Sort::Number) && b.can_be(Sort::Number) => self.compute_unknown(op, [a, b], spans),
            _ if [a, b].into_iter().any(|val| is_list(val) || matches!(val.sort(), Sort::Piece | Sort::Truth)) => {
                Err(inapplicable(op, [a.describe(), b.describe()], [a.sort(), b.sort()], span))
            }
            _ => self.lift_all(&[a.clone(), b.clone()], span, &|this, known| {
                this.arithmetic(op, [&known[0], &known[1]], spans, span)
            }),
        }
    }

    fn compute(&self, op: BinaryOp, a: &Value, b: &Value, divisor: &Span, span: &Span) -> Eval<Value> {
        use BinaryOp::*;
        use Value::*;
        if let (&Int(a), &Int(b)) = (a, b) {
            return on_whole_numbers(op, a, b).map(Int).ok_or_else(|| match op {
                Power if b < 0 => negative_power(divisor),
                Divide | Remainder if b == 0 => division_by_zero(divisor),
                _ => overflow(span),
            });
        }
        let fits = |pos: Option<Pos>| pos.ok_or_else(|| overflow(span));
        let signed = |dir: Pos| fits(dir.times(if op == Subtract { -1 } else { 1 }));
        Ok(match (op, a, b) {
            (Add | Subtract, &Cell(at), &Dir(by)) | (Add, &Dir(by), &Cell(at)) => {
                Cell(self.board.wrap(fits(at.step(signed(by)?))?))
            }
            (Multiply, Dir(dir), &Int(times @ (-1 | 1))) | (Multiply, &Int(times @ (-1 | 1)), Dir(dir)) => {
                Dir(fits(dir.times(times))?)
            }
            (Add | Subtract, Corner(pos) | Dir(pos), Dir(_) | Corner(_))
            | (Subtract, Cell(pos), Cell(_))
            | (Multiply, Dir(pos), Int(_))
            | (Multiply, Int(_), Dir(pos))
                if !pos.tiling.slides() =>
            {
                let error = Diagnostic::error("directions do not add on triangles").at(span);
                return Err(error.hint("take one step at a time, as in `c + left + down`").into());
            }
            (Add | Subtract, &Corner(at), &Dir(by)) | (Add, &Dir(by), &Corner(at)) => {
                Corner(self.board.wrap(fits(at.corner_plus(signed(by)?))?))
            }
            (Subtract, Cell(a), Cell(b)) | (Subtract, Corner(a @ Pos { tiling: Tiling::Squares, .. }), Corner(b)) => {
                Dir(fits(a.minus(*b))?)
            }
            (Add | Subtract, Dir(a), Dir(b)) => Dir(fits(a.zip(signed(*b)?, i64::checked_add))?),
            (Multiply, Dir(dir), &Int(times)) | (Multiply, &Int(times), Dir(dir)) => Dir(fits(dir.times(times))?),
            _ => return Err(inapplicable(op, [a, b].map(describe), [a, b].map(Sort::of), span)),
        })
    }

    fn compute_unknown(&mut self, op: BinaryOp, [a, b]: [&Val; 2], spans: [&Span; 2]) -> Eval {
        let (x, y) = (self.number(a, spans[0])?, self.number(b, spans[1])?);
        if matches!(op, BinaryOp::Divide | BinaryOp::Remainder) {
            let is_zero = self.exprs.within(y, 0, 0);
            if is_zero == Expr::TRUE {
                let undefined = division_by_zero(spans[1]);
                return Err(if b.is_known() { undefined } else { undefined.here() });
            }
            let divides = self.exprs.not(is_zero);
            self.need(divides);
        }
        let result = match op {
            BinaryOp::Add => self.exprs.sum([(1, x), (1, y)], 0),
            BinaryOp::Subtract => self.exprs.sum([(1, x), (-1, y)], 0),
            BinaryOp::Multiply => self.exprs.mul(x, y),
            BinaryOp::Divide => self.exprs.div(x, y),
            _ => self.exprs.modulo(x, y),
        };
        Ok(self.number_val(result))
    }

    /// By repeated squaring, for each value of the exponent.
    fn power(&mut self, [base, exponent]: [&Val; 2], spans: [&Span; 2], span: &Span) -> Eval {
        let base = self.number(base, spans[0])?;
        let exponent =
            if exponent.is_known() { exponent.clone() } else { Val::Number(self.number(exponent, spans[1])?) };
        self.lift(&exponent, spans[1], &mut |this, exponent| {
            let &Value::Int(exponent @ 0..) = exponent else { return Err(negative_power(spans[1])) };
            let mut power = Expr::TRUE;
            for bit in (0..i64::BITS - exponent.leading_zeros()).rev() {
                power = this.exprs.mul(power, power);
                power = if exponent >> bit & 1 == 1 { this.exprs.mul(power, base) } else { power };
            }
            this.check_overflow(span)?;
            Ok(this.number_val(power))
        })
    }

    pub(super) fn range(&mut self, ends: [&Val; 2], spans: [&Span; 2], span: &Span) -> Eval {
        let (first, last) = (self.number(ends[0], spans[0])?, self.number(ends[1], spans[1])?);
        let numbers = self.exprs.bounds(first).min..=self.exprs.bounds(last).max;
        let len = numbers.size_hint().0;
        self.make_room(len, span)?;
        self.spend(len, span)?;
        if ends.iter().all(|end| end.is_known()) {
            return Ok(Value::list(numbers.map(Value::Int)).into());
        }
        ends.into_iter().try_for_each(|end| self.split_value(end, span))?;
        let entry = |number| {
            let inside = [self.exprs.within(first, i64::MIN, number), self.exprs.within(last, number, i64::MAX)];
            (self.exprs.and(inside), self.dependent(Val::int(number)))
        };
        let entries = numbers.map(entry).collect();
        Ok(self.list_val(entries))
    }

    pub(super) fn order(&mut self, op: BinaryOp, [a, b]: [&Val; 2], spans: [&Span; 2]) -> Eval {
        let is_strict = matches!(op, BinaryOp::Less | BinaryOp::Greater);
        let ascends = matches!(op, BinaryOp::Less | BinaryOp::AtMost);
        if let (Val::Known(Value::Int(a)), Val::Known(Value::Int(b))) = (a, b) {
            return Ok(Val::bool(if a == b { !is_strict } else { (a < b) == ascends }));
        }
        let (x, y) = (self.number(a, spans[0])?, self.number(b, spans[1])?);
        let (low, high) = if ascends { (x, y) } else { (y, x) };
        let holds = match (is_strict, self.exprs.as_const(low), self.exprs.as_const(high)) {
            (false, ..) => self.at_most(low, high),
            (true, Some(low), _) if low < i64::MAX => self.exprs.within(high, low + 1, i64::MAX),
            (true, _, Some(high)) if high > i64::MIN => self.exprs.within(low, i64::MIN, high - 1),
            _ => {
                let fails = self.at_most(high, low);
                self.exprs.not(fails)
            }
        };
        Ok(self.truth_val(holds))
    }

    pub fn at_most(&mut self, low: Expr, high: Expr) -> Expr {
        match (self.exprs.as_const(low), self.exprs.as_const(high)) {
            (Some(low), _) => self.exprs.within(high, low, i64::MAX),
            (_, Some(high)) => self.exprs.within(low, i64::MIN, high),
            _ => {
                let excess = self.exprs.sum([(1, low), (-1, high)], 0);
                self.exprs.within(excess, i64::MIN, 0)
            }
        }
    }
}

fn inapplicable(op: BinaryOp, [a, b]: [String; 2], sorts: [Sort; 2], span: &Span) -> Escape {
    let escape = mismatch(format!("`{}` cannot take {a} and {b}", op.name()), span);
    match sorts {
        [Sort::Truth, Sort::Truth] if op == BinaryOp::Power => {
            escape.hint("`^` is the power; for exactly one of two conditions, write `a != b`")
        }
        [Sort::Truth, _] | [_, Sort::Truth] => escape.hint("`count(...)` counts truths; `and` and `or` join them"),
        [Sort::Cell, Sort::Number | Sort::Tuple] => escape.hint("add a direction, such as `right` or `dir(1, 2)`"),
        [Sort::List, _] | [_, Sort::List] if op == BinaryOp::Add => {
            escape.hint("`+` joins two lists, as in `xs + [x]`")
        }
        [Sort::Piece | Sort::Kind, _] => escape.hint("a piece's position is its `.cell`"),
        _ => escape,
    }
}
