//! Where each part holds exactly one of some points, such as the clues of a puzzle, those are its *seeds*. A rule on all
//! parts need then be stated only at them, and a total to which only seeds add is a constant there.

use itertools::Itertools;

use super::{Mentions, OverParts};
use crate::model::{Combine, Expr, Exprs, Node};

pub struct Seeds {
    /// That in which a seed weighs 1, and any other point nothing.
    weighing: Expr,
}

impl Seeds {
    /// Those that one of the rules gives the parts of this graph.
    pub fn among(exprs: &Exprs, graph: Expr, rules: &[OverParts]) -> Option<Self> {
        let seeds = |&truth: &Expr| {
            let Node::Within(total, 1, 1) = exprs[truth] else { return None };
            let Node::Region(weighing, _) = exprs[total] else { return None };
            let own = exprs.as_weighing(weighing);
            let counts = own.combine == Combine::Sum && own.weights.iter().all(|&weight| weight <= Expr::TRUE);
            counts.then_some(Self { weighing })
        };
        rules.iter().filter(|rule| rule.graph == graph).flat_map(|rule| exprs.parts(&rule.each)).find_map(seeds)
    }

    /// What is left to say at a present point of `holds`, which all parts must keep.
    pub fn restate(&self, exprs: &mut Exprs, mentions: &mut Mentions, point: u32, holds: Expr) -> Expr {
        let count = exprs.region(self.weighing, point);
        let has_one = exprs.within(count, 1, 1);
        let kept = exprs.parts(&holds).iter().copied().filter(|&part| part == has_one).collect_vec();
        let is_seed = exprs.as_weighing(self.weighing).weights[point as usize] == Expr::TRUE;
        let own = is_seed.then(|| mentions.replace(exprs, holds, |exprs, total| self.own_weight(exprs, total)));
        exprs.and(kept.into_iter().chain(own))
    }

    fn own_weight(&self, exprs: &Exprs, total: Expr) -> Option<Expr> {
        let Node::Region(weighing, point) = exprs[total] else { return None };
        let [weights, seeds] = [weighing, self.weighing].map(|it| &exprs.as_weighing(it).weights);
        let mut pairs = weights.iter().zip(seeds);
        pairs.all(|(&weight, &seed)| weight == Expr::FALSE || seed == Expr::TRUE).then(|| weights[point as usize])
    }
}
