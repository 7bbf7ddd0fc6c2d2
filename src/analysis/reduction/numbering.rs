//! Districts that are written as a number for each cell, with the same rules for each number, are a partition. A count
//! then need not tell the numbers apart, whether a rule makes them come in order (Law and Lee, "Global Constraints for
//! Integer and Set Value Precedence", 2004) or they come in every order.

use std::collections::{BTreeMap, BTreeSet};

use ahash::AHashMap;
use itertools::Itertools;

use super::Reduced;
use crate::analysis::rewrite::replace_conjuncts;
use crate::control::Control;
use crate::model::{Combine, Edge, Evaluator, Expr, Exprs, Graph, Model, Node, Shape, Value, VarId};
use crate::technique::Threshold;

/// With fewer numbers, their orders multiply the states less than unnamed parts would.
const FEWEST_NUMBERS: Threshold<u32> = Threshold { usual: 4, lowered: 3 };
/// Each rule is written out for each point.
const MOST_POINTS: usize = 400;

/// Variables each of whose values is taken on one connected set of points.
struct Numbering {
    /// For each point.
    vars: Vec<VarId>,
    points: AHashMap<VarId, u32>,
    edges: Box<[Edge]>,
    numbers: u32,
    /// The rules that say so.
    rules: Vec<Expr>,
}

pub fn take_out(stated: &Model, control: &Control) -> Option<Reduced> {
    let rules = stated.conjuncts();
    let numbering = Numbering::among(stated, &rules, control)?;
    let is_touched = |expr: Expr| stated.exprs.support([expr]).iter().any(|var| numbering.points.contains_key(var));
    (!stated.query.exprs().into_iter().any(is_touched)).then_some(())?;
    let others = rules.into_iter().filter(|&rule| !numbering.rules.contains(&rule) && is_touched(rule)).collect_vec();

    let mut model = stated.clone();
    let ends = numbering.edges.iter().map(|edge| edge.ends.map(|end| numbering.vars[end as usize]));
    let links = model.add_links("joined", ends);
    let edges = numbering.edges.iter().zip(links).map(|(edge, present)| Edge { present, ..*edge }).collect_vec();
    let exprs = &mut model.exprs;
    let graph = exprs.graph(Graph::of_edges(numbering.vars.len(), edges.clone()));
    let in_part_of = |seed: u32| move |exprs: &mut Exprs, point| exprs.shape(graph, Shape::Reach(seed, point));

    let mut alike = BTreeMap::<Expr, Vec<(u32, Expr)>>::new();
    for &rule in &others {
        if let Some((number, template)) = numbering.on_a_set(exprs, rule, in_part_of(0)) {
            alike.entry(template).or_default().push((number, rule));
        }
    }
    alike.retain(|_, same| same.iter().map(|it| it.0).unique().count() == numbering.numbers as usize);
    let on_parts: BTreeSet<Expr> = alike.values().flatten().map(|it| it.1).collect();
    let on_order = others.into_iter().filter(|rule| !on_parts.contains(rule)).collect_vec();

    let mut replacements: BTreeMap<_, _> = on_parts.iter().chain(&on_order).map(|&rule| (rule, Vec::new())).collect();
    let mut may_be_unused = Expr::TRUE;
    for rule in alike.values().map(|same| same[0].1) {
        let seeds = 0..numbering.vars.len() as u32;
        let on_each = seeds.map(|seed| numbering.on_a_set(exprs, rule, in_part_of(seed)).map(|it| it.1));
        replacements.insert(rule, on_each.collect::<Option<_>>()?);
        let (_, on_none) = numbering.on_a_set(exprs, rule, |_, _| Expr::FALSE)?;
        may_be_unused = exprs.and([may_be_unused, on_none]);
    }
    let is_ordered = !on_order.is_empty();
    (if is_ordered { numbering.comes_in_order(exprs, &on_order) } else { may_be_unused == Expr::FALSE })
        .then_some(())?;
    replacements.extend(numbering.rules.iter().map(|&rule| (rule, Vec::new())));
    replacements.insert(numbering.rules[0], partition(exprs, graph, numbering.numbers.into(), may_be_unused));
    (!exprs.take_overflow()).then_some(())?;

    replace_conjuncts(&mut model, replacements);
    numbering.vars.iter().for_each(|&var| model.retire(var));
    // Free variables with 2, 3, ... values stand for the orders.
    for size in (2..=i64::from(numbering.numbers)).filter(|_| !is_ordered) {
        model.add_variable((1..=size).map(Value::Int).collect());
    }
    Some(Reduced { model, completion: None })
}

/// That the edges are those inside `most` parts, or fewer if that `may_be_fewer`.
fn partition(exprs: &mut Exprs, graph: Expr, most: i64, may_be_fewer: Expr) -> Vec<Expr> {
    let Graph { points, edges } = exprs.as_graph(graph).clone();
    let ranked = || (0..).zip((1..=points.len() as i64).rev());
    let ranks = ranked().map(|(_, rank)| exprs.constant(rank)).collect();
    let ranks = exprs.weighing(graph, Combine::Max, ranks);
    let firsts = ranked().map(|(point, rank)| exprs.leads(ranks, point, rank)).collect_vec();
    let parts = exprs.count(firsts);
    let (is_within, is_full) = (exprs.within(parts, 0, most), exprs.within(parts, most, most));
    let mut rules = vec![exprs.if_else(may_be_fewer, is_within, is_full)];
    for Edge { ends: [a, b], present } in edges {
        let is_joined = exprs.shape(graph, Shape::Reach(a, b));
        rules.push(exprs.implies(is_joined, present));
    }
    rules
}

impl Numbering {
    fn among(model: &Model, rules: &[Expr], control: &Control) -> Option<Self> {
        let exprs = &model.exprs;
        let class = |&rule: &Expr| {
            let Node::Shape(graph, Shape::Connected) = exprs[rule] else { return None };
            let Graph { points, edges } = exprs.as_graph(graph);
            let (vars, values): (Vec<VarId>, Vec<u32>) =
                points.iter().map(|&it| exprs.as_atom(it)).collect::<Option<_>>()?;
            (values.iter().all_equal() && edges.iter().all(|edge| edge.present == Expr::TRUE))
                .then_some((vars, edges, rule))
        };
        let classes = rules.iter().filter_map(class).collect_vec();
        let (vars, edges, _) = classes.first()?.clone();
        let rules = classes.iter().filter(|it| (&it.0, it.1) == (&vars, edges)).map(|it| it.2).collect_vec();
        let (numbers, points) = (rules.len() as u32, vars.iter().copied().zip(0..).collect::<AHashMap<_, _>>());
        let fits = |&var: &VarId| exprs.domain_size(var) == numbers && !model.variables[var.index()].hidden;
        let is_worth_it = numbers >= control.threshold(FEWEST_NUMBERS) && vars.len() <= MOST_POINTS;
        (is_worth_it && points.len() == vars.len() && vars.iter().all(fits)).then(|| Self {
            vars,
            points,
            edges: edges.clone(),
            numbers,
            rules,
        })
    }

    fn table(&self, exprs: &Exprs, expr: Expr) -> Vec<i64> {
        (0..self.numbers).map(|number| exprs.value_when(&exprs[expr], number)).collect()
    }

    /// If the rule asks only which points have one number: that, and the rule on the set whose points `holds` tells.
    fn on_a_set(&self, exprs: &mut Exprs, rule: Expr, holds: impl Fn(&mut Exprs, u32) -> Expr) -> Option<(u32, Expr)> {
        let mut singled_out = BTreeSet::new();
        let image = exprs.substitute(rule, &mut AHashMap::new(), &mut |exprs, expr| {
            let is_value = !matches!(exprs[expr], Node::Graph(_) | Node::Weighing(_));
            let &point = self.points.get(&exprs.sole_var(expr).filter(|_| is_value)?)?;
            let table = self.table(exprs, expr);
            let usual = if table[0] == table[1] { table[0] } else { table[2] };
            let odd = table.iter().positions(|&value| value != usual).collect_vec();
            singled_out.extend(odd.iter().copied());
            let (is_in, own) = (holds(exprs, point), exprs.constant(odd.first().map_or(usual, |&at| table[at])));
            let usual = exprs.constant(usual);
            Some(exprs.if_else(is_in, own, usual))
        });
        singled_out.into_iter().exactly_one().ok().map(|number| (number as u32, image))
    }

    /// Whether the rules say just that each new number is the next. Each must ask only which numbers come before its
    /// last point, so one beginning for each highest number tests it.
    fn comes_in_order(&self, exprs: &Exprs, rules: &[Expr]) -> bool {
        let mut ending_at = vec![Vec::new(); self.vars.len()];
        for &rule in rules {
            let points: Option<Vec<u32>> =
                exprs.support([rule]).iter().map(|var| self.points.get(var).copied()).collect();
            match points.and_then(|points| points.into_iter().max()) {
                Some(last) if last <= 2 || self.reads_a_set(exprs, rule, last) => ending_at[last as usize].push(rule),
                _ => return false,
            }
        }
        let mut state = vec![0; exprs.var_count()];
        (0u32..).zip(&ending_at).all(|(last, rules)| {
            (last.min(1)..=last.min(self.numbers)).cartesian_product(0..self.numbers).all(|(used, number)| {
                (0..last).zip(&self.vars).for_each(|(at, var)| state[var.index()] = if at < used { at } else { 0 });
                state[self.vars[last as usize].index()] = number;
                let mut evaluator = Evaluator::new(exprs, &state);
                rules.iter().all(|&rule| evaluator.holds(rule)) == (number <= used)
            })
        })
    }

    /// Whether it reads the points before `last` only all alike, and where order and repeats cannot matter.
    fn reads_a_set(&self, exprs: &Exprs, expr: Expr, last: u32) -> bool {
        let is_earlier = |expr: Expr| exprs.sole_var(expr).is_some_and(|var| self.points[&var] < last);
        let mut operands = Vec::new();
        exprs[expr].for_each_operand(|operand| operands.push(operand));
        if matches!(exprs[expr], Node::Max(_) | Node::Min(_) | Node::Or(_) | Node::And(_)) {
            let earlier =
                operands.extract_if(.., |it| is_earlier(*it)).map(|it| (self.table(exprs, it), exprs.sole_var(it)));
            if earlier.unique().counts_by(|read| read.0).values().any(|&points| points != last as usize) {
                return false;
            }
        }
        !is_earlier(expr) && operands.into_iter().all(|operand| self.reads_a_set(exprs, operand, last))
    }
}
