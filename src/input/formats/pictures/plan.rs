//! What the first lines of a file of pictures say about all of it.

use itertools::Itertools;

use super::line::{self, Style};
use super::{Candidate, Layout, Piece, Pieces, blocks, drawing, rows};
use crate::input::entry::Entry;
use crate::input::reading::{Reading, Wanted};
use crate::input::template::Template;
use crate::input::text::{lines, mostly, usual, width};

#[derive(Clone)]
pub struct Plan {
    pub template: Template,
    pub layout: Layout,
    pub style: Style,
    pub is_mostly_lines: bool,
    /// A block may hold pictures for several parameters, each written in its own way.
    pub is_stacked: bool,
    /// How many blocks make one picture.
    pub bands: usize,
}

impl Plan {
    pub fn of(sample: &str, template: Template, reading: &Reading, layout: Layout) -> Result<Self, Entry> {
        let content = lines(sample).filter(|line| !line.is_blank() && !template.is_remark(line.text));
        let content = content.map(|line| template.less_comment(line.text)).filter(|text| !template.may_be_remark(text));
        let content = content.collect_vec();
        let count = usual(content.iter().map(|text| width(text))).filter(|_| layout == Layout::Lines);
        let template = count.and_then(|count| template.squared(count)).unwrap_or(template);
        let style = Style {
            is_numbered: layout != Layout::Blocks && is_numbered(&content, &template, reading.wanted, layout),
            has_signs: content.is_empty(),
            has_solutions: lines(sample).any(|line| line::has_solution(line.text, &template)),
        };
        let is_stacked = reading.named > 1;
        let mut plan = Self { template, layout, style, is_mostly_lines: false, is_stacked, bands: 1 };
        if layout == Layout::Either {
            plan.choose_layout(sample, reading)?;
        }
        let shape = |piece: Piece| match piece {
            Piece::Block(block) if block.size.is_none() => Some(rows::cut(&block.lines, &plan.template).shape()),
            _ => None,
        };
        let shapes = Pieces::new(sample, plan.clone()).filter_map(shape).collect_vec();
        Ok(Self { bands: drawing::bands(&shapes, &plan.template, reading), ..plan })
    }

    /// Nine lines of nine symbols are nine 3 by 3 pictures, or one 9 by 9 picture.
    fn choose_layout(&mut self, sample: &str, reading: &Reading) -> Result<(), Entry> {
        let (template, candidates) = (&self.template, lines(sample).map(|line| self.candidate(line)).collect_vec());
        let paragraphs = candidates.split(Option::is_none).filter(|lines| !lines.is_empty());
        let paragraphs = paragraphs.map(|lines| lines.iter().flatten().collect_vec()).collect_vec();
        let is_whole = |(_, whole): &&Candidate| whole.is_some();
        let is_row = |(line, whole): &&Candidate| {
            whole.is_some() || !(template.may_be_remark(line.text) || blocks::size(line.text).is_some())
        };
        let rows = paragraphs.iter().flatten().copied().filter(is_row).collect_vec();
        // Only a line of bare symbols can be a row.
        let is_no_row = |(line, whole): &&Candidate| match whole {
            Some(Ok(text)) => text.contains('/') || (!text.contains(' ') && template.less_comment(line.text) != text),
            other => other.is_some(),
        };
        let is_one = reading.wanted == Wanted::One;
        let is_parted = paragraphs.len() > 1 && paragraphs.iter().all(|lines| lines.len() > reading.named);
        let could_be_blocks =
            template.is_small() && !self.style.is_numbered && !rows.iter().any(is_no_row) && (is_one || is_parted);
        let has_block = paragraphs.iter().any(|lines| !lines.iter().any(is_whole));
        self.is_mostly_lines = mostly(rows.iter().map(is_whole));
        if could_be_blocks && if is_one { rows.len() > reading.named } else { has_block } {
            self.layout = Layout::Blocks;
        } else if could_be_blocks && !is_one && paragraphs.iter().all(|lines| lines.len() == template.size()) {
            let why =
                "each line could be a puzzle, or each block; say which with `--format lines` or `--format blocks`";
            return Err(Entry::bad(paragraphs[0][0].0.place(), why));
        }
        Ok(())
    }
}

/// Whether the lines begin with bare numbers that count them, and so have a symbol too many.
fn is_numbered(content: &[&str], template: &Template, wanted: Wanted, layout: Layout) -> bool {
    let is_one_over = |text: &&str| text.split_whitespace().count() == template.size() + 1;
    let numbers = content.iter().filter_map(|text| Some(line::numbered(text)?.number)).collect_vec();
    let steps = || numbers.iter().tuple_windows().map(|(last, next)| next.checked_sub(*last).unwrap_or(0));
    let counts = numbers.len() == content.len()
        && steps().all(|step| step > 0)
        && (numbers.len() > 3 || steps().next().is_some() && steps().all(|step| step == 1));
    let is_one_picture = wanted == Wanted::One && drawing::is_board_shaped(content.len(), template.size() + 1);
    mostly(content.iter().map(is_one_over)) && (layout == Layout::Lines || (counts && !is_one_picture))
}
