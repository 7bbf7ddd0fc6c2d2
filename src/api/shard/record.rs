//! A shard's result as it is stored. Users keep these, so a change here needs a new `FORMAT`, and a reader for the old.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::control::Stop;
use crate::model::{EngineName, KeyPart, Model, Portion, Shard, Share, Split, Value};
use crate::report::json;
use crate::util::Digest;

pub const FORMAT: u64 = 1;

/// The field `shard`, but for its checksum.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub(super) format: u64,
    pub(super) index: u32,
    pub(super) of: u32,
    pub(super) fingerprint: RunFingerprint,
    /// The limit that ended it, or one of its runs.
    pub(super) stopped: Option<String>,
    /// A shard that was cut short has neither of these.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) count: Option<StoredCount>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) each: Option<StoredRuns>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RunFingerprint {
    pub(super) program: String,
    pub(super) params: String,
    pub(super) query: String,
    pub(super) split: Option<String>,
}

/// Numbers that may be large are decimal text, since tools that handle JSON round them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredCount {
    pub query: String,
    pub modulus: Option<String>,
    pub key: Vec<StoredKeyPart>,
    pub divisor: u64,
    pub terms: Vec<StoredTerm>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredKeyPart {
    pub unit: i64,
    pub size: i64,
    pub least: i64,
    pub is_truth: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredTerm {
    pub engine: String,
    pub times: u64,
    #[serde(flatten)]
    pub split: StoredSplit,
    pub sums: Vec<BTreeMap<String, String>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "split", rename_all = "lowercase")]
pub(super) enum StoredSplit {
    Whole,
    Subtrees { cut: String },
    Moduli { moduli: Vec<String>, bound: String },
}

/// A shard's share of the runs of `--each`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredRuns {
    /// In all shards.
    pub count: usize,
    pub heading: String,
    pub is_sequence: bool,
    pub runs: Vec<StoredRun>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredRun {
    /// From 0.
    pub number: usize,
    /// Its value of the first `--each`.
    pub key: String,
    /// `None` after a mistake.
    pub status: Option<String>,
    pub value: Option<String>,
    pub stopped: Option<String>,
    /// What it prints with `--json`, and without.
    pub json: String,
    pub text: String,
    pub mistakes: Vec<String>,
}

impl Record {
    /// One with no result yet.
    pub fn new(Shard { index, of }: Shard, fingerprint: RunFingerprint) -> Self {
        Self { format: FORMAT, index, of, fingerprint, stopped: None, count: None, each: None }
    }

    pub fn stopped(self, stop: Stop) -> Self {
        Self { stopped: Some(stop.name().into()), ..self }
    }

    pub fn with_count(mut self, model: &Model, share: &Share) -> Self {
        let part = |&KeyPart { unit, size, least, is_truth }| StoredKeyPart { unit, size, least, is_truth };
        let count = StoredCount {
            query: model.query.name().into(),
            modulus: model.modulus.map(|modulus| modulus.to_string()),
            key: model.query.measure().iter().flat_map(|measure| &measure.key).map(part).collect(),
            divisor: share.divisor,
            terms: share.portions.iter().map(StoredTerm::of).collect(),
        };
        self.fingerprint.split = Some(count.plan());
        Self { count: Some(count), ..self }
    }

    pub fn with_runs(mut self, mut each: StoredRuns) -> Self {
        each.runs.sort_by_key(|run| run.number);
        self.fingerprint.split = Some(Digest::of([format!("{} runs", each.count)]));
        Self { stopped: each.runs.iter().find_map(|run| run.stopped.clone()), each: Some(each), ..self }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    /// The whole object, on one line.
    pub fn to_line(&self, params: &[(String, Value)], seconds: f64, states: u64) -> String {
        let (params, mut shard) = (json::params(params), json!(self));
        shard["checksum"] = checksum(&shard, &params).into();
        let engine = self.count.iter().flat_map(|count| &count.terms).map(|term| term.engine.as_str()).next();
        let fields = [
            ("status", Some(if self.is_stopped() { "unknown" } else { "partial" }.into())),
            ("value", Some(Json::Null)),
            ("engine", Some(engine.unwrap_or(EngineName::Auto.name()).into())),
            ("params", Some(params)),
            ("stopped", self.stopped.clone().map(Json::from)),
            ("stats", Some(json::stats(seconds, states))),
            ("shard", Some(shard)),
        ];
        json::line(fields)
    }
}

/// It does not depend on spaces, or on the order of fields.
pub(super) fn checksum(shard: &Json, params: &Json) -> String {
    let mut both = json!([shard, params]);
    both.sort_all_objects();
    Digest::of([both.to_string()])
}

impl StoredCount {
    /// A digest of all but the sums.
    pub fn plan(&self) -> String {
        let mut plan = self.clone();
        plan.terms.iter_mut().for_each(|term| term.sums.clear());
        checksum(&json!(plan), &Json::Null)
    }
}

impl StoredTerm {
    fn of(Portion { engine, split, times, sums }: &Portion) -> Self {
        let split = match split {
            Split::Whole => StoredSplit::Whole,
            Split::Subtrees { digest, .. } => StoredSplit::Subtrees { cut: digest.clone() },
            Split::Moduli { moduli, bound, .. } => {
                StoredSplit::Moduli { moduli: moduli.iter().map(u64::to_string).collect(), bound: bound.to_string() }
            }
        };
        let sums = sums.iter().map(|sums| sums.iter().map(|(key, sum)| (key.to_string(), sum.to_string())).collect());
        Self { engine: engine.name().into(), times: *times, split, sums: sums.collect_vec() }
    }
}
