//! Pictures in which a space is a symbol, such as the levels of XSB and SOK collections.

use itertools::Itertools;

use super::foreign;
use crate::input::entry::{Entries, Entry, in_groups};
use crate::input::reading::Reading;
use crate::input::template::Template;
use crate::input::text::{Lines, Place, TAB_STOP, TextLine, expand_tabs, lines, place_of, sample};
use crate::limits;

/// Enough for a level of 100 by 100.
const MOST_EXPANDED_BYTES: usize = 1 << 14;

/// SOK's letters for the pusher and the box, each off and on a goal, with the usual symbols for them.
const LETTERS: [(char, char); 4] = [('p', '@'), ('P', '+'), ('b', '$'), ('B', '*')];
const FLOORS: [char; 3] = [' ', '-', '_'];

pub fn read<'a>(text: &'a str, template: Template, reading: &'a Reading) -> Entries<'a> {
    // If the default has a wall round it and so have the file's pictures, a line with no wall is no row.
    let is_walled_in = |&wall: &char| {
        let is_solid = |text: &str| text.matches(wall).count() > 2 || is_run_length_coded(text, &template);
        lines(sample(text)).any(|line| is_solid(line.text) && is_walled(line.text.trim(), wall, &template))
    };
    let wall = template.wall.filter(is_walled_in);
    in_groups(Levels { lines: lines(text), template, wall }, reading.named)
}

/// A level with SOK's letters put into the usual symbols, unless they may mean something else to the program.
pub fn level(place: Place, rows: &[impl AsRef<str>], template: &Template) -> Entry {
    let has_tabs = rows.iter().any(|row| row.as_ref().trim_end().contains('\t'));
    let mut text = rows.iter().map(|row| expand_tabs(row.as_ref().trim_end())).join("\n");
    let widest = text.split(['\n', '/']).map(|row| row.chars().count()).max().unwrap_or(0);
    if widest * rows.len() > limits::GRID.most {
        return Entry::bad(place, limits::GRID.refusal());
    }
    let draws = |marks: [char; 2]| marks.iter().any(|&mark| template.draws(mark));
    let marks = [['@', '+'], ['$', '*']];
    let is_sokoban = marks.into_iter().all(draws) && template.wall.is_some_and(|wall| text.contains(wall));
    if is_sokoban && (template.is_declared() || !marks.iter().all(|&marks| text.contains(marks))) {
        for (letter, symbol) in LETTERS.into_iter().filter(|&(letter, _)| !template.could_show(letter)) {
            text = text.replace(letter, symbol.encode_utf8(&mut [0; 4]));
        }
    }
    let doubt =
        has_tabs.then(|| format!("its tabs were read as stops {TAB_STOP} columns apart; write spaces to be sure"));
    Entry::of_text(place, text).doubting(doubt)
}

struct Levels<'a> {
    lines: Lines<'a>,
    template: Template,
    wall: Option<char>,
}

impl Iterator for Levels<'_> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let first = loop {
            let line = self.lines.next()?;
            if let Some(why) = foreign::game_id(line.text) {
                return Some(Entry::bad(line.place(), why));
            }
            self.skip_comment(line);
            if self.is_row(line) && !self.is_banner(line) {
                break line;
            }
        };
        let template = &self.template;
        let is_coded = is_run_length_coded(first.text, template);
        let is_slashed = |line: &TextLine| !template.draws('/') && line.text.contains('/');
        let mut below = self.lines.clone().take_while(|&line| self.is_row(line));
        let count = if is_coded && first.text.contains('|') {
            // A level may go on over several lines, each of which then ends in a bar.
            let goes_on = |line: &TextLine| line.text.trim_end().ends_with('|');
            if goes_on(&first) { below.take_while_inclusive(goes_on).count() } else { 0 }
        } else if is_slashed(&first) && below.clone().next().is_none_or(|line| is_slashed(&line)) {
            0
        } else {
            below.by_ref().count()
        };
        if count >= limits::ENTRY_LINES.most {
            self.lines.nth(count - 1);
            return Some(Entry::bad(first.place(), limits::ENTRY_LINES.refusal()));
        }
        let mut block = [first].into_iter().chain(self.lines.by_ref().take(count)).collect_vec();
        block.pop_if(|&mut line| self.is_banner(line));
        Some(if is_coded { decoded(&block, template) } else { plain(&block, template) })
    }
}

impl Levels<'_> {
    /// If `line` opens a block of comment that is closed further down, goes on from there.
    fn skip_comment(&mut self, line: TextLine) {
        let is = |line: &TextLine, keys: &[&str]| keys.iter().any(|key| line.text.trim().eq_ignore_ascii_case(key));
        if is(&line, &["comment:"]) {
            let mut within = self.lines.clone().take_while(|line| !is(line, &["comment:"]));
            let end = within.position(|line| is(&line, &["comment-end:", "comment_end:"]));
            end.map(|end| self.lines.nth(end));
        }
    }

    fn is_row(&self, line: TextLine) -> bool {
        let (text, template) = (line.text.trim(), &self.template);
        let is_marked = |mark: &&str| text.starts_with(mark) && !mark.contains(|c| template.draws(c));
        let is_remark = ["::", ";"].iter().any(is_marked) || (template.is_remark(text) && !is_in_letters(text));
        !text.is_empty() && !is_remark && self.wall.is_none_or(|wall| is_walled(text, wall, template))
    }

    /// A title such as `### Level 1 ###`, which cannot be the top or the bottom of a level.
    fn is_banner(&self, line: TextLine) -> bool {
        let is_word =
            |word: &str| word.starts_with(char::is_alphabetic) && !is_in_letters(word) && self.template.has_prose(word);
        self.wall.is_some() && !line.text.contains(['/', '|']) && line.text.split(' ').any(is_word)
    }
}

fn is_letter(c: char) -> bool {
    LETTERS.iter().any(|&(letter, _)| letter == c)
}

/// Whether it has letters, and all are SOK's.
fn is_in_letters(text: &str) -> bool {
    text.contains(is_letter) && text.chars().filter(|c| c.is_alphabetic()).all(is_letter)
}

fn is_walled(line: &str, wall: char, template: &Template) -> bool {
    if !line.contains(wall) {
        // A row may be closed by other solid things, such as boxes on their goals.
        let is_solid = |c: char| c == '*' || (!FLOORS.contains(&c) && template.draws(c));
        let is_all_boxes =
            line.len() > 2 && line.chars().all(|c| c == 'B' || FLOORS.contains(&c)) && line.contains('B');
        return is_all_boxes || (line.chars().all(|c| !c.is_alphanumeric()) && line.contains(is_solid));
    }
    let inner = line.trim_matches(FLOORS);
    let is_known = |c: char| template.draws(c) || is_letter(c) || FLOORS.contains(&c) || "*+|/".contains(c);
    let is_count =
        |(c, next): (char, Option<char>)| c.is_ascii_digit() && next.is_some_and(|next| !" .)|".contains(next));
    let followed = line.chars().zip(line.chars().skip(1).map(Some).chain([None]));
    let strangers = followed.filter(|&(c, next)| !(is_known(c) || "()".contains(c) || is_count((c, next)))).count();
    let is_title = template.has_prose(line) || strangers >= line.matches(wall).count();
    (inner.starts_with(wall) && inner.ends_with(wall)) || strangers == 0 || !is_title
}

fn plain(block: &[TextLine], template: &Template) -> Entry {
    let unbarred = block.iter().map(|line| line.text.trim_start().strip_prefix(|c| template.is_bar(c)));
    let rows = unbarred.collect::<Option<Vec<_>>>().unwrap_or_else(|| block.iter().map(|line| line.text).collect());
    level(place_of(block), &rows, template)
}

/// The top row of a level is all wall and floor, so a number or a bar in it can only be code: `5#|#@$.#|5#`.
fn is_run_length_coded(top: &str, template: &Template) -> bool {
    let is_code = |c: char| (c.is_ascii_digit() || c == '|') && !template.draws(c);
    let first_row = top.split('|').next().unwrap_or_default();
    let is_plain = |c: char| Some(c) == template.wall || " -_()".contains(c) || is_code(c);
    template.wall.is_some_and(|wall| first_row.contains(wall))
        && first_row.chars().all(is_plain)
        && top.contains(is_code)
}

fn decoded(lines: &[TextLine], template: &Template) -> Entry {
    let code = lines.iter().map(|line| line.text.trim_end().trim_end_matches('|')).join("|");
    match expand_runs(&code) {
        Some(rows) => level(place_of(lines), &rows.split('|').collect_vec(), template),
        None => Entry::bad(place_of(lines), "its run lengths are too large, or its brackets do not match"),
    }
}

/// `3#2(-$)` gives `###-$-$`.
fn expand_runs(code: &str) -> Option<String> {
    let (mut text, mut count, mut groups) = (String::new(), None::<usize>, Vec::new());
    for c in code.chars() {
        if let Some(digit) = c.to_digit(10) {
            count = Some(count.unwrap_or(0).checked_mul(10)?.checked_add(digit as usize)?);
            continue;
        }
        let run = (text.len(), count.take().unwrap_or(1));
        let (start, times) = match c {
            '(' => {
                groups.push(run);
                continue;
            }
            ')' => groups.pop()?,
            _ => {
                text.push(c);
                run
            }
        };
        if times != 1 {
            let part = text.split_off(start);
            let room = MOST_EXPANDED_BYTES.saturating_sub(start);
            text += &part.repeat(Some(times).filter(|times| times.saturating_mul(part.len()) <= room)?);
        }
    }
    groups.is_empty().then_some(text)
}
