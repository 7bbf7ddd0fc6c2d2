//! What a reader gives: the values for one run.

use std::ops::Range;

use super::text::Place;
use crate::model::Value;

pub type Entries<'a> = Box<dyn Iterator<Item = Entry> + Send + 'a>;

/// One puzzle in a file.
#[derive(Clone, Debug)]
pub struct Entry {
    pub place: Place,
    pub parts: Vec<Part>,
    pub doubt: Option<Doubt>,
}

/// The value of one parameter.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its place in `Reading::targets`.
    pub target: usize,
    pub content: Content,
    /// Where the file spells out its symbols, unless it holds them in code.
    pub spelt_at: Option<Range<usize>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// As `--set` would take it.
    Text(String),
    Value(Value),
}

/// What is wrong with an entry or could be read in another way, and after `; ` what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The likelier reading was taken.
    Slight(String),
    /// There is no reading, or none is likelier.
    Grave(String),
}

impl Part {
    pub fn text(target: usize, text: String, spelt_at: &Place) -> Self {
        Self { target, content: Content::Text(text), spelt_at: Some(spelt_at.bytes.clone()) }
    }
}

impl Entry {
    pub fn new(place: Place, parts: Result<Vec<Part>, String>) -> Self {
        match parts {
            Ok(parts) => Self { place, parts, doubt: None },
            Err(why) => Self::bad(place, why),
        }
    }

    /// A value for the one parameter that was asked for.
    pub fn of_text(place: Place, text: String) -> Self {
        Self { parts: vec![Part::text(0, text, &place)], place, doubt: None }
    }

    pub fn bad(place: Place, why: impl Into<String>) -> Self {
        Self { place, parts: Vec::new(), doubt: Some(Doubt::Grave(why.into())) }
    }

    pub fn doubting(self, doubt: Option<String>) -> Self {
        Self { doubt: self.doubt.or(doubt.map(Doubt::Slight)), ..self }
    }

    pub fn is_bad(&self) -> bool {
        matches!(self.doubt, Some(Doubt::Grave(_)))
    }

    /// This as all that a file gives.
    pub fn alone<'a>(self) -> Entries<'a> {
        Box::new(std::iter::once(self))
    }

    /// Entries of one part each as one entry, with a part for each of `count` parameters.
    pub fn joined(mut group: Vec<Entry>, count: usize) -> Self {
        let place = group[0].place.to(&group[group.len() - 1].place);
        if let Some(bad) = group.iter().position(Entry::is_bad) {
            return group.swap_remove(bad);
        }
        if group.len() != count {
            return Self::bad(
                place,
                format!("{count} parameters are named, but this holds a value for {}", group.len()),
            );
        }
        let doubt = group.iter().find_map(|entry| entry.doubt.clone());
        let parts = group.into_iter().flat_map(|entry| entry.parts).enumerate();
        Self { place, parts: parts.map(|(target, part)| Part { target, ..part }).collect(), doubt }
    }
}

/// Takes each `count` entries as one.
pub fn in_groups<'a>(mut entries: impl Iterator<Item = Entry> + Send + 'a, count: usize) -> Entries<'a> {
    if count == 1 {
        return Box::new(entries);
    }
    Box::new(std::iter::from_fn(move || {
        let group = Vec::from_iter(entries.by_ref().take(count));
        (!group.is_empty()).then(|| Entry::joined(group, count))
    }))
}
