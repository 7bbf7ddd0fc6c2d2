//! Builders of numbers and of comparisons between them. Each simplifies as it builds.

use itertools::Itertools;
use num_integer::Integer;
use smallvec::SmallVec;

use super::expr::Reads;
use super::{Bounds, Combine, Expr, Exprs, Linear, Node, ValueSet, VarId};

/// Functions of one variable are tabulated up to this size of domain.
const TABULATED_DOMAIN: u32 = 4096;

impl Exprs {
    /// The terms of a sum, and its constant. Any other number is one term.
    pub fn terms(&self, number: Expr) -> (Vec<(i64, Expr)>, i64) {
        match &self[number] {
            Node::Sum(sum) => (sum.terms.to_vec(), sum.constant),
            _ => (vec![(1, number)], 0),
        }
    }

    pub fn constant(&mut self, number: i64) -> Expr {
        if matches!(number, 0 | 1) { (number == 1).into() } else { self.insert(Node::Const(number)) }
    }

    /// The position of the variable's value in its domain.
    pub fn var(&mut self, var: VarId) -> Expr {
        if let Some(position) = self.positions[var.index()] {
            return position;
        }
        let position = match self.domain_size(var) {
            1 => Expr::FALSE,
            2 => self.is(var, 1),
            _ => self.insert(Node::Var(var)),
        };
        *self.positions[var.index()].insert(position)
    }

    pub fn sum(&mut self, terms: impl IntoIterator<Item = (i64, Expr)>, constant: i64) -> Expr {
        let mut constant = i128::from(constant);
        let mut flat = SmallVec::<[(Expr, i128); 8]>::new();
        for (factor, term) in terms {
            let factor = i128::from(factor);
            match &self[term] {
                Node::Const(number) => constant = constant.saturating_add(factor * i128::from(*number)),
                Node::Sum(inner) => {
                    constant = constant.saturating_add(factor * i128::from(inner.constant));
                    flat.extend(inner.terms.iter().map(|&(own, term)| (term, factor * i128::from(own))));
                }
                _ => flat.push((term, factor)),
            }
        }
        flat.sort_unstable();
        let total = |same: &[(Expr, i128)]| same.iter().fold(0, |total, term| term.1.saturating_add(total));
        let terms = flat.chunk_by(|a, b| a.0 == b.0).map(|same| (self.narrow(total(same)), same[0].0));
        let terms: Box<[(i64, Expr)]> = terms.filter(|&(factor, _)| factor != 0).collect();
        let constant = self.narrow(constant);
        match terms[..] {
            [] => self.constant(constant),
            [(1, only)] if constant == 0 => only,
            [(_, only)] if matches!(self[only], Node::Var(_)) => self.insert(Node::Sum(Linear { terms, constant })),
            _ => self.fold(Node::Sum(Linear { terms, constant })),
        }
    }

    /// How many of the truths hold.
    pub fn count(&mut self, truths: impl IntoIterator<Item = Expr>) -> Expr {
        self.sum(truths.into_iter().map(|truth| (1, truth)), 0)
    }

    fn narrow(&mut self, number: i128) -> i64 {
        i64::try_from(number).unwrap_or_else(|_| {
            self.overflowed = true;
            0
        })
    }

    pub fn mul(&mut self, a: Expr, b: Expr) -> Expr {
        match (self.as_const(a), self.as_const(b)) {
            (Some(factor), _) => self.sum([(factor, b)], 0),
            (_, Some(factor)) => self.sum([(factor, a)], 0),
            _ if self[a].is_truth() => self.if_else(a, b, Expr::FALSE),
            _ if self[b].is_truth() => self.if_else(b, a, Expr::FALSE),
            _ => self.fold(Node::Mul(a.min(b), a.max(b))),
        }
    }

    pub fn div(&mut self, a: Expr, b: Expr) -> Expr {
        self.fold(Node::Div(a, b))
    }

    pub fn modulo(&mut self, a: Expr, b: Expr) -> Expr {
        self.fold(Node::Mod(a, b))
    }

    pub fn abs(&mut self, a: Expr) -> Expr {
        if self.bounds(a).min >= 0 { a } else { self.fold(Node::Abs(a)) }
    }

    /// The least of one or more numbers.
    pub fn min(&mut self, numbers: Vec<Expr>) -> Expr {
        self.extreme(numbers, Node::Min)
    }

    /// The greatest of one or more numbers.
    pub fn max(&mut self, numbers: Vec<Expr>) -> Expr {
        self.extreme(numbers, Node::Max)
    }

    fn extreme(&mut self, mut numbers: Vec<Expr>, node: fn(Box<[Expr]>) -> Node) -> Expr {
        numbers.sort_unstable();
        numbers.dedup();
        if let [only] = numbers[..] { only } else { self.fold(node(numbers.into())) }
    }

    /// `table[index]`; an index that is out of range takes the nearest entry.
    pub fn lookup(&mut self, index: Expr, table: &[i64]) -> Expr {
        let index = self.clamp(index, table.len());
        match self[index] {
            Node::Const(at) => self.constant(table[at as usize]),
            Node::Var(var) => self.tabulated(var, &table[..self.domain_size(var) as usize]),
            _ => match progression(table) {
                Some(step) => self.sum([(step, index)], table[0]),
                None => self.fold(Node::Lookup(index, table.into())),
            },
        }
    }

    /// `options[index]`; an index that is out of range takes the nearest option.
    pub fn select(&mut self, index: Expr, options: Vec<Expr>) -> Expr {
        let index = self.clamp(index, options.len());
        if let Some(at) = self.as_const(index) {
            return options[at as usize];
        }
        if options.iter().all_equal() {
            return options[0];
        }
        if let Some(table) = options.iter().map(|&option| self.as_const(option)).collect::<Option<Vec<_>>>() {
            if !table.iter().all(|entry| matches!(entry, 0 | 1)) {
                return self.lookup(index, &table);
            }
            return self.is_among(index, (0..).zip(table).filter(|&(_, entry)| entry == 1).map(|(at, _)| at).collect());
        }
        if !options.iter().all(|&option| self[option].is_truth()) {
            return self.fold(Node::Select(index, options.into()));
        }
        if self[index].is_truth() {
            return self.choose_truth(index, options[1], options[0]);
        }
        let chosen = (0..).zip(options).map(|(at, option)| {
            let chosen = self.within(index, at, at);
            self.and([chosen, option])
        });
        let cases: Vec<Expr> = chosen.collect();
        self.or(cases)
    }

    /// `select` of truths, as one look-up and not as a disjunction.
    pub fn select_truth(&mut self, index: Expr, truths: &[Expr]) -> Expr {
        let index = self.clamp(index, truths.len());
        let number = self.fold(Node::Select(index, truths.into()));
        self.within(number, 1, 1)
    }

    pub fn if_else(&mut self, condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        self.select(condition, vec![otherwise, then])
    }

    /// The nearest of the numbers from 0 up to, but not including, `len`.
    pub fn clamp(&mut self, mut index: Expr, len: usize) -> Expr {
        let last = len as i64 - 1;
        if self.bounds(index).min < 0 {
            index = self.max(vec![index, Expr::FALSE]);
        }
        if self.bounds(index).max > last {
            let last = self.constant(last);
            index = self.min(vec![index, last]);
        }
        index
    }

    /// Whether the number is one of `values`.
    pub fn is_among(&mut self, number: Expr, values: ValueSet) -> Expr {
        if let Node::Var(var) = self[number] {
            return self.is_in(var, values.intersection(&ValueSet::range(0..self.domain_size(var))));
        }
        let stretches: Vec<Expr> =
            values.ranges().map(|range| self.within(number, range.start.into(), i64::from(range.end) - 1)).collect();
        self.or(stretches)
    }

    pub fn equal(&mut self, a: Expr, b: Expr) -> Expr {
        match (self.as_const(a), self.as_const(b)) {
            (Some(number), _) => self.within(b, number, number),
            (_, Some(number)) => self.within(a, number, number),
            _ => {
                let difference = self.sum([(1, a), (-1, b)], 0);
                self.within(difference, 0, 0)
            }
        }
    }

    /// Whether `min <= number <= max`.
    pub fn within(&mut self, number: Expr, min: i64, max: i64) -> Expr {
        let bounds = self.bounds(number);
        let (min, max) = (min.max(bounds.min), max.min(bounds.max));
        if min > max {
            return Expr::FALSE;
        }
        if (Bounds { min, max }) == bounds {
            return Expr::TRUE;
        }
        match &self[number] {
            Node::Var(var) => self.is_in(*var, ValueSet::range(min as u32..max as u32 + 1)),
            node if node.is_truth() => self.iff(number, (min == 1).into()),
            Node::Sum(sum) => self.sum_within(number, sum.clone(), min, max),
            _ => self.fold(Node::Within(number, min, max)),
        }
    }

    fn sum_within(&mut self, number: Expr, sum: Linear, min: i64, max: i64) -> Expr {
        let common = sum.terms.iter().fold(0, |common: i128, term| common.gcd(&term.0.into()));
        let common = if sum.terms[0].0 < 0 { -common } else { common };
        if (common != 1 || sum.constant != 0) && !self.overflowed {
            let terms: Vec<_> =
                sum.terms.iter().map(|&(factor, term)| (self.narrow(i128::from(factor) / common), term)).collect();
            let ends = [min, max].map(|end| i128::from(end) - i128::from(sum.constant));
            let [low, high] = if common < 0 { [ends[1], ends[0]] } else { ends };
            let (min, max) =
                (self.narrow(Integer::div_ceil(&low, &common)), self.narrow(Integer::div_floor(&high, &common)));
            let reduced = self.sum(terms, 0);
            return self.within(reduced, min, max);
        }
        if sum.terms.iter().all(|&(_, term)| self[term].is_truth()) {
            let bounds = self.bounds(number);
            if let ([(1, a), (-1, b)], 0, 0) = (&sum.terms[..], min, max) {
                return self.iff(*a, *b);
            }
            let is_least = max == bounds.min;
            let is_any_but_least = min == bounds.min + 1 && max == bounds.max;
            if is_least || is_any_but_least || min == bounds.max {
                let raising: Vec<Expr> =
                    sum.terms.iter().map(|&(factor, term)| self.iff(term, (factor > 0).into())).collect();
                if min == bounds.max {
                    return self.and(raising);
                }
                let any = self.or(raising);
                return self.iff(any, is_any_but_least.into());
            }
        }
        self.fold(Node::Within(number, min, max))
    }

    /// Stores a node, in the simplest form there is if it reads at most one variable.
    pub(super) fn fold(&mut self, node: Node) -> Expr {
        let Some(bounds) = self.bounds_of(&node) else { return self.insert(node) };
        match self.reads_of(&node) {
            _ if bounds.min == bounds.max => self.constant(bounds.min),
            Reads::Nothing => self.constant(self.value_when(&node, 0)),
            Reads::One(var) if self.domain_size(var) <= TABULATED_DOMAIN => {
                let table: SmallVec<[i64; 16]> =
                    (0..self.domain_size(var)).map(|value| self.value_when(&node, value)).collect();
                self.tabulated(var, &table)
            }
            _ => self.insert(node),
        }
    }

    /// The value of a node that reads at most one variable, when that variable has `value`.
    pub fn value_when(&self, node: &Node, value: u32) -> i64 {
        self.compute(node, |_| value, &mut |operand| self.value_when(&self[operand], value))
    }

    fn tabulated(&mut self, var: VarId, table: &[i64]) -> Expr {
        if table.iter().all(|entry| matches!(entry, 0 | 1)) {
            return self.is_in(var, (0..).zip(table).filter(|&(_, &entry)| entry == 1).map(|(at, _)| at).collect());
        }
        let index = self.var(var);
        match progression(table) {
            Some(0) => self.constant(table[0]),
            Some(1) if table[0] == 0 => index,
            Some(step) => self.insert(Node::Sum(Linear { terms: [(step, index)].into(), constant: table[0] })),
            None => self.insert(Node::Lookup(index, table.into())),
        }
    }

    /// `None` if the node could leave 64 bits.
    pub(super) fn bounds_of(&self, node: &Node) -> Option<Bounds> {
        let wide = |expr: &Expr| (i128::from(self.bounds(*expr).min), i128::from(self.bounds(*expr).max));
        let hull = |values: &mut dyn Iterator<Item = i128>| values.minmax().into_option();
        let (min, max) = match node {
            Node::Const(number) => (i128::from(*number), i128::from(*number)),
            Node::Var(var) => (0, i128::from(self.domain_size(*var)) - 1),
            Node::Sum(sum) => {
                let constant = i128::from(sum.constant);
                let (mut min, mut max) = (constant, constant);
                let (mut lowest_partial, mut highest_partial) = (constant.min(0), constant.max(0));
                for (factor, term) in &sum.terms {
                    let (a, b) = (wide(term).0 * i128::from(*factor), wide(term).1 * i128::from(*factor));
                    lowest_partial = i64::try_from(lowest_partial + a.min(b).min(0)).ok()?.into();
                    highest_partial = i64::try_from(highest_partial + a.max(b).max(0)).ok()?.into();
                    (min, max) = (min + a.min(b), max + a.max(b));
                }
                (min, max)
            }
            Node::Mul(a, b) => {
                let (a, b) = (wide(a), wide(b));
                hull(&mut [a.0 * b.0, a.0 * b.1, a.1 * b.0, a.1 * b.1].into_iter())?
            }
            Node::Div(a, b) => {
                let (a, b) = (wide(a), wide(b));
                let divisors = [b.0, -1, 0, 1, b.1].into_iter().filter(|divisor| (b.0..=b.1).contains(divisor));
                let quotient = |(a, b): (i128, i128)| if b == 0 { 0 } else { Integer::div_floor(&a, &b) };
                hull(&mut [a.0, a.1].into_iter().cartesian_product(divisors).map(quotient))?
            }
            Node::Mod(_, b) => ((wide(b).0 + 1).min(0), (wide(b).1 - 1).max(0)),
            Node::Abs(a) => (wide(a).0.max(-wide(a).1).max(0), wide(a).1.max(-wide(a).0)),
            Node::Min(all) => all.iter().map(wide).reduce(|a, b| (a.0.min(b.0), a.1.min(b.1)))?,
            Node::Max(all) => all.iter().map(wide).reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))?,
            Node::Lookup(_, table) => hull(&mut table.iter().map(|&entry| entry.into()))?,
            Node::Select(_, options) => options.iter().map(wide).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?,
            Node::Weighing(weighing) => {
                let most = weighing.weights.iter().map(|weight| wide(weight).1);
                (0, if weighing.combine == Combine::Sum { most.sum() } else { most.max().unwrap_or(0) })
            }
            Node::Region(weighing, _) => wide(weighing),
            _ => (0, 1),
        };
        Some(Bounds { min: min.try_into().ok()?, max: max.try_into().ok()? })
    }
}

/// The step, if the table rises or falls evenly.
fn progression(table: &[i64]) -> Option<i64> {
    let Some(second) = table.get(1) else { return Some(0) };
    let step = second.checked_sub(table[0])?;
    table.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(step)).then_some(step)
}
