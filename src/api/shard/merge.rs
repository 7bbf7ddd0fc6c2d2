//! The results of all shards, joined into the answer.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};
use serde_json::Value as Json;

use super::read::{Found, results_in};
use super::record::{StoredCount, StoredKeyPart, StoredRuns, StoredSplit};
use super::roll_call::{self, in_ranges};
use crate::diagnostic::{Diagnostic, Source, Span, error, warning};
use crate::model::{
    Answer, Checked, EngineName, Expr, KeyPart, Measure, Model, Outcome, Query, Shard, Status, Sums, Weight,
};
use crate::runtime::Warn;
use crate::util::modular::{self, Residues};

pub enum Merged {
    /// The model is bare. The seconds are those of all shards.
    Count { model: Box<Model>, answer: Box<Answer>, params: Json, seconds: f64 },
    /// With the shards in which a limit stopped some run.
    Runs { all: StoredRuns, stopped: Vec<u32> },
}

pub fn merge(files: &[Arc<Source>], warn: Warn) -> Result<Merged, Diagnostic> {
    let (found, flaws): (Vec<_>, Vec<_>) = files.iter().map(|file| results_in(file)).unzip();
    let (found, flaws) = (found.into_iter().flatten().collect_vec(), flaws.concat());
    let shards = roll_call::complete(&found, &flaws)?;
    flaws
        .iter()
        .for_each(|flaw| warn(warning!("{flaw}").hint("it was left out, since every shard is there without it")));
    match &shards[0].record.count {
        Some(count) => join_counts(count, &shards),
        None => join_runs(&shards),
    }
}

/// For results whose checksums are right, and which `puz run` cannot have written.
fn malformed() -> Diagnostic {
    Diagnostic::error("these results are malformed: their parts do not fit together").hint("run all the shards again")
}

fn join_runs(shards: &[&Found]) -> Result<Merged, Diagnostic> {
    let shares: Vec<&StoredRuns> =
        shards.iter().map(|one| one.record.each.as_ref().ok_or_else(malformed)).try_collect()?;
    let runs = shares.iter().flat_map(|share| share.runs.clone()).sorted_by_key(|run| run.number).collect_vec();
    if !runs.iter().map(|run| run.number).eq(0..shares[0].count) {
        return Err(malformed());
    }
    let stopped = shards.iter().filter(|one| one.record.is_stopped()).map(|one| one.record.index).collect();
    Ok(Merged::Runs { all: StoredRuns { runs, ..shares[0].clone() }, stopped })
}

fn join_counts(plan: &StoredCount, shards: &[&Found]) -> Result<Merged, Diagnostic> {
    let digest = plan.plan();
    let agrees = |one: &&'_ Found| one.record.count.as_ref().is_some_and(|own| own.plan() == digest);
    if !shards.iter().all(agrees) {
        return Err(malformed());
    }
    let terms: Vec<Sums> = (0..plan.terms.len()).map(|term| join_term(plan, term, shards)).try_collect()?;
    let model = bare_model(plan).ok_or_else(malformed)?;
    let outcome = outcome(plan, &model, terms).ok_or_else(malformed)?;
    let engine = plan.terms.first().and_then(|term| EngineName::from_name(&term.engine)).ok_or_else(malformed)?;
    let states = shards.iter().map(|one| one.states).fold(0, u64::saturating_add);
    let (params, seconds) = (shards[0].params.clone(), shards.iter().map(|one| one.seconds).sum());
    let answer = Answer { engine, outcome: Outcome { states, ..outcome } };
    Ok(Merged::Count { model: model.into(), answer: answer.into(), params, seconds })
}

fn join_term(plan: &StoredCount, term: usize, shards: &[&Found]) -> Result<Sums, Diagnostic> {
    let read = |one: &&Found| -> Option<Vec<Sums>> {
        let stored = one.record.count.as_ref()?.terms[term].sums.iter();
        stored
            .map(|sums| sums.iter().map(|(key, sum)| Some((key.parse().ok()?, sum.parse().ok()?))).collect())
            .collect()
    };
    let shares = shards.iter().map(read).collect::<Option<Vec<_>>>().ok_or_else(malformed)?;
    match &plan.terms[term].split {
        StoredSplit::Whole | StoredSplit::Subtrees { .. } => Ok(added(shares.into_iter().flatten().flatten())),
        StoredSplit::Moduli { moduli, bound } => {
            let moduli = moduli.iter().map(|it| it.parse().ok().filter(|&it| it > 1)).collect::<Option<Vec<u64>>>();
            let (moduli, bound) = moduli.zip(bound.parse().ok()).ok_or_else(malformed)?;
            from_residues(&moduli, &bound, &shares)
        }
    }
}

fn added(entries: impl Iterator<Item = (i64, BigInt)>) -> Sums {
    entries.into_grouping_map().sum().into_iter().collect()
}

fn from_residues(moduli: &[u64], bound: &BigInt, shares: &[Vec<Sums>]) -> Result<Sums, Diagnostic> {
    let owner = |task: usize| Shard::owner(task, shares.len() as u32);
    let keys = shares.iter().flatten().flat_map(|sums| sums.keys().copied()).sorted().dedup().collect_vec();
    let (mut residues, mut unread) = (Residues::new(keys.len()), shares.iter().map(|own| own.iter()).collect_vec());
    for (task, &modulus) in moduli.iter().enumerate() {
        let sums = unread[owner(task) as usize - 1].next().ok_or_else(malformed)?;
        residues
            .add(modulus, keys.iter().map(|key| sums.get(key).cloned().unwrap_or_default()))
            .ok_or_else(malformed)?;
    }
    let fits = |residues: &Residues| residues.nearest().iter().all(|sum| sum.abs() <= *bound);
    if fits(&residues) {
        return Ok(keys.into_iter().zip(residues.nearest()).collect());
    }
    // If one residue is wrong, the others agree without it.
    let mut suspects = moduli.iter().positions(|&modulus| fits(&residues.without(modulus))).collect_vec();
    if suspects.is_empty() {
        suspects.extend(0..moduli.len());
    }
    let suspects = in_ranges(suspects.into_iter().map(owner).sorted());
    Err(error!("a residue is wrong: the spare modulus disagrees with the others")
        .note("its checksum is right, so it went wrong before it was written, as by a fault of memory")
        .hint(format!("run `--shard I/{}` again for I in {suspects}, and merge again", shares.len())))
}

fn bare_model(plan: &StoredCount) -> Option<Model> {
    let part = |&StoredKeyPart { unit, size, least, is_truth }| {
        (unit > 0 && size > 0 && least.checked_add(size - 1).is_some()).then_some(KeyPart {
            unit,
            size,
            least,
            is_truth,
        })
    };
    let key = plan.key.iter().map(part).collect::<Option<_>>()?;
    let measure = Measure { key, ..Measure::new(Expr::TRUE, Expr::TRUE, &Span::whole(&Source::new("query", ""))) };
    let weight = Weight { measure: measure.clone(), factors: Vec::new() };
    let queries = [
        Query::Count,
        Query::CountUpToSymmetry,
        Query::CountBy(measure),
        Query::Total(weight.clone()),
        Query::Mean(weight),
    ];
    let modulus = plan.modulus.as_ref().map(|modulus| modulus.parse::<std::num::NonZeroU64>()).transpose().ok()?;
    Some(Model::bare(queries.into_iter().find(|query| query.name() == plan.query)?, modulus.map(u64::from)))
}

fn outcome(plan: &StoredCount, model: &Model, terms: Vec<Sums>) -> Option<Outcome<Checked>> {
    if let (Query::Mean(_), [total, count]) = (&model.query, &terms[..]) {
        let [total, count] = [total, count].map(|sums| sums.values().sum::<BigInt>());
        return Some(if count.is_positive() { Outcome::ratio(total, count) } else { Outcome::new(Status::Unsolvable) });
    }
    let scaled = |(sums, times): (Sums, u64)| sums.into_iter().map(move |(key, sum)| (key, sum * times));
    let sums = added(terms.into_iter().zip(plan.terms.iter().map(|term| term.times)).flat_map(scaled));
    if let Query::CountBy(_) = model.query {
        let bars = sums.into_iter().filter(|(_, count)| !count.is_zero());
        let bars = bars.map(|(key, count)| Some((key, count.to_biguint()?))).collect::<Option<Vec<_>>>()?;
        return Some(Outcome::tallied(bars, true));
    }
    let (value, rest) = sums.values().sum::<BigInt>().div_rem(&Some(plan.divisor).filter(|&it| it > 0)?.into());
    rest.is_zero().then(|| Outcome::counted(modular::reduced(value, model.modulus)))
}
