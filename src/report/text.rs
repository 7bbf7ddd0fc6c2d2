//! Answers for people: the verdict, the board, the variables that it does not show, the moves.

use itertools::Itertools;
use num_bigint::BigUint;

use super::scene::{Layout, Scene, cell_of};
use super::terminal::{Block, draw, styled};
use super::verdict;
use super::words::{LINE_WIDTH, columns, flow, plural, printable};
use crate::diagnostic::Diagnostic;
use crate::model::{Checked, Family, Model, Outcome, Pos, Query, Status, Value};

/// Lines that stand together. Blank lines part one paragraph from the next.
type Paragraph = Vec<String>;

pub struct Text<'a> {
    layout: Layout<'a>,
    colour: bool,
}

impl<'a> Text<'a> {
    pub fn new(layout: Layout<'a>, colour: bool) -> Self {
        Self { layout, colour }
    }

    pub fn answer(&self, outcome: &Outcome<Checked>) -> Result<String, Diagnostic> {
        let model = self.layout.model;
        let mut paragraphs = vec![self.summary(outcome)];
        paragraphs.extend(outcome.histogram.as_deref().map(|histogram| self.histogram(histogram)));
        match &outcome.solutions[..] {
            [one, other] if outcome.status == Status::Multiple => paragraphs.extend(self.comparison(one, other)?),
            solutions => {
                for solution in solutions {
                    paragraphs.extend(matches!(model.query, Query::Explore).then(|| vec!["a farthest state:".into()]));
                    paragraphs.extend(self.solution(solution, &[])?);
                }
            }
        }
        if let Some(miss) = &outcome.nearest_miss {
            let unmet = verdict::unmet(model, miss);
            let heading = format!("the nearest miss, which fails {}:", plural(unmet.len(), "condition"));
            let names =
                verdict::rule_names(unmet.into_iter()).into_iter().map(|name| format!("  {}", printable(&name)));
            paragraphs.push([heading].into_iter().chain(names).collect());
            paragraphs.extend(self.solution(miss, &[])?);
        }
        for (name, picture) in self.layout.pictures.iter().filter(|_| outcome.status == Status::Unsolvable) {
            let drawing = draw(&Scene::of_picture(picture), self.colour).lines;
            paragraphs.push([format!("{name}, as it was read:")].into_iter().chain(drawing).collect());
        }
        Ok(join(&paragraphs))
    }

    /// One of a stream of solutions, counted from 1, with a blank line after it.
    pub fn numbered(&self, number: u64, solution: &Checked) -> Result<String, Diagnostic> {
        Ok(join(&self.headed(number, solution, &[])?) + "\n")
    }

    /// The board, with the `marked` cells and those that variables hold standing out; then the other variables.
    pub fn state(&self, state: &[u32], marked: &[Pos]) -> Result<String, Diagnostic> {
        let tokens = self.layout.tokens(state).into_iter().flatten();
        let board = self.board(state, &marked.iter().copied().chain(tokens).collect_vec())?;
        Ok(join(&[board.map(|board| board.lines).unwrap_or_default(), variables(&self.layout, state)]))
    }

    fn summary(&self, outcome: &Outcome<Checked>) -> Paragraph {
        let model = self.layout.model;
        let mut lines = vec![styled(&verdict::headline(Some(model), outcome), "1", self.colour)];
        lines.extend(
            outcome.stopped.filter(|_| outcome.status != Status::Unknown).map(|stop| verdict::why_stopped(stop).into()),
        );
        lines.extend(outcome.bound.as_ref().map(|bound| verdict::bound(model, bound)));
        lines.extend(outcome.notes.iter().map(|note| format!("note: {}", printable(note))));
        lines
    }

    fn histogram(&self, histogram: &[(i64, BigUint)]) -> Paragraph {
        let (keys, counts) = super::histogram_titles(self.layout.model);
        let rows = histogram.iter().map(|(key, count)| (key.to_string(), count.to_string()));
        let rows = [(keys.into(), counts.into())].into_iter().chain(rows).collect_vec();
        let (left, right) = rows.iter().fold((0, 0), |(l, r), (key, count)| (key.len().max(l), count.len().max(r)));
        rows.iter().map(|(key, count)| format!("{key:>left$}  {count:>right$}")).collect()
    }

    fn comparison(&self, one: &Checked, other: &Checked) -> Result<Vec<Paragraph>, Diagnostic> {
        let model = self.layout.model;
        let cells = super::differing_cells(&self.layout, one, other)?;
        let difference = match (&one.moves, &other.moves) {
            (Some(a), Some(b)) => {
                vec![format!("they part at move {}", a.iter().zip(b).take_while(|(a, b)| a == b).count() + 1)]
            }
            _ if !cells.is_empty() => vec![format!("they differ at the {} marked", plural(cells.len(), "cell"))],
            _ => {
                let printed = model.families.iter().filter(|family| !family.hidden);
                let entries = printed.flat_map(|family| family.vars().enumerate().map(move |entry| (family, entry)));
                let differing = entries.filter(|(_, (_, var))| one.state[var.index()] != other.state[var.index()]);
                flow("they differ in ", differing.map(|(family, (offset, _))| family.entry_name(offset)), "")
            }
        };
        Ok([vec![difference], self.headed(1, one, &cells)?, self.headed(2, other, &cells)?].concat())
    }

    fn headed(&self, number: u64, solution: &Checked, marked: &[Pos]) -> Result<Vec<Paragraph>, Diagnostic> {
        let mut paragraphs = self.solution(solution, marked)?;
        let heading = format!("solution {number}:");
        match paragraphs.iter_mut().find(|paragraph| !paragraph.is_empty()) {
            Some(first) => first.insert(0, heading),
            None => paragraphs.push(vec![heading]),
        }
        Ok(paragraphs)
    }

    fn solution(&self, solution: &Checked, marked: &[Pos]) -> Result<Vec<Paragraph>, Diagnostic> {
        let last = self.board(&solution.state, marked)?;
        let variables = variables(&self.layout, &solution.state);
        let (Some(dynamics), Some(moves)) = (&self.layout.model.dynamics, &solution.moves) else {
            return Ok(vec![last.map(|board| board.lines).unwrap_or_default(), variables]);
        };
        // A `show` need only be defined in the states that the contract prints.
        let boards = match (self.board(&dynamics.start, &[]).ok().flatten(), last) {
            (Some(first), Some(last)) if first.width + last.width < LINE_WIDTH => first.leading_to(&last),
            (_, last) => last.map(|board| board.lines).unwrap_or_default(),
        };
        let digits = moves.len().to_string().len();
        let calls = moves.iter().zip(1..).map(|(&id, number)| format!("{number:>digits$}. {}", dynamics.call(id)));
        Ok(vec![boards, variables, columns(&calls.collect_vec())])
    }

    fn board(&self, state: &[u32], marked: &[Pos]) -> Result<Option<Block>, Diagnostic> {
        Ok(self.layout.scene(state)?.map(|mut scene| {
            scene.mark(marked.iter().copied());
            draw(&scene, self.colour)
        }))
    }
}

/// The variables that the board does not show.
pub fn variables(layout: &Layout, state: &[u32]) -> Vec<String> {
    layout.unshown.iter().flat_map(|family| variable(layout.model, family, state)).collect()
}

/// The values of one `var`, in the form that suits its indices.
pub fn variable(model: &Model, family: &Family, state: &[u32]) -> Vec<String> {
    let name = &family.name;
    let entries = || family.indices.iter().zip(family.vars().map(|var| model.value(var, state)));
    if family.arity > 0 && family.indices.iter().zip(1..).all(|(index, place)| *index == Value::Int(place)) {
        return flow(&format!("{name} = ["), entries().map(|(_, value)| value.to_string()), "]");
    }
    if let Some(grid) = &model.grid
        && family.indices.iter().map(cell_of).eq(grid.cells().map(Some))
    {
        let mut values = entries().map(|(_, value)| value.symbol());
        let symbols = grid.holes.iter().map(|&hole| if hole { None } else { values.next() }.unwrap_or_default());
        let drawing = draw(&Scene::of_symbols(grid.clone(), symbols), false).lines;
        return [format!("{name} =")].into_iter().chain(drawing.iter().map(|row| format!("  {row}"))).collect();
    }
    if family.arity > 0 && entries().all(|(_, value)| matches!(value, Value::Bool(_))) {
        let chosen = entries().filter(|(_, value)| **value == Value::Bool(true));
        return flow(&format!("{name} is true at ["), chosen.map(|(index, _)| index.to_string()), "]");
    }
    flow("", entries().enumerate().map(|(offset, (_, value))| format!("{} = {value}", family.entry_name(offset))), "")
}

fn join(paragraphs: &[Paragraph]) -> String {
    let text = |lines: &Paragraph| lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect::<String>();
    paragraphs.iter().filter(|lines| !lines.is_empty()).map(text).join("\n")
}
