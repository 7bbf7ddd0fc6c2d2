//! The sweep against brute force and, on larger puzzles, each specialised method against the general one.

use super::swept;
use crate::analysis::Analysis;
use crate::control::Control;
use crate::encode::frontier::{Listed, Outline, Ranked, Ranking, Stride, SweepLayout};
use crate::engine::transfer::{Counts, Transfer};
use crate::model::{EngineName, Model};
use crate::testing::{Dice, Oracle, model, model_with, puzzle};

fn counts(engine: &mut Transfer) -> Counts {
    engine.count().unwrap()
}

fn residues(engine: &mut Transfer) -> Counts {
    engine.count_by_residues().unwrap()
}

fn layout(model: &Model, order: Option<usize>) -> SweepLayout {
    let control = Control::default();
    let outline = Outline::new(Analysis::of(model, &control).unwrap().normal, &[], &control).unwrap();
    let mut allowance = usize::MAX;
    if let Some(order) = order {
        outline.along(order, Stride::Single, &mut allowance)
    } else {
        outline.lay_out(&mut allowance)
    }
    .unwrap()
}

fn listed<T>(model: &Model, ask: impl Fn(&mut Transfer) -> T) -> T {
    let control = Control::default();
    ask(&mut Transfer::new(Listed::new(layout(model, None), &control), &control))
}

fn ranked<T>(model: &Model, ask: impl Fn(&mut Transfer) -> T) -> Option<T> {
    let (control, layout) = (Control::default(), layout(model, None));
    let ranking = Ranking::of(&layout, &mut { usize::MAX }, &control).unwrap()?;
    Some(ask(&mut Transfer::new(Ranked::new(layout, ranking, &control), &control)))
}

/// Returns how many of the puzzles could be ranked.
fn compare(puzzles: impl Iterator<Item = (String, String)>) -> usize {
    let mut compared = 0;
    for (index, (text, measure)) in puzzles.enumerate() {
        let query = ["count".into(), format!("count by {measure}"), "count".into()];
        let counted = model_with(&text, &[], Some(&query[index % 3]));
        let Some(found) = ranked(&counted, counts) else { continue };
        assert_eq!(found, listed(&counted, counts), "{text}");
        compared += 1;

        let best = model_with(&text, &[], Some(&format!("maximize {measure}")));
        let optimum = |engine: &mut Transfer| {
            let (least, state) = engine.cheapest().unwrap()?;
            assert!(best.keeps_rules(&state), "{text}");
            assert_eq!(-least, best.query.measure().unwrap().of(&best, &state).unwrap().into(), "{text}");
            Some(least)
        };
        assert!(ranked(&best, optimum).is_none_or(|least| least == listed(&best, optimum)), "{text}");
    }
    compared
}

#[test]
fn every_query_agrees_on_random_puzzles() {
    let is_solvable = |seed: &u64| {
        let (text, measure) = &Dice::new(*seed).tiny();
        let by = model_with(text, &[], Some(&format!("count by {measure}")));
        let histogram = swept(&by, 1).histogram.unwrap().into_iter().map(|(key, count)| (key.into(), count));
        assert_eq!(listed(&by, counts), histogram.collect(), "{text}{measure}");
        Oracle { text, engines: &[EngineName::Transfer], threads: &[1] }.check_arrangement(&by, by.query.measure()) > 0
    };
    assert!((125..250).contains(&(0..250).filter(is_solvable).count()));
}

#[test]
fn ranks_agree_with_lists_on_local_rules() {
    assert!(compare((0..30).map(|seed| Dice::new(seed).local())) >= 20);
}

#[test]
fn brackets_agree_with_mates() {
    assert!(compare((0..60).map(|seed| Dice::new(seed).planar())) >= 50);
}

#[test]
fn strands_that_can_cross_are_not_ranked() {
    for (board, pairs) in [("4 by 4, wrap rows, wrap cols", "links"), ("4 by 4", "pairs(dirs8)")] {
        let model = model(&format!("grid {board}\nvar drawn[{pairs}]: bool\nrule loop(drawn)\ncount"));
        assert_eq!(ranked(&model, counts), None);
    }
}

#[test]
fn strands_that_are_written_with_degrees_agree_with_components() {
    let mut strands = 0;
    for seed in 0..120 {
        let (text, shape) = Dice::new(seed).degrees();
        // A shape that is only one side of an `or` is never taken for a strand.
        let disguised = model(&format!("{text}rule {shape} or count(drawn) == 1\nrule count(drawn) != 1\ncount"));
        let plain = model(&format!("{text}rule {shape}\nrule count(drawn) != 1\ncount"));
        let found = ranked(&plain, counts);
        strands += usize::from(found.as_ref().is_some_and(|counts| !counts.is_empty()));
        assert_eq!(found.unwrap_or_else(|| listed(&plain, counts)), listed(&disguised, counts), "{text}{shape}");
    }
    assert!(strands >= 10, "{strands}");
}

#[test]
fn every_order_gives_the_same_count() {
    let control = Control::default();
    for seed in 0..8 {
        let model = model(&Dice::new(seed).planar().0.replace(", wrap cols", ""));
        for order in (0..4).map(Some) {
            let found = counts(&mut Transfer::new(Listed::new(layout(&model, order), &control), &control));
            assert_eq!(found, listed(&model, counts));
        }
    }
}

#[test]
fn residues_agree_with_whole_counts() {
    let text = "grid 5 by 120\nvar on[cells]: bool\nrule for (a, b) in links: not (on[a] and on[b])\n\
                count by count(on[c] for c in first(cols))";
    let model = model(text);
    let found = listed(&model, counts);
    assert!(found.values().all(|count| count.bits() > 5 * 64));
    assert_eq!(listed(&model, residues), found);
    assert_eq!(ranked(&model, residues).as_ref(), Some(&found));
    assert_eq!(ranked(&model, counts), Some(found));
}

#[test]
fn threads_change_nothing() {
    let trees = "grid 9 by 9\nvar drawn[links]: bool\nrule connected(cells, drawn)\nrule acyclic(drawn)\nsample 3";
    for model in [puzzle("paths.puz", &[], Some("sample 3")), model(trees)] {
        let samples = swept(&model, 1).solutions;
        assert_eq!(samples.len(), 3);
        assert_eq!(swept(&model, 2).solutions, samples);
    }
}
