//! Small random models for tests, with every kind of node under any polarity.

use itertools::Itertools;

use super::Dice;
use crate::diagnostic::{Source, Span};
use crate::model::{Combine, Constraint, Directed, Edge, Expr, Exprs, Graph, Model, Origin, Shape, VarId};
use crate::testing;

const DECLARATIONS: [&str; 8] = [
    "var b[1..9]: bool",
    "var x[1..4]: 1..4\nvar b[1..2]: bool",
    "var x[1..3]: 1..3\nhidden var h[1..2]: 1..3\nvar b[1..2]: bool",
    "grid 2 by 3\npiece bar: shape \"##\", turns, copies any\nvar x: 1..5",
    "grid 1 by 5, wrap cols\npiece dot: copies 2\nhidden var h[1..2]: bool\nvar x: 1..6",
    "grid 2 by 2\nvar to[c in cells]: neighbors(c)\nvar lit[cells]: bool",
    "grid like \".../.#./...\", without \"#\"\nvar lit[cells]: bool\nhidden var h: 1..3",
    "var x[1..2]: 1..12\nvar b[1..2]: bool",
];

pub struct RandomModels {
    pub model: Model,
    dice: Dice,
}

impl RandomModels {
    /// A model with up to three random rules.
    pub fn new(seed: u64) -> Self {
        let model = testing::model(DECLARATIONS[seed as usize % DECLARATIONS.len()]);
        let mut generator = Self { model, dice: Dice::new(seed) };
        for rule in 0..1 + generator.below(3) {
            let depth = 1 + generator.below(3);
            let holds = generator.truth(depth);
            let span = Span::whole(&Source::new("random", ""));
            let origin = Origin { name: Some(format!("rule {rule}").into()), span, bindings: Box::default() };
            generator.model.constraints.push(Constraint { holds, origin });
        }
        generator
    }

    fn exprs(&mut self) -> &mut Exprs {
        &mut self.model.exprs
    }

    fn below(&mut self, end: u32) -> u32 {
        self.dice.upto(end - 1)
    }

    fn var(&mut self) -> VarId {
        VarId(self.below(self.model.variables.len() as u32))
    }

    fn truths(&mut self, count: u32, depth: u32) -> Vec<Expr> {
        (0..count).map(|_| self.truth(depth)).collect()
    }

    fn numbers(&mut self, count: u32, depth: u32) -> Vec<Expr> {
        (0..count).map(|_| self.number(depth)).collect()
    }

    pub fn truth(&mut self, depth: u32) -> Expr {
        let Some(deeper) = depth.checked_sub(1) else {
            let var = self.var();
            let size = self.model.exprs.domain_size(var);
            let values = (0..size.div_ceil(2)).map(|_| self.below(size)).collect();
            return self.exprs().is_in(var, values);
        };
        let count = 2 + self.below(3);
        let truth = match self.below(10) {
            0 => {
                let parts = self.truths(count, deeper);
                self.exprs().or(parts)
            }
            1 => {
                let (a, b) = (self.truth(deeper), self.truth(0));
                self.exprs().iff(a, b)
            }
            2 => {
                let guard = |own: &mut Self| if own.below(3) == 0 { own.truth(0) } else { Expr::TRUE };
                let items = (0..count).map(|_| (guard(self), self.number(deeper))).collect();
                self.exprs().distinct(items)
            }
            3 => {
                let items = self.truths(count + 3, 0);
                let lengths = (0..self.below(3)).map(|_| 1 + self.below(2)).collect_vec();
                self.exprs().runs(items, &lengths)
            }
            4..=6 => self.shape(),
            _ => {
                let number = self.number(depth);
                let bounds = self.model.exprs.bounds(number);
                let min = bounds.min + i64::from(self.dice.upto((bounds.max - bounds.min) as u32));
                let max = min + self.dice.pick(&[0, 0, 1, 3, 1000]);
                self.exprs().within(number, min, max)
            }
        };
        if self.below(2) == 0 { self.exprs().not(truth) } else { truth }
    }

    fn shape(&mut self) -> Expr {
        let size = 3 + self.below(3);
        let kind = self.below(10);
        let sometimes = |own: &mut Self, odds: u32| if own.below(4) < odds { own.truth(0) } else { Expr::TRUE };
        let points: Box<[Expr]> = (0..size).map(|_| sometimes(self, if kind < 3 { 3 } else { 0 })).collect();
        let mut edges = Vec::new();
        for ends in (0..size).flat_map(|b| (0..b).map(move |a| [a, b])) {
            if self.below(3) > 0 {
                let ends = if kind > 5 && self.below(2) == 0 { [ends[1], ends[0]] } else { ends };
                edges.push(Edge { ends, present: sometimes(self, if kind < 3 { 2 } else { 4 }) });
            }
        }
        let graph = self.exprs().graph(Graph { points, edges: edges.into() });
        if kind == 0 {
            let weights = (0..size).map(|_| if self.below(3) == 0 { self.number(0) } else { Expr::TRUE }).collect();
            let (combine, most) = (self.dice.pick(&[Combine::Sum, Combine::Max]), self.below(size).into());
            let weighing = self.exprs().weighing(graph, combine, weights);
            let total = self.exprs().region(weighing, 1);
            return self.exprs().within(total, most - 1, most);
        }
        let plain = [Shape::Reach(1, 2), Shape::Connected, Shape::Loop, Shape::Path(0, 2), Shape::Acyclic];
        let directed = [Directed::Acyclic, Directed::Reach(2, 0), Directed::Loop, Directed::Path(0, 2)];
        self.exprs().shape(graph, [&plain[..], &directed.map(Shape::Directed)].concat()[kind as usize - 1])
    }

    pub fn number(&mut self, depth: u32) -> Expr {
        let Some(deeper) = depth.checked_sub(1) else {
            let var = self.var();
            return self.exprs().var(var);
        };
        let (a, b, count) = (self.number(deeper), self.number(0), 2 + self.below(3));
        match self.below(13) {
            0 => self.exprs().mul(a, b),
            1 => self.exprs().div(a, b),
            2 => self.exprs().modulo(a, b),
            3 => {
                let difference = self.exprs().sum([(1, a), (-2, b)], 1);
                self.exprs().abs(difference)
            }
            4 => self.exprs().min(vec![a, b]),
            5 => self.exprs().max(vec![a, b]),
            6 => self.exprs().lookup(a, &[3, -1, 3, 0, 7]),
            7 => {
                let options = self.numbers(count, deeper);
                self.exprs().select(b, options)
            }
            8 | 9 => {
                let truths = self.truths(4 * count, 0).into_iter().chain([self.truth(deeper)]).collect_vec();
                self.exprs().count(truths)
            }
            _ => {
                let length = if self.below(3) == 0 { 12 } else { count };
                let terms = (0..length).map(|_| (i64::from(self.below(7)) - 3, self.number(0))).collect_vec();
                self.exprs().sum(terms.into_iter().chain([(1, a)]), 2)
            }
        }
    }
}
