//! The connected parts of a graph, as values.
//!
//! A part is named by one of its points. Its size is one `Region` node and a test of it one `Reach` node, so it becomes
//! a list only where a program walks it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use ahash::AHashMap;
use indexmap::IndexMap;
use itertools::Itertools;

use super::{Case, Compiler, Escape, Eval, FaultKind, List, Sort, Val, Wiring};
use crate::diagnostic::{Span, error};
use crate::model::{Combine, DrawnGraph, Expr, Shape, Value};

/// The part that holds a point; empty if that is absent.
#[derive(Clone)]
pub struct Part {
    pub wiring: Rc<Wiring>,
    pub(super) point: u32,
    order: PartOrder,
    /// It is only looked at where the point is its first.
    is_led: bool,
}

impl Part {
    pub fn known_first(&self) -> Option<Value> {
        self.is_led.then(|| self.wiring.points[self.point as usize].clone())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PartOrder {
    Reading,
    Listed,
}

#[derive(Default)]
pub struct PartCache {
    /// The graph with all that can be present.
    at_most: OnceCell<DrawnGraph>,
    is_constant: OnceCell<bool>,
    sizes: OnceCell<Expr>,
    firsts: OnceCell<Rc<[Case<u32>]>>,
    members: RefCell<AHashMap<(u32, PartOrder), Rc<List>>>,
}

impl Wiring {
    fn at_most(&self) -> &DrawnGraph {
        self.cache.at_most.get_or_init(|| self.graph.draw(|truth| truth != Expr::FALSE))
    }

    fn is_constant(&self) -> bool {
        let mut truths = self.graph.points.iter().chain(self.graph.edges.iter().map(|edge| &edge.present));
        *self.cache.is_constant.get_or_init(|| truths.all(|&truth| truth <= Expr::TRUE))
    }
}

impl Compiler<'_> {
    pub fn part_of(&mut self, wiring: &Rc<Wiring>, point: u32, order: PartOrder, span: &Span) -> Eval {
        let part = Part { wiring: wiring.clone(), point, order, is_led: false };
        if !wiring.is_constant() {
            return Ok(Val::Part(part));
        }
        let members = self.members_of(&part, span)?;
        Ok(self.list_val(members.entries.clone()))
    }

    /// `room[point]`.
    pub(super) fn part_at(&mut self, family: usize, point: &Value, span: &Span) -> Eval {
        let wiring = self.wire_partition(family, span)?;
        if let Some(&number) = wiring.numbers.get(point) {
            return self.part_of(&wiring, number, PartOrder::Listed, span);
        }
        let family = &self.variables.families[family];
        let error = error!("`{}` has no point {}", family.name, point.brief())
            .label(span, format!("its points are {}", Value::list(family.keys().iter().cloned()).brief()))
            .hint(format!(
                "`{0}[p]` is the part that holds `p`; `for part in {0}` takes the parts in turn",
                family.name
            ));
        let is_alike = wiring.points.first().is_none_or(|other| Sort::of(other).compares_with(Sort::of(point)));
        Err(Escape::new(if is_alike { FaultKind::Undefined } else { FaultKind::WrongType }, error))
    }

    /// Each part stands where its first point does.
    pub fn parts(&mut self, wiring: &Rc<Wiring>, span: &Span) -> Eval {
        let firsts = self.firsts(wiring);
        self.spend(firsts.len(), span)?;
        if wiring.is_constant() && firsts.iter().all(|first| first.0 == Expr::TRUE) {
            let mut parts = IndexMap::<u32, Vec<Value>>::new();
            for &(_, point) in firsts.iter() {
                parts.entry(wiring.at_most().part_of(point)).or_default().push(wiring.points[point as usize].clone());
            }
            return Ok(self.list_val(parts.into_values().map(|part| (Expr::TRUE, Value::list(part).into())).collect()));
        }
        let ranked = || firsts.iter().zip((1..=firsts.len() as i64).rev());
        let mut terms = vec![Vec::new(); wiring.points.len()];
        ranked().for_each(|(&(stands, point), rank)| terms[point as usize].push((rank, stands)));
        let ranks = terms.into_iter().map(|terms| self.exprs.sum(terms, 0)).collect();
        let (ranks, mut entries) = (self.exprs.weighing(wiring.node, Combine::Max, ranks), Vec::new());
        for (&(stands, point), rank) in ranked() {
            let leads = self.exprs.leads(ranks, point, rank);
            let part = match self.part_of(wiring, point, PartOrder::Listed, span)? {
                Val::Part(part) => Val::Part(Part { is_led: true, ..part }),
                list => list,
            };
            entries.push((self.exprs.and([stands, leads]), part));
        }
        Ok(self.list_val(entries))
    }

    /// Where each point first stands in the list, given that it is present.
    fn firsts(&mut self, wiring: &Wiring) -> Rc<[Case<u32>]> {
        let find = || {
            let (mut earlier, mut firsts) = (vec![Expr::FALSE; wiring.points.len()], Vec::new());
            for &(stands, point) in &wiring.listed {
                let is_new = self.exprs.not(earlier[point as usize]);
                firsts.push((self.exprs.and([stands, is_new]), point));
                earlier[point as usize] = self.exprs.or([earlier[point as usize], stands]);
            }
            firsts.retain(|&(stands, _)| stands != Expr::FALSE);
            let places = firsts.iter().counts_by(|first| first.1);
            firsts
                .into_iter()
                .map(|(stands, point)| (if places[&point] > 1 { stands } else { Expr::TRUE }, point))
                .collect()
        };
        wiring.cache.firsts.get_or_init(find).clone()
    }

    pub(super) fn members_of(
        &mut self,
        part @ Part { wiring, point, order, .. }: &Part,
        span: &Span,
    ) -> Eval<Rc<List>> {
        if let Some(members) = self.cached(wiring.cache.members.borrow().get(&(*point, *order))) {
            return Ok(members);
        }
        let places = match order {
            PartOrder::Listed => self.firsts(wiring),
            PartOrder::Reading => (0..wiring.points.len() as u32).map(|point| (Expr::TRUE, point)).collect(),
        };
        let mut entries = Vec::new();
        for &(stands, member) in places.iter() {
            self.spend(1, span)?;
            let is_member = self.holds_point(part, member);
            entries.push((self.exprs.and([stands, is_member]), wiring.points[member as usize].clone().into()));
        }
        let members = List::of(entries);
        wiring.cache.members.borrow_mut().insert((*point, *order), members.clone());
        Ok(members)
    }

    pub fn holds_point(&mut self, part: &Part, member: u32) -> Expr {
        self.in_one_part(&part.wiring, [part.point, member])
    }

    fn in_one_part(&mut self, wiring: &Wiring, [a, b]: [u32; 2]) -> Expr {
        match wiring.at_most().has(Shape::Reach(a, b)) {
            true if !wiring.is_constant() => self.exprs.shape(wiring.node, Shape::Reach(a, b)),
            is_certain => is_certain.into(),
        }
    }

    pub fn size_of(&mut self, Part { wiring, point, .. }: &Part) -> Expr {
        let weigh = || self.exprs.weighing(wiring.node, Combine::Sum, vec![Expr::TRUE; wiring.points.len()]);
        let sizes = *wiring.cache.sizes.get_or_init(weigh);
        self.exprs.region(sizes, *point)
    }

    /// `None` unless they are parts of one graph, in one order.
    pub(super) fn same_part(&mut self, a: &Part, b: &Part) -> Option<Expr> {
        let (wiring, other) = (&a.wiring, &b.wiring);
        let is_alike = || (wiring.node, &wiring.points, &wiring.listed) == (other.node, &other.points, &other.listed);
        if a.order != b.order || !(Rc::ptr_eq(wiring, other) || is_alike()) {
            return None;
        }
        let ends = [a.point.min(b.point), a.point.max(b.point)];
        match wiring.graph.edges.binary_search_by_key(&ends, |edge| edge.ends) {
            _ if a.point == b.point => Some(Expr::TRUE),
            Ok(at) if wiring.is_partition => Some(wiring.graph.edges[at].present),
            _ => {
                let (joined, has_points) =
                    (self.in_one_part(wiring, ends), self.exprs.or(ends.map(|end| wiring.graph.points[end as usize])));
                Some(self.exprs.implies(has_points, joined))
            }
        }
    }
}
