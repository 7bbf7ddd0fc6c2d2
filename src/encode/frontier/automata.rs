//! One automaton for each rule, or for each bundle of rules that end at the same place.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::Setback;
use super::diagrams::{Diagrams, NodeId, TRUE};
use super::interchange::{Finder, Interchanges, LARGE_GROUP};
use super::order::Anchor;
use super::rules::RuleNumber;
use crate::control::Control;
use crate::technique::Technique;

/// Automata with more nodes than this join no bundle.
const LARGEST_BUNDLED: usize = 256;

/// Where something lies in a state. Neighbours on the board are neighbours here, so a step changes one short stretch.
pub type Seat = (i64, Reverse<i64>);

pub fn seat((along, across): Anchor) -> Seat {
    (across, Reverse(along))
}

pub struct Automaton {
    pub root: NodeId,
    /// The turns that it reads, in order.
    pub turns: Vec<u32>,
    pub nodes: usize,
    /// It works out the rest of the measure, so it rejects nothing and lasts to the end.
    pub is_measure: bool,
    pub seat: Seat,
    pub source: RuleNumber,
}

/// Sorted by seat, and there is always one for the measure. With a `finder`, also the exchanges that keep them.
pub fn build(
    finder: Option<Finder>,
    diagrams: &mut Diagrams,
    control: &Control,
) -> Result<(Vec<Automaton>, Interchanges), Setback> {
    let (rules, order) = (diagrams.rules, diagrams.order);
    let mut singles = singles(diagrams, control)?;
    let root = diagrams.of(rules.measure.rest)?;
    let last = seat((i64::MIN, i64::MAX));
    singles.push(Automaton { is_measure: true, seat: last, ..Automaton::new(root, diagrams, None) });
    let find = |automata: &[Automaton], diagrams: &mut Diagrams| match &finder {
        Some(finder) => finder.find(automata, diagrams),
        None => Ok(Interchanges::default()),
    };
    let interchanges = find(&singles, diagrams)?;
    let (mut automata, mut bundles) = (Vec::new(), BTreeMap::<Option<Anchor>, Vec<Automaton>>::new());
    for (at, single) in singles.into_iter().enumerate() {
        // Automata that change places would not be bundled alike.
        if single.is_measure || interchanges.bits >= control.threshold(LARGE_GROUP) && interchanges.displaces(at) {
            automata.push(single);
            continue;
        }
        let (end, source) = (single.turns.last().map(|&turn| order.anchors[turn as usize]), single.source);
        bundle(bundles.entry(end).or_default(), single, diagrams, control).map_err(|it| it.blaming(source))?;
    }
    automata.extend(bundles.into_values().flatten());
    automata.sort_by_key(|automaton| (automaton.is_measure, automaton.seat));
    let interchanges = if interchanges.is_empty() { interchanges } else { find(&automata, diagrams)? };
    Ok((automata, interchanges))
}

/// One for each different rule, or for all those on some running values.
fn singles(diagrams: &mut Diagrams, control: &Control) -> Result<Vec<Automaton>, Setback> {
    let rules = diagrams.rules;
    let (mut roots, mut locals) = (Vec::new(), rules.locals.iter().collect_vec());
    for prefixes in &rules.prefixes {
        let source = prefixes.written[0].source;
        match diagrams.of_prefixes(prefixes).map_err(|it| it.blaming(source))? {
            Some(root) if control.fires(Technique::RunningValues) => roots.push((root, source)),
            _ => locals.extend(&prefixes.written),
        }
    }
    for local in locals {
        roots.push((diagrams.of(local.holds).map_err(|it| it.blaming(local.source))?, local.source));
    }
    let roots = roots.into_iter().filter(|&(root, _)| root != TRUE).unique_by(|&(root, _)| root);
    Ok(roots.map(|(root, source)| Automaton::new(root, diagrams, source)).collect())
}

impl Automaton {
    fn new(root: NodeId, diagrams: &Diagrams, source: RuleNumber) -> Self {
        let (turns, nodes) = diagrams.extent(root);
        let end = turns.last().map_or((0, 0), |&turn| diagrams.order.anchors[turn as usize]);
        Self { root, turns, nodes, is_measure: false, seat: seat(end), source }
    }
}

/// Rules that end together are all about the same last variables, and what they demand of those is often far less to
/// remember than why: any number of kings may attack a square, but it is one bit that the square is attacked.
fn bundle(
    bundles: &mut Vec<Automaton>,
    new: Automaton,
    diagrams: &mut Diagrams,
    control: &Control,
) -> Result<(), Setback> {
    // The latest bundles are the nearest on the board, and a product that is much larger has merged nothing.
    const TRIES: usize = 3;
    const GROWTH: usize = 3;
    const FREE_NODES: usize = 32;
    let is_small = |automaton: &Automaton| automaton.nodes <= LARGEST_BUNDLED;
    let tries = if control.allows(Technique::RuleBundling) { TRIES } else { 0 };
    for old in bundles.iter_mut().rev().take(tries).filter(|old| is_small(old) && is_small(&new)) {
        let both = Automaton::new(diagrams.both(old.root, new.root)?, diagrams, old.source);
        if both.nodes <= GROWTH * (old.nodes + new.nodes) + FREE_NODES {
            control.record(Technique::RuleBundling);
            *old = both;
            return Ok(());
        }
    }
    bundles.push(new);
    Ok(())
}
