//! Answers for people: the verdict, the board, the variables that it does not show, the moves.

use itertools::Itertools;
use num_bigint::BigUint;

use super::scene::SceneLayout;
use super::terminal::{TextBlock, Viewport, draw, plain, styled};
use super::words::{LINE_WIDTH, columns, flow, plural, printable};
use super::{deductions, variables, verdict};
use crate::diagnostic::Diagnostic;
use crate::model::{Checked, Family, Outcome, Pos, Query, Status, Value};

/// Lines that stand together. Blank lines part one paragraph from the next.
type Paragraph = Vec<String>;

pub struct TextReport<'a> {
    pub layout: SceneLayout<'a>,
    colour: bool,
}

impl<'a> TextReport<'a> {
    pub fn new(layout: SceneLayout<'a>, colour: bool) -> Self {
        Self { layout, colour }
    }

    pub fn answer(&self, outcome: &Outcome<Checked>) -> Result<String, Diagnostic> {
        let model = self.layout.model;
        let mut summary = verdict::summary(Some(model), outcome);
        summary[0] = styled(&summary[0], "1", self.colour);
        let mut paragraphs = vec![summary];
        paragraphs.extend(outcome.histogram.as_deref().map(|histogram| self.histogram(histogram)));
        match &outcome.solutions[..] {
            [one, other] if outcome.status == Status::Multiple => paragraphs.extend(self.comparison(one, other)?),
            [one] if let Some(known) = &outcome.forced => {
                let scene = self.layout.scene_knowing(&one.state, Some(known))?;
                paragraphs.extend(scene.map(|scene| draw(&scene, self.colour, Viewport::UNBOUNDED).lines));
                paragraphs.extend(deductions::open_values(&self.layout, known));
            }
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
            let symbols = picture.symbols.iter().map(Value::symbol).collect();
            let drawing = plain(self.layout.tiling_of(picture), picture.size(), symbols, self.colour);
            paragraphs.push([format!("{name}, as it was read:")].into_iter().chain(drawing).collect());
        }
        Ok(join(&paragraphs))
    }

    /// One of a stream of solutions, counted from 1, with a blank line after it.
    pub fn numbered(&self, number: u64, solution: &Checked) -> Result<String, Diagnostic> {
        Ok(join(&self.headed(number, solution, &[])?) + "\n")
    }

    /// A solution with no heading.
    pub fn lone(&self, solution: &Checked, marked: &[Pos]) -> Result<String, Diagnostic> {
        Ok(join(&self.solution(solution, marked)?))
    }

    /// The board, with the `marked` cells and those that variables hold standing out; then the other variables. It also
    /// tells whether some of the board is out of sight.
    pub fn state(&self, state: &[u32], marked: &[Pos], viewport: Viewport) -> Result<(String, bool), Diagnostic> {
        let variables = variables::unshown(&self.layout, state);
        // The variables may take up to a third of the lines.
        let below = (variables.len() + usize::from(!variables.is_empty())).min(viewport.lines / 3);
        let Some(board) = self.board_within(state, marked, Viewport { lines: viewport.lines - below, ..viewport })?
        else {
            return Ok((join(&[variables]), false));
        };
        let room = viewport.lines.saturating_sub(board.lines.len() + 1);
        Ok((join(&[board.lines, variables.into_iter().take(room).collect()]), board.is_cropped))
    }

    /// The variables that the board does not show.
    #[cfg(feature = "playground")]
    pub fn beside_board(&self, state: &[u32]) -> String {
        self.layout.model.grid.as_ref().map_or(String::new(), |_| join(&[variables::unshown(&self.layout, state)]))
    }

    fn histogram(&self, histogram: &[(i64, BigUint)]) -> Paragraph {
        let (keys, counts) = super::histogram_titles(self.layout.model);
        let rows =
            histogram.iter().map(|(key, count)| (self.layout.model.query.key(*key).to_string(), count.to_string()));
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
                flow("they differ in ", differing.map(|(family, (offset, _))| family.var_name(offset)), "")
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
        let (Some(dynamics), Some(moves)) = (&self.layout.model.dynamics, &solution.moves) else {
            return Ok(vec![
                last.map(|board| board.lines).unwrap_or_default(),
                variables::unshown(&self.layout, &solution.state),
            ]);
        };
        // A `show` need only be defined in the states that the contract prints.
        let boards = match (self.board(&dynamics.start, &[]).ok().flatten(), last) {
            (Some(first), Some(last)) if first.width + last.width < LINE_WIDTH => first.leading_to(&last),
            (_, last) => last.map(|board| board.lines).unwrap_or_default(),
        };
        let digits = moves.len().to_string().len();
        let calls = moves.iter().zip(1..).map(|(&id, number)| format!("{number:>digits$}. {}", dynamics.call(id)));
        Ok(vec![boards, self.changes(&dynamics.start, &solution.state), columns(&calls.collect_vec())])
    }

    /// The variables that the board does not show, as `name = first → last`. Beside a board, only those that changed.
    fn changes(&self, first: &[u32], last: &[u32]) -> Paragraph {
        let model = self.layout.model;
        let change = |family: &&Family| {
            let [before, after] = [first, last].map(|state| variables::lines(model, family, state));
            let opening = format!("{} = ", family.name);
            match (&before[..], after.iter().exactly_one().ok().and_then(|line| line.strip_prefix(&opening))) {
                _ if before == after && model.grid.is_some() => Vec::new(),
                ([before], Some(value)) if before.len() + value.len() < LINE_WIDTH => {
                    vec![format!("{before} → {value}")]
                }
                _ => after,
            }
        };
        self.layout.unshown.iter().flat_map(change).collect()
    }

    fn board(&self, state: &[u32], marked: &[Pos]) -> Result<Option<TextBlock>, Diagnostic> {
        self.board_within(state, marked, Viewport::UNBOUNDED)
    }

    fn board_within(&self, state: &[u32], marked: &[Pos], viewport: Viewport) -> Result<Option<TextBlock>, Diagnostic> {
        Ok(self.layout.scene(state)?.map(|mut scene| {
            let walkers =
                self.layout.tokens(state).into_iter().flatten().filter(|_| self.layout.model.dynamics.is_some());
            scene.mark(marked.iter().copied().chain(walkers));
            draw(&scene, self.colour, viewport)
        }))
    }
}

fn join(paragraphs: &[Paragraph]) -> String {
    let text = |lines: &Paragraph| lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect::<String>();
    paragraphs.iter().filter(|lines| !lines.is_empty()).map(text).join("\n")
}
