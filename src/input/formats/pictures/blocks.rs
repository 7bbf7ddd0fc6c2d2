//! Finds the pictures in a paragraph, between its titles, size lines and ruled lines.

use itertools::Itertools;

use super::drawing::Drawing;
use super::rows;
use crate::input::entry::Entry;
use crate::input::formats::{foreign, table::sheet};
use crate::input::template::Template;
use crate::input::text::{TextLine, length, mostly, place_of, width};
use crate::limits;

/// The lines of a picture. It has some, or a size line.
#[derive(Default)]
pub struct Block<'a> {
    pub size: Option<(TextLine<'a>, (usize, usize))>,
    pub lines: Vec<TextLine<'a>>,
}

impl<'a> Block<'a> {
    pub fn first_line(&self) -> TextLine<'a> {
        self.size.map_or_else(|| self.lines[0], |(line, _)| line)
    }

    /// Whether its size line asks for more rows, for so many pictures. `None` if it has no such line.
    pub fn lacks_rows(&self, pictures: usize) -> Option<bool> {
        let (_, (a, b)) = self.size?;
        let is_width_first = self.lines.first().is_some_and(|line| width(line.text) == a);
        Some(self.lines.len() < pictures * if is_width_first { b } else { a })
    }

    pub fn may_take(&self, below: &Self) -> bool {
        below.size.is_none() && self.lines.len() <= limits::ENTRY_LINES.most
    }

    pub fn drawing(&self, template: &Template) -> Result<Drawing, Entry> {
        if self.lines.is_empty() {
            return Err(Entry::bad(self.first_line().place(), "no picture follows this size"));
        }
        let place = place_of(&self.lines);
        if place.bytes.len() > limits::ENTRY.most {
            return Err(Entry::bad(self.lines[0].place(), limits::ENTRY.refusal()));
        }
        if let Some((line, why)) = self.lines.iter().find_map(|line| Some((line, foreign::game_id(line.text)?))) {
            return Err(Entry::bad(line.place(), why));
        }
        let text = self.lines.iter().map(|line| line.text).join("\n");
        let has_cells = text.contains([',', ';']) || text.contains("\t\t");
        if self.lines.len() > 1 && has_cells && sheet::is_sheet(&text, template) {
            return Err(Entry::bad(place, "these rows are a spreadsheet's, unlike the first ones of the file"));
        }
        Ok(Drawing { size: self.size.map(|(line, size)| (line.place(), size)), ..rows::cut(&self.lines, template) })
    }
}

/// The two numbers of a line such as `9 9` or `9x9`.
pub fn size(line: &str) -> Option<(usize, usize)> {
    let number = |word: &str| word.parse::<u16>().ok().filter(|&side| side > 0).map(usize::from);
    let (a, b) = line.split([' ', '\t', 'x', '×']).filter(|word| !word.is_empty()).collect_tuple()?;
    number(a).zip(number(b))
}

/// Whether a line that begins like a comment may as well begin with a symbol, such as a wall.
pub fn could_be_row(line: &str, template: &Template) -> bool {
    let symbols = line.chars().filter(|&c| !template.is_gap(c) && !"/#;%".contains(c));
    let is_sentence = !template.has_letters && template.has_prose(line);
    if template.is_declared() { mostly(symbols.map(|c| template.could_show(c))) } else { !is_sentence }
}

/// Cuts a paragraph at its titles and size lines, and at the ruled lines that are no part of a grid.
pub fn cut<'a>(lines: &[TextLine<'a>], template: &Template, is_stacked: bool) -> Vec<Block<'a>> {
    let lines = less_heading(lines, template);
    let content = || lines.iter().map(|line| line.text).filter(|text| !template.is_rule(text));
    // In a picture of two columns, a row may look like a size.
    let is_wide = content().any(|text| size(text).is_none() && !template.may_be_remark(text) && width(text) != 2);
    let has_sizes = is_wide || (template.cols != 2 && template.size() != 2 && lines.len() == 1);
    let size_in = |text: &str| size(text).filter(|_| has_sizes || text.contains(" x ") || text.contains('×'));
    let rows = || content().filter(|text| size_in(text).is_none());
    // Where the symbols are letters, every row may look like a title.
    let lettered = || {
        let last = rows().next_back()?;
        let is_row =
            template.fields(last) == 1 || template.fields(last) == template.cols || template.begins_comment(last);
        (is_row && rows().filter(|row| template.resembles(row, last)).count() > 1).then_some(last)
    };
    let typical = rows().find(|text| !template.may_be_remark(text)).or_else(lettered);
    let is_barred = rows().any(|text| text.contains(|c| template.is_bar(c)));
    let has_marks = rows().any(|text| !template.begins_comment(text) && text.contains(['#', ';', '%']));
    let is_row = |text: &str, typical: &str| {
        if template.parts_layers(text) {
            return true;
        }
        if template.is_rule(text) {
            return !is_barred && !text.contains('+') && width(text) == width(typical);
        }
        let text = template.less_comment(text);
        let is_alike = template.resembles(text, typical) || (is_stacked && width(text) == width(typical));
        let is_comment = template.begins_comment(text) && !has_marks && !could_be_row(text, template);
        !template.may_be_remark(text) || (is_alike && !is_comment)
    };

    let mut blocks = vec![Block::default()];
    let mut follows_rule = false;
    for &line in lines {
        let is_rule = template.is_rule(line.text);
        // A row of digits with an `x` in it is a size only where it is shorter than the others.
        let is_as_long =
            typical.is_some_and(|typical| !line.text.contains(' ') && length(typical) == length(line.text));
        match (size_in(line.text).filter(|_| !is_as_long), blocks.last_mut()) {
            (Some(size), _) => blocks.push(Block { size: Some((line, size)), lines: Vec::new() }),
            (_, Some(block)) if typical.is_some_and(|typical| is_row(line.text, typical)) => block.lines.push(line),
            _ if foreign::game_id(line.text).is_some() => {
                blocks.extend([Block { size: None, lines: vec![line] }, Block::default()]);
            }
            _ if is_rule && is_barred && !follows_rule => {}
            _ => blocks.push(Block::default()),
        }
        follows_rule = is_rule;
    }
    blocks.retain(|block| block.size.is_some() || !block.lines.is_empty());
    blocks
}

/// Lines over a picture of just the default's size are no rows, even if they are as long, when each is a number by
/// itself or a remark with a symbol that `of` does not list.
fn less_heading<'l, 'a>(lines: &'l [TextLine<'a>], template: &Template) -> &'l [TextLine<'a>] {
    let (heading, picture) = lines.split_at(lines.len().saturating_sub(template.rows));
    let is_foreign = |c: char| c != ' ' && template.is_declared() && !template.could_show(c);
    let is_heading = |line: &TextLine| {
        let text = line.text.trim();
        let is_number = text.parse::<u32>().is_ok() && text.len() + 2 < template.cols;
        is_number || (template.may_be_remark(text) && text.starts_with(is_foreign))
    };
    let is_plain = |line: &TextLine| width(line.text) == template.cols && !line.text.contains(is_foreign);
    if heading.iter().all(is_heading) && picture.iter().all(is_plain) { picture } else { lines }
}
