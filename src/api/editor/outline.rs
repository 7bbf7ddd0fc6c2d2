//! What a page shows in and around a text, with no compiling.

use ahash::AHashMap;

use super::Document;
use crate::compile::{Meaning, Style, highlights};
use crate::diagnostic::Span;

pub struct Outline {
    pub title: Option<String>,
    /// Each name, with its default as a setting would write it.
    pub params: Vec<(String, String)>,
    pub has_moves: bool,
    pub has_clues: bool,
    /// Whether its query shows no solution.
    pub only_counts: bool,
}

impl Document {
    /// There is none while the program has a mistake of syntax or names.
    pub fn outline(&self) -> Option<Outline> {
        let program = Some(&self.survey.program).filter(|_| self.survey.errors.is_empty())?;
        Some(Outline {
            title: program.title().map(String::from),
            params: self.survey.defaults().collect(),
            has_moves: program.has_moves(),
            has_clues: program.clue_params().next().is_some(),
            only_counts: self.survey.only_counts(),
        })
    }

    /// In no order.
    pub fn highlights(&self) -> Vec<(Span, Style)> {
        let mut found: AHashMap<_, _> = highlights(&self.source).into_iter().map(|it| (it.0.bytes(), it)).collect();
        for mention in self.survey.mentions.iter().filter(|mention| self.is_own(&mention.span)) {
            match mention.of {
                Meaning::Builtin(_) => found.insert(mention.span.bytes(), (mention.span.clone(), Style::Builtin)),
                Meaning::Declared(_) => found.remove(&mention.span.bytes()),
                Meaning::File(_) => None,
            };
        }
        found.into_values().collect()
    }
}
