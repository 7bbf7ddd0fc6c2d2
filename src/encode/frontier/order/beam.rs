//! A beam search for an order, for puzzles whose geometry is unknown or misleading (Inoue and
//! Minato, "Acceleration of ZDD Construction for Subgraph Enumeration via Path-width Optimization",
//! 2016).

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::VarScope;
use crate::control::{Control, Stop};
use crate::model::VarId;

/// About how many elementary steps the search may take.
const EFFORT: usize = 3_000_000;
/// The scores are too rough for a wider beam to pay.
const WIDEST_BEAM: usize = 8;
/// Larger scopes stay open in any order, and say nothing about what lies near what.
const LARGEST_SCOPE: usize = 64;

#[derive(Clone)]
struct OrderPrefix {
    vars: Vec<VarId>,
    decided: FixedBitSet,
    /// For each scope, how many of its variables are not.
    undecided: Vec<u8>,
    /// The undecided variables of the open scopes, the longest waiting first.
    waiting: Vec<VarId>,
    bits: f64,
    /// Breaks ties in favour of orders that have nearly finished their open scopes.
    slack: f64,
}

struct BeamSearch<'a> {
    seed: &'a [VarId],
    scopes: Vec<&'a VarScope>,
    scopes_of: Vec<Vec<usize>>,
}

/// `seed` has all the variables, in the order in which they are tried as a start. `None` if the puzzle is too large
/// for the search to be quick.
pub fn search(seed: &[VarId], scopes: &[VarScope], control: &Control) -> Result<Option<Vec<VarId>>, Stop> {
    let count = seed.len();
    let scopes = scopes.iter().filter(|scope| scope.vars.len() <= LARGEST_SCOPE).collect_vec();
    let size = count + scopes.iter().map(|scope| scope.vars.len()).sum::<usize>();
    let width = (EFFORT / (count * size / 4).max(1)).min(WIDEST_BEAM);
    if width == 0 {
        return Ok(None);
    }
    let mut scopes_of = vec![Vec::new(); count];
    for (index, scope) in scopes.iter().enumerate() {
        scope.vars.iter().for_each(|var| scopes_of[var.index()].push(index));
    }
    let decided = FixedBitSet::with_capacity(count);
    let undecided = scopes.iter().map(|scope| scope.vars.len() as u8).collect();
    let mut beam =
        vec![OrderPrefix { vars: Vec::new(), decided, undecided, waiting: Vec::new(), bits: 0.0, slack: 0.0 }];
    let search = BeamSearch { seed, scopes, scopes_of };
    for _ in 0..count {
        control.check()?;
        beam = search.advance(&beam, width);
    }
    Ok(beam.into_iter().next().map(|best| best.vars))
}

impl BeamSearch<'_> {
    fn advance(&self, beam: &[OrderPrefix], width: usize) -> Vec<OrderPrefix> {
        let mut options = Vec::new();
        for partial in beam {
            let starts = if partial.waiting.is_empty() { self.seed } else { &[] };
            let fresh = starts.iter().copied().filter(|var| !partial.decided.contains(var.index()));
            for var in partial.waiting.iter().copied().chain(fresh) {
                options.push((self.after(partial, var), partial, var));
            }
        }
        options.sort_by(|a, b| (a.0.0 + a.0.1).total_cmp(&(b.0.0 + b.0.1)));
        let mut next: Vec<OrderPrefix> = Vec::new();
        for ((bits, slack), partial, var) in options {
            let extended = self.extend(OrderPrefix { bits, slack, ..partial.clone() }, var);
            if next.iter().all(|other| other.decided != extended.decided) {
                next.push(extended);
            }
            if next.len() == width {
                break;
            }
        }
        next
    }

    /// The bits and the slack once `var` is decided.
    fn after(&self, partial: &OrderPrefix, var: VarId) -> (f64, f64) {
        const SLACK: f64 = 1.0 / 64.0;
        self.scopes_of[var.index()].iter().fold((partial.bits, partial.slack), |(bits, slack), &index| {
            let scope = self.scopes[index];
            match usize::from(partial.undecided[index]) {
                1 => (bits - scope.bits, slack - SLACK),
                all if all == scope.vars.len() => (bits + scope.bits, slack + SLACK * (all - 1) as f64),
                _ => (bits, slack - SLACK),
            }
        })
    }

    fn extend(&self, mut partial: OrderPrefix, var: VarId) -> OrderPrefix {
        partial.vars.push(var);
        partial.decided.insert(var.index());
        partial.waiting.retain(|&other| other != var);
        for &index in &self.scopes_of[var.index()] {
            let vars = &self.scopes[index].vars;
            if usize::from(partial.undecided[index]) == vars.len() {
                let new = vars.iter().filter(|&&other| other != var && !partial.waiting.contains(&other)).collect_vec();
                partial.waiting.extend(new);
            }
            partial.undecided[index] -= 1;
        }
        partial
    }
}
