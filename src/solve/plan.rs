//! The one table from a model, its query and its annotations to an engine, or to a refusal.

use itertools::Itertools;

use super::sweep::Sweep;
use super::{Job, Overrides, search};
use crate::analysis::Analysis;
use crate::control::Halt;
use crate::diagnostic::{Diagnostic, error};
use crate::encode::packed::Packed;
use crate::model::EngineName::{self, Astar, Auto, Beam, Bfs, Dfs, Ga, Greedy, Idastar, Transfer};
use crate::model::{Model, Query};

pub struct Plan<'a> {
    pub engine: EngineName,
    pub route: Driver<'a>,
    pub reason: String,
    /// Told to the user when the engine is not the one that they named.
    pub note: Option<String>,
}

pub enum Driver<'a> {
    Backtrack,
    Sweep(Box<Sweep<'a>>),
    /// Both of those, by turns.
    Portfolio,
    Search(Box<Packed<'a>>),
    Evolve,
}

/// The engines that answer the model's query with a method of their own.
pub fn able_engines(model: &Model) -> Vec<EngineName> {
    match (model.dynamics.is_some(), &model.query) {
        (false, Query::Solve | Query::Minimize(_) | Query::Maximize(_)) => vec![Dfs, Transfer, Ga],
        (false, _) => vec![Dfs, Transfer],
        (true, Query::Solve | Query::SolveAny) => vec![Bfs, Astar, Idastar, Greedy, Beam, Dfs, Ga],
        (true, Query::Minimize(_) | Query::Maximize(_)) => vec![Bfs, Astar, Idastar, Greedy, Beam, Dfs, Ga],
        (true, Query::Explore | Query::CountAfter(_)) => vec![Bfs],
        (true, _) => vec![Bfs, Astar, Idastar, Dfs],
    }
}

/// The engine to name if the run is stopped before there is a plan.
pub fn provisional_engine(job: Job) -> EngineName {
    let able = able_engines(job.model);
    let asked = job.options.engine.unwrap_or(job.model.strategy.engine);
    if able.contains(&asked) { asked } else { able[0] }
}

/// For a query that is answered through others, which more engines could answer.
pub fn with_able_engine(job: Job) -> Result<Job, Diagnostic> {
    let (able, asked) = (able_engines(job.model), job.options.engine.unwrap_or(job.model.strategy.engine));
    match job.options {
        _ if asked == Auto || able.contains(&asked) => Ok(job),
        Overrides { engine: None, query_replaced: true, .. } => {
            Ok(Job { options: Overrides { engine: Some(Auto), ..job.options }, ..job })
        }
        _ => Err(refusal(job, asked, &able)),
    }
}

impl<'a> Driver<'a> {
    fn search(job: Job<'a>) -> Result<Self, Halt> {
        Ok(Self::Search(Box::new(search::pack(job)?)))
    }
}

impl<'a> Plan<'a> {
    fn new(engine: EngineName, route: Driver<'a>, reason: impl Into<String>) -> Self {
        Self { engine, route, reason: reason.into(), note: None }
    }

    pub fn choose(job: Job<'a>, analysis: &'a Analysis<'a>) -> Result<Self, Halt> {
        let (asked, reason) = match job.options.engine {
            Some(engine) => (engine, "`--engine` names it"),
            None => (job.model.strategy.engine, "`@engine` names it"),
        };
        // A file that asks `dfs` for some sequence has not asked it for all the cheapest.
        let is_inherited = job.options.query_replaced && job.options.engine.is_none();
        let wants_cheapest = job.model.dynamics.is_some() && !matches!(job.model.query, Query::Solve);
        // Nor does an engine that was named for the cheapest suit another aim.
        let has_other_aim = job.model.dynamics.is_some() && job.model.query.has_other_aim();
        if asked == Auto || is_inherited && (asked == Dfs && wants_cheapest || has_other_aim) {
            return Self::automatic(job);
        }
        match Self::named(job, analysis, asked, reason)? {
            Ok(plan) => Ok(plan),
            Err(_) if is_inherited => Self::automatic(job),
            Err(refusal) => Err(refusal.into()),
        }
    }

    fn named(
        job: Job<'a>,
        analysis: &'a Analysis<'a>,
        asked: EngineName,
        reason: &str,
    ) -> Result<Result<Self, Diagnostic>, Halt> {
        let model = job.model;
        let able = able_engines(model);
        if able == [Bfs] && matches!(asked, Astar | Idastar | Greedy | Beam | Dfs) {
            let reason = format!("`{}` visits states move by move, so it runs breadth first", model.query.name());
            let is_surprise = job.options.engine.is_some() || !job.options.query_replaced;
            return Ok(Ok(Plan {
                note: is_surprise.then(|| reason.clone()),
                ..Plan::new(Bfs, Driver::search(job)?, reason)
            }));
        }
        if !able.contains(&asked) {
            return Ok(Err(refusal(job, asked, &able)));
        }
        let route = match asked {
            Ga => Driver::Evolve,
            Transfer => {
                let mut sweep = Box::new(Sweep::new(job, analysis, &[]));
                match sweep.lay_out(u64::MAX) {
                    Ok(()) => Driver::Sweep(sweep),
                    Err(Halt::Errors(mut refusals)) => {
                        return Ok(Err(refusals.swap_remove(0).hint("`dfs` takes every rule: try `--engine dfs`")));
                    }
                    Err(stopped) => return Err(stopped),
                }
            }
            _ if model.dynamics.is_some() => Driver::search(job)?,
            _ => Driver::Backtrack,
        };
        Ok(Ok(Plan::new(asked, route, reason)))
    }

    fn automatic(job: Job<'a>) -> Result<Self, Halt> {
        if able_engines(job.model) == [Bfs] {
            return Ok(Plan::new(Bfs, Driver::search(job)?, "the query visits states move by move"));
        }
        if job.model.dynamics.is_some() {
            return Ok(Plan::new(Auto, Driver::search(job)?, "what the moves show decides"));
        }
        let first = if job.model.query.suits_a_sweep() { Transfer } else { Dfs };
        Ok(Plan::new(first, Driver::Portfolio, "`dfs` and `transfer` take turns, and the first to finish answers"))
    }
}

fn refusal(job: Job, asked: EngineName, able: &[EngineName]) -> Diagnostic {
    let model = job.model;
    let family = if model.dynamics.is_some() { "a move puzzle" } else { "an arrangement puzzle" };
    let mut refusal = error!("`{}` cannot answer `{}` for {family}", asked.name(), model.query.name());
    if let (None, Some(span)) = (job.options.engine, &model.strategy.engine_span) {
        refusal = refusal.label(span, "this engine");
    }
    model
        .at_query(refusal)
        .hint(format!("these can: {}, or `auto`", able.iter().map(|engine| format!("`{}`", engine.name())).join(", ")))
}
