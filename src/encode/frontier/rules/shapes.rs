//! The rules that follow a graph.

use itertools::Itertools;

use super::{Cutter, RuleNumber};
use crate::control::Stop;
use crate::encode::frontier::graph::{ShapeKind, SharedLedger};
use crate::model::{Directed, Edge, Expr, Graph, Shape};
use crate::technique::Technique;

/// `claim` must be whether the graph has the shape. It, each truth of the graph and each number of a remark read at most
/// one variable, and an uncertain edge is present only if both its ends are.
pub struct ShapeRule {
    pub graph: Expr,
    pub kind: ShapeKind,
    /// The two points that the shape names.
    pub ends: Option<[u32; 2]>,
    pub claim: Expr,
    pub source: RuleNumber,
    /// For each point, whether a loop or a path must pass it. It may be empty.
    pub visited: Vec<bool>,
    /// These three are for `Regions`.
    pub ledger: Option<SharedLedger>,
    pub remarks: Vec<(Remark, Expr)>,
    /// Once nothing more is asked, the parts need not be followed.
    pub may_forget: bool,
}

/// What a number says of the regions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    /// It is a weight of this point, in this total of the ledger.
    Weight(u32, usize),
    /// It is the demand that the part of this point must meet.
    Demand(u32),
    /// If it is 1, these points do not lie in one part.
    Apart([u32; 2]),
    Together([u32; 2]),
    /// It is what this account comes to.
    Balance(u8),
}

impl Remark {
    pub fn points(&self) -> &[u32] {
        match self {
            Remark::Weight(point, _) | Remark::Demand(point) => std::slice::from_ref(point),
            Remark::Apart(ends) | Remark::Together(ends) => ends,
            Remark::Balance(_) => &[],
        }
    }
}

impl ShapeRule {
    pub(super) fn new(graph: Expr, kind: ShapeKind, source: RuleNumber) -> Self {
        let (ends, visited, ledger, remarks, may_forget) = Default::default();
        Self { graph, kind, ends, claim: Expr::TRUE, source, visited, ledger, remarks, may_forget }
    }

    /// Whether they ask the same of their graphs and numbers.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.kind, self.ends, &self.visited, &self.ledger) == (other.kind, other.ends, &other.visited, &other.ledger)
            && self.remarks.iter().map(|it| it.0).eq(other.remarks.iter().map(|it| it.0))
    }
}

impl Cutter<'_> {
    pub(super) fn name_shape(&mut self, graph: Expr, shape: Shape) -> Result<Expr, Stop> {
        let simple = self.simple_graph(graph)?;
        let claim = self.add_helper(2, self.rules.exprs.support([simple]), None);
        self.add_shape(graph, shape, claim)?;
        Ok(claim)
    }

    pub(super) fn add_shape(&mut self, graph: Expr, shape: Shape, claim: Expr) -> Result<(), Stop> {
        let graph = self.simple_graph(graph)?;
        let (kind, ends) = match shape {
            Shape::Connected => (ShapeKind::Connected, None),
            Shape::Acyclic => (ShapeKind::Acyclic, None),
            Shape::Loop => (ShapeKind::Loop, None),
            Shape::Path(a, b) => (ShapeKind::Path, Some([a, b])),
            Shape::Directed(Directed::Acyclic) => (ShapeKind::NoCycle, None),
            Shape::Directed(Directed::Reach(a, b)) => (ShapeKind::Leads, Some([a, b])),
            Shape::Reach(..) | Shape::Directed(_) => unreachable!("{shape:?} is about regions, or was made undirected"),
        };
        let completes = |other: &&mut ShapeRule| {
            use ShapeKind::{Acyclic, Connected};
            (other.graph, other.claim) == (graph, claim)
                && matches!([other.kind, kind], [Connected, Acyclic] | [Acyclic, Connected])
        };
        let halves = if claim == Expr::TRUE { &mut self.rules.shapes[..] } else { &mut [] };
        match self.control.attempt(Technique::Trees, || halves.iter_mut().find(completes)) {
            Some(half) => half.kind = ShapeKind::Tree,
            None => self.rules.shapes.push(ShapeRule { ends, claim, ..ShapeRule::new(graph, kind, self.source) }),
        }
        Ok(())
    }

    /// Has the required loop or path of the graph pass these points.
    pub(super) fn visit(&mut self, graph: Expr, points: impl Iterator<Item = u32>) -> Result<(), Stop> {
        let graph = self.simple_graph(graph)?;
        let is_line = |rule: &&mut ShapeRule| (rule.graph, rule.claim) == (graph, Expr::TRUE) && rule.kind.has_mates();
        let line = self.rules.shapes.iter_mut().find(is_line).expect("it has been required");
        line.visited = vec![false; self.rules.exprs.as_graph(graph).points.len()];
        points.for_each(|point| line.visited[point as usize] = true);
        Ok(())
    }

    pub(super) fn simple_graph(&mut self, expr: Expr) -> Result<Expr, Stop> {
        if let Some(&simple) = self.lowered.get(&expr) {
            return Ok(simple);
        }
        let graph = self.rules.exprs.as_graph(expr).clone();
        let points: Box<[Expr]> = graph.points.iter().map(|&point| self.simple(point)).try_collect()?;
        let mut edges = Vec::with_capacity(graph.edges.len());
        for &Edge { ends, mut present } in &graph.edges {
            if present != Expr::TRUE {
                let with_ends = self.rules.exprs.and([present, points[ends[0] as usize], points[ends[1] as usize]]);
                present = self.simple(with_ends)?;
            }
            edges.push(Edge { ends, present });
        }
        let simple = self.rules.exprs.graph(Graph { points, edges: edges.into() });
        self.lowered.insert(expr, simple);
        Ok(simple)
    }
}
