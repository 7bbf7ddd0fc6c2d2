//! What all solutions share: the backbone, by iterative tests (Janota, Lynce and Marques-Silva, "Algorithms for
//! Computing Backbones of Propositional Formulae", 2015). Each solution that turns up spares the tests that it passes.

use itertools::Itertools;

use super::{Premises, Reasoner};
use crate::control::{Control, Progress, Stop};
use crate::model::{Combine, Edge, Evaluator, Expr, Exprs, Family, Graph, Knowledge, Model, State, VarId};
use crate::technique::Threshold;

/// A puzzle that is nearly made has no more solutions than this, and to list them needs no questions.
const FEW: Threshold<usize> = Threshold { usual: 200, lowered: 1 };

/// Whether some solution...
#[derive(Clone, Copy)]
enum Question {
    /// gives a variable this value;
    Value(VarId, u32),
    /// gives a point of a partition this number;
    Number { partition: usize, point: usize, number: i64 },
    /// shows another symbol at this position;
    Symbol(usize),
    /// or differs on this mark.
    Mark(usize),
}

/// What the solutions so far show.
struct Survey<'a> {
    model: &'a Model,
    first: &'a State,
    board: Vec<String>,
    known: Knowledge,
}

/// `first` is a solution.
pub fn forced(model: &Model, first: &State, control: &Control) -> Result<Knowledge, Stop> {
    let mut survey = Survey::new(model, first);
    if !survey.list(control)? {
        survey.ask_of_values(control)?;
        // What the variables show is mostly settled by now.
        survey.ask_of_drawing(control)?;
    }
    Ok(survey.known)
}

/// The same, but only of the variables.
pub fn values(model: &Model, first: &State, control: &Control) -> Result<Vec<Vec<u32>>, Stop> {
    let mut survey = Survey::new(model, first);
    if !survey.list(control)? {
        survey.ask_of_values(control)?;
    }
    Ok(survey.known.values)
}

fn insert<T: Ord>(sorted: &mut Vec<T>, item: T) {
    if let Err(at) = sorted.binary_search(&item) {
        sorted.insert(at, item);
    }
}

impl<'a> Survey<'a> {
    fn new(model: &'a Model, first: &'a State) -> Self {
        let known = Knowledge {
            values: vec![Vec::new(); model.variables.len()],
            part_numbers: model.partitions().map(|family| vec![Vec::new(); family.keys().len()]).collect(),
            open_symbols: vec![false; model.grid.as_ref().map_or(0, |grid| grid.holes.len())],
            open_marks: vec![false; model.marks.len()],
        };
        let board = model.board(first).ok().flatten().into_iter().flatten().flatten().collect();
        let mut survey = Self { model, first, board, known };
        survey.observe(first);
        survey
    }

    fn observe(&mut self, solution: &State) {
        let (model, known) = (self.model, &mut self.known);
        known.values.iter_mut().zip(model.visible(solution)).for_each(|(values, value)| insert(values, value));
        for (family, points) in model.partitions().zip(&mut known.part_numbers) {
            points.iter_mut().zip(family.part_numbers(solution)).for_each(|(numbers, number)| insert(numbers, number));
        }
        let symbols = model.symbols(solution).into_iter().zip(&self.board);
        known
            .open_symbols
            .iter_mut()
            .zip(symbols)
            .for_each(|(is_open, (own, first))| *is_open |= own.as_ref() != Some(first));
        let [mut one, mut other] = [self.first, solution].map(|state| Evaluator::new(&model.exprs, state));
        for (is_open, (when, _)) in known.open_marks.iter_mut().zip(model.marks.iter()) {
            *is_open |= when.is_some_and(|when| one.holds(when) != other.holds(when));
        }
    }

    /// Gives whether it has seen all the solutions.
    fn list(&mut self, control: &Control) -> Result<bool, Stop> {
        let premises = Premises::new(self.model.clone(), Vec::new(), control)?;
        let mut reasoner = Reasoner::new(&premises, control)?;
        reasoner.forbid(self.first);
        reasoner.lean_to(self.first);
        for _ in 0..control.threshold(FEW) {
            let Ok(next) = reasoner.solve(&[])? else { return Ok(true) };
            self.observe(&next);
            reasoner.forbid(&next);
        }
        Ok(false)
    }

    fn is_answered(&self, question: Question) -> bool {
        match question {
            Question::Value(var, value) => self.known.values[var.index()].binary_search(&value).is_ok(),
            Question::Number { partition, point, number } => {
                self.known.part_numbers[partition][point].contains(&number)
            }
            Question::Symbol(at) => self.known.open_symbols[at],
            Question::Mark(at) => self.known.open_marks[at],
        }
    }

    fn ask_of_values(&mut self, control: &Control) -> Result<(), Stop> {
        let model = self.model;
        let of = |var| (0..model.exprs.domain_size(var)).map(move |value| Question::Value(var, value));
        let truth = |exprs: &mut Exprs, question| match question {
            Question::Value(var, value) => exprs.is(var, value),
            _ => unreachable!("only values are asked of"),
        };
        self.ask_all(model.visible_vars().flat_map(of).collect(), model.exprs.clone(), truth, control)
    }

    fn ask_of_drawing(&mut self, control: &Control) -> Result<(), Stop> {
        let model = self.model;
        let mut exprs = model.exprs.clone();
        let numbers = model.partitions().map(|family| part_numbers(&mut exprs, family)).collect_vec();
        let of_points = numbers.iter().enumerate().flat_map(|(partition, points)| {
            (0..points.len()).flat_map(move |point| {
                (1..=point as i64 + 1).map(move |number| Question::Number { partition, point, number })
            })
        });
        let symbols = (0..self.board.len()).map(Question::Symbol);
        let questions = of_points.chain(symbols).chain((0..model.marks.len()).map(Question::Mark)).collect_vec();
        let drawn = model.partitions().position(|it| model.drawn_family().is_some_and(|drawn| std::ptr::eq(it, drawn)));
        let same = model.shows(&mut exprs, &self.board, drawn.map_or(&[], |at| &numbers[at]));
        let mut first = Evaluator::new(&model.exprs, self.first);
        let truth = |exprs: &mut Exprs, question| match question {
            Question::Number { partition, point, number } => exprs.within(numbers[partition][point], number, number),
            Question::Symbol(at) => exprs.not(same[at]),
            Question::Mark(at) => match model.marks[at].0.unwrap_or(Expr::TRUE) {
                when if first.holds(when) => exprs.not(when),
                when => when,
            },
            Question::Value(var, value) => exprs.is(var, value),
        };
        self.ask_all(questions, exprs, truth, control)
    }

    fn ask_all(
        &mut self,
        mut questions: Vec<Question>,
        mut exprs: Exprs,
        mut truth: impl FnMut(&mut Exprs, Question) -> Expr,
        control: &Control,
    ) -> Result<(), Stop> {
        questions.retain(|&question| !self.is_answered(question));
        let truths = questions.iter().map(|&question| truth(&mut exprs, question)).collect_vec();
        if truths.iter().all(|&truth| truth == Expr::FALSE) {
            return Ok(());
        }
        let premises = Premises::new(Model { exprs, ..self.model.clone() }, truths, control)?;
        let mut reasoner = Reasoner::new(&premises, control)?;
        for (at, &question) in questions.iter().enumerate() {
            if self.is_answered(question) {
                continue;
            }
            let position = format!("testing value {} of {}", at + 1, questions.len());
            control.report(Progress { position, states: reasoner.cdcl.decisions(), fraction: None });
            match reasoner.solve(&[reasoner.switches[at]])? {
                Ok(solution) => self.observe(&solution),
                Err(_) => reasoner.fix(!reasoner.switches[at]),
            }
        }
        Ok(())
    }
}

/// For each point, the number of its part: how many parts begin no later than its own.
fn part_numbers(exprs: &mut Exprs, family: &Family) -> Vec<Expr> {
    let count = family.keys().len();
    let ends = family.joined_entries().into_iter().map(|[a, b]| [a.min(b) as u32, a.max(b) as u32]);
    let edges = ends.zip(family.vars()).map(|(ends, var)| Edge { ends, present: exprs.is(var, 1) }).collect_vec();
    let (graph, earliness) = (exprs.graph(Graph::of_edges(count, edges)), |point: usize| (count - point) as i64);
    let weights = (0..count).map(|point| exprs.constant(earliness(point))).collect();
    let weighing = exprs.weighing(graph, Combine::Max, weights);
    let beginnings = (0..count).map(|point| exprs.region(weighing, point as u32)).collect_vec();
    let number = |point: usize| {
        let counts = (0..=point).map(|first| {
            let both = [first, point].map(|it| exprs.within(beginnings[it], 0, earliness(first)));
            exprs.and(both)
        });
        let counts = counts.collect_vec();
        exprs.count(counts)
    };
    (0..count).map(number).collect()
}
