//! Sokoban collections in SLC, the XML in which each `Level` holds an `L` for each row.

use itertools::Itertools;
use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::Event;

use super::sok;
use crate::input::entry::{Entries, Entry, in_groups};
use crate::input::reading::Reading;
use crate::input::template::Template;
use crate::input::text::{LineCounter, Place};
use crate::limits;

pub fn is_xml(sample: &str) -> bool {
    let opening = sample.trim_start().chars().take(10).collect::<String>().to_ascii_lowercase();
    ["<?xml", "<!doctype", "<!--", "<sokoban", "<level", "<html"].iter().any(|tag| opening.starts_with(tag))
}

pub fn read<'a>(text: &'a str, template: Template, reading: &'a Reading) -> Entries<'a> {
    let mut levels = Levels { xml: Reader::from_str(text), counter: LineCounter::new(text), depth: 0, start: 0 };
    let (mut is_first, mut is_over) = (true, false);
    let entries = std::iter::from_fn(move || {
        let level = if is_over { Ok(None) } else { levels.next() };
        let level = match (level, std::mem::take(&mut is_first)) {
            (Ok(None), true) => Err("this XML holds no `Level`, and puz reads no other".into()),
            (level, _) => level,
        };
        // Nothing can be trusted after a fault in the XML.
        is_over = !matches!(level, Ok(Some(_)));
        Some(match level.transpose()? {
            Ok(rows) => sok::level(levels.place(), &rows, &template),
            Err(why) => Entry::bad(levels.place(), why),
        })
    });
    in_groups(entries, reading.named)
}

struct Levels<'a> {
    xml: Reader<&'a [u8]>,
    counter: LineCounter<'a>,
    depth: usize,
    /// Where the last level or fault begins.
    start: usize,
}

impl Levels<'_> {
    fn place(&mut self) -> Place {
        self.counter.place(self.start..self.xml.buffer_position() as usize)
    }

    /// The rows of the next level.
    fn next(&mut self) -> Result<Option<Vec<String>>, String> {
        let is = |name: &str, tag: &str| name.eq_ignore_ascii_case(tag);
        let (mut level, mut row) = (None::<(usize, Vec<String>)>, None::<String>);
        loop {
            self.start = self.xml.buffer_position() as usize;
            let event = self.xml.read_event().map_err(|error| format!("this is not well-formed XML: {error}"))?;
            self.depth += usize::from(matches!(event, Event::Start(_)));
            self.depth -= usize::from(matches!(event, Event::End(_)));
            match (event, &mut level, &mut row) {
                (Event::Eof, ..) if self.depth == 0 => return Ok(None),
                (Event::Eof, ..) => return Err("the XML ends before its elements are closed".into()),
                (Event::DocType(kind), ..) if kind.contains("<!ENTITY") => {
                    return Err("this XML declares entities, which puz does not expand".into());
                }
                (Event::Start(tag), ..) if is(tag.local_name().as_ref(), "Level") => {
                    level = Some((self.start, Vec::new()));
                }
                (Event::Empty(tag), ..) if is(tag.local_name().as_ref(), "Level") => return Ok(Some(Vec::new())),
                (Event::Start(tag), Some(_), _) if is(tag.local_name().as_ref(), "L") => row = Some(String::new()),
                (Event::Empty(tag), Some((_, rows)), _) if is(tag.local_name().as_ref(), "L") => rows.push("".into()),
                (Event::Text(text), _, Some(row)) => *row += &text,
                (Event::CData(text), _, Some(row)) => *row += &text,
                (Event::GeneralRef(name), _, Some(row)) => {
                    let character = name.resolve_char_ref().ok().flatten().map(String::from);
                    let known = character.or_else(|| resolve_predefined_entity(&name).map(String::from));
                    *row += &known.ok_or_else(|| format!("`&{};` is not a character", &*name))?.replace('\u{a0}', " ");
                }
                (Event::End(tag), Some((_, rows)), _) if is(tag.local_name().as_ref(), "L") => rows.extend(row.take()),
                (Event::End(tag), Some((start, rows)), _) if is(tag.local_name().as_ref(), "Level") => {
                    self.start = *start;
                    return Ok(Some(unwrapped(rows)));
                }
                _ => {}
            }
            if self.depth > limits::NESTING.most {
                return Err(limits::NESTING.refusal());
            }
            if level.as_ref().is_some_and(|(start, _)| self.start - start > limits::ENTRY.most) {
                return Err(limits::ENTRY.refusal());
            }
        }
    }
}

/// A pretty-printer may put each row on a line of its own, and indent all alike.
fn unwrapped(rows: &[String]) -> Vec<String> {
    let is_wrapped = rows.iter().any(|row| row.contains('\n'));
    let rows = rows.iter().map(|row| row.lines().filter(|line| !line.trim().is_empty()).join("\n")).collect_vec();
    let indent = |row: &String| row.bytes().take_while(u8::is_ascii_whitespace).count();
    let margin = rows.iter().filter(|row| is_wrapped && !row.is_empty()).map(indent).min().unwrap_or(0);
    rows.iter().map(|row| row.get(margin..).unwrap_or_default().to_owned()).collect()
}
