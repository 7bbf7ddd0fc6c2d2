//! The order in which the sweep decides the variables.

mod beam;
mod sloan;

use itertools::Itertools;

use sloan::Steps;

use super::rules::{Helper, PrefixStep, Rules, ShapeRule};
use super::stage::BITS_FOR_A_POINT;
use crate::analysis::places;
use crate::control::{Control, Stop};
use crate::model::{Expr, Heading, Model, Node, VarId};
use crate::technique::{Technique, Threshold};

/// A frontier of no more bits than this is not worth narrowing.
const NARROW_ENOUGH: Threshold<f64> = Threshold { usual: 8.0, lowered: 0.0 };

/// One of this many is beyond the help of a beam search.
const HOPELESS: f64 = 64.0;

/// Where a variable stands: how far the sweep has come, and then where across the frontier.
pub type Anchor = (i64, i64);

#[derive(Clone)]
pub struct Order {
    pub name: &'static str,
    /// Sorted by anchor. Variables with one anchor are decided in one step, if they have few choices between them.
    /// The registers come last.
    pub vars: Vec<VarId>,
    /// For each variable, its position in `vars`.
    pub turns: Vec<u32>,
    /// For each position in `vars`, but for the registers.
    pub anchors: Vec<Anchor>,
    /// The logarithm of the number of states in all layers, roughly and from above.
    pub score: f64,
    /// The same for the widest layer.
    pub width: f64,
    /// It goes along the rows or the columns.
    pub is_straight: bool,
}

impl Order {
    /// How many variables the steps decide.
    pub fn decided(&self) -> usize {
        self.anchors.len()
    }
}

/// Variables that something in the state ties together, and about how many bits that takes.
struct VarScope {
    vars: Vec<VarId>,
    bits: f64,
}

/// Neighbours along a row or a column restrict each other more than the score can see, so other orders pay this.
pub const CROOKED: f64 = 1.2;

/// Where they do not, a diagonal has only to win clearly. On a square, few of its layers are as wide as a row.
const SLANTED: f64 = 1.02;

/// The orders worth trying, the most promising first. `twins` says which variables must be decided together.
pub fn candidates(model: &Model, rules: &Rules, twins: &[VarId], control: &Control) -> Result<Vec<Order>, Stop> {
    let scopes = scopes(rules, control)?;
    let own = |var: &VarId| var.index() < model.variables.len();
    let lead = |step: &PrefixStep| match step {
        PrefixStep::Take(_, (_, term)) => rules.exprs.support([*term]).into_iter().find(own),
        PrefixStep::Check(_) => None,
    };
    let lists = rules.prefixes.iter().map(|prefixes| prefixes.steps.iter().filter_map(lead).collect()).collect();
    let maker = Maker { rules, scopes: &scopes, lists, twins, only_joins: only_joins(rules) };
    let mut orders = Vec::new();
    if let Some(places) = control.attempt(Technique::VariableOrdering, || places::of(model)) {
        let slant = if maker.only_joins { SLANTED } else { CROOKED };
        for &Heading { name, key, is_straight } in model.tiling().headings() {
            control.check()?;
            let anchors = places.iter().map(|places| places.iter().map(|&pos| key(pos)).min());
            orders.push(maker.order(name, anchors.collect(), if is_straight { 1.0 } else { slant }));
        }
    }
    let count = model.variables.len() + rules.helpers.len();
    let along = |name, steps: &Steps| {
        let mut anchors = vec![None; model.variables.len()];
        for (vars, step) in steps.iter().zip(0..) {
            vars.iter().filter(|var| own(var)).for_each(|var| anchors[var.index()] = Some((step, 0)));
        }
        maker.order(name, anchors, CROOKED)
    };
    let singly = |vars: Vec<VarId>| vars.into_iter().map(|var| vec![var]).collect();
    let is_wide = |orders: &[Order]| orders.iter().all(|order| order.width > control.threshold(NARROW_ENOUGH));
    orders.push(along("as declared", &singly(model.vars().collect())));
    if is_wide(&orders) && control.fires(Technique::VariableOrdering) {
        let all =
            sloan::orders(count, &scopes, control)?.into_iter().map(|it| along("along the constraint graph", &it));
        orders.extend(all.min_by(|a, b| a.score.total_cmp(&b.score)));
        let seed = &orders[orders.len() - 1].vars[..count];
        if is_wide(&orders)
            && orders.iter().any(|order| order.width < HOPELESS)
            && let Some(vars) = beam::search(seed, &scopes, control)?
        {
            orders.push(along("as a beam search found", &singly(vars)));
        }
    }
    orders.sort_by(|a, b| a.score.total_cmp(&b.score));
    Ok(orders)
}

/// Whether all that is asked is which points the chosen edges join.
fn only_joins(rules: &Rules) -> bool {
    let is_on_edges = |rule: &ShapeRule| {
        !rule.kind.has_mates() && rules.exprs.as_graph(rule.graph).points.iter().all(|&point| point == Expr::TRUE)
    };
    !rules.shapes.is_empty() && rules.shapes.iter().all(is_on_edges) && rules.locals.is_empty()
}

fn scopes(rules: &Rules, control: &Control) -> Result<Vec<VarScope>, Stop> {
    let exprs = &rules.exprs;
    let mut scopes = Vec::new();
    for expr in rules.locals.iter().map(|local| local.holds).chain([rules.measure.rest]) {
        control.check()?;
        scopes.push(VarScope { vars: exprs.support([expr]), bits: rough_bits(rules, expr) });
    }
    for prefixes in &rules.prefixes {
        let bits = prefixes.registers.iter().map(|register| bits(register.size() as u64)).sum();
        for (step, next) in prefixes.steps.iter().tuple_windows() {
            let vars = exprs.support([step.expr(), next.expr()]).into_iter();
            let is_decided = |var: &VarId| prefixes.registers.iter().all(|register| register.var != *var);
            scopes.push(VarScope { vars: vars.filter(is_decided).collect(), bits });
        }
    }
    for rule in rules.shapes.iter().unique_by(|rule| (rule.graph, rule.remarks.len())) {
        let graph = exprs.as_graph(rule.graph);
        let mut around: Vec<Vec<VarId>> = graph.points.iter().map(|&it| Vec::from_iter(exprs.sole_var(it))).collect();
        for (remark, number) in &rule.remarks {
            remark.points().iter().for_each(|&point| around[point as usize].extend(exprs.sole_var(*number)));
        }
        for edge in &graph.edges {
            let [a, b] = edge.ends.map(|end| end as usize);
            for (here, there) in [(a, b), (b, a)] {
                around[here].extend(exprs.sole_var(edge.present).or(exprs.sole_var(graph.points[there])));
            }
        }
        let scope = |vars: Vec<VarId>| VarScope { vars: vars.into_iter().unique().collect(), bits: BITS_FOR_A_POINT };
        scopes.extend(around.into_iter().map(scope));
    }
    scopes.iter_mut().for_each(|scope| scope.vars.retain(|var| rules.values[var.index()].len() > 1));
    scopes.retain(|scope| scope.vars.len() > 1);
    Ok(scopes)
}

fn rough_bits(rules: &Rules, expr: Expr) -> f64 {
    let states = match &rules.exprs[expr] {
        Node::Within(number, min, max) => {
            let bounds = rules.exprs.bounds(*number);
            max.abs_diff(bounds.min).min(bounds.max.abs_diff(*min))
        }
        Node::Not(inner) => return rough_bits(rules, *inner),
        Node::Runs(items, _) => items.len() as u64 / 2,
        _ => rules.exprs.bounds(expr).max.abs_diff(rules.exprs.bounds(expr).min),
    };
    bits(states.saturating_add(1))
}

/// A logarithm in sixteenths, so that sums of them are exact and ties fall the same way on every platform.
fn bits(states: u64) -> f64 {
    ((states.max(1) as f64).log2() * 16.0).round() / 16.0
}

struct Maker<'a> {
    rules: &'a Rules,
    scopes: &'a [VarScope],
    /// The variables of each list whose prefixes have rules, in its order.
    lists: Vec<Vec<VarId>>,
    twins: &'a [VarId],
    /// Then neighbours do not restrict each other, and the edges at the frontier tell little of its state.
    only_joins: bool,
}

impl Maker<'_> {
    /// `anchors` has an entry for each variable of the model.
    fn order(&self, name: &'static str, mut anchors: Vec<Option<Anchor>>, handicap: f64) -> Order {
        self.adopt(&mut anchors);
        let heading = |(a, b): (&VarId, &VarId)| anchors[b.index()].cmp(&anchors[a.index()]) as i64;
        if self.lists.iter().flat_map(|list| list.iter().tuple_windows()).map(heading).sum::<i64>() < 0 {
            anchors.iter_mut().flatten().for_each(|anchor| *anchor = (!anchor.0, !anchor.1));
        }
        let leader = |var: usize| self.twins.get(var).map_or(var, |twin| twin.index());
        let mut keys: Vec<_> = anchors.iter().map(|anchor| (anchor.unwrap_or((i64::MIN, 0)), 0, 0)).collect();
        (0..keys.len()).for_each(|var| keys[leader(var)].0 = keys[leader(var)].0.min(keys[var].0));
        (0..keys.len()).for_each(|var| keys[var] = (keys[leader(var)].0, leader(var), var));
        let end = (keys.iter().map(|key| key.0).max().unwrap_or_default(), usize::MAX, 0);
        for Helper { after, is_last, .. } in &self.rules.helpers {
            let waited_for = after.iter().map(|var| keys[var.index()]).chain(is_last.then_some(end));
            let (anchor, leader, _) = waited_for.max().unwrap_or_default();
            keys.push((anchor.min(end.0), leader, keys.len()));
        }
        keys.sort_unstable();
        let vars = keys.iter().map(|key| key.2).chain(keys.len()..self.rules.values.len());
        let vars = vars.map(|var| VarId(var as u32)).collect_vec();
        let mut turns = vec![0; vars.len()];
        vars.iter().zip(0..).for_each(|(var, turn)| turns[var.index()] = turn);
        let (width, score) = self.score(&turns[..keys.len()]);
        let score = super::rounded(score * handicap);
        let anchors = keys.iter().map(|key| key.0).collect();
        Order { name, vars, turns, anchors, score, width, is_straight: handicap < CROOKED }
    }

    /// A variable with no place of its own goes with the first variable that shares a rule with it.
    fn adopt(&self, anchors: &mut [Option<Anchor>]) {
        if !anchors.contains(&None) {
            return;
        }
        let own = anchors.to_vec();
        for scope in self.scopes {
            let Some(first) = scope.vars.iter().filter_map(|var| *own.get(var.index())?).min() else { continue };
            for var in scope.vars.iter().map(|var| var.index()).filter(|&var| own.get(var) == Some(&None)) {
                anchors[var] = Some(anchors[var].map_or(first, |earlier| earlier.min(first)));
            }
        }
    }

    /// A layer has no more states than its open scopes allow, nor than the variables that they have read.
    /// Gives the bits of the widest, and of all together.
    fn score(&self, turns: &[u32]) -> (f64, f64) {
        let mut changes = vec![[0.0; 2]; turns.len()];
        let mut needed_until = turns.to_vec();
        for scope in self.scopes {
            let span = scope.vars.iter().map(|var| turns[var.index()]).minmax().into_option();
            let Some((first, last)) = span else { continue };
            changes[first as usize][0] += scope.bits;
            changes[last as usize][0] -= scope.bits;
            scope.vars.iter().for_each(|var| needed_until[var.index()] = needed_until[var.index()].max(last));
        }
        // What is decided ahead of its place in a list waits for it, and spoils the sharing.
        for list in &self.lists {
            let mut due = 0;
            for var in list {
                let (turn, bits) = (turns[var.index()], bits(self.rules.values[var.index()].len().into()));
                due = due.max(turn);
                changes[turn as usize].iter_mut().for_each(|change| *change += bits);
                changes[due as usize].iter_mut().for_each(|change| *change -= bits);
            }
        }
        for ((&turn, until), values) in turns.iter().zip(needed_until).zip(&self.rules.values) {
            changes[turn as usize][1] += bits(values.len().into());
            changes[until as usize][1] -= bits(values.len().into());
        }
        let mut open = [0.0f64; 2];
        let widths = changes.iter().map(|change| {
            open = [open[0] + change[0], open[1] + change[1]];
            if self.only_joins { open[0] } else { open[0].min(open[1]) }
        });
        let widths = widths.collect_vec();
        let widest = widths.iter().copied().fold(0.0, f64::max);
        (widest, widest + widths.iter().map(|width| (width - widest).exp2()).sum::<f64>().max(1.0).log2())
    }
}
