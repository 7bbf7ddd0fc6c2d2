//! Lists of points and pairs, as graphs.

use std::cell::OnceCell;
use std::rc::Rc;

use ahash::AHashMap;
use itertools::Itertools;

use super::regions::PartCache;
use super::{Case, Compiler, Escape, Eval, List, Val};
use crate::diagnostic::{Diagnostic, Span, warning};
use crate::model::{Edge, Expr, FamilyKind, Graph, Value, VarId};

pub struct Wiring {
    /// In reading order.
    pub points: Vec<Value>,
    pub numbers: AHashMap<Value, u32>,
    pub graph: Graph,
    /// The graph in the model.
    pub node: Expr,
    /// For each point, the truths of the edges that end there.
    pub incident: Vec<Vec<Expr>>,
    /// The points as they were listed, each with the truth under which it stands there.
    pub(super) listed: Vec<Case<u32>>,
    /// An edge is present whenever its ends lie in one part.
    pub(super) is_partition: bool,
    pub(super) cache: PartCache,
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

    /// What `wire` gives, which `kept` keeps if it is always defined.
    fn wired_once(
        &mut self,
        kept: &OnceCell<Rc<Wiring>>,
        wire: impl FnOnce(&mut Self) -> Eval<Wiring>,
    ) -> Eval<Rc<Wiring>> {
        if let Some(wiring) = self.cached(kept.get()) {
            return Ok(wiring);
        }
        let mark = self.needs.len();
        let wiring = Rc::new(wire(self)?);
        if self.needs.len() == mark {
            kept.get_or_init(|| wiring.clone());
        }
        Ok(wiring)
    }

    /// The pairs, and every point that one of them may join.
    pub fn wire_pairs(&mut self, val: &Val, span: &Span) -> Eval<Rc<Wiring>> {
        let list = self.set(val, span)?;
        self.wired_once(&list.as_pairs, |this| {
            let pairs = this.present_pairs(&list, span)?;
            Ok(this.wire(ends_of(&pairs), pairs))
        })
    }

    /// The same, with each pair read from its first end to its second.
    pub fn wire_arrows(&mut self, val: &Val, span: &Span) -> Eval<Rc<Wiring>> {
        let list = self.set(val, span)?;
        self.wired_once(&list.as_arrows, |this| {
            let arrow = |(value, present)| Ok((ends(value, span)?, present));
            let arrows = this.present(&list.entries, span)?.into_iter().map(arrow).collect::<Eval<Present<_>>>()?;
            let wiring = this.wire(ends_of(&arrows), arrows);
            this.draw_as_arrows(&wiring);
            Ok(wiring)
        })
    }

    /// Marks the families in which the variable of a pair decides the arrow between its ends.
    fn draw_as_arrows(&mut self, wiring: &Wiring) {
        let Some(edge) = wiring.graph.edges.iter().find(|edge| self.exprs.sole_var(edge.present).is_some()) else {
            return;
        };
        let [a, b] = edge.ends.map(|end| wiring.points[end as usize].clone());
        let (var, arrow) = (self.exprs.sole_var(edge.present), Value::pair(a, b));
        for (family, offsets) in self.variables.families.iter_mut().zip(&self.variables.offsets) {
            let own = offsets.get(&arrow).map(|offset| VarId(family.first.0 + offset));
            if own == var && !family.is_partition() {
                family.kind = FamilyKind::Arrows;
            }
        }
    }

    /// The cells, joined where they are neighbours. `with_pairs` shows how other points would be given.
    pub fn wire_cells(&mut self, val: &Val, span: &Span, with_pairs: &str) -> Eval<Rc<Wiring>> {
        let list = self.set(val, span)?;
        self.wired_once(&list.as_cells, |this| {
            let cells = this.occurrences(&list.entries, span)?;
            let mut pairs = Present::new();
            for (point, _) in &cells {
                let &Value::Cell(at) = point else {
                    let hint = format!("for other points, say what joins them: `{with_pairs}`");
                    return Err(Escape::expected("a list of cells", &point.clone().into(), span).hint(hint));
                };
                for next in at.neighbours().filter(|&next| next > at) {
                    let pair = ordered(point.clone(), Value::Cell(this.board.wrap(next)));
                    pairs.extend(pair.map(|pair| (pair, Expr::TRUE)));
                }
            }
            Ok(this.wire_listed(cells, pairs.into_iter().sorted().dedup().collect()))
        })
    }

    /// The points, joined by those of the pairs that have both ends among them.
    pub fn wire_points(&mut self, [points, pairs]: [&Val; 2], spans: [&Span; 2]) -> Eval<Rc<Wiring>> {
        let (among, list) = (self.set(points, spans[0])?, self.set(pairs, spans[1])?);
        let kept = list.among.borrow().clone().filter(|(points, _)| Rc::ptr_eq(points, &among));
        let kept = kept.map_or_else(OnceCell::new, |(_, wiring)| wiring.into());
        let wiring = self.wired_once(&kept, |this| {
            let (points, pairs) = (this.occurrences(&among.entries, spans[0])?, this.present_pairs(&list, spans[1])?);
            if let (Some((point, _)), Some(([end, _], _))) = (points.iter().min(), pairs.first()) {
                this.equal(&point.clone().into(), &end.clone().into(), &spans[0].to(spans[1]))?;
            }
            Ok(this.wire_listed(points, pairs))
        })?;
        list.among.replace(kept.into_inner().map(|wiring| (among, wiring)));
        Ok(wiring)
    }

    pub fn wire_partition(&mut self, id: usize, span: &Span) -> Eval<Rc<Wiring>> {
        if let Some(wiring) = self.cached(self.indexes.partitions.get(&id).filter(|_| self.run.is_none())) {
            return Ok(wiring);
        }
        let family = self.variables.families[id].clone();
        self.spend(family.indices.len() + family.keys().len(), span)?;
        let pair = |(index, var): (&Value, _)| Ok((ends(index.clone(), span)?, self.current(var)));
        let pairs = family.indices.iter().zip(family.vars()).map(pair).collect::<Eval<_>>()?;
        let points = family.keys().iter().map(|point| (point.clone(), Expr::TRUE)).collect();
        let wiring = Rc::new(Wiring { is_partition: true, ..self.wire_listed(points, pairs) });
        if self.run.is_none() {
            self.indexes.partitions.insert(id, wiring.clone());
        }
        Ok(wiring)
    }

    /// Each value that each entry can have, in their order.
    fn occurrences(&mut self, entries: &[Case], span: &Span) -> Eval<Vec<(Value, Expr)>> {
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
        Ok(guards)
    }

    fn merged(&mut self, mut occurrences: Vec<(Value, Expr)>) -> Present<Value> {
        occurrences.sort();
        let alike = occurrences.chunk_by(|a, b| a.0 == b.0);
        alike.map(|same| (same[0].0.clone(), self.exprs.or(same.iter().map(|it| it.1)))).collect()
    }

    fn present(&mut self, entries: &[Case], span: &Span) -> Eval<Present<Value>> {
        self.occurrences(entries, span).map(|occurrences| self.merged(occurrences))
    }

    fn present_pairs(&mut self, list: &List, span: &Span) -> Eval<Present<[Value; 2]>> {
        let mut pairs = Present::new();
        for (value, present) in self.present(&list.entries, span)? {
            let [a, b] = ends(value, span)?;
            pairs.extend(ordered(a, b).map(|pair| (pair, present)));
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

    fn wire_listed(&mut self, occurrences: Vec<(Value, Expr)>, pairs: Present<[Value; 2]>) -> Wiring {
        let points = self.merged(occurrences.clone());
        let wiring = self.wire(points, pairs);
        let listed = occurrences.iter().map(|(point, stands)| (*stands, wiring.numbers[point])).collect();
        Wiring { listed, ..wiring }
    }

    /// The same points, with other edges.
    pub(super) fn rewired(&mut self, old: &Wiring, edges: Box<[Edge]>) -> Wiring {
        let graph = Graph { points: old.graph.points.clone(), edges };
        let (incident, node) = (graph.incident(), self.exprs.graph(graph.clone()));
        let (points, numbers, listed) = (old.points.clone(), old.numbers.clone(), old.listed.clone());
        Wiring { points, numbers, graph, node, incident, listed, is_partition: false, cache: PartCache::default() }
    }

    fn wire(&mut self, points: Present<Value>, pairs: Present<[Value; 2]>) -> Wiring {
        let numbers: AHashMap<Value, u32> = points.iter().map(|point| point.0.clone()).zip(0..).collect();
        let edge = |([a, b], present): ([Value; 2], Expr)| {
            Some(Edge { ends: [*numbers.get(&a)?, *numbers.get(&b)?], present })
        };
        let graph = Graph {
            points: points.iter().map(|point| point.1).collect(),
            edges: pairs.into_iter().filter_map(edge).collect(),
        };
        let (incident, node) = (graph.incident(), self.exprs.graph(graph.clone()));
        let (points, (listed, is_partition, cache)) = (points.into_iter().map(|it| it.0).collect(), Default::default());
        Wiring { points, numbers, graph, node, incident, listed, is_partition, cache }
    }
}

fn ends_of(pairs: &Present<[Value; 2]>) -> Present<Value> {
    let ends = [0, 1].into_iter().flat_map(|end| pairs.iter().map(move |(ends, _)| &ends[end]));
    ends.sorted().dedup().map(|point| (point.clone(), Expr::TRUE)).collect()
}

fn ends(pair: Value, span: &Span) -> Eval<[Value; 2]> {
    match &pair {
        Value::Tuple(ends) | Value::List(ends) if let [a, b] = &ends[..] => Ok([a.clone(), b.clone()]),
        _ => Err(not_pairs(pair, span)),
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
        .hint("pairs have no direction here, so list each edge once; `directed_path` and its kin read arrows")
}

fn not_pairs(item: Value, span: &Span) -> Escape {
    Escape::expected("a list of pairs", &item.into(), span).hint("`links` and `edges` are lists of pairs")
}
