//! The range of a node from those of its operands. These lie within the model's own bounds, so nothing overflows.

use itertools::Itertools;
use smallvec::SmallVec;

use super::{IntervalCircuit, Intervals, lies_within, only, point};
use crate::model::{Bounds, Exprs, Node, ValueSet, divide};

impl Intervals {
    /// Adds the cells of the nodes to those of the variables.
    pub(super) fn pass_up(&mut self, circuit: &IntervalCircuit, exprs: &Exprs) {
        self.work += circuit.size() as u64;
        for (&expr, inputs) in circuit.nodes.iter().zip(circuit.inputs.iter()) {
            let range = self.range_of(circuit, exprs, &exprs[expr], inputs);
            self.ranges.push(range);
        }
    }

    #[inline]
    fn range_of(&mut self, circuit: &IntervalCircuit, exprs: &Exprs, node: &Node, inputs: &[u32]) -> Bounds {
        let ranges = &self.ranges;
        let input = |at: usize| ranges[inputs[at] as usize];
        let all = || inputs.iter().map(|&cell| ranges[cell as usize]);
        let pairwise = |pick: fn(i64, i64) -> i64| {
            all().fold(input(0), |a, b| Bounds { min: pick(a.min, b.min), max: pick(a.max, b.max) })
        };
        let is_fixed = || all().all(|range| range.min == range.max);
        match node {
            Node::Const(number) => point(*number),
            Node::Var(_) => input(0),
            Node::In(_, values) => truth(is_among(input(0), values)),
            Node::Not(_) => Bounds { min: 1 - input(0).max, max: 1 - input(0).min },
            Node::And(_) | Node::Min(_) => pairwise(i64::min),
            Node::Or(_) | Node::Max(_) => pairwise(i64::max),
            Node::Iff(..) => truth(is_fixed().then(|| input(0) == input(1))),
            Node::Within(_, min, max) => truth(lies_within(input(0), *min, *max)),
            Node::Sum(sum) => sum.terms.iter().zip(all()).fold(point(sum.constant), |total, (&(factor, _), term)| {
                let term = hull(ends(term).map(|end| factor * end));
                Bounds { min: total.min + term.min, max: total.max + term.max }
            }),
            Node::Mul(..) => {
                let (a, b) = (input(0), input(1));
                hull([a.min * b.min, a.min * b.max, a.max * b.min, a.max * b.max])
            }
            Node::Div(..) => {
                let b = input(1);
                let divisors = [b.min, -1, 0, 1, b.max].into_iter().filter(|divisor| (b.min..=b.max).contains(divisor));
                hull(divisors.flat_map(|divisor| ends(input(0)).map(|end| divide(end, divisor).0)))
            }
            Node::Mod(..) => remainders(input(0), input(1)),
            Node::Abs(_) => {
                let a = input(0);
                Bounds { min: a.min.max(-a.max).max(0), max: a.max.max(-a.min) }
            }
            Node::Lookup(_, table) => {
                let entries = &table[input(0).min as usize..=input(0).max as usize];
                self.work += entries.len() as u64 / 4;
                hull(entries.iter().copied())
            }
            Node::Select(..) => hull((input(0).min..=input(0).max).flat_map(|at| ends(input(1 + at as usize)))),
            Node::Distinct(_) => {
                let present = all().tuples().filter(|(guard, _)| guard.min == 1);
                let mut taken: SmallVec<[i64; 16]> = present.filter_map(|(_, number)| only(number)).collect();
                taken.sort_unstable();
                let repeats = taken.windows(2).any(|pair| pair[0] == pair[1]);
                truth(if repeats { Some(false) } else { is_fixed().then_some(true) })
            }
            Node::Runs(..) | Node::Graph(_) | Node::Shape(..) | Node::Weighing(_) | Node::Region(..) if is_fixed() => {
                point(exprs.compute(node, |_| 0, &mut |operand| ranges[circuit.cell_of(operand) as usize].min))
            }
            Node::Runs(..) | Node::Graph(_) | Node::Shape(..) | Node::Weighing(_) => truth(None),
            Node::Region(weighing, _) => exprs.bounds(*weighing),
        }
    }
}

fn truth(holds: Option<bool>) -> Bounds {
    holds.map_or(Bounds { min: 0, max: 1 }, |holds| point(holds.into()))
}

fn ends(range: Bounds) -> [i64; 2] {
    [range.min, range.max]
}

fn hull(values: impl IntoIterator<Item = i64>) -> Bounds {
    let empty = Bounds { min: i64::MAX, max: i64::MIN };
    values.into_iter().fold(empty, |hull, value| Bounds { min: hull.min.min(value), max: hull.max.max(value) })
}

fn is_among(range: Bounds, values: &ValueSet) -> Option<bool> {
    let verdicts = values.ranges().map(|stretch| lies_within(range, stretch.start.into(), i64::from(stretch.end) - 1));
    verdicts.into_iter().find(|&verdict| verdict != Some(false)).unwrap_or(Some(false))
}

fn remainders(dividend: Bounds, divisor: Bounds) -> Bounds {
    match only(divisor).map(|divisor| ends(dividend).map(|end| divide(end, divisor))) {
        Some([(quotient, min), (same, max)]) if quotient == same => Bounds { min, max },
        _ => Bounds { min: divisor.min.saturating_add(1).min(0), max: divisor.max.saturating_sub(1).max(0) },
    }
}
