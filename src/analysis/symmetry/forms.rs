//! Compares expressions with their images by giving each a numbered normal form.
//!
//! Equal forms always mean equal functions. The forms ignore what a symmetry is bound to disturb: the order of
//! operands, the codes that stand for cells, the numbering of a graph's points and the direction of a line.

use std::mem::{Discriminant, discriminant};

use ahash::AHashMap;
use itertools::Itertools;

use super::Substitution;
use crate::control::{Control, Stop};
use crate::model::{Directed, Expr, Exprs, Graph, Linear, Node, Shape, VarId};

/// Functions of one variable are compared value by value up to this size of domain.
const TABULATED_DOMAIN: u32 = 4096;

pub type NormalForm = i64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FormKind {
    Node(Discriminant<Node>),
    Table,
    Equality,
    Part,
}

pub type Numbering = AHashMap<(FormKind, Vec<i64>), NormalForm>;

/// Whether a total symmetry maps the set of `roots` onto itself.
pub fn agree(exprs: &Exprs, symmetry: &Substitution, roots: &[Expr], control: &Control) -> Result<bool, Stop> {
    let reachable = exprs.reachable(roots.iter().copied());
    let mut numbering = Numbering::new();
    let mut sides = Vec::new();
    for symmetry in [None, Some(symmetry)] {
        let Some(forms) = of_each(exprs, symmetry, &reachable, &mut numbering, control)? else { return Ok(false) };
        sides.push(roots.iter().map(|root| forms[root.index()]).sorted_unstable().dedup().collect_vec());
    }
    Ok(sides[0] == sides[1])
}

/// By `Expr::index`, the forms of the images of `reachable`, in which operands come first.
pub fn of_each(
    exprs: &Exprs,
    symmetry: Option<&Substitution>,
    reachable: &[Expr],
    numbering: &mut Numbering,
    control: &Control,
) -> Result<Option<Vec<NormalForm>>, Stop> {
    let forms = vec![0; reachable.last().map_or(0, |last| last.index() + 1)];
    let mut side = Forms { exprs, symmetry, numbering, forms, ranks: AHashMap::new() };
    for &expr in reachable {
        control.check()?;
        let Some(form) = side.form(expr) else { return Ok(None) };
        side.forms[expr.index()] = form;
    }
    Ok(Some(side.forms))
}

struct Forms<'a> {
    exprs: &'a Exprs,
    symmetry: Option<&'a Substitution>,
    numbering: &'a mut Numbering,
    forms: Vec<NormalForm>,
    /// For each graph, the number that each point has in its form.
    ranks: AHashMap<Expr, Vec<i64>>,
}

impl Forms<'_> {
    fn number(&mut self, kind: FormKind, parts: Vec<i64>) -> NormalForm {
        let next = self.numbering.len() as NormalForm;
        *self.numbering.entry((kind, parts)).or_insert(next)
    }

    fn of(&self, expr: Expr) -> NormalForm {
        self.forms[expr.index()]
    }

    fn listed(&self, exprs: &[Expr]) -> Vec<NormalForm> {
        exprs.iter().map(|&expr| self.of(expr)).collect()
    }

    fn sorted(&self, exprs: &[Expr]) -> Vec<NormalForm> {
        exprs.iter().map(|&expr| self.of(expr)).sorted_unstable().collect()
    }

    fn image(&self, var: VarId, value: u32) -> Option<(VarId, u32)> {
        self.symmetry.map_or(Some((var, value)), |symmetry| symmetry.image(var, value))
    }

    fn keeps_values(&self, var: VarId) -> bool {
        self.symmetry.is_none_or(|symmetry| symmetry.values.get(var.index()).is_some_and(Option::is_none))
    }

    /// The image of the variable that a number reads alone, and the number for each value of that image.
    fn table(&self, number: Expr) -> Option<(VarId, Vec<i64>)> {
        let var = self.exprs.sole_var(number).filter(|&var| self.exprs.domain_size(var) <= TABULATED_DOMAIN)?;
        let mut table = vec![0; self.exprs.domain_size(var) as usize];
        for value in 0..self.exprs.domain_size(var) {
            *table.get_mut(self.image(var, value)?.1 as usize)? = self.exprs.value_when(&self.exprs[number], value);
        }
        Some((self.image(var, 0)?.0, table))
    }

    fn form(&mut self, expr: Expr) -> Option<NormalForm> {
        let node = &self.exprs[expr];
        if !matches!(node, Node::In(..) | Node::Graph(_) | Node::Weighing(_))
            && let Some((var, mut table)) = self.table(expr)
        {
            table.push(var.0.into());
            return Some(self.number(FormKind::Table, table));
        }
        let parts = match node {
            Node::Const(number) => vec![*number],
            Node::Var(var) => {
                if !self.keeps_values(*var) {
                    return None;
                }
                vec![self.image(*var, 0)?.0.0.into()]
            }
            Node::In(var, values) => {
                let image = if self.keeps_values(*var) {
                    Some(values.clone())
                } else {
                    values.iter().map(|value| Some(self.image(*var, value)?.1)).collect()
                };
                let ends = image?.ranges().flat_map(|range| [range.start, range.end]).collect_vec();
                ends.into_iter().chain([self.image(*var, 0)?.0.0]).map(i64::from).collect()
            }
            Node::Not(a) | Node::Abs(a) => vec![self.of(*a)],
            Node::And(all) | Node::Or(all) | Node::Min(all) | Node::Max(all) => self.sorted(all),
            Node::Iff(a, b) | Node::Mul(a, b) => self.sorted(&[*a, *b]),
            Node::Div(a, b) | Node::Mod(a, b) => self.listed(&[*a, *b]),
            Node::Sum(sum) => self.terms(sum, 1).into_iter().chain([sum.constant]).collect(),
            Node::Within(number, min, max) => match &self.exprs[*number] {
                Node::Sum(sum) => match self.equality(sum, *min, *max) {
                    Some(classes) => return Some(self.number(FormKind::Equality, classes)),
                    None => {
                        let bounded = |sign: i64, ends: [i64; 3]| {
                            self.terms(sum, sign).into_iter().chain(ends.map(|end| end.wrapping_mul(sign))).collect()
                        };
                        Vec::min(bounded(1, [sum.constant, *min, *max]), bounded(-1, [sum.constant, *max, *min]))
                    }
                },
                _ => vec![self.of(*number), *min, *max],
            },
            Node::Lookup(index, table) => table.iter().copied().chain([self.of(*index)]).collect(),
            Node::Select(index, options) => self.listed(options).into_iter().chain([self.of(*index)]).collect(),
            Node::Distinct(items) => self.distinct(items),
            Node::Runs(items, lengths) => {
                let line = |items: Vec<NormalForm>, lengths: Vec<i64>| [items, vec![-1], lengths].concat();
                let (items, lengths) = (self.listed(items), lengths.iter().map(|&length| length.into()).collect_vec());
                let backwards = line(items.iter().rev().copied().collect(), lengths.iter().rev().copied().collect());
                line(items, lengths).min(backwards)
            }
            Node::Graph(graph) => self.graph(expr, graph),
            Node::Shape(graph, shape) => {
                let ends = |a: u32, b: u32| [a, b].map(|end| self.ranks[graph][end as usize]).into_iter().sorted();
                let question = match *shape {
                    Shape::Connected => vec![0],
                    Shape::Loop => vec![1],
                    Shape::Acyclic => vec![2],
                    Shape::Path(a, b) => [3].into_iter().chain(ends(a, b)).collect(),
                    Shape::Reach(a, b) => [4].into_iter().chain(ends(a, b)).collect(),
                    Shape::Directed(shape) => self.arrows(*graph, shape),
                };
                [vec![self.of(*graph)], question].concat()
            }
            Node::Weighing(weighing) => {
                let weights = self.ranks[&weighing.graph].iter().zip(self.listed(&weighing.weights)).sorted();
                weights.map(|(_, weight)| weight).chain([weighing.combine as i64, self.of(weighing.graph)]).collect()
            }
            Node::Region(weighing, point) => {
                vec![self.of(*weighing), self.ranks[&self.exprs.as_weighing(*weighing).graph][*point as usize]]
            }
        };
        Some(self.number(FormKind::Node(discriminant(node)), parts))
    }

    /// The question, and then the directions that the form of the graph leaves out.
    fn arrows(&self, graph: Expr, shape: Directed) -> Vec<i64> {
        let rank = |point: u32| self.ranks[&graph][point as usize];
        let question = match shape {
            Directed::Acyclic => [5, 0, 0],
            Directed::Loop => [6, 0, 0],
            Directed::Path(a, b) => [7, rank(a), rank(b)],
            Directed::Reach(a, b) => [8, rank(a), rank(b)],
        };
        let arrows = self.exprs.as_graph(graph).edges.iter();
        let arrows = arrows.map(|arrow| [rank(arrow.ends[0]), rank(arrow.ends[1]), self.of(arrow.present)]);
        [question].into_iter().chain(arrows.sorted()).flatten().collect()
    }

    fn terms(&self, sum: &Linear, sign: i64) -> Vec<i64> {
        sum.terms.iter().map(|&(factor, term)| [self.of(term), factor.wrapping_mul(sign)]).sorted().flatten().collect()
    }

    /// An equation between functions of two variables, as the classes of their values that agree.
    fn equality(&mut self, sum: &Linear, min: i64, max: i64) -> Option<Vec<NormalForm>> {
        let [(a, left), (b, right)] = sum.terms[..] else { return None };
        let (left, right) = (self.table(left).filter(|_| min == max)?, self.table(right)?);
        let rest = i128::from(min) - i128::from(sum.constant);
        let sides = [(left, i128::from(a), 0), (right, -i128::from(b), rest)];
        let cases = sides.iter().flat_map(|((var, table), factor, offset)| {
            (0..).zip(table).map(move |(at, &entry)| (factor * i128::from(entry) + offset, [0, var.0.into(), at]))
        });
        (sides[0].0.0 != sides[1].0.0).then(|| self.classes(cases.collect()))
    }

    fn distinct(&mut self, items: &[(Expr, Expr)]) -> Vec<i64> {
        let mut cases = Vec::new();
        for &(guard, number) in items {
            let guard = self.of(guard);
            if let Some(value) = self.exprs.as_const(number) {
                cases.push((value.into(), [guard, -1, 0]));
            } else if let Some((var, table)) = self.table(number) {
                cases.extend((0..).zip(table).map(|(at, entry)| (entry.into(), [guard, var.0.into(), at])));
            } else {
                let items = items.iter().map(|&(guard, number)| [self.of(guard), self.of(number)]);
                return items.sorted().flatten().chain([-1]).collect();
            }
        }
        self.classes(cases)
    }

    /// Groups cases by their number, and forgets the numbers and the cases that share theirs with no other.
    fn classes(&mut self, mut cases: Vec<(i128, [i64; 3])>) -> Vec<NormalForm> {
        cases.sort_unstable();
        let shared = cases.chunk_by(|a, b| a.0 == b.0).filter(|class| class.len() > 1);
        let parts = shared.map(|class| self.number(FormKind::Part, class.iter().flat_map(|case| case.1).collect()));
        parts.sorted().collect()
    }

    /// The whole graph, with its points ordered by what lies around them.
    fn graph(&mut self, expr: Expr, graph: &Graph) -> Vec<i64> {
        const ROUNDS: usize = 3;
        let mut labels = self.listed(&graph.points);
        for _ in 0..ROUNDS {
            let mut around = vec![Vec::new(); labels.len()];
            for edge in &graph.edges {
                let [a, b] = edge.ends.map(|end| end as usize);
                around[a].push([self.of(edge.present), labels[b]]);
                around[b].push([self.of(edge.present), labels[a]]);
            }
            for (label, around) in labels.iter_mut().zip(around) {
                *label = self.number(FormKind::Part, around.into_iter().sorted().flatten().chain([*label]).collect());
            }
        }
        let order = (0..labels.len()).sorted_by_key(|&point| labels[point]).collect_vec();
        let mut ranks = vec![0; order.len()];
        (0..).zip(&order).for_each(|(rank, &point)| ranks[point] = rank);
        let edges = graph.edges.iter().map(|edge| {
            let [a, b] = edge.ends.map(|end| ranks[end as usize]);
            [a.min(b), a.max(b), self.of(edge.present)]
        });
        let points = order.iter().map(|&point| self.of(graph.points[point]));
        let form = points.chain([-1]).chain(edges.sorted().flatten()).collect();
        self.ranks.insert(expr, ranks);
        form
    }
}
