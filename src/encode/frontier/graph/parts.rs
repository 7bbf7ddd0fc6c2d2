//! `Regions`: each cell names the first cell of its part, and that one holds what is known of the part.
//!
//! Parts that must not meet are the forbidden pairs of Kawahara, Horiyama, Hotta and Minato ("Generating All Patterns
//! of Graph Partitions Within a Disparity Bound", 2017).

use super::Op;
use super::ledger::{Class, Ledger};
use crate::model::Combine;
use crate::util::ones;

pub const ABSENT: u8 = u8::MAX;

#[derive(Clone, Copy)]
pub struct PartCell {
    pub leader: u8,
    pub class: Class,
    /// The leaders of the parts that this one must never meet, and of those that it has yet to meet.
    pub apart: u64,
    pub together: u64,
}

impl PartCell {
    pub const VACANT: Self = Self { leader: ABSENT, class: Ledger::BLANK, apart: 0, together: 0 };
}

pub struct Parts<'a> {
    pub ledger: &'a Ledger,
    pub cells: &'a mut [PartCell],
    /// For each account of the ledger, what the closed parts come to.
    pub balances: &'a mut [u32],
}

impl Parts<'_> {
    /// Returns whether the rules can still be kept.
    #[inline]
    pub fn apply(&mut self, op: Op) -> bool {
        match op {
            Op::Enter(cell, _) => self.cells[usize::from(cell)].leader = cell,
            Op::Confirm(cell, true) => return self.is_viable(self.cells[usize::from(cell)].class),
            Op::Confirm(cell, false) => return self.dissolve(cell.into()),
            Op::Add { cell, class, is_present } if let Some([leader]) = self.leaders([cell]) => {
                let class = self.ledger.product(self.cells[leader].class, class);
                self.cells[leader].class = class;
                return !is_present || self.is_viable(class);
            }
            Op::Join(a, b) if let Some([a, b]) = self.leaders([a, b]) => {
                return a == b || self.merge(a.min(b), a.max(b));
            }
            Op::Apart(a, b) if let Some([a, b]) = self.leaders([a, b]) => {
                self.cells[a].apart |= 1 << b;
                self.cells[b].apart |= 1 << a;
                return a != b && self.cells[a].together & 1 << b == 0;
            }
            Op::Together(a, b) => {
                let Some([a, b]) = self.leaders([a, b]) else { return false };
                self.cells[a].together |= u64::from(a != b) << b;
                self.cells[b].together |= u64::from(a != b) << a;
                return self.cells[a].apart & 1 << b == 0;
            }
            Op::Leave(cell) if let Some([leader]) = self.leaders([cell]) => return self.leave(cell.into(), leader),
            Op::Check(account, balance) => return self.balances[usize::from(account)] == balance,
            _ => {}
        }
        true
    }

    #[inline]
    fn leaders<const N: usize>(&self, cells: [u8; N]) -> Option<[usize; N]> {
        let leaders = cells.map(|cell| self.cells[usize::from(cell)].leader);
        (!leaders.contains(&ABSENT)).then(|| leaders.map(usize::from))
    }

    /// A maximum takes in at once what a part is sure to bring, so that states do not differ in smaller ones.
    #[inline]
    fn is_viable(&mut self, class: Class) -> bool {
        let mut accounts = self.ledger.accounts.iter().zip(&mut *self.balances);
        self.ledger.doomed != Some(class)
            && accounts.all(|(account, balance)| {
                let floor = account.shares[class as usize][1];
                if account.combine == Combine::Max {
                    *balance = floor.max(*balance);
                    return *balance <= account.most;
                }
                *balance + floor <= account.most
            })
    }

    #[inline]
    fn merge(&mut self, kept: usize, lost: usize) -> bool {
        if self.cells[kept].apart & 1 << lost != 0 {
            return false;
        }
        self.hand_over(lost, kept);
        let PartCell { class, apart, together, .. } = self.cells[kept];
        apart & together == 0 && self.is_viable(class)
    }

    #[inline]
    fn hand_over(&mut self, from: usize, to: usize) {
        let old = std::mem::replace(&mut self.cells[from], PartCell { leader: to as u8, ..PartCell::VACANT });
        for cell in self.cells[from..].iter_mut().filter(|cell| cell.leader == from as u8) {
            cell.leader = to as u8;
        }
        let renamed = |set: u64| set & !(1 << from) | 1 << to;
        ones(old.apart).for_each(|other| self.cells[other].apart = renamed(self.cells[other].apart));
        ones(old.together).for_each(|other| self.cells[other].together = renamed(self.cells[other].together));
        let new = &mut self.cells[to];
        new.class = self.ledger.product(new.class, old.class);
        (new.apart, new.together) = (new.apart | old.apart, (new.together | old.together) & !(1 << to));
    }

    #[inline]
    fn leave(&mut self, cell: usize, leader: usize) -> bool {
        if leader == cell {
            match (cell + 1..self.cells.len()).find(|&other| self.cells[other].leader == cell as u8) {
                Some(heir) => self.hand_over(cell, heir),
                None => return self.close(self.cells[cell].class) && self.dissolve(cell),
            }
        }
        self.cells[cell].leader = ABSENT;
        true
    }

    #[inline]
    fn close(&mut self, class: Class) -> bool {
        let mut accounts = self.ledger.accounts.iter().zip(&mut *self.balances);
        self.ledger.accepts(class)
            && accounts.all(|(account, balance)| {
                *balance = account.combine.of((*balance).into(), account.shares[class as usize][0].into()) as u32;
                *balance <= account.most
            })
    }

    /// Takes away a part of one cell. Returns whether it had met all that it had to.
    #[inline]
    fn dissolve(&mut self, cell: usize) -> bool {
        let old = std::mem::replace(&mut self.cells[cell], PartCell::VACANT);
        ones(old.apart).for_each(|other| self.cells[other].apart &= !(1 << cell));
        old.together == 0
    }
}
