//! What an expression asks about regions.

use ahash::AHashMap;

use crate::model::{Expr, Exprs, Node, Reads, Shape};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mention {
    /// Totals of the part of this graph that holds this point.
    Point(Expr, u32),
    /// This `Reach` node.
    Pair(Expr),
}

/// It does not look inside graphs and weighings.
#[derive(Default)]
pub struct Mentions(AHashMap<Expr, Reads<Mention>>);

impl Mentions {
    pub fn of(&mut self, exprs: &Exprs, expr: Expr) -> Reads<Mention> {
        match exprs[expr] {
            Node::Region(weighing, point) => Reads::One(Mention::Point(exprs.as_weighing(weighing).graph, point)),
            Node::Shape(_, Shape::Reach(..)) => Reads::One(Mention::Pair(expr)),
            Node::Shape(..) | Node::Const(_) | Node::In(..) | Node::Var(_) => Reads::Nothing,
            _ if let Some(&known) = self.0.get(&expr) => known,
            ref node => {
                let mut all = Reads::Nothing;
                node.for_each_operand(|operand| all.add(self.of(exprs, operand)));
                self.0.insert(expr, all);
                all
            }
        }
    }

    /// `substitute`, among the parts of `root` that mention a region.
    pub fn replace(
        &mut self,
        exprs: &mut Exprs,
        root: Expr,
        mut replace: impl FnMut(&mut Exprs, Expr) -> Option<Expr>,
    ) -> Expr {
        exprs.substitute(root, &mut AHashMap::new(), &mut |exprs, expr| match self.of(exprs, expr) {
            Reads::Nothing => Some(expr),
            _ => replace(exprs, expr).or(matches!(exprs[expr], Node::Region(..) | Node::Shape(..)).then_some(expr)),
        })
    }

    /// What `root` comes to if the `Reach` node `pair` is false, and if it is true.
    pub fn cofactors(&mut self, exprs: &mut Exprs, root: Expr, pair: Expr) -> [Expr; 2] {
        [Expr::FALSE, Expr::TRUE].map(|value| self.replace(exprs, root, |_, expr| (expr == pair).then_some(value)))
    }

    /// The same question with its totals read at point 0, so that those of different points can be compared.
    pub fn template(&mut self, exprs: &mut Exprs, root: Expr) -> Expr {
        self.replace(exprs, root, |exprs, expr| match exprs[expr] {
            Node::Region(weighing, _) => Some(exprs.region(weighing, 0)),
            _ => None,
        })
    }

    /// The `Region` nodes of `root`, and its largest parts that mention none and are not constants.
    pub fn leaves(&mut self, exprs: &Exprs, root: Expr) -> [Vec<Expr>; 2] {
        let (mut totals, mut others) = (Vec::new(), Vec::new());
        let (mut pending, mut seen) = (vec![root], ahash::AHashSet::new());
        while let Some(expr) = pending.pop() {
            match &exprs[expr] {
                Node::Const(_) => {}
                Node::Region(..) => totals.push(expr),
                _ if self.of(exprs, expr) == Reads::Nothing => others.push(expr),
                node => node.for_each_operand(|operand| pending.extend(seen.insert(operand).then_some(operand))),
            }
        }
        [totals, others]
    }
}
