//! A few variables with wide domains are searched by halving their ranges, before any value is spelt out.
//!
//! The attempt may take as much work as spelling them out would, so it never costs more than twice the time.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::optimize::Goal;
use super::{Backtracker, Sink};
use crate::control::Stop;
use crate::encode::domains::{IntervalCircuit, RangeClaim};
use crate::engine::cp::{Bisection, Histogram, Tree, TreeWalk, WalkStop};
use crate::model::{Bounds, Evaluator, Expr, Outcome, Query, Solution, State, Status};
use crate::technique::{Technique, Threshold};

/// Domains are wide if they have this many values in the mean.
const WIDE: Threshold<u64> = Threshold { usual: 256, lowered: 5 };
/// About the work of one value's literals and clauses.
const WORK_FOR_A_VALUE: Threshold<u64> = Threshold { usual: 100, lowered: 2000 };
/// The pacer hears of the work this often.
const INSTALMENT: u64 = 1 << 20;

/// The error is `None` if the work that was allowed is not enough.
type Attempted<T> = Result<T, Option<Stop>>;

struct BoxSearch<'a, 's> {
    search: &'s Backtracker<'a>,
    work_left: u64,
}

impl Backtracker<'_> {
    /// `None` if the domains are not wide, or halving does not finish.
    pub(super) fn in_boxes(&self, query: &Query, sink: Sink) -> Result<Option<Outcome>, Stop> {
        let (model, control) = (self.model, self.control);
        let values: u64 = model.vars().map(|var| u64::from(model.exprs.domain_size(var))).sum();
        if values <= control.threshold(WIDE) * model.variables.len() as u64 || !control.allows(Technique::WideDomains) {
            return Ok(None);
        }
        let mut boxes = BoxSearch { search: self, work_left: values * control.threshold(WORK_FOR_A_VALUE) };
        match boxes.answer(query, sink) {
            Ok(outcome) => Ok(control.attempt(Technique::WideDomains, || Some(outcome))),
            Err(stop) => stop.map_or(Ok(None), Err),
        }
    }
}

impl<'a> BoxSearch<'a, '_> {
    fn answer(&mut self, query: &Query, sink: Sink) -> Attempted<Outcome> {
        let found = |states: Vec<State>, wanted| {
            Outcome::found(states.into_iter().map(Solution::Arrangement).collect(), wanted)
        };
        match query {
            Query::Solve => Ok(found(self.solutions(None, 1)?, 1)),
            Query::SolveUnique => Ok(found(self.solutions(None, 2)?, 2)),
            Query::SolveAll => {
                let all = self.solutions(None, usize::MAX)?;
                let count = all.len();
                let _ = all.into_iter().map(Solution::Arrangement).try_for_each(sink);
                Ok(Outcome::counted(count))
            }
            Query::Count | Query::CountBy(_) => self.count(query.measure().map(|measure| measure.value)),
            Query::Minimize(measure) => self.optimize(measure.value, Goal::Least),
            Query::Maximize(measure) => self.optimize(measure.value, Goal::Greatest),
            _ => Err(None),
        }
    }

    fn root(&mut self, claim: Option<RangeClaim>) -> Attempted<Option<Bisection<'a>>> {
        let model = self.search.model;
        let claims = model.conjuncts().into_iter().map(RangeClaim::holds).chain(claim).collect();
        let circuit = IntervalCircuit::new(&model.exprs, model.vars().collect(), claims);
        self.spend(circuit.size() as u64)?;
        let whole = |var| Bounds { min: 0, max: i64::from(model.exprs.domain_size(var)) - 1 };
        Ok(Bisection::new(model, circuit, model.vars().map(whole).collect()))
    }

    fn spend(&mut self, work: u64) -> Attempted<()> {
        self.search.pacer.spend(work)?;
        self.work_left = self.work_left.checked_sub(work).ok_or(None)?;
        Ok(())
    }

    fn walk(&mut self, root: Bisection, mut visit: impl FnMut(&Bisection) -> ControlFlow<()>) -> Attempted<()> {
        let mut walker = TreeWalk::new(root);
        loop {
            let before = walker.tree.work();
            let step = walker.advance(before + INSTALMENT.min(self.work_left + 1), self.search.control)?;
            self.search.add_states(std::mem::take(&mut walker.nodes));
            self.spend(walker.tree.work() - before)?;
            if step == WalkStop::Done || step == WalkStop::Solution && visit(&walker.tree).is_break() {
                return Ok(());
            }
        }
    }

    fn solutions(&mut self, claim: Option<RangeClaim>, wanted: usize) -> Attempted<Vec<State>> {
        let mut found = Vec::new();
        if let Some(root) = self.root(claim)? {
            self.walk(root, |tree| {
                found.push(tree.values());
                if found.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
        }
        Ok(found)
    }

    fn count(&mut self, measure: Option<Expr>) -> Attempted<Outcome> {
        let (exprs, mut histogram) = (&self.search.model.exprs, Histogram::new());
        if let Some(mut root) = self.root(None)? {
            root.multiply_out(&exprs.support(measure));
            self.walk(root, |tree| {
                let key = measure.map_or(0, |measure| Evaluator::new(exprs, &tree.values()).value(measure));
                *histogram.entry(key).or_default() += tree.multiplicity().iter().product::<BigUint>();
                ControlFlow::Continue(())
            })?;
        }
        Ok(Outcome::tallied(histogram, measure.is_some()))
    }

    /// Binary search on the objective.
    fn optimize(&mut self, objective: Expr, goal: Goal) -> Attempted<Outcome> {
        let exprs = &self.search.model.exprs;
        let score = |state: &State| goal.signed(Evaluator::new(exprs, state).value(objective).into());
        let Some(mut best) = self.solutions(None, 1)?.pop() else { return Ok(Outcome::new(Status::Unsolvable)) };
        let Bounds { min, max } = exprs.bounds(objective);
        let mut ceiling = goal.signed(min.into()).max(goal.signed(max.into()));
        while score(&best) < ceiling {
            let target = ceiling - (ceiling - score(&best)) / 2;
            let claim = RangeClaim { number: objective, range: goal.scoring_at_least(target), inside: true };
            match self.solutions(Some(claim), 1)?.pop() {
                Some(better) => best = better,
                None => ceiling = target - 1,
            }
        }
        let value = Some(goal.signed(ceiling).into());
        Ok(Outcome { value, solutions: vec![Solution::Arrangement(best)], ..Outcome::new(Status::Optimal) })
    }
}
