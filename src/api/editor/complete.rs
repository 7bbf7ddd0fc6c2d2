//! The words that could stand at a place. The editor narrows them to those that fit what has been typed.

use itertools::Itertools;

use super::Document;
use super::hover::manual_line;
use crate::compile::{Due, NameKind, Survey, cursor};

const FIELDS: [&str; 8] = ["row", "col", "layer", "cell", "cells", "label", "height", "width"];

pub struct Completion {
    pub word: String,
    pub kind: NameKind,
    /// How it is written or declared.
    pub detail: Option<String>,
    /// In Markdown.
    pub about: Option<String>,
}

impl Completion {
    fn bare(word: &str, kind: NameKind) -> Self {
        Self { word: word.into(), kind, detail: None, about: None }
    }
}

impl Document {
    pub fn completions(&self, at: usize) -> Vec<Completion> {
        let cursor = cursor(&self.source.text, at);
        let keywords = cursor.keywords.iter().map(|word| Completion::bare(word, NameKind::Keyword));
        match cursor.due {
            Due::Nothing => Vec::new(),
            Due::Declaration => keywords.collect(),
            Due::Field => FIELDS.iter().map(|field| Completion::bare(field, NameKind::Field)).collect(),
            Due::Name => {
                let above =
                    self.survey.declared().filter(|(_, _, whole)| !self.is_own(whole) || whole.bytes().end < at);
                let declared = above.map(|(name, kind, whole)| Completion {
                    detail: whole.text().lines().next().map(String::from),
                    ..Completion::bare(name.text(), kind)
                });
                let builtins = Survey::builtins().map(|(name, kind, usage)| Completion {
                    detail: Some(usage.into()),
                    about: manual_line(usage),
                    ..Completion::bare(name, kind)
                });
                let locals = cursor.names.iter().map(|name| Completion::bare(name, NameKind::Variable));
                declared.chain(builtins).chain(keywords).chain(locals).unique_by(|it| it.word.clone()).collect()
            }
        }
    }
}
