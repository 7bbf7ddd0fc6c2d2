//! The model cut into rules that are small enough to become automata.
//!
//! Where one expression would have to watch many others at once, each of those gets a *helper*: a new variable, with
//! a rule that fixes its value. Helpers follow from the other variables, so they change no count.

mod prefixes;

use std::ops::RangeInclusive;

use ahash::AHashMap;
use itertools::Itertools;

pub use prefixes::{PrefixRules, PrefixStep};

use crate::analysis::BoundedSum;
use crate::analysis::regions::Regions;
use crate::control::{Control, Stop};
use crate::model::{Edge, Expr, Exprs, Graph, Model, Node, Query, Shape, ValueSet, VarId};
use crate::technique::{Technique, Threshold};

/// An expression is wide if more than this many of its operands read several variables...
const MANY_OPERANDS: Threshold<usize> = Threshold { usual: 8, lowered: 2 };
/// ...and its variables have more than this many bits in all.
const MANY_BITS: Threshold<u32> = Threshold { usual: 24, lowered: 3 };
/// Each value of a helper is a choice of its step.
const LARGEST_HELPER: u64 = 1024;
/// A state has a count for each total of the costs. Beyond this many, most would be 0, and totals are better as states.
const MOST_TOTALS: u64 = 4096;

pub struct Rules {
    pub exprs: Exprs,
    /// The values that each variable may take. The model's come first, then the helpers, and then the registers.
    pub values: Vec<ValueSet>,
    pub helpers: Vec<Helper>,
    pub locals: Vec<Local>,
    pub prefixes: Vec<PrefixRules>,
    pub shapes: Vec<ShapeRule>,
    pub measure: SplitMeasure,
}

pub struct Helper {
    /// The variables that it waits for.
    pub after: Vec<VarId>,
    /// `None` for the claim of a shape.
    pub stands_for: Option<Expr>,
}

/// The constraint of the model that something came from; `None` for the query.
pub type RuleNumber = Option<usize>;

/// A truth that must hold. It has no `Distinct` and no `Shape` of several variables.
pub struct Local {
    pub holds: Expr,
    pub source: RuleNumber,
}

/// `claim` must be whether the graph has the shape. It and each truth of the graph read at most one variable, and an
/// uncertain edge is present only if both its ends are.
pub struct ShapeRule {
    pub graph: Expr,
    pub shape: Shape,
    /// It is required to be connected, and to close no loop as well.
    pub is_tree: bool,
    pub claim: Expr,
    pub source: RuleNumber,
}

/// The query's number, negated for `maximize`: `sign * (terms + rest)`.
pub struct SplitMeasure {
    pub sign: i128,
    /// Factors of functions of one variable. They become the costs of choices.
    pub terms: Vec<(i64, Expr)>,
    /// What the state must carry to the end.
    pub rest: Expr,
    /// Only solutions with these values count.
    pub wanted: RangeInclusive<i128>,
}

impl Rules {
    pub fn of(model: &Model, control: &Control) -> Result<Self, Stop> {
        let rules = Rules {
            exprs: model.exprs.clone(),
            values: model.vars().map(|var| ValueSet::range(0..model.exprs.domain_size(var))).collect(),
            helpers: Vec::new(),
            locals: Vec::new(),
            prefixes: Vec::new(),
            shapes: Vec::new(),
            measure: SplitMeasure { sign: 1, terms: Vec::new(), rest: Expr::FALSE, wanted: i128::MIN..=i128::MAX },
        };
        let (lowered, names, required) = Default::default();
        let regions = Regions::of(model, &[]);
        let mut cutter = Cutter { rules, source: None, lowered, names, required, regions, control };
        if let Some((rule, total, min, max)) = control.attempt(Technique::BoundAsMeasure, || bounded_total(model)) {
            cutter.required.insert(rule);
            cutter.split_measure(1, total)?;
            cutter.rules.measure.wanted = min.into()..=max.into();
        }
        for (index, constraint) in model.constraints.iter().enumerate() {
            cutter.source = Some(index);
            cutter.require(constraint.holds)?;
        }
        cutter.source = None;
        match &model.query {
            Query::CountBy(measure)
                if suits_costs(model, measure.value) && control.fires(Technique::GeneratingFunctions) =>
            {
                cutter.split_measure(1, measure.value)?
            }
            Query::CountBy(measure) => cutter.rules.measure.rest = cutter.lower(measure.value)?,
            Query::Minimize(measure) => cutter.split_measure(1, measure.value)?,
            Query::Maximize(measure) => cutter.split_measure(-1, measure.value)?,
            _ => {}
        }
        if control.allows(Technique::RunningValues) {
            prefixes::share(&mut cutter.rules, control)?;
        }
        Ok(cutter.rules)
    }

    /// The value of an expression that reads at most one variable, when that has `value`.
    pub fn value_when(&self, expr: Expr, value: u32) -> i64 {
        self.exprs.value_when(&self.exprs[expr], value)
    }
}

/// The costs of a set of states that differ in hidden variables might not agree, so there the measure is in the state.
fn suits_costs(model: &Model, measure: Expr) -> bool {
    let bounds = model.exprs.bounds(measure);
    bounds.max.abs_diff(bounds.min) <= MOST_TOTALS && model.variables.iter().all(|variable| !variable.hidden)
}

/// A rule that bounds a sum over the whole board, with the sum and its bounds, if it is best kept by counting by the sum
/// and picking the totals afterwards. That is so where a graph makes states dear, and the bound would prune few.
fn bounded_total(model: &Model) -> Option<(Expr, Expr, i64, i64)> {
    let (exprs, rules) = (&model.exprs, model.conjuncts());
    let has_shape = rules.iter().any(|&rule| matches!(exprs[rule], Node::Shape(..)));
    if !has_shape || !matches!(model.query, Query::Count | Query::CountUpToSymmetry) {
        return None;
    }
    rules.into_iter().find_map(|rule| {
        let BoundedSum { total, terms, min, max } = BoundedSum::of(exprs, rule)?;
        let slack = max.abs_diff(exprs.bounds(total).min).min(exprs.bounds(total).max.abs_diff(min));
        let is_loose = 2 * terms.len() >= model.variables.len() && slack > (terms.len() as u64).isqrt();
        (is_loose && suits_costs(model, total)).then_some((rule, total, min, max))
    })
}

struct Cutter<'a> {
    rules: Rules,
    source: RuleNumber,
    lowered: AHashMap<Expr, Expr>,
    names: AHashMap<Expr, Expr>,
    required: ahash::AHashSet<Expr>,
    regions: Regions,
    control: &'a Control,
}

impl Cutter<'_> {
    fn is_simple(&self, expr: Expr) -> bool {
        self.rules.exprs.sole_var(expr).is_some() || self.rules.exprs.as_const(expr).is_some()
    }

    fn require(&mut self, truth: Expr) -> Result<(), Stop> {
        let control = self.control;
        control.check()?;
        if truth == Expr::TRUE || !self.required.insert(truth) {
            return Ok(());
        }
        match self.rules.exprs[truth].clone() {
            Node::In(var, values) => {
                let allowed = &mut self.rules.values[var.index()];
                *allowed = allowed.intersection(&values);
            }
            Node::And(parts) => parts.iter().try_for_each(|&part| self.require(part))?,
            Node::Distinct(items) => {
                self.pairwise(&items)?.into_iter().try_for_each(|differ| self.require(differ))?;
            }
            Node::Shape(graph, shape) => self.add_shape(graph, shape, Expr::TRUE)?,
            Node::Or(parts)
                if let Some(clauses) = control.attempt(Technique::ClauseDistribution, || self.distribute(&parts)) =>
            {
                clauses.into_iter().try_for_each(|clause| self.require(clause))?;
            }
            _ => {
                let holds = self.lower(truth)?;
                self.rules.locals.push(Local { holds, source: self.source });
            }
        }
        Ok(())
    }

    /// `a or (b and c)` as `a or b` and `a or c`, so that rules which forbid the same thing can share a state.
    fn distribute(&mut self, parts: &[Expr]) -> Option<Vec<Expr>> {
        let &wide = parts.iter().filter(|&&part| !self.is_simple(part)).exactly_one().ok()?;
        let exprs = &mut self.rules.exprs;
        let (Node::And(all), ..=3) = (exprs[wide].clone(), parts.len()) else { return None };
        let clause = |&one: &Expr| exprs.or(parts.iter().map(|&part| if part == wide { one } else { part }));
        Some(all.iter().map(clause).collect())
    }

    fn pairwise(&mut self, items: &[(Expr, Expr)]) -> Result<Vec<Expr>, Stop> {
        const BYTES_FOR_A_PAIR: u64 = 1024;
        self.control.room_for((items.len() as u64).pow(2) / 2 * BYTES_FOR_A_PAIR)?;
        let exprs = &mut self.rules.exprs;
        let mut differences = Vec::new();
        for (at, &(guard, value)) in items.iter().enumerate() {
            self.control.check()?;
            for &(other_guard, other) in &items[..at] {
                let same = exprs.equal(value, other);
                let clash = exprs.and([guard, other_guard, same]);
                differences.push(exprs.not(clash));
            }
        }
        Ok(differences)
    }

    /// The same value, with helpers in place of shapes and of the operands of wide expressions.
    fn lower(&mut self, expr: Expr) -> Result<Expr, Stop> {
        if self.is_simple(expr) {
            return Ok(expr);
        }
        if let Some(&lowered) = self.lowered.get(&expr) {
            return Ok(lowered);
        }
        self.control.check()?;
        let lowered = match self.rules.exprs[expr].clone() {
            Node::Distinct(items) => {
                let differences = self.pairwise(&items)?;
                let all = self.rules.exprs.and(differences);
                self.lower(all)?
            }
            Node::Shape(graph, shape) => self.name_shape(graph, shape)?,
            _ => {
                let rebuilt = self.map_operands(expr, Self::lower)?;
                if self.is_wide(rebuilt) { self.map_operands(rebuilt, |it, part| Ok(it.name(part)))? } else { rebuilt }
            }
        };
        self.lowered.insert(expr, lowered);
        Ok(lowered)
    }

    fn map_operands(&mut self, expr: Expr, map: impl Fn(&mut Self, Expr) -> Result<Expr, Stop>) -> Result<Expr, Stop> {
        let mut operands = Vec::new();
        self.rules.exprs[expr].for_each_operand(|operand| operands.push(operand));
        let images: Vec<Expr> = operands.iter().map(|&operand| map(self, operand)).try_collect()?;
        if images == operands {
            return Ok(expr);
        }
        Ok(self.rules.exprs.substitute(expr, &mut operands.into_iter().zip(images).collect(), &mut |_, _| None))
    }

    fn is_wide(&self, expr: Expr) -> bool {
        let mut compound = 0;
        self.rules.exprs[expr].for_each_operand(|operand| compound += usize::from(!self.is_simple(operand)));
        let exprs = &self.rules.exprs;
        let bits = || exprs.support([expr]).into_iter().map(|var| exprs.domain_size(var).ilog2()).sum::<u32>();
        compound > self.control.threshold(MANY_OPERANDS)
            && bits() > self.control.threshold(MANY_BITS)
            && self.control.fires(Technique::HelperVariables)
    }

    /// A function of one variable that equals the lowered `expr`; or `expr` itself, if it has too many values.
    fn name(&mut self, expr: Expr) -> Expr {
        let bounds = self.rules.exprs.bounds(expr);
        let spread = bounds.max.abs_diff(bounds.min);
        if self.is_simple(expr) || spread >= LARGEST_HELPER {
            return expr;
        }
        if let Some(&name) = self.names.get(&expr) {
            return name;
        }
        let helper = self.add_helper(spread as u32 + 1, self.rules.exprs.support([expr]), Some(expr));
        let exprs = &mut self.rules.exprs;
        let name = exprs.sum([(1, helper)], bounds.min);
        let holds = if exprs[expr].is_truth() { exprs.iff(name, expr) } else { exprs.equal(name, expr) };
        self.rules.locals.push(Local { holds, source: self.source });
        self.names.insert(expr, name);
        name
    }

    fn add_helper(&mut self, size: u32, after: Vec<VarId>, stands_for: Option<Expr>) -> Expr {
        self.rules.helpers.push(Helper { after, stands_for });
        self.rules.values.push(ValueSet::range(0..size));
        let var = self.rules.exprs.new_var(size);
        self.rules.exprs.var(var)
    }

    /// Many `Reach` nodes fan out from one point. Each is guessed when the sweep passes its other point, and borne
    /// out later, so that the rules which read the guesses can drop a state early.
    fn name_shape(&mut self, graph: Expr, shape: Shape) -> Result<Expr, Stop> {
        let simple = self.simple_graph(graph)?;
        let mut after = Vec::new();
        if let Shape::Reach(a, b) = shape {
            let (_, rare) = self.regions.orient(graph, a, b);
            after.extend(self.rules.exprs.sole_var(self.rules.exprs.as_graph(simple).points[rare as usize]));
        }
        if after.is_empty() {
            after = self.rules.exprs.support([simple]);
        }
        let claim = self.add_helper(2, after, None);
        self.add_shape(graph, shape, claim)?;
        Ok(claim)
    }

    fn add_shape(&mut self, graph: Expr, shape: Shape, claim: Expr) -> Result<(), Stop> {
        let graph = self.simple_graph(graph)?;
        let completes = |other: &&mut ShapeRule| {
            (other.graph, other.claim) == (graph, claim)
                && matches!(
                    [other.shape, shape],
                    [Shape::Connected, Shape::Acyclic] | [Shape::Acyclic, Shape::Connected]
                )
        };
        let halves = if claim == Expr::TRUE { &mut self.rules.shapes[..] } else { &mut [] };
        match self.control.attempt(Technique::Trees, || halves.iter_mut().find(completes)) {
            Some(half) => (half.shape, half.is_tree) = (Shape::Connected, true),
            None => self.rules.shapes.push(ShapeRule { graph, shape, is_tree: false, claim, source: self.source }),
        }
        Ok(())
    }

    fn simple_graph(&mut self, expr: Expr) -> Result<Expr, Stop> {
        if let Some(&simple) = self.lowered.get(&expr) {
            return Ok(simple);
        }
        let graph = self.rules.exprs.as_graph(expr).clone();
        let points: Box<[Expr]> = graph.points.iter().map(|&point| self.simple_truth(point)).try_collect()?;
        let mut edges = Vec::with_capacity(graph.edges.len());
        for &Edge { ends, mut present } in &graph.edges {
            if present != Expr::TRUE {
                let with_ends = self.rules.exprs.and([present, points[ends[0] as usize], points[ends[1] as usize]]);
                present = self.simple_truth(with_ends)?;
            }
            edges.push(Edge { ends, present });
        }
        let simple = self.rules.exprs.graph(Graph { points, edges: edges.into() });
        self.lowered.insert(expr, simple);
        Ok(simple)
    }

    fn simple_truth(&mut self, truth: Expr) -> Result<Expr, Stop> {
        let lowered = self.lower(truth)?;
        Ok(self.name(lowered))
    }

    fn split_measure(&mut self, sign: i128, value: Expr) -> Result<(), Stop> {
        let (terms, constant) = match &self.rules.exprs[value] {
            Node::Sum(sum) => (sum.terms.to_vec(), sum.constant),
            _ => (vec![(1, value)], 0),
        };
        let is_sum = terms.len() > 1;
        let (mut costs, mut rest) = (Vec::new(), Vec::new());
        for (factor, term) in terms {
            let lowered = self.lower(term)?;
            let term = if is_sum { self.name(lowered) } else { lowered };
            if self.rules.exprs.sole_var(term).is_some() { &mut costs } else { &mut rest }.push((factor, term));
        }
        let Rules { measure, exprs, .. } = &mut self.rules;
        (measure.sign, measure.terms, measure.rest) = (sign, costs, exprs.sum(rest, constant));
        Ok(())
    }
}
