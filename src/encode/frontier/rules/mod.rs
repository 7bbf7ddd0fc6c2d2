//! The model cut into rules that are small enough to become automata.
//!
//! Where one expression would have to watch many others at once, each of those gets a *helper*: a new variable, with
//! a rule that fixes its value. Helpers follow from the other variables, so they change no count.

mod measure;
mod prefixes;
mod regions;
mod shapes;
mod visits;

use ahash::AHashMap;
use itertools::Itertools;

pub use measure::SplitMeasure;
pub use prefixes::{PrefixRules, PrefixStep};
pub use shapes::{Remark, ShapeRule};

use crate::control::{Control, Stop};
use crate::model::{Expr, Exprs, Model, Node, ValueSet, VarId};
use crate::technique::{Technique, Threshold};

/// An expression is wide if more than this many of its operands read several variables...
const MANY_OPERANDS: Threshold<usize> = Threshold { usual: 8, lowered: 2 };
/// ...and its variables have more than this many bits in all.
const MANY_BITS: Threshold<u32> = Threshold { usual: 24, lowered: 3 };
/// Each value of a helper is a choice of its step.
const LARGEST_HELPER: u64 = 1024;

pub struct Rules {
    pub exprs: Exprs,
    /// The values that each variable may take. The model's come first, then the helpers, and then the registers.
    pub values: Vec<ValueSet>,
    pub helpers: Vec<Helper>,
    pub locals: Vec<Local>,
    pub prefixes: Vec<PrefixRules>,
    pub shapes: Vec<ShapeRule>,
    pub measure: SplitMeasure,
    /// The first that is too large for a sweep. The rest is then of no use.
    pub refused: Option<RuleNumber>,
}

pub struct Helper {
    /// The variables that it waits for.
    pub after: Vec<VarId>,
    /// It waits for all the others too.
    pub is_last: bool,
    /// `None` for a guess, which the sweep bears out later.
    pub stands_for: Option<Expr>,
}

/// The constraint of the model that something came from; `None` for the query.
pub type RuleNumber = Option<usize>;

/// A truth that must hold. It has no `Distinct` and no `Shape` of several variables.
pub struct Local {
    pub holds: Expr,
    pub source: RuleNumber,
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
            measure: SplitMeasure::NONE,
            refused: None,
        };
        let (lowered, names, required) = Default::default();
        let regions = regions::Regions::of(model);
        let mut cutter = Cutter { rules, source: None, lowered, names, required, regions, control };
        cutter.bound_as_measure(model)?;
        let visits = control.attempt(Technique::VisitedPoints, || visits::find(model));
        cutter.required.extend(visits.iter().flat_map(|(_, rules)| rules).map(|&(rule, _)| rule));
        for (index, constraint) in model.constraints.iter().enumerate() {
            cutter.source = Some(index);
            cutter.require(constraint.holds)?;
        }
        if let Some((graph, visits)) = visits {
            cutter.visit(graph, visits.into_iter().map(|(_, point)| point))?;
        }
        cutter.source = None;
        cutter.cut_query(model)?;
        cutter.finish_regions()?;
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

struct Cutter<'a> {
    rules: Rules,
    source: RuleNumber,
    lowered: AHashMap<Expr, Expr>,
    names: AHashMap<Expr, Expr>,
    required: ahash::AHashSet<Expr>,
    regions: regions::Regions,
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
            _ if self.require_of_regions(truth)? => {}
            Node::Shape(graph, shape) => self.add_shape(graph, shape, Expr::TRUE)?,
            Node::Or(parts)
                if let Some(clauses) = control.attempt(Technique::ClauseDistribution, || self.distribute(&parts)) =>
            {
                clauses.into_iter().try_for_each(|clause| self.require(clause))?;
            }
            _ => match self.lower(truth)? {
                holds if matches!(self.rules.exprs[holds], Node::In(..)) => self.require(holds)?,
                holds => self.rules.locals.push(Local { holds, source: self.source }),
            },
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

    /// The same value, with helpers in place of shapes, of regions and of the operands of wide expressions.
    fn lower(&mut self, expr: Expr) -> Result<Expr, Stop> {
        if self.is_simple(expr) {
            return Ok(expr);
        }
        if let Some(&lowered) = self.lowered.get(&expr) {
            return Ok(lowered);
        }
        self.control.check()?;
        let lowered = match self.rules.exprs[expr].clone() {
            _ if let Some(lowered) = self.lower_regions(expr)? => lowered,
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
        let (name, holds) = self.tie(helper, expr);
        self.rules.locals.push(Local { holds, source: self.source });
        self.names.insert(expr, name);
        name
    }

    /// The helper as a number that counts from the least value of `expr`, and the truth that it equals that.
    fn tie(&mut self, helper: Expr, expr: Expr) -> (Expr, Expr) {
        let exprs = &mut self.rules.exprs;
        let name = exprs.sum([(1, helper)], exprs.bounds(expr).min);
        (name, if exprs[expr].is_truth() { exprs.iff(name, expr) } else { exprs.equal(name, expr) })
    }

    fn add_helper(&mut self, size: u32, after: Vec<VarId>, stands_for: Option<Expr>) -> Expr {
        self.rules.helpers.push(Helper { after, is_last: false, stands_for });
        self.rules.values.push(ValueSet::range(0..size));
        let var = self.rules.exprs.new_var(size);
        self.rules.exprs.var(var)
    }

    fn simple(&mut self, expr: Expr) -> Result<Expr, Stop> {
        let lowered = self.lower(expr)?;
        Ok(self.name(lowered))
    }

    fn refuse(&mut self) {
        self.rules.refused.get_or_insert(self.source);
    }
}
