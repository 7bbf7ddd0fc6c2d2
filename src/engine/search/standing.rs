//! The best solution and the best bound of an anytime search (Dean and Boddy, "An Analysis of Time-Dependent Planning",
//! 1988), which all the searches of one run share.

use super::{DEAD_END, Route};

#[derive(Default)]
pub struct Standing {
    /// No solution costs less. A solution is optimal if it meets this, and for no other reason.
    pub lower_bound: Option<u64>,
    /// With its cost.
    pub best: Option<(u64, Route)>,
    /// Whether the first solution ends the run.
    pub takes_any: bool,
}

impl Standing {
    /// `DEAD_END` proves that nothing beats the best, or that there is no solution.
    pub fn prove_at_least(&mut self, cost: u64) {
        self.lower_bound = self.lower_bound.max(Some(cost.min(self.ceiling())));
    }

    pub fn offer(&mut self, route: Route) {
        let cost = route.iter().fold(0, |cost: u64, step| cost.saturating_add(step.cost)).min(DEAD_END - 1);
        if cost < self.ceiling() {
            self.best = Some((cost, route));
        }
    }

    /// What a solution must cost less than to be of use.
    #[inline]
    pub fn ceiling(&self) -> u64 {
        self.best.as_ref().map_or(DEAD_END, |best| best.0)
    }

    #[inline]
    pub fn is_proven(&self) -> bool {
        self.lower_bound >= Some(self.ceiling())
    }

    #[inline]
    pub fn is_settled(&self) -> bool {
        self.is_proven() || self.takes_any && self.best.is_some()
    }
}
