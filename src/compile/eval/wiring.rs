//! Lists of points and pairs, as graphs.

use std::rc::Rc;

use ahash::AHashMap;
use itertools::Itertools;

use super::{Case, Compiler, Escape, Eval, List, Val};
use crate::diagnostic::{Diagnostic, Span, warning};
use crate::model::{Edge, Expr, Graph, Pos, Value};

pub struct Wiring {
    /// In reading order.
    pub points: Vec<Value>,
    pub numbers: AHashMap<Value, u32>,
    pub graph: Graph,
    /// The graph in the model.
    pub node: Expr,
    /// For each point, the truths of the edges that end there.
    pub incident: Vec<Vec<Expr>>,
}

/// When each point, or each pair of points, is present. They are in order, and each is there once.
type Present<T> = Vec<(T, Expr)>;

impl Compiler<'_> {
    /// A list, or the indices at which a `bool` variable is true.
    pub fn set(&mut self, val: &Val, span: &Span) -> Eval<Rc<List>> {
        let Val::Family(id, writes) = val else { return self.list(val, span) };
        if let Some(set) = self.cached(self.indexes.true_indices.get(id).filter(|_| self.run.is_none())) {
            return Ok(set);
        }
        let family = self.variables.families[*id].clone();
        self.spend(family.indices.len(), span)?;
        if !family.vars().all(|var| self.variables.domains[var.index()].is_bool()) {
            return self.list(val, span);
        }
        let entry = |(var, index): (_, &Value)| (self.read(var, writes.as_deref()), index.clone().into());
        let set = List::of(family.vars().zip(family.indices.iter()).map(entry).collect());
        if self.run.is_none() {
            self.indexes.true_indices.insert(*id, set.clone());
        }
        Ok(set)
    }

    /// The pairs, and every point that one of them may join.
    pub fn wire_pairs(&mut self, val: &Val, span: &Span) -> Eval<Rc<Wiring>> {
        let list = self.set(val, span)?;
        if let Some(wiring) = self.cached(list.as_pairs.get()) {
            return Ok(wiring);
        }
        let mark = self.needs.len();
        let pairs = self.present_pairs(&list, span)?;
        let ends = [0, 1].into_iter().flat_map(|end| pairs.iter().map(move |(ends, _)| &ends[end]));
        let points = ends.sorted().dedup().map(|point| (point.clone(), Expr::TRUE)).collect();
        let wiring = self.wire(points, pairs);
        if self.needs.len() == mark {
            list.as_pairs.get_or_init(|| wiring.clone());
        }
        Ok(wiring)
    }

    /// The cells, joined where they are neighbours.
    pub fn wire_cells(&mut self, list: &List, span: &Span) -> Eval<Rc<Wiring>> {
        if let Some(wiring) = self.cached(list.as_cells.get()) {
            return Ok(wiring);
        }
        let mark = self.needs.len();
        let cells = self.present(&list.entries, span)?;
        let mut pairs = Present::new();
        for (point, _) in &cells {
            let &Value::Cell(at) = point else {
                let hint = "for other points, say what joins them: `connected(POINTS, PAIRS)`";
                return Err(Escape::expected("a list of cells", &point.clone().into(), span).hint(hint));
            };
            for next in [Pos::new(at.row, at.col.saturating_add(1)), Pos::new(at.row.saturating_add(1), at.col)] {
                pairs.extend(ordered(point.clone(), Value::Cell(self.board.wrap(next))).map(|pair| (pair, Expr::TRUE)));
            }
        }
        let wiring = self.wire(cells, pairs.into_iter().sorted().dedup().collect());
        if self.needs.len() == mark {
            list.as_cells.get_or_init(|| wiring.clone());
        }
        Ok(wiring)
    }

    /// The points, joined by those of the pairs that have both ends among them.
    pub fn wire_points(&mut self, [points, pairs]: [&Val; 2], spans: [&Span; 2]) -> Eval<Rc<Wiring>> {
        let (points, pairs) = (self.set(points, spans[0])?, self.set(pairs, spans[1])?);
        let (points, pairs) = (self.present(&points.entries, spans[0])?, self.present_pairs(&pairs, spans[1])?);
        if let (Some((point, _)), Some(([end, _], _))) = (points.first(), pairs.first()) {
            self.equal(&point.clone().into(), &end.clone().into(), &spans[0].to(spans[1]))?;
        }
        Ok(self.wire(points, pairs))
    }

    fn present(&mut self, entries: &[Case], span: &Span) -> Eval<Present<Value>> {
        let mut guards = Vec::new();
        for (present, entry) in entries {
            self.spend(1, span)?;
            for (guard, value) in self.constants(entry, span)? {
                let applies = self.exprs.and([*present, guard]);
                let has_none = |parts: &[Value]| parts.contains(&Value::None);
                if value == Value::None || matches!(&value, Value::Tuple(parts) if has_none(parts)) {
                    if entry.is_known() {
                        return Err(Escape::undefined("`none` is not a point", span, "this holds `none`"));
                    }
                    let is_avoided = self.exprs.not(applies);
                    self.need(is_avoided);
                } else {
                    guards.push((value, applies));
                }
            }
        }
        guards.sort();
        let alike = guards.chunk_by(|a, b| a.0 == b.0);
        Ok(alike.map(|same| (same[0].0.clone(), self.exprs.or(same.iter().map(|it| it.1)))).collect())
    }

    fn present_pairs(&mut self, list: &List, span: &Span) -> Eval<Present<[Value; 2]>> {
        let mut pairs = Present::new();
        for (value, present) in self.present(&list.entries, span)? {
            let (Value::Tuple(ends) | Value::List(ends)) = &value else { return Err(not_pairs(value, span)) };
            let [a, b] = &ends[..] else { return Err(not_pairs(value, span)) };
            pairs.extend(ordered(a.clone(), b.clone()).map(|pair| (pair, present)));
        }
        pairs.sort_by(|a, b| a.0.cmp(&b.0));
        pairs.dedup_by(|(pair, present), (earlier, when)| {
            if pair == earlier {
                if when != present && self.exprs.and([*when, *present]) != Expr::FALSE {
                    self.warn(one_edge_twice(&pair[1], &pair[0], span));
                }
                *when = self.exprs.or([*when, *present]);
            }
            pair == earlier
        });
        Ok(pairs)
    }

    fn wire(&mut self, points: Present<Value>, pairs: Present<[Value; 2]>) -> Rc<Wiring> {
        let numbers: AHashMap<Value, u32> = points.iter().map(|point| point.0.clone()).zip(0..).collect();
        let edge = |([a, b], present): ([Value; 2], Expr)| {
            Some(Edge { ends: [*numbers.get(&a)?, *numbers.get(&b)?], present })
        };
        let graph = Graph {
            points: points.iter().map(|point| point.1).collect(),
            edges: pairs.into_iter().filter_map(edge).collect(),
        };
        let mut incident = vec![Vec::new(); points.len()];
        for edge in &graph.edges {
            edge.ends.iter().for_each(|&end| incident[end as usize].push(edge.present));
        }
        let node = self.exprs.graph(graph.clone());
        Rc::new(Wiring { points: points.into_iter().map(|point| point.0).collect(), numbers, graph, node, incident })
    }
}

/// The ends of a pair in reading order, if they differ.
pub fn ordered(a: Value, b: Value) -> Option<[Value; 2]> {
    (a != b).then(|| if a < b { [a, b] } else { [b, a] })
}

fn one_edge_twice(a: &Value, b: &Value, span: &Span) -> Diagnostic {
    let (a, b) = (a.brief(), b.brief());
    warning!("({b}, {a}) and ({a}, {b}) are one edge")
        .label(span, "this can hold either of them, or both, to the same effect")
        .hint("pairs have no direction here, so list each edge once")
}

fn not_pairs(item: Value, span: &Span) -> Escape {
    Escape::expected("a list of pairs", &item.into(), span).hint("`links` and `edges` are lists of pairs")
}
