//! Both families on `ga`.

#[cfg(test)]
mod tests;

use super::Job;
use crate::analysis::Analysis;
use crate::control::{Halt, Stop};
use crate::encode::packed::Packed;
use crate::engine::ga::{self, Arrangements, Ending, Evolved, Genetics, Sequences, Settings};
use crate::engine::search::heuristics::{Estimator, PdbCache};
use crate::model::{Fact, Outcome, Query, Status};

pub fn run(job: Job, analysis: &Analysis) -> Result<Outcome, Halt> {
    let Job { model, control, .. } = job;
    let Some(dynamics) = &model.dynamics else {
        return evolve(job, Arrangements::new(&analysis.normal, control)?);
    };
    let packed = Packed::new(model, dynamics, control)?;
    let estimator = Estimator::new(&packed, &PdbCache::default())?;
    if let Some(why) = estimator.refutation() {
        return Ok(Outcome { notes: vec![why.into()], ..Outcome::new(Status::Unsolvable) });
    }
    evolve(job, Sequences::new(model, &packed, estimator, control)?)
}

pub fn explain(job: Job, analysis: &Analysis) -> Result<Vec<Fact>, Halt> {
    let Job { model, control, .. } = job;
    let Some(dynamics) = &model.dynamics else {
        return facts(job, Arrangements::new(&analysis.normal, control)?);
    };
    let packed = Packed::new(model, dynamics, control)?;
    facts(job, Sequences::new(model, &packed, Estimator::new(&packed, &PdbCache::default())?, control)?)
}

fn settings(job: Job) -> Settings {
    let options = &job.model.strategy.ga;
    Settings { seed: job.seed(), population: options.population, evaluations: options.evaluations }
}

fn evolve<G: Genetics>(job: Job, mut genetics: G) -> Result<Outcome, Halt> {
    let Evolved { best, best_at, evaluations, ending, curve } = ga::evolve(&mut genetics, settings(job), job.control)?;
    let mut outcome = Outcome { states: evaluations, fitness_curve: curve, ..Outcome::new(Status::Unknown) };
    let has_value = job.model.dynamics.is_some() || !matches!(job.model.query, Query::Solve);
    if let Some(best) = best {
        let decoded = genetics.decode(&best.genome);
        if let Some(cost) = best.score.solution_cost() {
            let claims_best = has_value && !matches!(job.model.query, Query::SolveAny);
            outcome.status = if claims_best && ending == Ending::Unbeatable { Status::Optimal } else { Status::Solved };
            outcome.value = has_value.then(|| (genetics.sign() * cost).into());
            outcome.solutions.push(decoded);
            outcome.notes.push(format!("Seed {} reached this solution at evaluation {best_at}.", job.seed()));
        } else {
            outcome.nearest_miss = Some(decoded);
        }
    }
    if let Ending::Stopped(stop) = ending {
        outcome.stopped = Some(stop);
    }
    outcome.notes.extend(verdict(outcome.status, ending, evaluations));
    Ok(outcome)
}

/// What the run shows and does not show, and what might do better.
fn verdict(status: Status, ending: Ending, evaluations: u64) -> Option<String> {
    let remedy = match ending {
        Ending::Unbeatable if status == Status::Optimal => {
            return Some("It meets a bound that no solution can pass.".into());
        }
        Ending::Unbeatable => return None,
        Ending::Stopped(Stop::Memory) => "a smaller `population` or more `--memory`",
        Ending::Stopped(_) => "more time",
        Ending::BudgetSpent | Ending::Stalled => "another `--seed`, or more `evaluations` in `@engine`",
    };
    let missing = if status == Status::Unknown { "no solution" } else { "none better" };
    Some(format!("{evaluations} evaluations found {missing}, which does not prove that there is none; try {remedy}."))
}

fn facts<G: Genetics>(job: Job, mut genetics: G) -> Result<Vec<Fact>, Halt> {
    let settings = settings(job);
    let pace = settings.adjust(genetics.begin_round(0, None)?);
    let stop = match settings.evaluations {
        Some(budget) => format!("after {budget} evaluations"),
        None => "after a few rounds with no gain".into(),
    };
    let mut facts = genetics.facts();
    if job.model.strategy.fitness.is_some() {
        facts.retain(|fact| fact.topic != "fitness");
        facts.push(Fact { topic: "fitness", text: "as `@fitness` gives it".into() });
    }
    let rounds =
        format!("{} slots at first, begun afresh after {} evaluations with no gain", pace.population, pace.stall);
    facts.push(Fact { topic: "population", text: rounds });
    facts.push(Fact { topic: "stops", text: format!("{stop}, or at a solution that cannot be beaten") });
    Ok(facts)
}
