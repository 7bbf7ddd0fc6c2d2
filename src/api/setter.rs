//! A setter's work: to make puzzles, to take out the clues that are not needed, and to solve by steps.

use std::ops::ControlFlow;
use std::sync::Arc;

use ahash::AHashSet;
use itertools::Itertools;

use super::{Compiled, Inputs, Instance, Puzzle};
use crate::compile::SettingValue;
use crate::control::{Control, Halt, Progress, Stop};
use crate::diagnostic::{Diagnostic, Source, error};
use crate::limits;
use crate::model::{
    Answer, Board, ClueSlot, Derivation, EngineName, Outcome, Picture, Pos, Size, Solution, State, Value, size_in_words,
};
use crate::report::{plural, verdict};
use crate::solve::{self, Attempt, Setter, Trimmed};
use crate::util::parallel;

/// After so many in a row that were made before, a small genre is taken to have no more.
const MOST_REPEATS: usize = 200;
/// Each thread makes at most so many before they are handed over.
const LONGEST_ROUND: usize = 8;

pub struct Order {
    pub size: Option<Size>,
    pub count: usize,
    /// Clues stand in opposite pairs.
    pub is_symmetric: bool,
}

impl Order {
    /// As in `10x10`.
    pub fn read_size(text: &str) -> Result<Size, &'static str> {
        let sides = text.split(['x', 'X', '×']).map(|side| side.trim().parse::<u32>().ok().filter(|&side| side > 0));
        match sides.map(|side| side.map(i64::from)).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[rows, cols]) => Ok([rows, cols, 1]),
            Some(&[rows, cols, layers]) => Ok([rows, cols, layers]),
            _ => Err("write rows and columns, such as 10x10; or for cubes layers too, such as 4x4x3"),
        }
    }
}

/// A puzzle that has one solution, compiled from its own text.
pub struct Made {
    pub inputs: Inputs,
    pub compiled: Compiled,
    pub answer: Answer,
    /// For each picture of clues, on one line.
    pub texts: Vec<String>,
}

impl Made {
    /// One of the texts as a block, if it would be read back the same that way; or else on its one line.
    pub fn rows(text: &str) -> Vec<&str> {
        if text.ends_with('/') || text.contains("//") { vec![text] } else { text.split('/').collect() }
    }
}

/// Why fewer were made than were ordered.
pub enum Shortfall {
    /// It is proven that there is none.
    Impossible(Diagnostic),
    NotFound(Diagnostic),
    Stopped(Stop),
}

pub struct Reduction {
    pub made: Made,
    /// The clues that could go, each by itself.
    pub redundant: Vec<(Pos, Value)>,
    /// How many there were, and how many are left.
    pub clues: [usize; 2],
}

impl Inputs {
    /// Whatever the file asks.
    pub fn asking_if_unique(&self) -> Self {
        let mut inputs = self.clone();
        inputs.request.query = Some(Source::new("the query", "solve unique"));
        inputs
    }

    fn replace(&mut self, name: &str, value: SettingValue) {
        self.request.settings.retain(|setting| setting.name != name);
        self.set(name, value);
    }
}

impl Puzzle {
    /// The rules without their clues.
    pub(super) fn genre(&self, inputs: &Inputs, control: &Control) -> Result<Compiled, Halt> {
        let mut open = inputs.clone();
        open.request.leaves_clues_open = true;
        open.compile(&self.program, control)
    }

    /// Hands each new puzzle to `take`. They depend on the seed alone.
    pub(crate) fn generate(
        &self,
        inputs: &Inputs,
        order: &Order,
        control: &Control,
        mut take: impl FnMut(Made) -> Result<(), Diagnostic>,
    ) -> Result<Option<Shortfall>, Halt> {
        let (inputs, own_size) = &self.sized(inputs.asking_if_unique(), order.size, control)?;
        let genre = self.genre(inputs, control)?;
        let (grid, slots) = (grid_of(&genre), &genre.genre.slots);
        order.size.map(|size| check_resized(&genre, inputs, size, *own_size)).transpose()?;
        genre.genre.check_spelling()?;
        let groups =
            if order.is_symmetric { opposites(slots, grid)? } else { (0..slots.len()).map(|it| vec![it]).collect() };
        let may_show = &|slot: &ClueSlot, clue: &Value| genre.genre.pictures[slot.picture].may_show(clue);
        let setter = Setter::new(&genre.model, slots, groups, may_show, control)?;
        let make = |number: usize| -> Result<Result<Made, Shortfall>, Halt> {
            Ok(match setter.make(inputs.seed.unwrap_or(1), number as u64)? {
                Attempt::Made(clues, solution) => Ok(self.with_clues(inputs, &genre, &clues, solution, control)?),
                Attempt::Unsolvable => Err(Shortfall::Impossible(no_solution(&genre, control))),
                Attempt::Ambiguous { twins, is_proven } => {
                    let why = verdict::twins(&genre.model, &twins, is_proven, order.is_symmetric);
                    Err(if is_proven { Shortfall::Impossible(why) } else { Shortfall::NotFound(why) })
                }
            })
        };
        let (mut seen, mut tried, mut repeats, mut stopped) = (AHashSet::new(), 0, 0, None);
        while seen.len() < order.count && stopped.is_none() {
            let (position, share) =
                (format!("{} of {} made", seen.len(), order.count), seen.len() as f64 / order.count as f64);
            control.report(Progress { position, states: 0, fraction: (order.count > 1).then_some(share) });
            let round = (rayon::current_num_threads() * tried.clamp(1, LONGEST_ROUND)).min(order.count - seen.len());
            let Ok(results) =
                parallel::try_map(tried..tried + round, true, |it| Ok::<_, std::convert::Infallible>(make(it)));
            tried += round;
            for result in results {
                match result {
                    Ok(Ok(made)) if seen.insert(made.texts.clone()) => repeats = take(made).map(|()| 0)?,
                    Ok(Ok(_)) if repeats < MOST_REPEATS => repeats += 1,
                    Ok(Ok(_)) => return Ok(Some(Shortfall::NotFound(no_more(seen.len())))),
                    Ok(Err(shortfall)) => return Ok(Some(shortfall)),
                    Err(Halt::Stopped(stop)) => stopped = Some(Shortfall::Stopped(stop)),
                    Err(mistakes) => return Err(mistakes),
                }
            }
        }
        Ok(stopped)
    }

    /// With the size that the pictures of clues had.
    fn sized(&self, mut inputs: Inputs, size: Option<Size>, control: &Control) -> Result<(Inputs, Option<Size>), Halt> {
        let Some([rows, cols, layers]) = size.map(|size| size.map(|it| it as usize)) else { return Ok((inputs, None)) };
        let positions = rows.saturating_mul(cols).saturating_mul(layers);
        if positions > limits::GRID.most {
            return Err(Diagnostic::error(limits::GRID.refusal()).into());
        }
        let blank = Arc::new(Picture { rows, cols, layers, symbols: vec![Value::text("."); positions].into() });
        let mut own_size = None;
        for name in self.program.clue_params() {
            if let Value::Picture(default) = self.program.parameter(name, &inputs.request, control)?.default {
                own_size = Some(default.size());
            }
            // At its own size it keeps its holes.
            if own_size != size || inputs.is_set(name) {
                inputs.replace(name, SettingValue::Value(Value::Picture(blank.clone())));
            }
        }
        Ok((inputs, own_size))
    }

    /// The checker sees the solution in the puzzle as a user would read it in.
    fn with_clues(
        &self,
        inputs: &Inputs,
        genre: &Compiled,
        clues: &[Option<Value>],
        solution: State,
        control: &Control,
    ) -> Result<Made, Halt> {
        let (grid, mut inputs, mut texts) = (grid_of(genre), inputs.clone(), Vec::new());
        for (number, picture) in genre.genre.pictures.iter().enumerate() {
            let blank = picture.blank(grid);
            let mut symbols = blank.symbols.to_vec();
            for (slot, clue) in genre.genre.slots.iter().zip(clues).filter(|(slot, _)| slot.picture == number) {
                clue.iter().zip(grid.position_index(slot.cell)).for_each(|(clue, at)| symbols[at] = clue.clone());
            }
            let text = picture.spelled(&Picture { symbols: symbols.into(), ..blank });
            inputs.replace(
                &picture.name,
                SettingValue::Text(Source::new(format!("{}, as it was made", picture.name), &*text)),
            );
            texts.push(text);
        }
        let mut compiled = inputs.compile(&self.program, control)?;
        compiled.warnings.extend(genre.genre.warning.clone());
        let solution = solve::checked(&compiled.model, &Solution::Arrangement(solution))?;
        compiled.model.board(&solution.state)?;
        let answer = Answer { engine: EngineName::Dfs, outcome: Outcome::found(vec![solution], 2) };
        Ok(Made { inputs, compiled, answer, texts })
    }
}

fn grid_of(genre: &Compiled) -> &Board {
    genre.model.grid.as_ref().expect("clues have a grid")
}

/// Whether all that had the clues' `own` size has followed them to the new one.
fn check_resized(genre: &Compiled, inputs: &Inputs, size: Size, own: Option<Size>) -> Result<(), Diagnostic> {
    let (has, wanted, clues) = (grid_of(genre).size(), size_in_words(size), &genre.genre.pictures[0].name);
    if has != size {
        return Err(error!("the grid is {}, whatever the size of its clues", size_in_words(has))
            .hint(format!("write `grid like {clues}`; or make the grid {wanted}, and leave out `--size`")));
    }
    let is_left = |picture: &Picture| own == Some(picture.size()) && own != Some(size);
    match genre.pictures.iter().find(|(name, picture)| is_left(picture) && !inputs.is_set(name)) {
        Some((name, left)) => Err(error!("`{name}` is still {}, and the grid is {wanted}", size_in_words(left.size()))
            .hint(format!("`--size` changes only the clues; give `{name}` a picture of the new size"))),
        None => Ok(()),
    }
}

fn opposites(slots: &[ClueSlot], grid: &Board) -> Result<Vec<Vec<usize>>, Diagnostic> {
    let half_turn = grid.symmetries().find(|isometry| isometry.reverses_all()).ok_or_else(|| {
        Diagnostic::error("this board has no centre, so its cells have no opposites")
            .hint("try another size, or leave out `--symmetric`")
    })?;
    let pair = |&slot: &usize| (slots[slot].picture, slots[slot].cell.min(half_turn.cell(slots[slot].cell)));
    let sorted = (0..slots.len()).sorted_by_key(pair).collect_vec();
    Ok(sorted.chunk_by(|a, b| pair(a) == pair(b)).map(<[usize]>::to_vec).collect())
}

fn no_solution(genre: &Compiled, control: &Control) -> Diagnostic {
    let title = format!("the rules have no solution on {}, even with no clues", size_in_words(grid_of(genre).size()));
    let error = Diagnostic::error(title).hint("try another `--size`, or loosen a rule");
    let tables = solve::PdbCache::default();
    let conflict = solve::conflict(solve::Job::new(&genre.model, EngineName::Dfs, control, &tables));
    let Some(Diagnostic { labels, notes, .. }) = conflict.as_ref().map(verdict::conflict) else { return error };
    Diagnostic { labels, notes, ..error }
}

fn no_more(made: usize) -> Diagnostic {
    error!("after {}, the next {MOST_REPEATS} were repeats", plural(made, "puzzle")).hint("a larger `--size` has more")
}

impl Instance<'_> {
    /// The answer to `solve unique`, and if it is `unique` the same puzzle with no clue to spare.
    pub fn reduce(&self, control: &Control) -> Result<(Answer, Option<Reduction>), Halt> {
        let genre = self.puzzle.genre(self.inputs, control)?;
        let answer = self.solve(control, |_| Ok(ControlFlow::Continue(())))?;
        let ([only], crate::model::Status::Unique) = (&answer.outcome.solutions[..], answer.outcome.status) else {
            return Ok((answer, None));
        };
        let (slots, mut rules) = (&genre.genre.slots, genre.model.clone());
        let clue =
            |slot: &ClueSlot| genre.genre.pictures[slot.picture].shown.get(slot.cell).filter(|it| !it.is_blank());
        let given = slots.iter().enumerate().filter_map(|(at, slot)| Some((at, clue(slot)?))).collect_vec();
        let demands = given.iter().map(|&(at, clue)| slots[at].demand(&mut rules.exprs, clue)).collect();
        let Trimmed { is_redundant, is_kept } = solve::trim(rules, demands, &only.state, control)?;
        let mut clues = vec![None; slots.len()];
        given
            .iter()
            .zip(is_kept)
            .filter(|(_, is_kept)| *is_kept)
            .for_each(|(&(at, clue), _)| clues[at] = Some(clue.clone()));
        let redundant = given.iter().zip(is_redundant).filter(|(_, is_redundant)| *is_redundant);
        let redundant = redundant.map(|(&(at, clue), _)| (slots[at].cell, clue.clone())).collect();
        let made = self.puzzle.with_clues(self.inputs, &genre, &clues, only.state.clone(), control)?;
        Ok((answer, Some(Reduction { made, redundant, clues: [given.len(), clues.iter().flatten().count()] })))
    }

    /// The answer to `solve unique`, and the steps to all that the solutions share. A limit leaves the steps so far.
    pub fn steps(&self, control: &Control) -> Result<(Answer, Derivation), Halt> {
        if self.model().dynamics.is_some() {
            let error = Diagnostic::error("`puz steps` is for puzzles with no moves");
            return Err(error.hint("`puz run` gives the moves, and `puz play` gives them as hints").into());
        }
        let (mut answer, mut derivation) =
            (self.solve(control, |_| Ok(ControlFlow::Continue(())))?, Derivation::default());
        if let (Some(first), None) = (answer.outcome.solutions.first(), answer.outcome.stopped) {
            answer.outcome.stopped = solve::derive(self.model(), &first.state, &mut derivation, control).err();
        }
        Ok((answer, derivation))
    }
}
