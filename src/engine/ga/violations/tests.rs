use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Blame, Circuit, Live, Wish, grades};
use crate::control::Control;
use crate::model::{Evaluator, Exprs, Model, Node, VarId};
use crate::testing::{Dice, RandomModels};

#[test]
fn changes_and_their_undoing_agree_with_evaluation_from_scratch() {
    let mut kinds = BTreeSet::new();
    for seed in 0..150 {
        let (mut models, mut dice) = (RandomModels::new(seed), Dice::new(seed));
        let roots = [models.number(3), models.truth(3), models.truth(2)];
        let both = models.model.exprs.and([roots[1], roots[2]]);
        let Model { exprs, variables, .. } = models.model;
        let circuit = Circuit::new(&exprs, [roots[0], both], &Control::default()).unwrap();
        let mut used = exprs.reachable([roots[0], both]);
        kinds.extend(used.iter().map(|&expr| format!("{:?}", std::mem::discriminant(&exprs[expr]))));
        used.retain(|&expr| !matches!(exprs[expr], Node::Graph(_) | Node::Weighing(_)));
        let mut live = Live::new(&circuit, vec![0; variables.len()]);
        for _ in 0..40 {
            let before = live.state().to_vec();
            let vars = [(); 2].map(|()| VarId(dice.upto(variables.len() as u32 - 1)));
            live.change(&circuit, vars.map(|var| (var, dice.upto(exprs.domain_size(var) - 1))));
            if dice.chance(0.5) {
                live.keep();
            } else {
                live.undo();
                assert_eq!(live.state(), before);
            }
            let (fresh, mut plain) = (Live::new(&circuit, live.state().to_vec()), Evaluator::new(&exprs, live.state()));
            for &expr in &used {
                let (gate, value, node) = (expr.index(), plain.value(expr), &exprs[expr]);
                assert_eq!((live.value(gate), live.gap(gate)), (value, fresh.gap(gate)), "seed {seed}: {node:?}");
                assert_eq!(live.gap(gate) > 0, node.is_truth() && value == 0, "seed {seed}: {node:?}");
            }
        }
    }
    assert_eq!(kinds.len(), 23, "every kind of node is met");
}

#[test]
fn a_broken_count_is_blamed_on_the_variables_that_can_mend_it() {
    let mut exprs = Exprs::default();
    let truths = [(); 5].map(|()| exprs.new_var(2)).map(|var| exprs.is(var, 1));
    let count = exprs.count(truths);
    let rule = exprs.within(count, 2, 2);
    let circuit = Circuit::new(&exprs, [rule], &Control::default()).unwrap();
    let suspects = |state: [u32; 5]| {
        let (live, mut named) = (Live::new(&circuit, state.into()), Vec::new());
        Blame::new(&circuit).suspects(&circuit, &live, (rule.index(), Wish::Higher), |var| named.push(var.0));
        (live.gap(rule.index()), named.into_iter().sorted().collect_vec())
    };
    assert_eq!(suspects([1, 1, 0, 1, 1]), (2, vec![0, 1, 3, 4]));
    assert_eq!(suspects([0, 0, 1, 0, 0]), (1, vec![0, 1, 3, 4]));
}

#[test]
fn the_gap_of_runs_is_the_fewest_flips() {
    let line = |bits: u32| (0..7).map(move |at| i64::from(bits >> at & 1));
    let runs = |bits| line(bits).dedup_with_count().filter(|run| run.1 == 1).map(|run| run.0 as u32).collect_vec();
    for (lengths, fitting) in (0..128).into_group_map_by(|&bits| runs(bits)) {
        for bits in 0..128_u32 {
            let fewest = fitting.iter().map(|fit| (fit ^ bits).count_ones()).min().unwrap();
            assert_eq!(grades::flips_to_runs(line(bits), &lengths), i64::from(fewest), "{bits:07b} to {lengths:?}");
        }
    }
}
