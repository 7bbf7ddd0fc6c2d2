//! Dominance for disjoint paths (as in Chu and Stuckey, "Dominance Breaking Constraints", 2015). Where nothing else is
//! asked of them, a path that passes beside itself can be cut short, and one that turns round a corner of a free square
//! can be moved to the corner with the lower number. Solutions that allow neither are *taut*.
//!
//! Each solution comes to a taut one by such moves. So if there is just one taut solution, any other solution shows in
//! one that is a single move from it.

use std::sync::Arc;

use itertools::Itertools;

use crate::model::{Constraint, Edge, Expr, Exprs, Graph, Model, Node, Shape, Value, VarId, Variable};

/// The colours take a Boolean each.
const MOST_COLOURS: usize = 1 << 20;

/// The same puzzle, with a hidden colour for each point after its own variables: the label of its path, or 0.
pub struct ColouredPaths {
    model: Model,
    graph: Graph,
    first_colour: u32,
    paths: u32,
}

impl ColouredPaths {
    /// `None` unless the rules are just those of several paths with known ends, and each variable is an edge.
    pub fn of(stated: &Model) -> Option<Self> {
        let (rules, exprs) = (stated.conjuncts(), &stated.exprs);
        let node = rules
            .iter()
            .find_map(|&it| if let Node::Shape(graph, Shape::Acyclic) = exprs[it] { Some(graph) } else { None })?;
        let weights = exprs.nodes().find_map(|it| {
            if let Node::Weighing(own) = it { Some(&own.weights).filter(|_| own.graph == node) } else { None }
        })?;
        let labels = weights.iter().map(|&weight| exprs.as_const(weight)).collect::<Option<Vec<_>>>()?;
        let (graph, ends) = (exprs.as_graph(node).clone(), labels.iter().copied().filter(|&label| label > 0).sorted());
        let paths = ends.len() / 2;
        let is_paired =
            ends.eq((1..=paths as i64).flat_map(|label| [label; 2])) && paths * labels.len() <= MOST_COLOURS;
        let edges = graph.edges.iter().map(|edge| exprs.as_boolean(edge.present)).sorted();
        let is_bare = edges.eq(stated.vars().map(Some)) && stated.variables.iter().all(|variable| !variable.hidden);
        (is_paired && is_bare && graph.points.iter().all(|&point| point == Expr::TRUE)).then_some(())?;

        let mut model = stated.clone();
        let ends = labels.iter().map(|&label| Vec::from_iter((label > 0).then_some((label, Expr::TRUE)))).collect_vec();
        let expected = model.exprs.disjoint_paths(node, &ends);
        (model.exprs.and(rules) == expected).then_some(())?;

        let domain: Arc<[Value]> = (0..=paths as i64).map(Value::Int).collect();
        model.variables.extend(labels.iter().map(|_| Variable { domain: domain.clone(), hidden: true }));
        labels.iter().for_each(|_| _ = model.exprs.new_var(paths as u32 + 1));
        let mut coloured = Self { model, graph, first_colour: stated.variables.len() as u32, paths: paths as u32 };
        coloured.model = coloured.with(&[], |this, exprs| this.colouring(exprs, node, &labels));
        Some(coloured)
    }

    pub fn taut(&self) -> Model {
        self.with(&self.model.constraints, |this, exprs| {
            [this.no_shortcuts(exprs), this.no_free_corners(exprs)].concat()
        })
    }

    /// No point of a path of this solution lies on another path.
    pub fn near(&self, solution: &[u32]) -> Model {
        self.with(&self.model.constraints, |this, exprs| {
            let colours = (0..).zip(&solution[this.first_colour as usize..]).filter(|&(_, &colour)| colour > 0);
            let keeps = |(point, &colour)| {
                let either = [0, colour].map(|colour| this.has(exprs, point, colour));
                exprs.or(either)
            };
            colours.map(keeps).collect()
        })
    }

    fn with(&self, kept: &[Constraint], more: impl FnOnce(&Self, &mut Exprs) -> Vec<Expr>) -> Model {
        let (mut model, origin) = (self.model.clone(), &self.model.constraints[0].origin);
        let more = more(self, &mut model.exprs).into_iter().map(|holds| Constraint { holds, origin: origin.clone() });
        model.constraints = kept.iter().cloned().chain(more).collect();
        model
    }

    fn has(&self, exprs: &mut Exprs, point: u32, colour: u32) -> Expr {
        exprs.is(VarId(self.first_colour + point), colour)
    }

    fn colouring(&self, exprs: &mut Exprs, node: Expr, labels: &[i64]) -> Vec<Expr> {
        let mut rules = vec![exprs.shape(node, Shape::Acyclic)];
        for ((edges, &label), point) in self.graph.incident().into_iter().zip(labels).zip(0..) {
            let (degree, has_label) = (exprs.count(edges), self.has(exprs, point, label as u32));
            let [unused, ends_here, passes] = [0, 1, 2].map(|count| exprs.within(degree, count, count));
            rules.extend(match label {
                0 => [exprs.implies(has_label, unused), exprs.or([has_label, passes])],
                _ => [has_label, ends_here],
            });
        }
        for (edge, colour) in self.graph.edges.iter().cartesian_product(1..=self.paths) {
            let [a, b] = edge.ends.map(|end| self.has(exprs, end, colour));
            rules.extend([(a, b), (b, a)].map(|(from, to)| never(exprs, &[edge.present, from], to)));
        }
        rules
    }

    fn no_shortcuts(&self, exprs: &mut Exprs) -> Vec<Expr> {
        let is_taken = |(edge, colour): (&Edge, u32)| {
            let ends = edge.ends.map(|end| self.has(exprs, end, colour));
            never(exprs, &ends, edge.present)
        };
        self.graph.edges.iter().cartesian_product(1..=self.paths).map(is_taken).collect()
    }

    fn no_free_corners(&self, exprs: &mut Exprs) -> Vec<Expr> {
        let mut around = vec![Vec::new(); self.graph.points.len()];
        for edge in &self.graph.edges {
            (0..2).for_each(|end| around[edge.ends[end] as usize].push((edge.ends[1 - end], edge.present)));
        }
        let mut rules = Vec::new();
        for (free, neighbours) in (0..).zip(&around) {
            for [&(a, _), &(b, _)] in neighbours.iter().array_combinations() {
                let ways = around[a as usize].iter().cartesian_product(&around[b as usize]);
                for (one, other) in ways.filter(|(one, other)| one.0 == other.0 && one.0 > free) {
                    let is_free = self.has(exprs, free, 0);
                    rules.push(never(exprs, &[one.1, other.1, is_free], Expr::FALSE));
                }
            }
        }
        rules
    }
}

/// That these are never all true, `unless` that is too.
fn never(exprs: &mut Exprs, all: &[Expr], unless: Expr) -> Expr {
    let clause = all.iter().map(|&truth| exprs.not(truth)).chain([unless]).collect_vec();
    exprs.or(clause)
}
