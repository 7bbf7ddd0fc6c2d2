//! What is said of each part. The compiler says it at each point, for the case that this is the first of its part.

use std::collections::BTreeMap;

use ahash::AHashMap;
use itertools::Itertools;

use super::seeds::Seeds;
use super::{Aggregate, Mention, Mentions};
use crate::analysis::rewrite::{bottom_up, replace_conjuncts};
use crate::control::{Control, Stop};
use crate::model::{Combine, Expr, Exprs, Model, Node, Reads, Shape};
use crate::technique::Technique;

/// Operands, one for each point of a graph, that are `off` unless that is the first of its part, and then all the same
/// function of that part's totals.
pub struct OverParts {
    pub graph: Expr,
    pub off: i64,
    /// The function, with the totals read at point 0.
    pub each: Expr,
    /// For each operand: its place, its point, and the function at that point.
    pub members: Vec<(usize, u32, Expr)>,
}

/// For each weighing that has been looked at, whether no two points weigh the same in it.
type Rankings = AHashMap<Expr, bool>;

impl OverParts {
    pub fn among(exprs: &mut Exprs, mentions: &mut Mentions, operands: &[Expr]) -> Vec<Self> {
        let (mut groups, mut rankings) = (BTreeMap::<_, Vec<_>>::new(), Rankings::new());
        for (place, &operand) in operands.iter().enumerate() {
            let Reads::One(Mention::Point(graph, point)) = mentions.of(exprs, operand) else { continue };
            let mut ranks = None;
            let [off, on] = [false, true].map(|is_first| {
                mentions.replace(exprs, operand, |exprs, expr| {
                    let (own, says_first) = as_test_for_first(exprs, expr, &mut rankings)?;
                    (*ranks.get_or_insert(own) == own).then_some(Expr::from(is_first == says_first))
                })
            });
            if let Some((ranks, off)) = ranks.zip(exprs.as_const(off)) {
                groups.entry((graph, ranks, off, mentions.template(exprs, on))).or_default().push((place, point, on));
            }
        }
        let all = groups.into_iter().map(|((graph, _, off, each), members)| Self { graph, off, each, members });
        all.filter(|it| it.members.iter().map(|member| member.1).sorted().eq(possible_points(exprs, it.graph)))
            .collect()
    }
}

fn possible_points(exprs: &Exprs, graph: Expr) -> impl Iterator<Item = u32> {
    exprs.as_graph(graph).points.iter().positions(|&present| present != Expr::FALSE).map(|point| point as u32)
}

/// The ranks that the truth reads, and whether it says that its point is the first of its part or that it is not.
fn as_test_for_first(exprs: &Exprs, truth: Expr, rankings: &mut Rankings) -> Option<(Expr, bool)> {
    let Node::Within(total, min, max) = exprs[truth] else { return None };
    let Node::Region(ranks, point) = exprs[total] else { return None };
    let weighing = exprs.as_weighing(ranks);
    let is_ranking = || {
        let weights = possible_points(exprs, weighing.graph).map(|at| exprs.as_const(weighing.weights[at as usize]));
        weighing.combine == Combine::Max && weights.chain([Some(0), None]).all_unique()
    };
    rankings.entry(ranks).or_insert_with(is_ranking).then_some(())?;
    match exprs.as_const(weighing.weights[point as usize])? {
        own if (min, max) == (own, own) => Some((ranks, true)),
        own => ((min, max, own) == (0, own - 1, exprs.bounds(total).max)).then_some((ranks, false)),
    }
}

/// A rule that holds at the first point of each part holds at all, and at most one part is a connected graph.
pub fn drop_first_points(model: &mut Model, control: &Control) -> Result<(), Stop> {
    let (rules, mut mentions, mut replacements) = (model.conjuncts(), Mentions::default(), BTreeMap::new());
    let exprs = &mut model.exprs;
    let mut families = OverParts::among(exprs, &mut mentions, &rules);
    families.retain(|family| family.off == 1);
    for family in &families {
        let seeds = control.attempt(Technique::Seeds, || Seeds::among(exprs, family.graph, &families));
        for &(place, point, holds) in &family.members {
            let holds = seeds.as_ref().map_or(holds, |seeds| seeds.restate(exprs, &mut mentions, point, holds));
            let present = exprs.as_graph(family.graph).points[point as usize];
            replacements.insert(rules[place], vec![exprs.implies(present, holds)]);
        }
    }
    if !replacements.is_empty() && control.fires(Technique::RulesOnParts) {
        replace_conjuncts(model, replacements);
    }
    bottom_up(model, control, |exprs, expr| {
        let Node::Within(count, least, 1) = exprs[expr] else { return None };
        let graph = control.attempt(Technique::RulesOnParts, || counted_graph(exprs, &mut mentions, count))?;
        let is_inhabited = if least == 1 { exprs.or(exprs.as_graph(graph).points.to_vec()) } else { Expr::TRUE };
        let is_connected = exprs.shape(graph, Shape::Connected);
        Some(exprs.and([is_connected, is_inhabited]))
    })
}

/// The graph whose parts the number counts.
fn counted_graph(exprs: &mut Exprs, mentions: &mut Mentions, number: Expr) -> Option<Expr> {
    (mentions.of(exprs, number) == Reads::Many).then_some(())?;
    let (Aggregate::Sum, mut terms) = Aggregate::of(exprs, number)? else { return None };
    terms.retain(|&term| term != Expr::FALSE);
    let family = OverParts::among(exprs, mentions, &terms).pop()?;
    ((family.off, family.each, family.members.len()) == (0, Expr::TRUE, terms.len())).then_some(family.graph)
}
