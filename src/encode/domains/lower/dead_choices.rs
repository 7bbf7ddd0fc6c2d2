//! Booleans, such as placements, that break a rule as soon as they are true and their rivals false. It is probing before
//! there is a network, with one bit of a word for each probe, as circuits are simulated in three values.

use super::Network;
use crate::analysis::BoundedSum;
use crate::control::{Control, Stop};
use crate::model::{Expr, Exprs, Node, VarId};
use crate::util::Lists;

/// A rule is passed over if it has more operands at every depth, or is deeper.
const MOST_OPERANDS: usize = 1 << 13;
const DEEPEST: u32 = 16;

type Probes = u128;

struct Prober<'a> {
    exprs: &'a Exprs,
    vars: &'a [VarId],
    /// For each variable, the groups of which at most one is true.
    groups: Lists<u32>,
    /// The probes of each group's members.
    members: Vec<Probes>,
    /// For each variable of the rule, the probes under which it is false and those under which it is true.
    values: Vec<[Probes; 2]>,
}

/// For each of `vars`, whether it is such a Boolean. `None` if none is.
pub fn find(exprs: &Exprs, vars: &[VarId], required: &[Expr], control: &Control) -> Result<Option<Vec<bool>>, Stop> {
    let sums = required.iter().filter_map(|&rule| BoundedSum::of(exprs, rule)).filter(|sum| sum.max == 1);
    let (mut memberships, mut count) = (Vec::new(), 0);
    for truths in sums.filter_map(|sum| sum.counted(exprs)) {
        let booleans = truths.iter().filter_map(|&truth| exprs.as_boolean(truth));
        memberships.extend(booleans.map(|var| (Network::slot(vars, var), count)));
        count += 1;
    }
    if memberships.is_empty() {
        return Ok(None);
    }
    let (groups, members) = (Lists::grouped(vars.len(), memberships.into_iter()), vec![0; count as usize]);
    let mut prober = Prober { exprs, vars, groups, members, values: vec![[0; 2]; vars.len()] };
    let (mut is_dead, mut read) = (vec![false; vars.len()], Vec::new());
    for &rule in required.iter().filter(|&&rule| (3..=DEEPEST).contains(&exprs.depth_of(rule))) {
        control.check()?;
        read.clear();
        if prober.list(rule, &mut read, &mut { MOST_OPERANDS }).is_some() {
            read.sort_unstable();
            read.dedup();
            prober.probe(rule, &read, &mut is_dead);
        }
    }
    Ok(is_dead.contains(&true).then_some(is_dead))
}

impl Prober<'_> {
    fn slot_of(&self, var: VarId) -> Option<usize> {
        (self.exprs.domain_size(var) == 2).then(|| Network::slot(self.vars, var))
    }

    /// The Booleans that `simulate` will look at; `None` if it has too much to do.
    fn list(&self, truth: Expr, read: &mut Vec<usize>, room: &mut usize) -> Option<()> {
        *room = room.checked_sub(1)?;
        match &self.exprs[truth] {
            Node::In(var, _) => read.extend(self.slot_of(*var)),
            Node::And(parts) | Node::Or(parts) => parts.iter().try_for_each(|&part| self.list(part, read, room))?,
            Node::Iff(a, b) => [a, b].into_iter().try_for_each(|&part| self.list(part, read, room))?,
            _ => {}
        }
        Some(())
    }

    fn probe(&mut self, rule: Expr, read: &[usize], is_dead: &mut [bool]) {
        let open = Vec::from_iter(read.iter().copied().filter(|&slot| !is_dead[slot] && !self.groups[slot].is_empty()));
        for probed in open.chunks(Probes::BITS as usize) {
            read.iter().for_each(|&slot| self.values[slot][1] = 0);
            for (bit, &slot) in probed.iter().enumerate() {
                self.values[slot][1] = 1 << bit;
                self.groups[slot].iter().for_each(|&group| self.members[group as usize] |= 1 << bit);
            }
            for &slot in read {
                let rivals = self.groups[slot].iter().fold(0, |rivals, &group| rivals | self.members[group as usize]);
                self.values[slot][0] = rivals & !self.values[slot][1];
            }
            let [broken, _] = self.simulate(rule);
            for (bit, &slot) in probed.iter().enumerate() {
                is_dead[slot] = broken >> bit & 1 == 1;
                self.groups[slot].iter().for_each(|&group| self.members[group as usize] = 0);
            }
        }
    }

    /// The probes under which it is surely false, and those under which it is surely true.
    fn simulate(&self, truth: Expr) -> [Probes; 2] {
        let each = |parts: &[Expr], start, join: fn([Probes; 2], [Probes; 2]) -> [Probes; 2]| {
            parts.iter().fold(start, |all, &part| join(all, self.simulate(part)))
        };
        match &self.exprs[truth] {
            Node::In(var, values) if let Some(slot) = self.slot_of(*var) => {
                let [off, on] = self.values[slot];
                if values.contains(1) { [off, on] } else { [on, off] }
            }
            Node::And(parts) => each(parts, [0, !0], |a, b| [a[0] | b[0], a[1] & b[1]]),
            Node::Or(parts) => each(parts, [!0, 0], |a, b| [a[0] & b[0], a[1] | b[1]]),
            &Node::Iff(a, b) => {
                let [a, b] = [a, b].map(|part| self.simulate(part));
                [a[0] & b[1] | a[1] & b[0], a[0] & b[0] | a[1] & b[1]]
            }
            _ => [0; 2],
        }
    }
}
