//! Loops and paths that are written as `connected` or `acyclic`, with rules on how many edges meet at each point.
//!
//! Strands need fewer states than components do, and only strands can be ranked.

use ahash::AHashMap;
use itertools::Itertools;

use crate::control::{Control, Stop};
use crate::model::{Evaluator, Expr, Graph, Model, Node, Shape, VarId};

/// The most combinations of values that are tried round one point.
const MOST_COMBINATIONS: u64 = 256;

/// Sets of degrees, with a bit for each.
const END: u32 = 1 << 1;
const ON_THE_WAY: u32 = 1 << 2;
const UNUSED: u32 = 1 << 0;

/// The loop or path that means the same as a required shape, wherever the model's other rules hold.
pub fn as_strand(model: &Model, graph: &Graph, shape: Shape, control: &Control) -> Result<Option<Shape>, Stop> {
    let between_ends = match shape {
        Shape::Connected => ON_THE_WAY,
        Shape::Acyclic => ON_THE_WAY | UNUSED,
        _ => return Ok(None),
    };
    if graph.points.is_empty() || graph.points.iter().any(|&point| point != Expr::TRUE) {
        return Ok(None);
    }
    let mut around = vec![Vec::new(); graph.points.len()];
    for edge in &graph.edges {
        edge.ends.iter().for_each(|&end| around[end as usize].push(edge.present));
    }
    let (mut rules, mut ends) = (SmallRules::of(model, control)?, Vec::new());
    for (point, edges) in (0..).zip(&around) {
        control.check()?;
        match rules.degrees(edges) {
            Some(END) => ends.push(point),
            Some(degrees) if degrees & !between_ends == 0 => {}
            _ => return Ok(None),
        }
    }
    Ok(match ends[..] {
        [] if shape == Shape::Connected => Some(Shape::Loop),
        [a, b] => Some(Shape::Path(a, b)),
        _ => None,
    })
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
            // A shape that is about to be replaced must not be what shows that it may be.
            let has_shape =
                || model.exprs.reachable([rule]).iter().any(|&part| matches!(model.exprs[part], Node::Shape(..)));
            if (1..=MOST_COMBINATIONS.ilog2() as usize).contains(&vars.len()) && !has_shape() {
                rules.entry(vars[0]).or_default().push((rule, vars));
            }
        }
        Ok(Self { model, rules, state: vec![0; model.variables.len()] })
    }

    /// How many of the edges can be present, by the rules that read nothing else; `None` if that is too much to try.
    fn degrees(&mut self, edges: &[Expr]) -> Option<u32> {
        let exprs = &self.model.exprs;
        let vars = exprs.support(edges.iter().copied());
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
                degrees |= 1 << edges.iter().filter(|&&edge| evaluator.holds(edge)).count().min(3);
            }
        }
        Some(degrees)
    }
}
