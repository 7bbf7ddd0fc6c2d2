//! What `dfs` finds in a model.

use itertools::Itertools;

use super::share::BYTES_FOR_A_UNIT;
use super::{Backtracker, Job};
use crate::analysis::{Analysis, Component, symmetry};
use crate::control::{Halt, Stop};
use crate::encode::domains::{Global, Lit, Network, Quota};
use crate::engine::Alone;
use crate::engine::cp::Propagation;
use crate::model::{Fact, Query};
use crate::technique::Technique;

pub fn explain(job: Job, analysis: &Analysis) -> Result<Vec<Fact>, Halt> {
    let search = Backtracker::new(analysis, job.control, &Alone);
    let whole = Component::whole(search.model);
    let network = &search.lower(&whole)?.network;
    let symmetries = symmetry::in_words(analysis.symmetries()?.iter().map(|symmetry| symmetry.isometry.name()));
    let parts = Component::all(search.model, None, job.control).iter().filter(|part| !part.vars.is_empty()).count();
    let megabytes = (network.size() as u64 * BYTES_FOR_A_UNIT).div_ceil(1 << 20);
    let facts = [
        ("structure", Some(structure(network))),
        ("parts", (parts > 1).then(|| format!("{parts} share no variable, and are counted apart"))),
        ("state", Some(state(network))),
        ("symmetries", Some(if symmetries.is_empty() { "none found".into() } else { symmetries })),
        ("method", search.method(network)?),
        ("memory", Some(format!("about {megabytes} MB, and more as clauses are learnt"))),
    ];
    Ok(facts.into_iter().filter_map(|(topic, text)| Some(Fact { topic, text: text? })).collect())
}

fn structure(network: &Network) -> String {
    let groups = network.groups().map(|(quota, _)| match quota {
        Quota::ExactlyOne => "exactly-one groups",
        Quota::AtMostOne => "at-most-one groups",
        Quota::AtLeastOne => "clauses",
    });
    let kinds = groups.chain(network.globals.iter().map(Global::kind)).sorted().dedup_with_count();
    let listed = kinds.map(|(count, kind)| format!("{kind}: {count}")).join(", ");
    if listed.is_empty() { "no rule joins two open variables".into() } else { listed }
}

fn state(network: &Network) -> String {
    let Some(root) = Propagation::new(network, &[]) else {
        return "propagation alone shows that there is no solution".into();
    };
    let open = (0..network.booleans()).filter(|&boolean| root.value(Lit::positive(boolean)).is_none()).count();
    format!("{} bits, of which propagation leaves {open} open", network.booleans() - 1)
}

impl Backtracker<'_> {
    fn method(&self, network: &Network) -> Result<Option<String>, Stop> {
        let walks = self.portfolio(network, &[], &mut None, |portfolio| {
            Ok(match (portfolio.has_boxes()?, portfolio.cover()?) {
                (true, _) => "propagation, halving of ranges",
                (_, Some(_)) => "propagation, an exact cover on bitsets",
                _ => "propagation",
            })
        });
        let Some(walk) = walks? else { return Ok(None) };
        let then = match self.model.query {
            Query::Solve | Query::SolveUnique => "",
            Query::Minimize(_) | Query::Maximize(_) => "; each solution tightens the bound on the next",
            _ => "; if solutions are many, the faster walk visits them on all threads",
        };
        let learning =
            if self.control.allows(Technique::ClauseLearning) { " and clause learning take turns" } else { "" };
        Ok(Some(format!("{walk}{learning}{then}")))
    }
}
