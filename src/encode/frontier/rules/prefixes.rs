//! Rules over the prefixes of one list, such as a bound on each partial sum, rewritten to share one running value.
//!
//! Operands that are put in order of how often they occur show the shared prefixes, as in a frequent-pattern tree (Han,
//! Pei and Yin, "Mining Frequent Patterns without Candidate Generation", 2000).

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ahash::AHashMap;
use itertools::Itertools;

use super::{Local, Rules};
use crate::analysis::{Aggregate, Term};
use crate::control::{Control, Stop};
use crate::model::{Bounds, Expr, Exprs, ValueSet, VarId};
use crate::technique::Threshold;
use crate::util::UnionFind;

/// Fewer different prefixes are as cheap by themselves.
const FEWEST: Threshold<usize> = Threshold { usual: 5, lowered: 2 };
/// An expression may have this many operands beside its prefix.
const LONGEST_TAIL: usize = 3;
/// A rule on a running value has a branch for each value that it can have.
const MOST_VALUES: u64 = 1 << 16;
/// Several running values are kept in one number.
const MOST_REGISTERS: usize = 3;

/// A variable that stands for a running value. No step chooses it.
#[derive(Clone, Copy)]
pub struct Register {
    pub var: VarId,
    pub aggregate: Aggregate,
    /// The variable counts from the least of these.
    pub bounds: Bounds,
}

#[derive(Clone, Copy)]
pub enum PrefixStep {
    /// Takes a term into the register of this number.
    Take(usize, Term),
    /// A truth that must hold of the registers as they then are.
    Check(Expr),
}

pub struct PrefixRules {
    pub registers: Vec<Register>,
    pub steps: Vec<PrefixStep>,
    /// The same rules as they were written, for a sweep that does not meet the terms in their order. Never empty.
    pub written: Vec<Local>,
}

impl PrefixStep {
    pub fn expr(self) -> Expr {
        let (PrefixStep::Take(_, (_, expr)) | PrefixStep::Check(expr)) = self;
        expr
    }
}

/// What the terms can come to, however many have been taken and in whatever order.
fn bounds_of(aggregate: Aggregate, exprs: &Exprs, terms: &[Term]) -> Option<Bounds> {
    let ends = terms.iter().map(|&(factor, term)| {
        let [a, b] = [exprs.bounds(term).min, exprs.bounds(term).max].map(|end| end.saturating_mul(factor));
        (a.min(b), a.max(b))
    });
    let (min, max) = match aggregate {
        Aggregate::Sum => {
            ends.fold((0i64, 0i64), |all, it| (all.0.saturating_add(it.0.min(0)), all.1.saturating_add(it.1.max(0))))
        }
        _ => ends.reduce(|all, it| (all.0.min(it.0), all.1.max(it.1)))?,
    };
    (max.abs_diff(min) < MOST_VALUES).then_some(Bounds { min, max })
}

impl Register {
    /// Its value before any term.
    pub fn start(self) -> i64 {
        match self.aggregate {
            Aggregate::Sum => 0,
            Aggregate::Min | Aggregate::And => self.bounds.max,
            Aggregate::Max | Aggregate::Or => self.bounds.min,
        }
    }

    pub fn size(self) -> i64 {
        self.bounds.max - self.bounds.min + 1
    }
}

/// An expression that accumulates its operands.
struct List {
    expr: Expr,
    aggregate: Aggregate,
    terms: Vec<Term>,
    constant: i64,
}

impl List {
    fn of(exprs: &Exprs, expr: Expr) -> Option<Self> {
        let (aggregate, terms, constant) = Aggregate::with_terms(exprs, expr)?;
        Some(Self { expr, aggregate, terms, constant })
    }
}

fn are_many(lengths: impl Iterator<Item = usize>, control: &Control) -> bool {
    lengths.unique().nth(control.threshold(FEWEST) - 1).is_some()
}

struct Chain {
    register: Register,
    terms: Vec<Term>,
}

/// A chain, and how many of its terms are meant.
type Prefix = (usize, usize);

#[derive(Default)]
struct Chains {
    all: Vec<Chain>,
    /// For each expression that begins with a prefix: that, and the expression with the register in its place.
    members: AHashMap<Expr, (Prefix, Expr)>,
}

/// Moves the rules over prefixes from `rules.locals` to `rules.prefixes`.
pub fn share(rules: &mut Rules, control: &Control) -> Result<(), Stop> {
    let chains = Chains::of(rules, control)?;
    if chains.all.is_empty() {
        return Ok(());
    }
    let (mut users, mut linked) = (Vec::new(), UnionFind::new(chains.all.len()));
    for local in std::mem::take(&mut rules.locals) {
        control.check()?;
        let prefixes = chains.prefixes_in(&rules.exprs, local.holds);
        if prefixes.is_empty() || !prefixes.iter().map(|prefix| prefix.0).all_unique() {
            rules.locals.push(local);
            continue;
        }
        prefixes.iter().for_each(|prefix| _ = linked.union(prefixes[0].0, prefix.0));
        users.push((prefixes, local));
    }
    let mut groups = BTreeMap::<usize, Vec<_>>::new();
    users.into_iter().for_each(|user| groups.entry(linked.find(user.0[0].0)).or_default().push(user));
    groups.into_values().for_each(|users| chains.gather(users, rules));
    Ok(())
}

impl Chains {
    fn of(rules: &mut Rules, control: &Control) -> Result<Self, Stop> {
        let exprs = &rules.exprs;
        let parts = exprs.reachable(rules.locals.iter().map(|local| local.holds)).into_iter();
        let mut lists = parts.filter_map(|expr| List::of(exprs, expr)).filter(|it| it.terms.len() > 1).collect_vec();
        let mut chains = Self::default();
        if !are_many(lists.iter().map(|list| list.terms.len()), control) {
            return Ok(chains);
        }
        let mut times = AHashMap::<_, usize>::new();
        for list in &lists {
            list.terms.iter().for_each(|&term| *times.entry((list.aggregate, term)).or_default() += 1);
        }
        for list in &mut lists {
            control.check()?;
            list.terms.sort_by_cached_key(|&term| Reverse(times[&(list.aggregate, term)]));
        }
        let head = |list: &List| (list.aggregate, list.terms[0], list.terms[1]);
        lists.sort_by_key(|list| (head(list), Reverse(list.terms.len())));
        lists.chunk_by(|a, b| head(a) == head(b)).for_each(|alike| chains.add(alike, rules, control));
        Ok(chains)
    }

    /// Makes a chain of the first and longest of lists that begin alike, if enough of them are prefixes of it.
    fn add(&mut self, alike: &[List], rules: &mut Rules, control: &Control) {
        let List { aggregate, terms: longest, .. } = &alike[0];
        let shared = |list: &List| list.terms.iter().zip(longest).take_while(|(a, b)| a == b).count();
        let members = alike.iter().map(|list| (list, shared(list)));
        let members = members.filter(|&(list, length)| list.terms.len() - length <= LONGEST_TAIL).collect_vec();
        if !are_many(members.iter().map(|member| member.1), control) {
            return;
        }
        let exprs = &mut rules.exprs;
        let Some(bounds) = bounds_of(*aggregate, exprs, longest) else { return };
        let size = bounds.max.abs_diff(bounds.min) as u32 + 1;
        let register = Register { var: exprs.new_var(size), aggregate: *aggregate, bounds };
        rules.values.push(ValueSet::range(0..size));
        let position = exprs.var(register.var);
        let value = exprs.sum([(1, position)], bounds.min);
        for (list, length) in members {
            let terms = [&[(1, value)], &list.terms[length..]].concat();
            let short = match aggregate {
                Aggregate::Sum => exprs.sum(terms, list.constant),
                _ => aggregate.build(exprs, terms.into_iter().map(|term| term.1).collect()),
            };
            self.members.insert(list.expr, ((self.all.len(), length), short));
        }
        self.all.push(Chain { register, terms: longest.clone() });
    }

    /// Those that are not inside another.
    fn prefixes_in(&self, exprs: &Exprs, root: Expr) -> Vec<Prefix> {
        let (mut pending, mut seen, mut prefixes) = (vec![root], ahash::AHashSet::new(), Vec::new());
        while let Some(expr) = pending.pop() {
            match self.members.get(&expr) {
                Some(&(prefix, _)) => prefixes.push(prefix),
                None => exprs[expr].for_each_operand(|it| pending.extend(seen.insert(it).then_some(it))),
            }
        }
        prefixes.into_iter().sorted().dedup().collect()
    }

    /// Puts rules that share chains in one sequence. One that would come too late for its prefix stays as it is.
    fn gather(&self, mut users: Vec<(Vec<Prefix>, Local)>, rules: &mut Rules) {
        let own = users.iter().flat_map(|user| &user.0).map(|prefix| prefix.0).sorted().dedup().collect_vec();
        if own.len() > MOST_REGISTERS {
            return rules.locals.extend(users.into_iter().map(|user| user.1));
        }
        let share = |&(chain, length): &Prefix| ((length as u64) << 24) / self.all[chain].terms.len() as u64;
        users.sort_by_key(|user| user.0.iter().map(share).max());
        let registers = own.iter().map(|&chain| self.all[chain].register).collect();
        let mut group = PrefixRules { registers, steps: Vec::new(), written: Vec::new() };
        let (mut taken, mut done) = (vec![0; self.all.len()], AHashMap::new());
        for (prefixes, local) in users {
            if prefixes.iter().any(|&(chain, length)| length < taken[chain]) {
                rules.locals.push(local);
                continue;
            }
            for (chain, length) in prefixes {
                let terms = &self.all[chain].terms[std::mem::replace(&mut taken[chain], length)..length];
                let register = own.partition_point(|&other| other < chain);
                group.steps.extend(terms.iter().map(|&term| PrefixStep::Take(register, term)));
            }
            let shorten = &mut |_: &mut Exprs, expr| self.members.get(&expr).map(|member| member.1);
            group.steps.push(PrefixStep::Check(rules.exprs.substitute(local.holds, &mut done, shorten)));
            group.written.push(local);
        }
        rules.prefixes.push(group);
    }
}
