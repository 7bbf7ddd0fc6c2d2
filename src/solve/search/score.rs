//! `minimize` and `maximize` on moves.

use super::outcomes::solution;
use super::{Method, width};
use crate::control::{Halt, Stop};
use crate::engine::search::best_score::{self, Objective, Record, Widths};
use crate::engine::search::heuristics::{Adaptive, Estimator};
use crate::engine::search::{PackedSpace, Search};
use crate::model::{Bound, Dynamics, EngineName, Expr, Exprs, Node, Outcome, Query, Status, VarId};
use crate::solve::Job;
use crate::technique::Technique;

pub fn run(job: Job, search: &mut Search<PackedSpace>, estimator: Estimator, method: Method) -> Result<Outcome, Halt> {
    let (Job { model, control, .. }, packed) = (job, estimator.packed);
    let measure = model.query.measure().expect("the query has a score");
    let (bounds, maximizes) = (model.exprs.bounds(measure.value), matches!(model.query, Query::Maximize(_)));
    let (ideal, worse) = if maximizes { (bounds.max, -1) } else { (bounds.min, 1) };
    let value = |loss: u64| i128::from(ideal) + i128::from(worse) * i128::from(loss);

    let mut player = packed.player();
    let objective = Objective {
        loss: &mut |state| Ok(player.measure(measure, state)?.abs_diff(ideal)),
        is_monotone: measure.defined == Expr::TRUE
            && only_moves_towards(&model.exprs, packed.dynamics, measure.value, worse)
            && control.fires(Technique::MonotoneScores),
    };
    let widths = match method.engine {
        _ if method.is_anytime() => Widths::Doubling,
        EngineName::Beam => Widths::Once(width(job)),
        EngineName::Bfs => Widths::Always(usize::MAX),
        _ => Widths::Always(1),
    };
    let mut record = Record::default();
    let stopped = match best_score::run(search, &mut Adaptive::new(estimator), objective, widths, &mut record) {
        Ok(()) => None,
        Err(Halt::Stopped(stop)) => Some(stop),
        Err(mistakes) => return Err(mistakes),
    };
    let status = match (&record.best, record.is_complete) {
        (Some(_), true) => Status::Optimal,
        (Some(_), false) => Status::Solved,
        (None, true) => Status::Unsolvable,
        (None, false) => Status::Unknown,
    };
    let bound = if maximizes { Bound::AtMost } else { Bound::AtLeast };
    Ok(Outcome {
        value: record.best.as_ref().map(|best| value(best.0).into()),
        solutions: record.best.iter().map(|best| solution(&best.1)).collect(),
        bound: (!record.is_complete).then(|| bound(value(record.least_loss).into())),
        notes: Vec::from_iter((stopped == Some(Stop::Memory)).then(|| "try a larger `--memory`".into())),
        states: search.expanded,
        stopped,
        ..Outcome::new(status)
    })
}

/// Whether the score is a sum of variables, and no move changes it but in the direction of `sign`.
fn only_moves_towards(exprs: &Exprs, dynamics: &Dynamics, score: Expr, sign: i64) -> bool {
    let only_goes = |var: VarId, sign: i64| {
        let stores = dynamics.operators.iter().flat_map(|operator| &operator.body.stores);
        stores.filter(|store| store.var == var).all(|store| {
            let (mut terms, constant) = exprs.terms(store.value);
            let is_own = |term: &mut (i64, Expr)| term.0 == 1 && exprs[term.1] == Node::Var(var);
            let least = |&(factor, term): &(i64, Expr)| {
                let (bounds, factor) = (exprs.bounds(term), i128::from(factor) * i128::from(sign));
                (factor * i128::from(bounds.min)).min(factor * i128::from(bounds.max))
            };
            terms.extract_if(.., is_own).count() == 1
                && terms.iter().map(least).sum::<i128>() + i128::from(constant) * i128::from(sign) >= 0
        })
    };
    exprs
        .terms(score)
        .0
        .iter()
        .all(|&(factor, term)| matches!(exprs[term], Node::Var(var) if only_goes(var, sign * factor.signum())))
}
