//! Rows of variables, and values, that the moves, the rules and the goal do not tell apart: tubes, pairs, pegs
//! (Fox and Long, "The Detection and Exploitation of Symmetry in Planning Problems", 1999).

use itertools::Itertools;

use super::Packed;
use super::layout::{FieldId, Home};
use crate::analysis::symmetry::MoveJudge;
use crate::control::Stop;
use crate::model::{Family, VarId};

/// A way to cut the variables into rows is given up when so many exchanges have failed.
const MOST_FAILURES: usize = 3;
/// Values are interchanged by trying every order of them.
const MOST_VALUES: usize = 4;
const LARGEST_DOMAIN: u32 = 16;

/// What the estimates take for granted of every state, because it holds at the start.
#[derive(Clone, Copy, Default)]
pub struct Relied {
    /// How often each value occurs.
    pub on_counts: bool,
    /// That some variable says where in an array a value is.
    pub on_pointers: bool,
}

/// Rows of equal length, of which any two can be exchanged. One row's values fit a word.
pub type Rows = Vec<Vec<FieldId>>;

/// Sets of rows that have no field in common.
pub fn rows(packed: &Packed, judge: &mut MoveJudge) -> Result<Vec<Rows>, Stop> {
    let (layout, colours) = (&packed.layout, judge.colours());
    let fields = |row: &[VarId]| layout.own_fields(row.iter().copied());
    let (mut found, mut is_taken) = (Vec::new(), vec![false; colours.len()]);
    for mut rows in cuts(&packed.model.families) {
        rows.retain(|row| {
            let bits = fields(row).into_iter().map(|field| layout.fields[field].mask.count_ones());
            row.iter().all(|var| !is_taken[var.index()] && matches!(layout.homes[var.index()], Home::Own(_)))
                && bits.sum::<u32>() <= u64::BITS
        });
        let (mut sets, mut failures) = (Vec::<Vec<&[VarId]>>::new(), 0);
        'rows: for row in &rows {
            let is_alike =
                |other: &[VarId]| row.iter().zip(other).all(|(a, b)| colours[a.index()] == colours[b.index()]);
            for set in sets.iter_mut().filter(|set| is_alike(set[0])) {
                if failures == MOST_FAILURES {
                    break 'rows;
                }
                if judge.allows_exchange([set[0], row])? {
                    set.push(row);
                    continue 'rows;
                }
                failures += 1;
            }
            sets.push(vec![row]);
        }
        for set in sets.into_iter().filter(|set| set.len() > 1) {
            set.iter().copied().flatten().for_each(|var| is_taken[var.index()] = true);
            found.push(set.into_iter().map(fields).collect());
        }
    }
    Ok(found)
}

/// The ways to cut families into equal rows, the most rows first: one family or all that divide, in stretches or in turn.
fn cuts(families: &[Family]) -> Vec<Vec<Vec<VarId>>> {
    const MOST_ROWS: usize = 256;
    let mut cuts = Vec::new();
    for count in (2..=MOST_ROWS).rev() {
        let dividing = families
            .iter()
            .filter(|family| !family.indices.is_empty() && family.indices.len() % count == 0)
            .collect_vec();
        let alone = dividing.chunks(1).filter(|_| dividing.len() > 1);
        for (chosen, is_in_turn) in
            alone.chain([&dividing[..]]).filter(|it| !it.is_empty()).cartesian_product([false, true])
        {
            let mut rows = vec![Vec::new(); count];
            for (family, (var, at)) in
                chosen.iter().flat_map(|family| family.vars().zip(0..).map(move |own| (family, own)))
            {
                rows[if is_in_turn { at % count } else { at / (family.indices.len() / count) }].push(var);
            }
            cuts.push(rows);
        }
    }
    cuts.dedup();
    cuts
}

/// Some fields, and a few values of theirs that can be renamed at will.
type Renamable = (Vec<FieldId>, Vec<u32>);

pub fn values(packed: &Packed, judge: &mut MoveJudge) -> Result<Option<Renamable>, Stop> {
    let Packed { model, layout, .. } = packed;
    let of_families = model
        .families
        .iter()
        .flat_map(Family::vars)
        .filter(|&var| (3..=LARGEST_DOMAIN).contains(&model.exprs.domain_size(var)));
    let domain = |var: &VarId| &model.variables[var.index()].domain;
    let of_families = of_families.collect_vec();
    for first in of_families.iter().unique_by(|var| domain(var)) {
        let vars = of_families.iter().copied().filter(|var| domain(var) == domain(first)).collect_vec();
        let fields = layout.own_fields(vars.iter().copied());
        let size = if fields.len() == vars.len() && vars.len() > 1 { model.exprs.domain_size(*first) } else { 0 };
        for least in 0..size.min(MOST_FAILURES as u32) {
            let mut values = vec![least];
            for other in least + 1..size {
                if values.len() < MOST_VALUES && judge.allows_renaming(&vars, [least, other])? {
                    values.push(other);
                }
            }
            if values.len() > 1 {
                return Ok(Some((fields, values)));
            }
        }
    }
    Ok(None)
}
