//! One reader for each format. Each takes the whole text, and gives its entries as they are asked for.

pub mod foreign;
pub mod graph;
pub mod jsonl;
pub mod non;
pub mod pictures;
pub mod puzzlink;
pub mod slc;
mod sok;
pub mod table;
mod values;

use self::pictures::Layout;
use super::entry::{Entries, Entry};
use super::reading::Reading;
use super::template::Template;
use super::text::lines;
use crate::limits;
use crate::util::named_enum;

named_enum! {
    pub enum Format {
        /// Pictures, each on a line or in a block of rows.
        Pictures "pictures",
        Lines "lines",
        Blocks "blocks",
        /// A puzzle in each row.
        Table "table",
        /// A symbol in each cell.
        Sheet "sheet",
        Sok "sok",
        Slc "slc",
        Non "non",
        Edges "edges",
        Dimacs "dimacs",
        PuzzLink "puzzlink",
        JsonLines "jsonl",
        /// Expressions or texts.
        Values "values",
    }
}

/// What is wrong with the file as a whole is its one entry.
pub fn read<'a>(text: &'a str, format: Format, reading: &'a Reading) -> Entries<'a> {
    let first = lines(text).find(|line| !line.is_blank()).map(|line| line.place()).unwrap_or_default();
    let refusal = |why: &str| Entry::bad(first.clone(), why).alone();
    if let Some(what) = foreign::file(text) {
        return refusal(&what);
    }
    if !matches!(format, Format::Slc | Format::JsonLines | Format::Values)
        && let Some(line) = lines(text).find(|line| line.text.len() > limits::ENTRY.most)
    {
        return Entry::bad(line.place(), limits::ENTRY.refusal()).alone();
    }
    let of_pictures = |read: &dyn Fn(Template) -> Entries<'a>| match reading.template() {
        Some(template) => read(template),
        None => refusal(&format!("it is read as `{}`, which is for parameters that are pictures", format.name())),
    };
    match format {
        Format::Table => table::read(text, reading),
        Format::Non => non::read(text, reading),
        Format::Edges => graph::edges::read(text, reading),
        Format::Dimacs => graph::dimacs::read(text, reading),
        Format::PuzzLink => puzzlink::read(text, reading),
        Format::JsonLines => jsonl::read(text, reading),
        _ if reading.named == 0 => refusal("it names no parameter; say which it is for, as in `NAME=@PATH`"),
        Format::Values => values::read(text, reading),
        Format::Pictures => of_pictures(&|template| pictures::read(text, template, reading, Layout::Either)),
        Format::Lines => of_pictures(&|template| pictures::read(text, template, reading, Layout::Lines)),
        Format::Blocks => of_pictures(&|template| pictures::read(text, template, reading, Layout::Blocks)),
        Format::Sheet => of_pictures(&|template| table::sheet::read(text, template, reading)),
        Format::Sok => of_pictures(&|template| sok::read(text, template, reading)),
        Format::Slc => of_pictures(&|template| slc::read(text, template, reading)),
    }
}
