//! Builders of truths and of graphs. Each simplifies as it builds.

use smallvec::SmallVec;

use super::{Combine, Expr, Exprs, Graph, Node, Shape, ValueSet, VarId, Weighing};

impl Exprs {
    /// Whether the variable's value stands at one of these positions in its domain.
    pub fn is_in(&mut self, var: VarId, values: ValueSet) -> Expr {
        match values.len() {
            0 => Expr::FALSE,
            len if len == self.domain_size(var) => Expr::TRUE,
            _ => self.insert(Node::In(var, values)),
        }
    }

    pub fn is(&mut self, var: VarId, value: u32) -> Expr {
        self.is_in(var, ValueSet::single(value))
    }

    pub fn not(&mut self, truth: Expr) -> Expr {
        if let Some(negation) = self.facts[truth.index()].negation {
            return negation;
        }
        let negation = match self[truth].clone() {
            Node::Const(number) => (number == 0).into(),
            Node::In(var, values) => self.is_in(var, values.complement(self.domain_size(var))),
            Node::Not(inner) => inner,
            Node::And(parts) | Node::Or(parts) => {
                let negated: Vec<Expr> = parts.iter().map(|&part| self.not(part)).collect();
                self.junction(negated, matches!(self[truth], Node::Or(_)).into())
            }
            Node::Iff(a, b) => {
                let not_b = self.not(b);
                self.iff(a, not_b)
            }
            Node::Within(number, min, max) if min == self.bounds(number).min => self.within(number, max + 1, i64::MAX),
            Node::Within(number, min, max) if max == self.bounds(number).max => self.within(number, i64::MIN, min - 1),
            _ => self.insert(Node::Not(truth)),
        };
        self.facts[truth.index()].negation = Some(negation);
        self.facts[negation.index()].negation.get_or_insert(truth);
        negation
    }

    /// If it has been built.
    pub fn known_negation(&self, truth: Expr) -> Option<Expr> {
        self.facts[truth.index()].negation
    }

    pub fn and(&mut self, truths: impl IntoIterator<Item = Expr>) -> Expr {
        self.junction(truths, Expr::TRUE)
    }

    pub fn or(&mut self, truths: impl IntoIterator<Item = Expr>) -> Expr {
        self.junction(truths, Expr::FALSE)
    }

    pub fn implies(&mut self, premise: Expr, conclusion: Expr) -> Expr {
        if conclusion == Expr::TRUE || premise == Expr::TRUE {
            return conclusion;
        }
        let denied = self.not(premise);
        self.or([denied, conclusion])
    }

    /// "And" if `neutral` is true, "or" if it is false.
    fn junction(&mut self, truths: impl IntoIterator<Item = Expr>, neutral: Expr) -> Expr {
        let is_and = neutral == Expr::TRUE;
        let decisive = Expr::from(!is_and);
        let mut parts = SmallVec::<[Expr; 16]>::new();
        let (mut given, mut last_given) = (0, neutral);
        for truth in truths.into_iter().filter(|&truth| truth != neutral) {
            (given, last_given) = (given + 1, truth);
            match (&self[truth], is_and) {
                (Node::Const(_), _) => return decisive,
                (Node::And(inner), true) | (Node::Or(inner), false) => parts.extend_from_slice(inner),
                _ => parts.push(truth),
            }
        }
        if given <= 1 {
            return last_given;
        }
        self.merge_tests_of_one_variable(&mut parts, is_and);
        // This sort is quick on the sorted runs that operands bring.
        parts.sort();
        parts.dedup();
        let has_opposite =
            |part: &Expr| self.facts[part.index()].negation.is_some_and(|not| parts.binary_search(&not).is_ok());
        if parts[0] == decisive || parts.iter().any(has_opposite) {
            return decisive;
        }
        match parts[..] {
            [only] => only,
            _ if is_and => self.insert(Node::And(parts[..].into())),
            _ => self.insert(Node::Or(parts[..].into())),
        }
    }

    fn merge_tests_of_one_variable(&mut self, parts: &mut [Expr], is_and: bool) {
        let tested = |(&part, at): (&Expr, u32)| if let Node::In(var, _) = self[part] { Some((var, at)) } else { None };
        let mut tests: SmallVec<[(VarId, u32); 16]> = parts.iter().zip(0..).filter_map(tested).collect();
        tests.sort();
        for group in tests.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
            let sets = group.iter().filter_map(|&(_, at)| match &self[parts[at as usize]] {
                Node::In(_, values) => Some(values.clone()),
                _ => None,
            });
            let combine = |a: ValueSet, b: ValueSet| if is_and { a.intersection(&b) } else { a.union(&b) };
            let merged = itertools::Itertools::tree_reduce(sets, combine).unwrap_or_default();
            let merged = self.is_in(group[0].0, merged);
            group.iter().for_each(|&(_, at)| parts[at as usize] = merged);
        }
    }

    pub fn iff(&mut self, a: Expr, b: Expr) -> Expr {
        match (a.min(b), a.max(b)) {
            (a, b) if a == b => Expr::TRUE,
            (Expr::TRUE, other) => other,
            (Expr::FALSE, other) => self.not(other),
            (a, b) => self.fold(Node::Iff(a, b)),
        }
    }

    /// "If" between two truths.
    pub(super) fn choose_truth(&mut self, condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        let denied = self.not(condition);
        match (then, otherwise) {
            (Expr::TRUE, _) => self.or([condition, otherwise]),
            (_, Expr::TRUE) => self.or([denied, then]),
            _ => {
                let branches = [self.and([condition, then]), self.and([denied, otherwise])];
                self.or(branches)
            }
        }
    }

    pub fn distinct(&mut self, mut items: Vec<(Expr, Expr)>) -> Expr {
        items.retain(|&(guard, _)| guard != Expr::FALSE);
        items.sort_unstable();
        if items.len() < 2 { Expr::TRUE } else { self.fold(Node::Distinct(items.into())) }
    }

    pub fn runs(&mut self, items: Vec<Expr>, lengths: &[u32]) -> Expr {
        let room_needed = lengths.iter().map(|&length| length as usize + 1).sum::<usize>();
        if lengths.contains(&0) || room_needed > items.len() + 1 {
            return Expr::FALSE;
        }
        self.fold(Node::Runs(items.into(), lengths.into()))
    }

    pub fn graph(&mut self, mut graph: Graph) -> Expr {
        let can_count = |edge: &&super::Edge| {
            edge.present != Expr::FALSE && edge.ends.iter().all(|&end| graph.points[end as usize] != Expr::FALSE)
        };
        graph.edges = graph.edges.iter().filter(can_count).copied().collect();
        self.insert(Node::Graph(Box::new(graph)))
    }

    pub fn shape(&mut self, graph: Expr, shape: Shape) -> Expr {
        self.fold(Node::Shape(graph, shape))
    }

    /// A negative weight counts as 0.
    pub fn weighing(&mut self, graph: Expr, combine: Combine, mut weights: Vec<Expr>) -> Expr {
        for (at, weight) in weights.iter_mut().enumerate() {
            if self.as_graph(graph).points[at] == Expr::FALSE {
                *weight = Expr::FALSE;
            } else if self.bounds(*weight).min < 0 {
                *weight = self.max(vec![*weight, Expr::FALSE]);
            }
        }
        self.insert(Node::Weighing(Box::new(Weighing { graph, combine, weights: weights.into() })))
    }

    pub fn region(&mut self, weighing: Expr, point: u32) -> Expr {
        self.fold(Node::Region(weighing, point))
    }

    /// Whether the point is the first of its part, where earlier points weigh more in `ranks`, and it weighs `rank`.
    pub fn leads(&mut self, ranks: Expr, point: u32, rank: i64) -> Expr {
        let highest = self.region(ranks, point);
        self.within(highest, rank, rank)
    }

    /// That one of the edges at a point is present if it `is_end`, and otherwise none or two.
    pub fn has_line_degree(&mut self, edges: &[Expr], is_end: Expr) -> Expr {
        let degree = self.count(edges.iter().copied());
        let [unused, ends_here, passes] = [0, 1, 2].map(|count| self.within(degree, count, count));
        let has_even_degree = self.or([unused, passes]);
        self.if_else(is_end, ends_here, has_even_degree)
    }

    /// `labels` has for each point the paths, counted from 1, that may end there, and when they do.
    ///
    /// Edges with no loop and the right degrees are paths between ends. An end weighs its label, so they are joined
    /// rightly if none shares its part with a heavier one.
    pub fn disjoint_paths(&mut self, graph: Expr, labels: &[Vec<(i64, Expr)>]) -> Expr {
        let weights = labels.iter().map(|labels| self.sum(labels.iter().copied(), 0)).collect();
        let (weighing, incident) = (self.weighing(graph, Combine::Max, weights), self.as_graph(graph).incident());
        let mut truths = vec![self.shape(graph, Shape::Acyclic)];
        for ((labels, edges), point) in labels.iter().zip(incident).zip(0..) {
            let is_end = self.or(labels.iter().map(|label| label.1));
            truths.push(self.has_line_degree(&edges, is_end));
            for &(label, is_end) in labels {
                let is_heaviest = self.leads(weighing, point, label);
                truths.push(self.implies(is_end, is_heaviest));
            }
        }
        self.and(truths)
    }
}
