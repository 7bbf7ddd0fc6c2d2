//! A file of pictures, each on a line or in a block of rows, among titles and comments.

mod blocks;
pub mod drawing;
pub mod line;
mod plan;
pub mod rows;

use std::collections::VecDeque;

use itertools::Itertools;

use self::blocks::Block;
use self::drawing::Drawing;
use self::plan::Plan;
use super::foreign;
use crate::input::entry::{Entries, Entry};
use crate::input::reading::Reading;
use crate::input::template::Template;
use crate::input::text::{Lines, TextLine, lines, sample};
use crate::limits;

/// A paragraph is taken in parts of about this many lines, since it may be the whole file.
const PART_LINES: usize = 1 << 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Lines,
    Blocks,
    /// A line that has as many symbols as the default is a picture; other lines are rows.
    Either,
}

pub fn read<'a>(text: &'a str, template: Template, reading: &'a Reading, layout: Layout) -> Entries<'a> {
    let plan = match Plan::of(sample(text), template, reading, layout) {
        Ok(plan) => plan,
        Err(bad) => return bad.alone(),
    };
    let template = plan.template.clone();
    let (mut pieces, bands) = (Pieces::new(text, plan.clone()).peekable(), plan.bands);
    let drawings = std::iter::from_fn(move || {
        let mut block = match pieces.next()? {
            Piece::Block(block) => block,
            Piece::Line(drawing) => return Some(drawing),
        };
        let mut joined = 1;
        while block.lacks_rows(reading.named).unwrap_or(joined < bands)
            && let Some(Piece::Block(below)) =
                pieces.next_if(|next| matches!(next, Piece::Block(below) if block.may_take(below)))
        {
            block.lines.extend(below.lines);
            joined += 1;
        }
        Some(block.drawing(&plan.template))
    });
    drawing::entries(drawings, template, reading, layout == Layout::Blocks)
}

enum Piece<'a> {
    /// What is settled already: a picture on one line, or a fault.
    Line(Result<Drawing, Entry>),
    Block(Block<'a>),
}

/// A line that is no remark, and the picture that it holds by itself.
type Candidate<'a> = (TextLine<'a>, Option<Result<String, String>>);

/// Goes through the paragraphs: the runs of lines between blank lines and remarks.
struct Pieces<'a> {
    lines: Lines<'a>,
    plan: Plan,
    /// The part of a paragraph that is not yet cut into pieces.
    pending: Vec<Candidate<'a>>,
    /// Whether pictures on lines came before it in its paragraph.
    follows_lines: bool,
    ready: VecDeque<Piece<'a>>,
}

impl<'a> Pieces<'a> {
    fn new(text: &'a str, plan: Plan) -> Self {
        Self { lines: lines(text), plan, pending: Vec::new(), follows_lines: false, ready: VecDeque::new() }
    }

    /// Reads the next part of a paragraph. Returns whether the paragraph goes on, or `None` at the end of the file.
    fn fill(&mut self) -> Option<bool> {
        let enough = PART_LINES.max(2 * self.pending.len());
        while self.pending.len() < enough {
            let Some(line) = self.lines.next() else { return (!self.pending.is_empty()).then_some(false) };
            match self.plan.candidate(line) {
                Some(candidate) => self.pending.push(candidate),
                None => return Some(false),
            }
        }
        Some(true)
    }

    fn cut(&mut self, goes_on: bool) {
        let (mut part, template) = (std::mem::take(&mut self.pending), &self.plan.template);
        let are_lines = self.follows_lines || self.plan.are_lines(&part);
        if are_lines {
            // A title stays with the picture under it.
            let last = part.iter().rposition(|(_, whole)| whole.is_some()).filter(|_| goes_on);
            self.pending = part.split_off(last.map_or(part.len(), |last| last + 1));
            self.ready.extend(line::drawings(part, self.follows_lines, template).map(Piece::Line));
        } else {
            let lines = part.iter().map(|(line, _)| *line).collect_vec();
            let mut blocks = blocks::cut(&lines, template, self.plan.is_stacked);
            if let Some(first) = blocks.pop_if(|_| goes_on).map(|last| last.first_line()) {
                self.pending = part.split_off(lines.partition_point(|line| line.number < first.number));
            }
            self.ready.extend(blocks.into_iter().map(Piece::Block));
        }
        if self.pending.len() > limits::ENTRY_LINES.most {
            let why = format!("{}; `--format lines` reads a puzzle from each", limits::ENTRY_LINES.refusal());
            self.ready.push_back(Piece::Line(Err(Entry::bad(self.pending[0].0.place(), why))));
            self.pending.clear();
            self.lines.by_ref().take_while(|line| !line.is_blank()).for_each(drop);
        }
        self.follows_lines = are_lines && goes_on;
    }
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Piece<'a>;

    fn next(&mut self) -> Option<Piece<'a>> {
        while self.ready.is_empty() {
            let goes_on = self.fill()?;
            self.cut(goes_on);
        }
        self.ready.pop_front()
    }
}

impl Plan {
    /// `None` for a blank line or a remark.
    fn candidate<'a>(&self, line: TextLine<'a>) -> Option<Candidate<'a>> {
        let template = &self.template;
        if line.is_blank() || template.is_slashed_comment(line.text) {
            return None;
        }
        if template.parts_layers(line.text) {
            return Some((line, None));
        }
        let whole = foreign::game_id(line.text).map(Err).or_else(|| line::whole(line.text, template, self.style));
        (whole.is_some() || !template.is_remark(line.text)).then_some((line, whole))
    }

    fn are_lines(&self, paragraph: &[Candidate]) -> bool {
        let template = &self.template;
        let is_of_other_size =
            |(line, _): &Candidate| blocks::size(line.text).is_some_and(|(a, b)| a * b != template.size());
        let is_too_wide = |(line, _): &Candidate| line.text.len() > 2 * template.cols + 8;
        match self.layout {
            Layout::Lines => true,
            Layout::Blocks => false,
            Layout::Either if paragraph.first().is_some_and(is_of_other_size) => false,
            Layout::Either => {
                paragraph.iter().any(|(_, whole)| whole.is_some())
                    || (self.is_mostly_lines && paragraph.iter().all(is_too_wide))
            }
        }
    }
}
