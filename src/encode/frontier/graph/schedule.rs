//! When each point of a graph enters and leaves the frontier, and when each edge is drawn.

use std::ops::Range;

use itertools::Itertools;

use super::{GraphStage, MOST_POINTS, Op, ShapeKind};
use crate::encode::frontier::Setback;
use crate::encode::frontier::automata::{Seat, seat};
use crate::encode::frontier::order::Order;
use crate::encode::frontier::rules::{Rules, ShapeRule};
use crate::model::{Expr, Shape};

/// Within a step, events happen in the order of these variants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum GraphEvent {
    Claim,
    Enter(u32),
    Join([u32; 2]),
    Leave(u32),
}

pub struct Schedule {
    shape: Shape,
    kind: ShapeKind,
    is_required: bool,
    /// By turn, each with the truth that it depends on. That truth is constant, or reads the variable of that turn.
    events: Vec<(usize, GraphEvent, Expr)>,
    done: usize,
    seats: Vec<Seat>,
    frontier: Vec<u32>,
}

impl Schedule {
    pub fn new(rules: &Rules, order: &Order, rule: &ShapeRule) -> Self {
        let graph = rules.exprs.as_graph(rule.graph);
        let turn_of = |truth: Expr| rules.exprs.sole_var(truth).map(|var| order.turns[var.index()] as usize);
        let own: Vec<Option<usize>> = graph.points.iter().map(|&point| turn_of(point)).collect();
        let known =
            |ends: [u32; 2], present| ends.iter().map(|&end| own[end as usize]).fold(turn_of(present), Ord::max);

        // An edge that no variable decides is drawn when the sweep first comes to one of its ends.
        let mut first_seen = vec![usize::MAX; own.len()];
        for edge in &graph.edges {
            let turn = known(edge.ends, edge.present).unwrap_or(usize::MAX);
            edge.ends.iter().for_each(|&end| first_seen[end as usize] = first_seen[end as usize].min(turn));
        }
        let mut turns: Vec<Vec<usize>> = own.iter().map(|&turn| Vec::from_iter(turn)).collect();
        let mut events = Vec::new();
        for edge in &graph.edges {
            let nearby = edge.ends.iter().map(|&end| first_seen[end as usize]).min().filter(|&it| it != usize::MAX);
            let turn = known(edge.ends, edge.present).or(nearby).unwrap_or(0);
            edge.ends.iter().for_each(|&end| turns[end as usize].push(turn));
            events.push((turn, GraphEvent::Join(edge.ends), edge.present));
        }
        let mut seats = Vec::new();
        for ((point, turns), &present) in (0..).zip(&turns).zip(&graph.points) {
            let matters =
                named(rule.shape, point).is_some() || rule.shape == Shape::Connected && present != Expr::FALSE;
            if let Some((first, last)) = turns.iter().copied().minmax().into_option().or(matters.then_some((0, 0))) {
                events
                    .extend([(first, GraphEvent::Enter(point), present), (last, GraphEvent::Leave(point), Expr::TRUE)]);
            }
            let anchors = turns.iter().filter_map(|&turn| order.anchors.get(turn).copied());
            seats.push(seat(anchors.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))).unwrap_or_default()));
        }
        let start = events.iter().map(|event| event.0).min().unwrap_or(0);
        events.push((turn_of(rule.claim).unwrap_or(start), GraphEvent::Claim, rule.claim));
        events.sort_unstable();
        let kind = if rule.is_tree { ShapeKind::Tree } else { ShapeKind::of(rule.shape) };
        Self {
            shape: rule.shape,
            kind,
            is_required: rule.claim == Expr::TRUE,
            events,
            done: 0,
            seats,
            frontier: Vec::new(),
        }
    }

    pub fn size(&self) -> usize {
        self.events.len()
    }

    /// How many are on the frontier now.
    pub fn points(&self) -> usize {
        self.frontier.len()
    }

    /// The graph's part in the step that takes `turns`, unless it has not begun or is over.
    /// `choices` holds the values of those turns, and `lanes` the seats of the step's lanes.
    pub fn next_stage(
        &mut self,
        rules: &Rules,
        turns: Range<usize>,
        choices: &[&[u32]],
        lanes: &[Seat],
    ) -> Result<Option<GraphStage>, Setback> {
        let is_first = self.done == 0;
        let now = self.events[self.done..].iter().take_while(|event| event.0 < turns.end.max(1));
        let now = now.copied().sorted_by_key(|event| event.1).collect_vec();
        if now.is_empty() && (is_first || self.done == self.events.len()) {
            return Ok(None);
        }
        self.done += now.len();

        let entering =
            now.iter().filter_map(|event| if let GraphEvent::Enter(point) = event.1 { Some(point) } else { None });
        let mut points = self.frontier.iter().copied().chain(entering).collect_vec();
        if points.len() > MOST_POINTS {
            return Err(Setback::TooLarge(None));
        }
        points.sort_by_key(|&point| (self.seats[point as usize], point));
        let cell = |point: u32| points.iter().take_while(|&&other| other != point).count() as u8;
        let before = self.frontier.iter().map(|&point| cell(point)).collect();
        let stays = |point: &u32| now.iter().all(|event| event.1 != GraphEvent::Leave(*point));
        self.frontier = points.iter().copied().filter(stays).collect();

        let op = |&(turn, event, truth): &(usize, GraphEvent, Expr), values: &[u32]| {
            let holds = rules.value_when(truth, values.get(turn - turns.start).copied().unwrap_or(0)) == 1;
            match event {
                GraphEvent::Claim => Some(Op::Claim(holds)),
                GraphEvent::Enter(point) if holds => Some(Op::Enter(cell(point), named(self.shape, point))),
                GraphEvent::Enter(point) => named(self.shape, point).map(|_| Op::Lack),
                GraphEvent::Join([a, b]) => holds.then(|| Op::Join(cell(a), cell(b))),
                GraphEvent::Leave(point) => Some(Op::Leave(cell(point))),
            }
        };
        let touched = now.iter().flat_map(|event| match event.1 {
            GraphEvent::Claim => vec![],
            GraphEvent::Enter(point) | GraphEvent::Leave(point) => vec![point],
            GraphEvent::Join(ends) => ends.to_vec(),
        });
        let lanes_before = |&point: &u32| lanes.partition_point(|&lane| lane < self.seats[point as usize]) as u32;
        Ok(Some(GraphStage {
            kind: self.kind,
            is_required: self.is_required,
            is_first,
            is_last: self.done == self.events.len(),
            lanes_before: points.iter().map(lanes_before).collect(),
            before,
            after: self.frontier.iter().map(|&point| cell(point)).collect(),
            touched: touched.map(cell).sorted().dedup().collect(),
            programs: choices.iter().map(|values| now.iter().filter_map(|event| op(event, values)).collect()).collect(),
        }))
    }
}

/// Which of the shape's two named points this is.
fn named(shape: Shape, point: u32) -> Option<u8> {
    let (Shape::Path(a, b) | Shape::Reach(a, b)) = shape else { return None };
    [a, b].iter().position(|&end| end == point).map(|which| which as u8)
}
