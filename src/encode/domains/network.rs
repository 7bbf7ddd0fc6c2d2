//! Booleans, groups of them with a quota, and global constraints.
//!
//! Each value of a variable has a literal, its *atom*. Every other Boolean is a helper, and propagation alone gives it
//! its value once the atoms have theirs. So the network has exactly the model's solutions.

use std::ops::{BitXor, Not, Range};

use smallvec::SmallVec;

use super::{Global, RangeClaim, Values};
use crate::control::Control;
use crate::model::{Bounds, Expr, Model, Value, VarId};
use crate::util::Lists;

/// A Boolean or its negation. Boolean 0 is always true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit(pub u32);

impl Lit {
    pub const TRUE: Lit = Lit(0);
    pub const FALSE: Lit = Lit(1);

    pub fn positive(boolean: usize) -> Self {
        Lit(2 * boolean as u32)
    }

    pub fn boolean(self) -> usize {
        self.index() / 2
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// Below twice the number of Booleans.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Lit {
    type Output = Lit;

    fn not(self) -> Lit {
        self ^ true
    }
}

/// Negates it or not.
impl BitXor<bool> for Lit {
    type Output = Lit;

    fn bitxor(self, negate: bool) -> Lit {
        Lit(self.0 ^ u32::from(negate))
    }
}

/// How many of a group's literals are true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "these are the usual names")]
pub enum Quota {
    AtLeastOne,
    AtMostOne,
    ExactlyOne,
}

pub struct Network<'m> {
    pub model: &'m Model,
    pub control: &'m Control,
    /// In order.
    pub vars: &'m [VarId],
    /// The truths that always hold.
    pub required: &'m [Expr],
    /// What has been asked since, each under a condition.
    pub confinements: Vec<(Lit, RangeClaim)>,
    /// For each of `vars`, the atom of each value.
    pub(super) atoms: Lists<Lit>,
    /// The Booleans below this are the atoms of visible variables.
    pub visible: usize,
    /// Those below this are atoms, and the others helpers.
    pub atom_count: usize,
    /// The groups below this say that a variable has one value.
    pub domain_groups: usize,
    /// For each Boolean, a constant if it is among the `facts`, and otherwise itself.
    known: Vec<Lit>,
    /// Literals that are true in every solution. `Lit::FALSE` among them means that there is none.
    pub facts: Vec<Lit>,
    /// Each has two or more literals, of different Booleans.
    pub groups: Lists<Lit>,
    pub quotas: Vec<Quota>,
    pub globals: Vec<Global>,
    global_size: usize,
    buffer: Vec<Lit>,
}

impl<'m> Network<'m> {
    /// `allowed` lists, for each variable, whether it may take each of its values.
    pub(super) fn new(
        model: &'m Model,
        vars: &'m [VarId],
        required: &'m [Expr],
        allowed: &[bool],
        spans: &[Range<usize>],
        control: &'m Control,
    ) -> Self {
        let mut network = Self {
            model,
            control,
            vars,
            required,
            confinements: Vec::new(),
            atoms: Lists::with_capacity(vars.len(), allowed.len()),
            visible: 0,
            atom_count: 0,
            domain_groups: 0,
            known: Vec::with_capacity(allowed.len() + 1),
            facts: Vec::new(),
            groups: Lists::with_capacity(4 * vars.len(), 2 * allowed.len()),
            quotas: Vec::with_capacity(4 * vars.len()),
            globals: Vec::new(),
            global_size: 0,
            buffer: Vec::new(),
        };
        network.known.push(Lit::TRUE);
        let mut atoms = vec![Lit::FALSE; allowed.len()];
        for hidden in [false, true] {
            for (_, span) in vars.iter().zip(spans).filter(|(var, _)| model.variables[var.index()].hidden == hidden) {
                network.add_variable(&allowed[span.clone()], &mut atoms[span.clone()]);
            }
            if !hidden {
                network.visible = network.booleans();
            }
        }
        spans.iter().for_each(|span| network.atoms.push(atoms[span.clone()].iter().copied()));
        (network.atom_count, network.domain_groups) = (network.booleans(), network.groups.len());
        network
    }

    fn add_variable(&mut self, allowed: &[bool], atoms: &mut [Lit]) {
        let count = allowed.iter().filter(|&&allowed| allowed).count();
        let live = atoms.iter_mut().zip(allowed).filter(|(_, allowed)| **allowed).map(|(atom, _)| atom);
        match count {
            0 => self.assert(Lit::FALSE),
            1 => live.for_each(|atom| *atom = Lit::TRUE),
            2 => {
                let second = self.fresh();
                live.zip([!second, second]).for_each(|(atom, lit)| *atom = lit);
            }
            _ => {
                live.for_each(|atom| *atom = self.fresh());
                self.groups.push(atoms.iter().copied().filter(|&atom| atom != Lit::FALSE));
                self.quotas.push(Quota::ExactlyOne);
            }
        }
    }

    pub fn booleans(&self) -> usize {
        self.known.len()
    }

    /// Booleans and their occurrences: a measure of memory, and of the work of one descent.
    pub fn size(&self) -> usize {
        self.booleans() + self.groups.total() + self.global_size
    }

    pub fn groups(&self) -> impl Iterator<Item = (Quota, &[Lit])> + Clone {
        self.quotas.iter().copied().zip(self.groups.iter())
    }

    pub fn groups_from(&self, first: usize) -> impl Iterator<Item = (Quota, &[Lit])> {
        (first..self.quotas.len()).map(|group| (self.quotas[group], &self.groups[group]))
    }

    /// Where a variable stands in `vars`.
    pub(super) fn slot(vars: &[VarId], var: VarId) -> usize {
        if vars.get(var.index()) == Some(&var) { var.index() } else { vars.partition_point(|&other| other < var) }
    }

    pub fn atoms_of(&self, var: VarId) -> &[Lit] {
        &self.atoms[Self::slot(self.vars, var)]
    }

    /// From the first to the last position in the variable's domain whose atom is possible.
    pub fn range_of(&self, var: VarId, is_possible: impl Fn(Lit) -> bool) -> Option<Bounds> {
        let atoms = self.atoms_of(var);
        let min = atoms.iter().position(|&atom| is_possible(atom))? as i64;
        Some(Bounds { min, max: atoms.iter().rposition(|&atom| is_possible(atom))? as i64 })
    }

    /// Every atom that is not a constant, with its variable and value.
    pub fn all_atoms(&self) -> impl Iterator<Item = (Lit, VarId, u32)> {
        let all = self.vars.iter().zip(self.atoms.iter());
        let all = all.flat_map(|(&var, atoms)| atoms.iter().zip(0..).map(move |(&atom, value)| (atom, var, value)));
        all.filter(|(atom, ..)| atom.boolean() != 0)
    }

    pub fn values(&self, is_true: impl Fn(Lit) -> bool) -> Values {
        self.atoms.iter().map(|atoms| atoms.iter().position(|&atom| is_true(atom)).unwrap_or(0) as u32).collect()
    }

    /// The atoms of a solution's visible variables.
    pub fn visible_atoms(&self, values: &[u32]) -> Vec<Lit> {
        let atoms = self.atoms.iter().zip(values).map(|(atoms, &value)| atoms[value as usize]);
        atoms.filter(|atom| (1..self.visible).contains(&atom.boolean())).collect()
    }

    pub fn describe(&self, lit: Lit) -> String {
        let about = |lit: Lit, relation: &str| {
            let (_, var, value) = self.all_atoms().find(|&(atom, ..)| atom == lit)?;
            let name = self.model.var_name(var);
            let is_placement = !self.model.families.iter().any(|family| family.vars().any(|own| own == var));
            Some(match &self.model.variables[var.index()].domain[value as usize] {
                Value::Bool(placed) if is_placement => format!("{}{name}", if *placed { "" } else { "no " }),
                value => format!("{name} {relation} {}", value.brief()),
            })
        };
        about(lit, "=").or_else(|| about(!lit, "!=")).unwrap_or_else(|| "a helper's value".into())
    }

    pub fn fresh(&mut self) -> Lit {
        let lit = Lit::positive(self.booleans());
        self.known.push(lit);
        lit
    }

    /// A constant if the literal is known, and otherwise itself.
    pub(super) fn simplified(&self, lit: Lit) -> Lit {
        self.known[lit.boolean()] ^ lit.is_negated()
    }

    pub fn assert(&mut self, lit: Lit) {
        match self.simplified(lit) {
            Lit::TRUE => {}
            Lit::FALSE => self.facts.push(Lit::FALSE),
            _ => {
                self.known[lit.boolean()] = Lit::TRUE ^ lit.is_negated();
                self.facts.push(lit);
            }
        }
    }

    pub(super) fn clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.group(Quota::AtLeastOne, lits);
    }

    pub(super) fn group(&mut self, quota: Quota, lits: impl IntoIterator<Item = Lit>) {
        let mut open = std::mem::take(&mut self.buffer);
        open.clear();
        open.extend(lits.into_iter().map(|lit| self.simplified(lit)).filter(|&lit| lit != Lit::FALSE));
        open.sort_unstable();
        if quota == Quota::AtLeastOne {
            open.dedup();
        }
        let twins = open.windows(2).position(|pair| pair[0].boolean() == pair[1].boolean());
        match (quota, &open[..], twins) {
            (Quota::AtLeastOne, [Lit::TRUE, ..], _) | (Quota::AtLeastOne, _, Some(_)) => {}
            (_, [Lit::TRUE, others @ ..], _) => others.iter().for_each(|&other| self.assert(!other)),
            (_, _, Some(at)) if open[at] == open[at + 1] => {
                self.assert(!open[at]);
                self.group(quota, open.iter().copied());
            }
            (_, _, Some(at)) => open[..at].iter().chain(&open[at + 2..]).for_each(|&other| self.assert(!other)),
            (Quota::AtMostOne, [] | [_], _) => {}
            (_, [], _) => self.assert(Lit::FALSE),
            (_, &[only], _) => self.assert(only),
            (Quota::AtMostOne, &[a, b], _) => self.clause([!a, !b]),
            _ => {
                self.groups.push(open.iter().copied());
                self.quotas.push(quota);
            }
        }
        self.buffer = open;
    }

    pub(super) fn add_global(&mut self, global: Global) {
        // Branch and bound tightens one sum again and again.
        const RECENT: usize = 64;
        match self.globals.iter_mut().rev().take(RECENT).find(|old| global.supersedes(old)) {
            Some(old) => *old = global,
            None => {
                self.global_size += global.size();
                self.globals.push(global);
            }
        }
    }

    /// A literal that is true when any of these is.
    pub(super) fn any(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        let mut lits: SmallVec<[Lit; 8]> =
            lits.into_iter().map(|lit| self.simplified(lit)).filter(|&lit| lit != Lit::FALSE).collect();
        lits.sort_unstable();
        lits.dedup();
        match lits[..] {
            [] => Lit::FALSE,
            [only] | [only @ Lit::TRUE, ..] => only,
            _ => {
                let any = self.fresh();
                lits.iter().for_each(|&lit| self.clause([!lit, any]));
                self.clause(lits.into_iter().chain([!any]));
                any
            }
        }
    }

    pub(super) fn both(&mut self, a: Lit, b: Lit) -> Lit {
        !self.any([!a, !b])
    }

    /// Like `any`, for literals of which at most one is true.
    pub(super) fn one_of(&mut self, lits: &[Lit]) -> Lit {
        match lits {
            [] => Lit::FALSE,
            &[only] => only,
            _ => {
                let any = self.fresh();
                self.group(Quota::ExactlyOne, lits.iter().copied().chain([!any]));
                any
            }
        }
    }

    /// Like `any` of `inside`, where exactly one of `inside` and `outside` together is true.
    pub(super) fn side_of(&mut self, inside: &[Lit], outside: &[Lit]) -> Lit {
        if outside.len() < 2 && inside.len() > 1 {
            return !self.one_of(outside);
        }
        let side = self.one_of(inside);
        if inside.len() > 1 {
            self.group(Quota::ExactlyOne, outside.iter().copied().chain([side]));
        }
        side
    }
}
