//! Loops and paths that are written as `connected` or `acyclic`, with rules on how many edges meet at each point.
//!
//! Every engine knows more of those: a sweep keeps a mate array and not components, and search colours the faces.

use std::borrow::Cow;
use std::collections::BTreeMap;

use ahash::{AHashMap, AHashSet};
use itertools::Itertools;

use super::rewrite::replace_conjuncts;
use crate::control::{Control, Stop};
use crate::model::{Edge, Evaluator, Expr, Graph, Model, Node, Shape, VarId};
use crate::technique::Technique;

/// The most combinations of values that are tried round one point: eight Booleans, as a king has neighbours.
const MOST_COMBINATIONS: u64 = 256;

/// Sets of what a point can be, with a bit for each.
const LONE: u32 = 1 << 0;
const END: u32 = 1 << 1;
const ON_THE_WAY: u32 = 1 << 2;
const ABSENT: u32 = 1 << 3;
/// It has more edges, or has some though it is absent.
const OTHER: u32 = 1 << 4;

/// Puts a loop or a path in place of each required shape that comes to one.
pub fn find_lines(model: &mut Cow<Model>, control: &Control) -> Result<(), Stop> {
    let mut replacements = BTreeMap::new();
    for rule in model.conjuncts() {
        let Node::Shape(graph, shape) = model.exprs[rule] else { continue };
        let graph = model.exprs.as_graph(graph);
        if let Some(line) = as_line(model, graph, shape, control)? {
            let whole = Graph { points: vec![Expr::TRUE; graph.points.len()].into(), edges: graph.edges.clone() };
            let exprs = &mut model.to_mut().exprs;
            let whole = exprs.graph(whole);
            replacements.insert(rule, vec![exprs.shape(whole, line)]);
        }
    }
    if !replacements.is_empty() {
        replace_conjuncts(model.to_mut(), replacements);
    }
    Ok(())
}

/// The loop or path that means the same as a required shape, wherever the model's other rules hold.
/// It is a shape of the same edges, with every point present.
fn as_line(model: &Model, graph: &Graph, shape: Shape, control: &Control) -> Result<Option<Shape>, Stop> {
    let between_ends = match shape {
        Shape::Connected => ON_THE_WAY | ABSENT,
        Shape::Acyclic => ON_THE_WAY | LONE,
        _ => return Ok(None),
    };
    if !control.allows(Technique::LoopsFromDegrees) || graph.edges.iter().all(|edge| edge.present == Expr::TRUE) {
        return Ok(None);
    }
    let around = graph.incident();
    let (mut rules, mut ends) = (SmallRules::of(model, control)?, Vec::new());
    let mut has_edges = false;
    for ((point, &is_present), edges) in (0..).zip(&graph.points).zip(&around) {
        control.check()?;
        match rules.degrees(is_present, edges) {
            Some(END) => ends.push(point),
            Some(ON_THE_WAY) => has_edges = true,
            Some(degrees) if degrees & !between_ends == 0 => {}
            _ => return Ok(None),
        }
    }
    Ok(control.attempt(Technique::LoopsFromDegrees, || match ends[..] {
        [] if shape == Shape::Connected && (has_edges || forbids_no_edges(model, graph)) => Some(Shape::Loop),
        [a, b] => Some(Shape::Path(a, b)),
        _ => None,
    }))
}

/// Whether some rule about the edges alone, each of which is a Boolean, fails if there are none.
fn forbids_no_edges(model: &Model, graph: &Graph) -> bool {
    let exprs = &model.exprs;
    let boolean = |edge: &Edge| exprs.as_boolean(edge.present);
    let Some(edges) = graph.edges.iter().map(boolean).collect::<Option<AHashSet<_>>>() else { return false };
    let blank = vec![0; model.variables.len()];
    let mut evaluator = Evaluator::new(exprs, &blank);
    let mut broken = model.conjuncts().into_iter().filter(|&rule| !evaluator.holds(rule));
    broken.any(|rule| !has_shape(model, rule) && exprs.support([rule]).iter().all(|var| edges.contains(var)))
}

/// A shape that is about to be replaced must not be what shows that it may be.
fn has_shape(model: &Model, rule: Expr) -> bool {
    model.exprs.reachable([rule]).iter().any(|&part| matches!(model.exprs[part], Node::Shape(..)))
}

struct SmallRules<'a> {
    model: &'a Model,
    /// Each with the variables that it reads, under the first of those.
    rules: AHashMap<VarId, Vec<(Expr, Vec<VarId>)>>,
    state: Vec<u32>,
}

impl<'a> SmallRules<'a> {
    fn of(model: &'a Model, control: &Control) -> Result<Self, Stop> {
        let mut rules = AHashMap::<_, Vec<_>>::new();
        for rule in model.conjuncts() {
            control.check()?;
            let vars = model.exprs.support([rule]);
            if (1..=MOST_COMBINATIONS.ilog2() as usize).contains(&vars.len()) && !has_shape(model, rule) {
                rules.entry(vars[0]).or_default().push((rule, vars));
            }
        }
        Ok(Self { model, rules, state: vec![0; model.variables.len()] })
    }

    /// What a point with these edges can be, by the rules that read nothing else; `None` if that is too much to try.
    fn degrees(&mut self, is_present: Expr, edges: &[Expr]) -> Option<u32> {
        let exprs = &self.model.exprs;
        let vars = exprs.support(edges.iter().copied().chain([is_present]));
        let combinations = vars.iter().map(|&var| exprs.domain_size(var).into()).fold(1, u64::saturating_mul);
        if combinations > MOST_COMBINATIONS {
            return None;
        }
        let rules = vars.iter().filter_map(|var| self.rules.get(var)).flatten();
        let rules = rules.filter(|(_, read)| read.iter().all(|var| vars.contains(var))).collect_vec();
        let mut degrees = 0;
        for mut combination in 0..combinations as u32 {
            for &var in &vars {
                self.state[var.index()] = combination % exprs.domain_size(var);
                combination /= exprs.domain_size(var);
            }
            let mut evaluator = Evaluator::new(exprs, &self.state);
            if rules.iter().all(|(rule, _)| evaluator.holds(*rule)) {
                degrees |=
                    match (evaluator.holds(is_present), edges.iter().filter(|&&edge| evaluator.holds(edge)).count()) {
                        (false, 0) => ABSENT,
                        (true, 0) => LONE,
                        (true, 1) => END,
                        (true, 2) => ON_THE_WAY,
                        _ => OTHER,
                    };
            }
        }
        Some(degrees)
    }
}
