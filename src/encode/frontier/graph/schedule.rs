//! When each point of a graph enters and leaves the frontier, and when each edge is drawn.

use std::ops::Range;

use itertools::Itertools;

use super::ledger::Ledger;
use super::{GraphStage, Op, RegionStage, ShapeKind};
use crate::encode::frontier::Setback;
use crate::encode::frontier::automata::{Seat, seat};
use crate::encode::frontier::order::Order;
use crate::encode::frontier::rules::{Remark, Rules, ShapeRule};
use crate::model::Expr;

/// Within a step, events happen in the order of these variants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum GraphEvent {
    Claim,
    Enter(u32),
    Confirm(u32),
    Add(u32, Remark),
    Join([u32; 2]),
    Pair(Remark),
    Leave(u32),
    Check(u8),
}

/// With its turn and the number that it depends on, which is constant or reads the variable of that turn.
type Timed = (usize, GraphEvent, Expr);

pub struct Schedule<'a> {
    rule: &'a ShapeRule,
    /// By turn.
    events: Vec<Timed>,
    done: usize,
    /// For each point, the turn that decides whether it is present.
    own: Vec<Option<usize>>,
    seats: Vec<Seat>,
    frontier: Vec<u32>,
    has_pairs: [bool; 2],
    /// No event from this one on asks anything of a part.
    quiet_from: usize,
}

impl<'a> Schedule<'a> {
    pub fn new(rules: &Rules, order: &Order, rule: &'a ShapeRule) -> Result<Self, Setback> {
        let graph = rules.exprs.as_graph(rule.graph);
        let turn_of = |truth: Expr| rules.exprs.sole_var(truth).map(|var| order.turns[var.index()] as usize);
        let own: Vec<Option<usize>> = graph.points.iter().map(|&point| turn_of(point)).collect();
        let known =
            |ends: [u32; 2], present| ends.iter().map(|&end| own[end as usize]).fold(turn_of(present), Ord::max);

        // What no variable decides happens when the sweep first comes to one of its points.
        let mut first_seen = own.iter().map(|turn| turn.unwrap_or(usize::MAX)).collect_vec();
        for edge in &graph.edges {
            let turn = known(edge.ends, edge.present).unwrap_or(usize::MAX);
            edge.ends.iter().for_each(|&end| first_seen[end as usize] = first_seen[end as usize].min(turn));
        }
        let mut turns: Vec<Vec<usize>> = own.iter().map(|&turn| Vec::from_iter(turn)).collect();
        let mut events = Vec::new();
        let mut add = |points: &[u32], turn: Option<usize>, event, number| {
            let nearby = points.iter().map(|&point| first_seen[point as usize]).min().filter(|&it| it != usize::MAX);
            let turn = turn.or(nearby).unwrap_or(0);
            points.iter().for_each(|&point| turns[point as usize].push(turn));
            events.push((turn, event, number));
        };
        for edge in &graph.edges {
            add(&edge.ends, known(edge.ends, edge.present), GraphEvent::Join(edge.ends), edge.present);
        }
        let mut checks = Vec::new();
        for &(remark, number) in &rule.remarks {
            match remark {
                Remark::Weight(point, _) | Remark::Demand(point) => {
                    add(&[point], turn_of(number), GraphEvent::Add(point, remark), number)
                }
                Remark::Apart(ends) | Remark::Together(ends) => {
                    add(&ends, turn_of(number), GraphEvent::Pair(remark), number)
                }
                Remark::Balance(account) => checks.push((account, number)),
            }
        }
        let (mut seats, end) = (Vec::new(), events.iter().map(|event| event.0).max().unwrap_or(0));
        for ((point, turns), &present) in (0..).zip(&turns).zip(&graph.points) {
            let is_named = rule.ends.is_some_and(|ends| ends.contains(&point));
            let counts = matches!(rule.kind, ShapeKind::Connected | ShapeKind::Tree | ShapeKind::Regions);
            let matters = is_named || counts && present != Expr::FALSE;
            if let Some((first, last)) = turns.iter().copied().minmax().into_option().or(matters.then_some((0, 0))) {
                let later = own[point as usize].filter(|&turn| turn > first);
                events.push((first, GraphEvent::Enter(point), if later.is_some() { Expr::TRUE } else { present }));
                events.extend(later.map(|turn| (turn, GraphEvent::Confirm(point), present)));
                let last = if is_named && rule.kind == ShapeKind::Leads { end } else { last };
                events.push((last, GraphEvent::Leave(point), Expr::TRUE));
            }
            let anchors = turns.iter().filter_map(|&turn| order.anchors.get(turn).copied());
            seats.push(seat(anchors.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))).unwrap_or_default()));
        }
        let (start, end) = events.iter().map(|event| event.0).minmax().into_option().unwrap_or_default();
        for (account, number) in checks {
            let turn = Some(turn_of(number).unwrap_or(end)).filter(|&turn| turn >= end);
            events.push((turn.ok_or(Setback::TooLarge(None))?, GraphEvent::Check(account), number));
        }
        events.push((turn_of(rule.claim).unwrap_or(start), GraphEvent::Claim, rule.claim));
        events.sort_unstable();
        let asks = |event: &Timed| {
            matches!(event.1, GraphEvent::Add(_, Remark::Demand(_)) | GraphEvent::Pair(_) | GraphEvent::Check(_))
        };
        let quiet_from =
            if rule.may_forget { events.iter().rposition(asks).map_or(0, |at| at + 1) } else { usize::MAX };
        let has = |test: fn(Remark) -> bool| rule.remarks.iter().any(|remark| test(remark.0));
        let has_pairs = [has(|it| matches!(it, Remark::Apart(_))), has(|it| matches!(it, Remark::Together(_)))];
        Ok(Self { rule, events, done: 0, own, seats, frontier: Vec::new(), has_pairs, quiet_from })
    }

    pub fn size(&self) -> usize {
        self.events.len()
    }

    /// About what a state holds of the points that are on the frontier now.
    pub fn bits(&self) -> f64 {
        self.rule.kind.bits_for_a_point(self.rule.ledger.as_ref().map(|ledger| ledger.0.len()))
            * self.frontier.len() as f64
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
        if points.len() > self.rule.kind.most_points() {
            return Err(Setback::TooLarge(None));
        }
        points.sort_by_key(|&point| (self.seats[point as usize], point));
        let cell = |point: u32| points.iter().take_while(|&&other| other != point).count() as u8;
        let before = self.frontier.iter().map(|&point| cell(point)).collect();
        let stays = |point: &u32| now.iter().all(|event| event.1 != GraphEvent::Leave(*point));
        self.frontier = points.iter().copied().filter(stays).collect();

        let op = |&(turn, event, number): &Timed, values: &[u32]| {
            let value = rules.value_when(number, values.get(turn - turns.start).copied().unwrap_or(0));
            self.op(event, value, turns.end, cell)
        };
        let program = |values: &&[u32]| self.joined(now.iter().filter_map(|event| op(event, values)));
        let touched = now.iter().flat_map(|event| match event.1 {
            GraphEvent::Enter(point) | GraphEvent::Leave(point) => vec![point],
            GraphEvent::Join(ends) => ends.to_vec(),
            _ => vec![],
        });
        let is_followed = |point: &u32| self.rule.kind == ShapeKind::Leads && points.contains(point);
        let ends = [0, 1].map(|end| self.rule.ends.map(|ends| ends[end]).filter(is_followed).map(cell));
        let (has_pairs, is_quiet) = (self.has_pairs, self.done >= self.quiet_from);
        let lanes_before = |&point: &u32| lanes.partition_point(|&lane| lane < self.seats[point as usize]) as u32;
        Ok(Some(GraphStage {
            kind: self.rule.kind,
            is_required: self.rule.claim == Expr::TRUE,
            is_first,
            is_last: self.done == self.events.len(),
            lanes_before: points.iter().map(lanes_before).collect(),
            before,
            after: self.frontier.iter().map(|&point| cell(point)).collect(),
            touched: touched.map(cell).sorted().dedup().collect(),
            programs: choices.iter().map(program).collect(),
            ends,
            regions: self.rule.ledger.clone().map(|ledger| RegionStage { ledger, has_pairs, is_quiet }),
        }))
    }

    /// What an event does if its number has `value`, in a step that ends before the turn `next`.
    fn op(&self, event: GraphEvent, value: i64, next: usize, cell: impl Fn(u32) -> u8) -> Option<Op> {
        let holds = value == 1;
        match event {
            GraphEvent::Claim => Some(Op::Claim(holds)),
            GraphEvent::Enter(point) => {
                let which = self.rule.ends.and_then(|ends| ends.iter().position(|&end| end == point));
                holds.then(|| Op::Enter(cell(point), which.map(|which| which as u8)))
            }
            GraphEvent::Confirm(point) => Some(Op::Confirm(cell(point), holds)),
            GraphEvent::Add(point, remark) => {
                let ledger = &self.rule.ledger.as_ref()?.0;
                let class = match remark {
                    Remark::Weight(_, total) => ledger.weighing(total, value),
                    _ => ledger.demanding(value as usize),
                };
                let is_present = self.own[point as usize].is_none_or(|turn| turn < next);
                (class != Ledger::BLANK).then(|| Op::Add { cell: cell(point), class, is_present })
            }
            GraphEvent::Join([a, b]) => holds.then(|| Op::Join(cell(a), cell(b))),
            GraphEvent::Pair(Remark::Apart([a, b])) => holds.then(|| Op::Apart(cell(a), cell(b))),
            GraphEvent::Pair(Remark::Together([a, b])) => holds.then(|| Op::Together(cell(a), cell(b))),
            GraphEvent::Pair(_) => None,
            GraphEvent::Leave(point) if self.rule.visited.get(point as usize) == Some(&true) => {
                Some(Op::LeaveVisited(cell(point)))
            }
            GraphEvent::Leave(point) => Some(Op::Leave(cell(point))),
            GraphEvent::Check(account) => Some(Op::Check(account, value as u32)),
        }
    }

    /// With all that is added to one cell added at once.
    fn joined(&self, ops: impl Iterator<Item = Op>) -> Box<[Op]> {
        let join = |first, second| match (first, second, &self.rule.ledger) {
            (Op::Add { cell, class, is_present }, Op::Add { cell: other, class: more, .. }, Some(ledger))
                if cell == other =>
            {
                Ok(Op::Add { cell, class: ledger.0.product(class, more), is_present })
            }
            _ => Err((first, second)),
        };
        ops.coalesce(join).collect()
    }
}
