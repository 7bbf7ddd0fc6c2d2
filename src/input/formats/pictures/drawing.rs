//! From the rows that a file draws to entries: checks their shape, and deals stacked pictures to their parameters.

use itertools::Itertools;

use super::{line, rows};
use crate::input::entry::{Entries, Entry};
use crate::input::reading::{Reading, Wanted};
use crate::input::template::Template;
use crate::input::text::{Place, width};
use crate::limits;

/// The rows of a picture, or of several with nothing between them. There is at least one.
pub struct Drawing {
    pub rows: Vec<Row>,
    /// Its one row is a whole picture.
    pub is_line: bool,
    /// The size line above it.
    pub size: Option<(Place, (usize, usize))>,
    pub doubt: Option<String>,
}

#[derive(Clone)]
pub struct Row {
    pub place: Place,
    /// As the compiler takes it.
    pub text: String,
}

impl Drawing {
    pub fn new(rows: Vec<Row>) -> Self {
        Self { rows, is_line: false, size: None, doubt: None }
    }

    pub fn on_line(row: Row) -> Self {
        Self { is_line: true, ..Self::new(vec![row]) }
    }

    /// Its height and width.
    pub fn shape(&self) -> (usize, usize) {
        (self.rows.len(), self.rows.iter().map(|row| width(&row.text)).max().unwrap_or(0))
    }

    fn place(&self) -> Place {
        self.rows[0].place.to(&self.rows[self.rows.len() - 1].place)
    }

    fn entry(self, template: &Template) -> Entry {
        let (place, (height, width)) = (self.place(), self.shape());
        let mut text = self.rows.iter().map(|row| &row.text).join("\n");
        let is_lone_row = height == 1 && !self.is_line && template.rows > 1 && !text.contains('/');
        let is_too_wide = template.is_near(width) || (!template.is_small() && 2 * width > template.size());
        if height * width > limits::GRID.most {
            return Entry::bad(place, limits::GRID.refusal());
        } else if is_lone_row && self.size.is_some() {
            text.push('/');
        } else if is_lone_row && width != template.size() && width > template.cols && is_too_wide {
            return Entry::bad(place, line::wrong_size(&text, template));
        }
        template.narrow(&mut text);
        Entry::of_text(place, text).doubting(self.doubt)
    }

    /// Its `count` pictures, one under the other or side by side.
    fn split(self, count: usize, template: &Template) -> Result<Vec<Self>, Entry> {
        let (height, width) = self.shape();
        let fits = |(a, b): (usize, usize), shape: (usize, usize)| shape == (a, b) || shape == (b, a);
        let is_stack = |size| height.is_multiple_of(count) && fits(size, (height / count, width));
        let is_abreast = |size| width.is_multiple_of(count) && fits(size, (height, width / count));
        let is_abreast = match &self.size {
            Some((_, size)) if is_stack(*size) || is_abreast(*size) => !is_stack(*size),
            Some((place, (a, b))) => {
                let each = if count > 1 { format!(" for each of {count} pictures") } else { String::new() };
                let why = format!("the size is {a} by {b}{each}, but {height} rows of {width} follow");
                return Err(Entry::bad(place.clone(), why));
            }
            None => is_abreast((height, height)) || (height, width) == (template.rows, template.cols * count),
        };
        let part = |rows: Vec<Row>| Self { rows, is_line: false, size: self.size.clone(), doubt: self.doubt.clone() };
        if count == 1 {
            Ok(vec![self])
        } else if is_abreast {
            let symbols = rows::symbols(&self.rows.iter().map(|row| row.text.as_str()).collect_vec());
            let cut = |at: usize, (row, symbols): (&Row, &Vec<String>)| {
                let text = symbols.iter().skip(at * width / count).take(width / count).join(" ");
                Row { place: row.place.clone(), text }
            };
            Ok((0..count).map(|at| part(self.rows.iter().zip(&symbols).map(|row| cut(at, row)).collect())).collect())
        } else if height.is_multiple_of(count) {
            Ok(self.rows.chunks(height / count).map(|rows| part(rows.to_vec())).collect())
        } else {
            let why = format!("its {height} rows are not {count} pictures of one height; blank lines part pictures");
            Err(Entry::bad(self.place(), why))
        }
    }

    /// Another way to read a file that is all one block.
    fn rival(&self, template: &Template, reading: &Reading) -> Option<String> {
        let (height, width) = self.shape();
        let as_lines = match template.squared(width) {
            _ if height == width || template.rows == 1 || self.rows[0].text.contains('/') => None,
            Some(square) if square.rows > 3 => Some(format!("a {0} by {0} puzzle on each line", square.rows)),
            _ if template.size() >= 9 && template.is_near(width.saturating_sub(1)) && height > 1 => {
                Some(format!("a puzzle on each line, with {width} symbols where {} belong", template.size()))
            }
            _ => None,
        };
        let is_stack = width == template.cols && height > width.max(template.rows) && height % template.rows == 0;
        let is_many = reading.wanted == Wanted::Many;
        match as_lines.filter(|_| is_many || height == 1) {
            Some(lines) => Some(format!("{lines}; say which with `--format blocks` or `--format lines`")),
            None => (is_stack && is_many)
                .then(|| "several with no blank line between; part them, or say `--format blocks`".into()),
        }
    }
}

/// Whether neither side is more than twice the other, as with nearly every printed puzzle.
pub fn is_board_shaped(height: usize, width: usize) -> bool {
    height.max(width) <= 2 * height.min(width)
}

/// How many blocks of these shapes make one picture: its rows may be double-spaced, or its bands of boxes.
pub fn bands(shapes: &[(usize, usize)], template: &Template, reading: &Reading) -> usize {
    let Ok(width) = shapes.iter().map(|&(_, width)| width).all_equal_value() else { return 1 };
    let height = shapes.iter().map(|&(height, _)| height).all_equal_value().ok();
    let total: usize = shapes.iter().map(|&(height, _)| height).sum();
    let is_band = |height: usize| height == 1 || (height > 2 && height * height == template.rows);
    let is_one = reading.wanted == Wanted::One;
    // The first lines of a long file may end within a picture.
    let comes_out_even = total.is_multiple_of(template.rows) || total > 1_000;
    match height {
        _ if is_one && reading.named == 1 && width == template.cols && total == template.rows => usize::MAX,
        _ if template.has_layers => 1,
        Some(1) if is_one && shapes.len() > reading.named => usize::MAX,
        Some(height) if width == template.cols && is_band(height) && comes_out_even => template.rows / height,
        _ => 1,
    }
}

/// With `is_sure`, the user has said that each block is one puzzle.
pub fn entries<'a>(
    drawings: impl Iterator<Item = Result<Drawing, Entry>> + Send + 'a,
    template: Template,
    reading: &'a Reading,
    is_sure: bool,
) -> Entries<'a> {
    let count = reading.named;
    let mut drawings = drawings;
    let mut first = drawings.by_ref().take(count + 1).collect_vec();
    if let [Ok(only)] = &mut first[..]
        && count == 1
        && !(is_sure || only.is_line || only.size.is_some())
        && let Some(rival) = only.rival(&template, reading)
    {
        let (height, width) = only.shape();
        let doubt = format!("this is one puzzle of {height} by {width}, or {rival}");
        // With other parameters changed, the default says little about the size.
        let is_changed = reading.targets.iter().any(|target| target.is_taken);
        if is_changed || !is_board_shaped(height, width) {
            return Entry::bad(only.rows[0].place.clone(), doubt).alone();
        }
        only.doubt.get_or_insert(format!("{doubt}. It was read as one"));
    }
    if let [Ok(only)] = &mut first[..]
        && let (height @ 2.., width) = only.shape()
        && !(is_sure || only.size.is_some() || is_board_shaped(height, width))
        && width == template.size()
        && template.rows > 1
    {
        only.doubt.get_or_insert(format!("its {height} lines were read as one puzzle; `--each` reads one from each"));
    }
    let is_stacked = match is_stacked(&first, &template, reading) {
        Ok(is_stacked) => is_stacked,
        Err(bad) => return bad.alone(),
    };
    let mut drawings = first.into_iter().chain(drawings);
    Box::new(std::iter::from_fn(move || {
        let pictures = match drawings.next()? {
            Ok(drawing) if drawing.size.is_some() || is_stacked => match drawing.split(count, &template) {
                Ok(pictures) => pictures.into_iter().map(Ok).collect_vec(),
                Err(bad) => return Some(bad),
            },
            Err(bad) if is_stacked => return Some(bad),
            first => [first].into_iter().chain(drawings.by_ref().take(count - 1)).collect(),
        };
        let entries =
            pictures.into_iter().map(|picture| picture.map_or_else(|bad| bad, |picture| picture.entry(&template)));
        Some(Entry::joined(entries.collect(), count))
    }))
}

/// Whether each block holds the pictures of all the parameters, and not just one of them.
fn is_stacked(first: &[Result<Drawing, Entry>], template: &Template, reading: &Reading) -> Result<bool, Entry> {
    let count = reading.named;
    let Some(drawing) = first.iter().flatten().next().filter(|drawing| count > 1 && !drawing.is_line) else {
        return Ok(false);
    };
    let (height, width) = drawing.shape();
    let holds = |pictures: usize| {
        let shapes = [(template.rows, template.cols), (width, width), (height, height)];
        shapes.iter().any(|&(rows, cols)| [(rows * pictures, cols), (rows, cols * pictures)].contains(&(height, width)))
    };
    match () {
        () if drawing.size.is_some() || first.len() < count => Ok(true),
        () if (height, width) == (template.rows, template.cols) || !height.is_multiple_of(count) && !holds(count) => {
            Ok(false)
        }
        () if reading.wanted == Wanted::One && first.len() == count => Ok(false),
        () if holds(count) != holds(1) => Ok(holds(count)),
        () => {
            let why = format!("this is one picture, or {count} that are stacked; put a size line such as `9 9` above");
            Err(Entry::bad(drawing.rows[0].place.clone(), why))
        }
    }
}
