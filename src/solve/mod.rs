//! Chooses an engine and an encoding, runs them and checks the result. The only place that knows them all.

mod backtrack;
mod burnside;
mod check;
mod compound;
mod evolve;
mod incremental;
mod lengthen;
mod plan;
mod portfolio;
mod search;
mod shard;
mod sweep;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

pub use crate::engine::recurrence::{Fitter, far_term, growth_rate};
pub use crate::engine::search::heuristics::PdbCache;
pub use check::checked;
pub use incremental::{Attempt, Premises, Setter, SharedRules, Trimmed, derive, trim};
pub use lengthen::{Lengthening, Strand};
use plan::{Driver, Plan};
use portfolio::Prior;
pub use search::counts_after;
pub use shard::share;

use crate::analysis::{Analysis, Reduced, restated};
use crate::control::{Control, Halt, Progress, Stop};
use crate::diagnostic::{Diagnostic, error, warning};
use crate::engine::Alone;
use crate::model::{
    Answer, Checked, Conflict, EngineName, Fact, Model, Outcome, Query, SearchTree, Solution, Strategy,
};
use crate::util::modular;

/// What a caller may override.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    pub engine: Option<EngineName>,
    pub seed: Option<u64>,
    /// The query is not the file's own, so an annotated engine that cannot answer it gives way to `auto`.
    pub query_replaced: bool,
    /// Other runs may build tables for this one at any moment, and its solution must not depend on that.
    pub is_one_of_many: bool,
}

/// One puzzle to answer, and everything that an engine may use for it.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub model: &'a Model,
    pub options: Overrides,
    pub control: &'a Control,
    /// Shared by the runs of one `--each`.
    pub tables: &'a PdbCache,
}

impl<'a> Job<'a> {
    /// A question about a rewritten model needs `tables` of its own, since the puzzle's were not made for it.
    pub fn new(model: &'a Model, engine: EngineName, control: &'a Control, tables: &'a PdbCache) -> Self {
        Self { model, options: Overrides { engine: Some(engine), ..Overrides::default() }, control, tables }
    }

    /// The one way from a model to its plan, so that runs, shards and `explain` agree. `then` gets the job on the model
    /// that the engines are given, and what turns a solution of that into one of this.
    fn planned<T>(
        self,
        then: impl FnOnce(Job, &Analysis, Plan, Option<&Reduced>) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let reduced = Reduced::of(self.model, plan::provisional_engine(self) == EngineName::Ga, self.control);
        let model = restated(reduced.as_ref().map_or(self.model, |reduced| &reduced.model), self.control)?;
        let (job, analysis) = (Job { model: &model, ..self }, Analysis::of(&model, self.control)?);
        then(job, &analysis, Plan::choose(job, &analysis)?, reduced.as_ref())
    }

    fn seed(&self) -> u64 {
        self.options.seed.or(self.model.strategy.ga.seed).unwrap_or(1)
    }
}

/// Takes the solutions of `solve all` and `sample`, in an order that is the same for any number of threads.
/// After a `Break` the engine returns at once; what it returns is not used.
type Sink<'a> = &'a mut (dyn FnMut(Solution) -> ControlFlow<()> + Send);

type Stream<'a> = &'a mut (dyn FnMut(Checked) -> ControlFlow<()> + Send);

/// Answers the model's query. `solve all` and `sample` hand their solutions to `stream`, which may end the run.
pub fn solve(job: Job, stream: Stream) -> Result<Answer, Diagnostic> {
    if let Some(first) = compound::first_query(&job.model.query) {
        return compound::answer(job, first, stream);
    }
    let mut engine = plan::provisional_engine(job);
    let outcome = job.planned(|work, analysis, plan, reduced| {
        let complete = |solution| match reduced {
            Some(reduced) => reduced.complete(solution),
            None => solution,
        };
        engine = if plan.engine == EngineName::Auto { engine } else { plan.engine };
        check::measure_is_defined(work)?;
        check::while_streaming(job.model, stream, |sink| {
            let answer = run(plan, work, analysis, &mut |solution| sink(complete(solution)))?;
            engine = answer.engine;
            answer.outcome.try_map(|found| Ok(complete(found)), |miss| Ok(complete(miss)))
        })
    });
    let mut outcome = match outcome {
        Ok(outcome) => outcome,
        Err(Halt::Stopped(stop)) => cut_short(stop, job.control),
        Err(Halt::Errors(mut mistakes)) => return Err(mistakes.swap_remove(0)),
    };
    if let Some(modulus) = job.model.modulus {
        (outcome.value, outcome.bound) = (outcome.value.map(|value| modular::remainder(&value, modulus).into()), None);
    }
    job.control.trace(|| format!("techniques: {}", job.control.fired()));
    outcome.warnings.extend(unused_annotations(job.model, engine));
    Ok(Answer { engine, outcome: check::outcome(job.model, outcome)? })
}

fn unused_annotations(model: &Model, engine: EngineName) -> impl Iterator<Item = Diagnostic> {
    let Strategy { heuristic, fitness, .. } = &model.strategy;
    let annotations = [
        ("@heuristic", heuristic, engine.takes_an_estimate(), "`astar`, `idastar`, `greedy` and `beam`"),
        ("@fitness", fitness, engine == EngineName::Ga, "`ga`"),
    ];
    annotations.into_iter().filter_map(move |(name, measure, is_used, users)| {
        let span = &measure.as_ref().filter(|_| !is_used)?.span;
        let warning = warning!("`{}` does not use the `{name}`", engine.name());
        Some(warning.label(span, format!("this is for {users}")))
    })
}

/// What can be said of an engine that was stopped with nothing of its own to say.
fn cut_short(stop: Stop, control: &Control) -> Outcome {
    let Progress { position, states, .. } = control.progress();
    let position = (!position.is_empty()).then(|| format!("it had come to: {position}"));
    let advice = (stop == Stop::Memory).then(|| "a larger `--memory` or another `--engine` may help".into());
    Outcome { states, notes: position.into_iter().chain(advice).collect(), ..Outcome::stopped(stop) }
}

fn run(plan: Plan, job: Job, analysis: &Analysis, sink: Sink) -> Result<Answer<Solution>, Halt> {
    let mut answer = match job.model.query {
        Query::CountUpToSymmetry => burnside::count(job, analysis, plan.engine, plan.route)?,
        _ => drive(job, analysis, plan.engine, plan.route, sink)?,
    };
    answer.outcome.notes.extend(plan.note);
    Ok(answer)
}

fn drive(
    job: Job,
    analysis: &Analysis,
    engine: EngineName,
    route: Driver,
    sink: Sink,
) -> Result<Answer<Solution>, Halt> {
    let outcome = match route {
        Driver::Backtrack => backtrack::run(job, analysis, &Alone, sink),
        Driver::Sweep(mut sweep) => sweep.answer(sink),
        Driver::Portfolio => return Ok(portfolio::run(job, analysis, Prior::default(), sink)),
        Driver::Search(packed) => return search::run(job, &packed, engine, sink),
        Driver::Evolve => evolve::run(job, analysis)?,
    };
    Ok(Answer { engine, outcome })
}

/// The engine that would run and why, then what it finds in the model.
pub fn explain(job: Job) -> Result<Vec<Fact>, Halt> {
    let mut facts = explain_engines(job)?;
    let techniques = Fact { topic: "techniques", text: job.control.fired().to_string() };
    facts.extend([shard::explain(job)?, techniques]);
    Ok(facts)
}

fn explain_engines(job: Job) -> Result<Vec<Fact>, Halt> {
    if let Some(query) = compound::first_query(&job.model.query) {
        return explain_engines(Job { model: &Model { query, ..job.model.clone() }, ..plan::with_able_engine(job)? });
    }
    job.planned(|job, analysis, plan, _| explain_plan(job, analysis, plan))
}

fn explain_plan(job: Job, analysis: &Analysis, plan: Plan) -> Result<Vec<Fact>, Halt> {
    let mut engine = if let Driver::Portfolio = plan.route { EngineName::Auto } else { plan.engine };
    let mut reason = plan.reason;
    let found = match plan.route {
        Driver::Backtrack => backtrack::explain(job, analysis)?,
        Driver::Sweep(mut sweep) => sweep.explain()?,
        Driver::Portfolio => portfolio::explain(job, analysis)?,
        Driver::Search(packed) => {
            let (method, facts) = search::explain(job, &packed, engine)?;
            (engine, reason) = (method.engine, method.reason.map_or(reason, String::from));
            facts
        }
        Driver::Evolve => evolve::explain(job, analysis)?,
    };
    let first = Fact { topic: "engine", text: format!("{}: {reason}", engine.name()) };
    Ok([first].into_iter().chain(found).collect())
}

/// The first states of the search that would run.
pub fn search_tree(job: Job) -> Result<(EngineName, SearchTree), Halt> {
    let analysis = Analysis::of_normal(job.model, job.control);
    match job.model.dynamics.as_ref().map(|_| Plan::choose(job, &analysis)).transpose()? {
        Some(Plan { engine, route: Driver::Search(packed), .. }) => search::tree(job, &packed, engine),
        Some(_) => Err(error!("`ga` has no search tree").hint("`--svg` plots its progress").into()),
        None => {
            Err(error!("only a move puzzle has a tree of states").hint("`--trace` shows the choices of `dfs`").into())
        }
    }
}

/// Why an unsolvable puzzle is so, where rules alone are to blame. It works until `job.control` stops it.
pub fn conflict(job: Job) -> Option<Conflict> {
    let Some(dynamics) = &job.model.dynamics else { return incremental::conflict(job.model, job.control) };
    let broken = job.model.broken(&job.model.constraints, &dynamics.start).next()?;
    Some(Conflict { rules: vec![broken.origin.clone()], minimal: true })
}

/// The engines whose answer to the query is a proof, the plainest first.
pub fn proving_engines(model: &Model) -> Vec<EngineName> {
    let finds_any_sequence = model.dynamics.is_some() && matches!(model.query, Query::Solve);
    let mut engines = plan::able_engines(model);
    engines.retain(|&engine| match engine {
        EngineName::Ga | EngineName::Greedy | EngineName::Beam => false,
        engine => engine != EngineName::Dfs || !finds_any_sequence,
    });
    engines
}
