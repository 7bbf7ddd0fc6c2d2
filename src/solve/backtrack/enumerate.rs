//! Visits every solution of one part.
//!
//! A portfolio scouts first, and finishes the job if solutions are few, however hard they are to find. If they are
//! many, the walk that meets them fastest starts again on all threads.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::{Backtracker, OnSolution};
use crate::analysis::Component;
use crate::control::{Control, Stop};
use crate::encode::domains::{Lit, Network};
use crate::engine::cp::{
    AnyTree, Branch, ExactCover, Histogram, HistogramKey, PartialCount, Portfolio, PortfolioEvent, Propagation,
    Subtrees, Tree, orbits, tree_size,
};
use crate::model::Evaluator;
use crate::technique::{Technique, Threshold};

/// Once a walk has met this many solutions, they are many.
const MANY: Threshold<u64> = Threshold { usual: 100, lowered: 1 };
/// An exact cover that looks smaller than this, about a second's work, is walked without more scouting.
const SMALL_COVER: f64 = 2e8;

/// A walk of more work than this is worth sampling for each of so many groups that symmetries could be broken in.
const LONG_WALK: Threshold<f64> = Threshold { usual: SMALL_COVER, lowered: 0.0 };
const MOST_GROUPS: usize = 16;

/// Nodes of each level, to tell the size of a tree within a small factor.
const SAMPLE: usize = 16;

/// A shard scouts for this much work, and no more, before it cuts the tree into cubes.
const SHARDS_PATIENCE: Threshold<u64> = Threshold { usual: 1 << 25, lowered: 1 << 5 };

/// What is left to do after scouting.
enum Rest<'n> {
    Nothing,
    Walk(AnyTree<'n>),
    /// A shard's own, as the literals that hold in each.
    Cubes(Vec<Vec<Lit>>),
}

/// `None` if it has done so much work, and still cannot tell.
fn scout<'n>(
    portfolio: &mut Portfolio<'n, '_>,
    found: OnSolution,
    patience: u64,
    control: &Control,
) -> Result<Option<Rest<'n>>, Stop> {
    while portfolio.walked_solutions() < control.threshold(MANY) {
        if portfolio.work() > patience {
            return Ok(None);
        }
        match portfolio.step()? {
            PortfolioEvent::Found(values) => {
                if found(values).is_break() {
                    return Ok(Some(Rest::Nothing));
                }
            }
            PortfolioEvent::Exhausted => return Ok(Some(Rest::Nothing)),
            PortfolioEvent::Paused => {
                if let Some((cover, ..SMALL_COVER)) = portfolio.cover()? {
                    return Ok(Some(Rest::Walk(AnyTree::ExactCover(cover.clone()))));
                }
            }
        }
    }
    Ok(Some(Rest::Walk(portfolio.fastest_walk()?)))
}

impl Backtracker<'_> {
    /// Where the tree is to be cut, `found` gets the solutions only if they are all: they may be another shard's.
    fn scout<'n>(&self, portfolio: &mut Portfolio<'n, '_>, found: OnSolution) -> Result<Rest<'n>, Stop> {
        if !self.is_to_cut() {
            return Ok(scout(portfolio, found, u64::MAX, self.control)?.unwrap_or(Rest::Nothing));
        }
        let mut held = Vec::new();
        let mut hold = |values| {
            held.push(values);
            ControlFlow::Continue(())
        };
        let rest = scout(portfolio, &mut hold, self.control.threshold(SHARDS_PATIENCE), self.control)?;
        if let Some(Rest::Nothing) = rest {
            let _ = held.into_iter().try_for_each(found);
        }
        rest.map_or_else(|| self.own_cubes(portfolio.root()).map(Rest::Cubes), Ok)
    }

    /// Hands over each solution once, in an order that is the same on every run.
    pub(super) fn list(&self, part: &Component, found: OnSolution) -> Result<(), Stop> {
        self.list_within(&self.lower(part)?.network, &[], found)
    }

    fn list_within(&self, network: &Network, cube: &[Lit], found: OnSolution) -> Result<(), Stop> {
        let listed = self.portfolio(network, cube, &mut None, |portfolio| {
            portfolio.is_of_a_cube = !cube.is_empty();
            let were_held = self.is_to_cut();
            let rest = self.scout(portfolio, found)?;
            let unseen = &mut |values: Vec<u32>| {
                if !were_held && portfolio.has_found(&values) { ControlFlow::Continue(()) } else { found(values) }
            };
            match rest {
                Rest::Nothing => Ok(()),
                Rest::Cubes(cubes) => cubes.iter().try_for_each(|cube| self.list_within(network, cube, unseen)),
                Rest::Walk(AnyTree::ExactCover(cover)) => {
                    self.walk(vec![(cover, 1)], network, |forest| forest.list(unseen, self.pacer))?
                }
                Rest::Walk(AnyTree::Propagation(root)) => {
                    self.walk(vec![(*root, 1)], network, |forest| forest.list(unseen, self.pacer))?
                }
                Rest::Walk(AnyTree::Bisection(boxes)) => {
                    self.walk(vec![(boxes, 1)], network, |forest| forest.list(unseen, self.pacer))?
                }
            }
        });
        listed.map(drop)
    }

    /// How many solutions have each value of the part's share of the measure.
    pub(super) fn tally(&self, part: &Component) -> PartialCount {
        match self.lower(part) {
            Ok(lowering) => self.tally_within(part, &lowering.network, &[]),
            Err(stop) => PartialCount { histogram: Histogram::new(), stopped: Some(stop) },
        }
    }

    fn tally_within(&self, part: &Component, network: &Network, cube: &[Lit]) -> PartialCount {
        let key = |values: &[u32]| {
            let mut state = vec![0; part.vars.last().map_or(0, |last| last.index() + 1)];
            part.write(values, &mut state);
            let mut evaluator = Evaluator::new(&self.model.exprs, &state);
            part.terms.iter().map(|&(factor, term)| factor * evaluator.value(term)).sum::<i64>()
        };
        let mut scouted = Histogram::new();
        let walked = self.portfolio(network, cube, &mut None, |portfolio| {
            portfolio.is_of_a_cube = !cube.is_empty();
            let mut count = |values: Vec<u32>| {
                *scouted.entry(key(&values)).or_default() += 1u8;
                ControlFlow::Continue(())
            };
            Ok(match self.scout(portfolio, &mut count)? {
                Rest::Nothing => None,
                Rest::Walk(walk) => Some(self.tally_walk(part, portfolio, walk, &key)?),
                Rest::Cubes(cubes) => Some(self.tally_cubes(part, network, &cubes)),
            })
        });
        let total = |histogram: &Histogram| histogram.values().sum::<num_bigint::BigUint>();
        match walked.map(Option::flatten) {
            Ok(Some(walked)) if total(&walked.histogram) >= total(&scouted) => walked,
            Ok(walked) => PartialCount { histogram: scouted, stopped: walked.and_then(|walked| walked.stopped) },
            Err(stop) => PartialCount { histogram: scouted, stopped: Some(stop) },
        }
    }

    fn tally_cubes(&self, part: &Component, network: &Network, cubes: &[Vec<Lit>]) -> PartialCount {
        let (mut all, mut cubes) = (PartialCount::default(), cubes.iter());
        while let (None, Some(cube)) = (all.stopped, cubes.next()) {
            let PartialCount { histogram, stopped } = self.tally_within(part, network, cube);
            histogram.into_iter().for_each(|(key, count)| *all.histogram.entry(key).or_default() += count);
            all.stopped = stopped;
        }
        all
    }

    fn tally_walk(
        &self,
        part: &Component,
        portfolio: &Portfolio,
        walk: AnyTree,
        key: HistogramKey,
    ) -> Result<PartialCount, Stop> {
        let key = (!part.terms.is_empty()).then_some(key);
        let watched = self.model.exprs.support(part.terms.iter().map(|&(_, term)| term));
        let (multiplies, network) = (self.control.allows(Technique::FreeVariables), portfolio.root().network());
        match walk {
            AnyTree::ExactCover(cover) => {
                let roots = self.representatives(cover, portfolio, ExactCover::choice_of)?;
                self.walk(roots, network, |forest| forest.count(key, self.pacer))
            }
            AnyTree::Propagation(mut root) => {
                if multiplies {
                    root.multiply_out(&watched);
                }
                let roots = self.representatives(*root, portfolio, Propagation::choice_of)?;
                self.walk(roots, network, |forest| forest.count(key, self.pacer))
            }
            AnyTree::Bisection(mut boxes) => {
                if multiplies {
                    boxes.multiply_out(&watched);
                }
                self.walk(vec![(boxes, 1)], network, |forest| forest.count(key, self.pacer))
            }
        }
    }

    fn walk<T: Tree, R>(
        &self,
        roots: Vec<(T, u32)>,
        network: &Network,
        visit: impl FnOnce(&Subtrees<T>) -> R,
    ) -> Result<R, Stop> {
        self.control.trace(|| match &roots[..] {
            [(_, 1)] => "start again, to walk the whole tree".into(),
            _ => {
                format!("start again; by symmetry, branches count {} times", roots.iter().map(|root| root.1).join(", "))
            }
        });
        let own = self.own_subtrees(&roots, network.size())?;
        if let (Some((first, _)), None) = (roots.first(), &own) {
            self.pacer.expect(&|| Ok(tree_size::estimate(first, SAMPLE, self.control)? * roots.len() as f64))?;
        }
        let forest = Subtrees::new(roots, own, self.control)?;
        let result = visit(&forest);
        self.add_states(forest.nodes());
        Ok(result)
    }

    /// A tree for each orbit of one group, with the orbit's size; or else the whole tree.
    fn representatives<T: Tree>(
        &self,
        tree: T,
        portfolio: &Portfolio,
        choice_of: fn(&T, Lit) -> Option<Branch>,
    ) -> Result<Vec<(T, u32)>, Stop> {
        let root = portfolio.root();
        let symmetries = if self.control.allows(Technique::SymmetryBreaking) && !portfolio.is_of_a_cube {
            self.analysis.symmetries()?
        } else {
            &[]
        };
        let branch = |(lit, size): (Lit, u32)| {
            let mut below = tree.clone();
            below.enter(choice_of(&tree, lit)?).then_some((below, size))
        };
        let groups = orbits(root, symmetries, |lit| choice_of(&tree, lit)).into_iter().take(MOST_GROUPS);
        let mut forests = groups.map(|orbits| orbits.into_iter().filter_map(branch).collect_vec()).peekable();
        let Some(mut best) = forests.next() else { return Ok(vec![(tree.clone(), 1)]) };
        self.control.record(Technique::SymmetryBreaking);
        // The group that gains most need not leave the least to do, since some choices bind the others more.
        let size = |trees: &[(T, u32)]| -> Result<f64, Stop> {
            trees.iter().map(|(tree, _)| tree_size::estimate(tree, SAMPLE, self.control)).sum()
        };
        // Each shard would do that sampling again.
        let long_walk = self.control.threshold(LONG_WALK) * f64::from(self.shards());
        let first = &best[..best.len().min(1)];
        if forests.peek().is_some() && size(first)? * best.len() as f64 > long_walk {
            let mut least = size(&best)?;
            for forest in forests {
                let work = size(&forest)?;
                if work < least {
                    (best, least) = (forest, work);
                }
            }
        }
        Ok(best)
    }
}
