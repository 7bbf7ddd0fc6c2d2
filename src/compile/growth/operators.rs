//! The sort of what an operator or an index gives.

use super::sort::{Abstract, Extent, Sort};
use super::{Interpreter, common_period};
use crate::compile::eval::on_whole_numbers;
use crate::syntax::ast::BinaryOp::{self, *};

impl Interpreter<'_> {
    /// The length is the place of the far end. Anything else stays as it is.
    pub(super) fn as_place(&mut self, value: Abstract) -> Option<Abstract> {
        let Sort::Length(scale) = value.sort else { return Some(value) };
        self.measures(scale).map(|()| value.giving(Sort::Along { moves: false }))
    }

    /// A plain number is a place near the first end.
    pub(super) fn as_along(&mut self, value: &Abstract) -> Option<(Abstract, bool)> {
        match self.as_place(value.clone())? {
            along @ Abstract { sort: Sort::Along { moves }, .. } => Some((along, moves)),
            plain => Some((plain.giving(Sort::Along { moves: false }).further(plain.size()?), false)),
        }
    }

    /// What covers both.
    pub(super) fn either(&mut self, a: Abstract, b: Abstract) -> Option<Abstract> {
        let (mut a, mut b) = (self.as_place(a)?, self.as_place(b)?);
        if let (Sort::Along { .. }, Sort::Plain { .. }) | (Sort::Plain { .. }, Sort::Along { .. }) = (&a.sort, &b.sort)
        {
            (a, b) = (self.as_along(&a)?.0, self.as_along(&b)?.0);
        }
        Some(a.giving(a.sort.clone().or(b.sort.clone())?).and(&b))
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Abstract, right: Abstract) -> Option<Abstract> {
        let both = |sort| left.giving(sort).and(&right);
        Some(match (op, &left.sort, &right.sort) {
            (And, Sort::Global | Sort::Everywhere | Sort::Plain { .. }, Sort::Everywhere)
            | (And, Sort::Everywhere, Sort::Global | Sort::Plain { .. }) => both(Sort::Everywhere),
            (And, Sort::Global, Sort::Global | Sort::Plain { .. }) | (And, Sort::Plain { .. }, Sort::Global) => {
                both(Sort::Global)
            }
            (And | Or | Implies, ..) => left.size().and(right.size()).map(|_| both(Sort::TRUTH))?,
            (Equal | NotEqual | Less | AtMost | Greater | AtLeast, ..) => self.compare(&left, &right)?,
            (In | NotIn, ..) => match right.items()? {
                (item, Extent::Short(_)) => self.compare(&left, &item)?,
                // Only the items near its place can be equal to it.
                (item, _) if item.sort.places().contains(&true) => {
                    let truth = self.compare(&left, &item)?;
                    let is_at_an_end = !left.sort.places().contains(&true);
                    Abstract { reads_an_end: truth.reads_an_end || is_at_an_end, ..truth }
                }
                _ => return None,
            },
            (Has, &Sort::Spot { moves }, &Sort::Kind(extent)) => {
                Abstract { reads_an_end: !moves, ..Abstract::of(Sort::TRUTH).further(extent) }.then(&left)
            }
            (Has, ..) => return None,
            (Range, ..) => self.range(&left, &right)?,
            (Add, Sort::List(..), Sort::List(..)) => {
                let ((a, first), (b, second)) = (left.items()?, right.items()?);
                let extent = match (first, second) {
                    (Extent::Short(first), Extent::Short(second)) => Extent::Short(first + second),
                    _ => Extent::Sifted,
                };
                let item = self.either(a, b)?;
                item.giving(Sort::List(item.sort.clone().into(), extent))
            }
            (Add | Subtract | Multiply | Divide | Remainder | Power, ..) => self.arithmetic(op, &left, &right)?,
        })
    }

    fn arithmetic(&mut self, op: BinaryOp, left: &Abstract, right: &Abstract) -> Option<Abstract> {
        use Sort::{Along, Count, Gap, Length, Spot, Sum};
        let both = |sort| left.giving(sort).and(right);
        Some(match (op, left.size(), right.size()) {
            (_, Some(a), Some(b)) => {
                let size = match op {
                    Add | Subtract => a + b,
                    Multiply if a > 0.0 && b > 0.0 => a * b,
                    Power => a.max(1.0).powf(b),
                    Remainder => b,
                    _ => a,
                };
                let exact = left.exact().zip(right.exact()).and_then(|(a, b)| on_whole_numbers(op, a, b));
                both(exact.map_or(Sort::plain(size), Sort::number))
            }
            (Add | Multiply, Some(_), None) => return self.arithmetic(op, right, left),
            (Add | Subtract, None, Some(step))
                if matches!(left.sort, Length(_) | Along { .. } | Gap | Spot { .. } | Count) =>
            {
                left.clone().then(right).further(step)
            }
            (Multiply, None, Some(times)) if let Length(scale) = left.sort => {
                let scale = scale.checked_mul(right.exact().filter(|&times| times > 0)?)?;
                Abstract { reach: left.reach * times, ..left.giving(Length(scale)) }
            }
            (Remainder, None, Some(modulus)) if matches!(left.sort, Length(_) | Along { .. } | Count | Sum) => {
                let (period, sort) = match left.sort {
                    Count | Sum => (&mut self.count_period, Count),
                    _ => (&mut self.period, Sort::plain(modulus)),
                };
                *period = common_period(*period, right.exact()?)?;
                both(sort)
            }
            (Subtract, ..) => self.as_along(left)?.0.then(&self.as_along(right)?.0).giving(Gap),
            _ => return None,
        })
    }

    pub(super) fn compare(&mut self, left: &Abstract, right: &Abstract) -> Option<Abstract> {
        use Sort::*;
        let truth = left.giving(Sort::TRUTH);
        Some(match (&left.sort, &right.sort) {
            (Plain { .. } | Nothing, Plain { .. } | Nothing) | (Nothing, Piece | Spot { .. }) => truth.and(right),
            (Piece, Piece | Nothing) | (Spot { .. }, Nothing) => truth.and(right),
            (Spot { .. }, Spot { .. }) => truth.then(right),
            (Gap, Plain { size, .. }) => truth.then(right).further(*size),
            (Count, Plain { size, .. }) => truth.then(right).further(*size).giving(Global),
            (Plain { .. }, Gap | Count) => self.compare(right, left)?,
            (Tuple(a), Tuple(b)) => a.iter().zip(b).try_fold(truth, |all, (a, b)| {
                Some(
                    all.and(
                        &self
                            .compare(&left.giving(a.clone()), &right.giving(b.clone()))
                            .filter(|it| it.size().is_some())?,
                    ),
                )
            })?,
            (List(..) | Tuple(_) | Family { .. }, _) => {
                self.compare(&left.short()?.0, &right.short()?.0).filter(|it| it.size().is_some())?
            }
            _ => self.as_along(left)?.0.then(&self.as_along(right)?.0).giving(Sort::TRUTH),
        })
    }

    fn range(&mut self, from: &Abstract, to: &Abstract) -> Option<Abstract> {
        let list = |item: Abstract, extent| item.giving(Sort::List(item.sort.clone().into(), extent));
        if let (Some(a), Some(b)) = (from.size(), to.size()) {
            return Some(list(from.giving(Sort::plain(a.max(b))).and(to), Extent::Short(a + b + 1.0)));
        }
        let ends = self.as_along(from)?.0.and(&self.as_along(to)?.0);
        match (&from.sort, &to.sort) {
            // Its items are places of their own, which reach nowhere.
            (Sort::Plain { .. }, Sort::Length(_)) if !ends.reads_an_end && !self.is_in_long_loop => {
                self.margin = self.margin.max(ends.reach);
                // In a list that begins elsewhere, an index is not its item's place.
                let extent = if from.exact() == Some(1) { Extent::Aligned } else { Extent::Whole };
                Some(list(Abstract::of(Sort::Along { moves: true }), extent))
            }
            (Sort::Length(_), Sort::Length(_)) | (Sort::Along { moves: true }, Sort::Along { moves: true }) => {
                Some(list(ends.clone(), Extent::Short(2.0 * ends.reach + 1.0)))
            }
            _ => None,
        }
    }

    pub(super) fn index(&mut self, list: &Abstract, indices: Vec<Abstract>) -> Option<Abstract> {
        if let [several @ Abstract { sort: Sort::List(..), .. }] = &indices[..] {
            let (index, extent) = several.items()?;
            let item = self
                .index(list, vec![index])
                .filter(|item| matches!(extent, Extent::Short(_)) || !item.reads_an_end)?;
            return Some(item.giving(Sort::List(item.sort.clone().into(), extent)));
        }
        let mut read = indices.iter().fold(Abstract::of(Sort::Nothing), Abstract::and);
        let moves = indices.iter().any(|index| index.sort.places().contains(&true));
        if let Sort::Family { index, value, .. } = &list.sort {
            let given = indices.into_iter().map(|index| Some(self.as_place(index)?.sort)).collect::<Option<_>>()?;
            // Whether there is such an index is a comparison with them all.
            let exists = self.compare(&read.giving(Sort::Tuple(given)), &list.giving((**index).clone()))?;
            self.reach = self.reach.max(exists.reach);
            read.reads_an_end |= !moves;
            let entry = read.giving((**value).clone().near(moves));
            return Some(if value.places().is_empty() { entry } else { entry.then(list) });
        }
        match (list.items()?, &indices[..]) {
            ((item, Extent::Short(_)), [index]) => index.size().map(|_| item.and(index)),
            ((item, Extent::Aligned), [index]) => {
                let (index, moves) = self.as_along(index)?;
                let reads_an_end = item.reads_an_end || !moves && item.sort.places().is_empty();
                Some(Abstract { reads_an_end, ..item.giving(item.sort.clone().near(moves)) }.then(&index))
            }
            _ => None,
        }
    }
}
