//! Clues with none to spare. With its solution forbidden a puzzle is unsatisfiable, so they are a minimal unsatisfiable
//! set.

use itertools::Itertools;

use super::{Premises, Reasoner};
use crate::control::{Control, Stop};
use crate::model::{Expr, Model, State};

/// For each clue, whether it could go by itself; and whether it stays.
pub struct Trimmed {
    pub is_redundant: Vec<bool>,
    pub is_kept: Vec<bool>,
}

/// `solution` is the only one of `rules` in which all the clues hold. Earlier clues are the likelier to stay.
pub fn trim(rules: Model, clues: Vec<Expr>, solution: &State, control: &Control) -> Result<Trimmed, Stop> {
    let groups = (0..clues.len()).map(|clue| vec![clue]).collect_vec();
    let premises = Premises::new(rules, clues, control)?;
    let mut reasoner = Reasoner::new(&premises, control)?;
    reasoner.forbid(solution);
    let mut is_redundant = Vec::new();
    for clue in 0..groups.len() {
        reasoner.lean_to(solution);
        let others = [&reasoner.switches[..clue], &reasoner.switches[clue + 1..]].concat();
        is_redundant.push(reasoner.solve(&others)?.is_err());
    }
    let (mut is_kept, mut needed) = (vec![false; groups.len()], Vec::new());
    reasoner.shrink(&groups, &mut (0..groups.len()).collect(), &mut needed, solution)?;
    needed.into_iter().for_each(|clue| is_kept[clue] = true);
    Ok(Trimmed { is_redundant, is_kept })
}

impl Reasoner<'_> {
    /// By deletion (Marques-Silva, "Minimal Unsatisfiability: Models, Algorithms and Applications", 2010). The groups
    /// of truths in `suspects` have no solution together. It moves a minimal set of them to `needed`, and makes those
    /// hold for good; if it is stopped, the two lists together still have none. Solutions are sought near `likely`.
    pub(super) fn shrink(
        &mut self,
        groups: &[Vec<usize>],
        suspects: &mut Vec<usize>,
        needed: &mut Vec<usize>,
        likely: &[u32],
    ) -> Result<(), Stop> {
        while let Some((&last, others)) = suspects.split_last() {
            let assumed = others.iter().flat_map(|&group| self.switches_of(&groups[group])).collect_vec();
            self.lean_to(likely);
            let verdict = self.solve(&assumed)?;
            suspects.pop();
            match verdict {
                Ok(_) => {
                    self.switches_of(&groups[last]).into_iter().for_each(|switch| self.fix(switch));
                    needed.push(last);
                }
                Err(mut core) => {
                    core.sort_unstable();
                    let is_used = |truth: &usize| core.binary_search(&self.switches[*truth]).is_ok();
                    suspects.retain(|&group| groups[group].iter().any(is_used));
                }
            }
        }
        Ok(())
    }
}
