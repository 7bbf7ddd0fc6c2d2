//! What a name is, in Markdown.

use itertools::Itertools;

use super::Document;
use crate::compile::{Meaning, NameKind};
use crate::control::Control;
use crate::diagnostic::Span;
use crate::model::Value;
use crate::report::plural;

const MANUAL: &str = include_str!("../../../docs/language.md");
/// Of a declaration.
const MOST_LINES: usize = 12;

impl Document {
    /// The name at a place, and what to say of it. A value is left out if `control` stops the work on it.
    pub fn hover(&self, at: usize, control: &Control) -> Option<(Span, String)> {
        let mention = self.mention_at(at)?;
        let paragraphs = match &mention.of {
            Meaning::Builtin(usage) => vec![code(usage), manual_line(usage)?],
            Meaning::File(_) => return None,
            Meaning::Declared(name) => match self.survey.declared().find(|declared| declared.0 == name) {
                Some((_, kind, whole)) => {
                    let value = self.survey.program.value_of(name, control).filter(|_| kind == NameKind::Constant);
                    [Some(code(whole.text())), value.map(in_words), self.comment_on(whole)]
                        .into_iter()
                        .flatten()
                        .collect()
                }
                None => {
                    let line = name.source.text.lines().nth(name.line() - 1)?;
                    vec![code(line.trim()), format!("`{}` is bound on line {}.", name.text(), name.line())]
                }
            },
        };
        Some((mention.span, paragraphs.join("\n\n")))
    }

    /// The comments that stand on their own lines right above a declaration.
    fn comment_on(&self, declaration: &Span) -> Option<String> {
        let (text, mut start, mut lines) = (&declaration.source.text, declaration.bytes().start, Vec::new());
        let own = self.survey.comments.iter().filter(|comment| comment.source.name == declaration.source.name);
        for comment in own.rev().skip_while(|comment| comment.bytes().start > declaration.bytes().start) {
            let Some(between) = text.get(comment.bytes().end..start) else { break };
            let before = text[..comment.bytes().start].trim_end_matches([' ', '\t']);
            if between.trim_matches([' ', '\t']) != "\n" || !before.is_empty() && !before.ends_with('\n') {
                break;
            }
            lines.push(comment.text().trim_start_matches('/').trim());
            start = comment.bytes().start;
        }
        (!lines.is_empty()).then(|| lines.into_iter().rev().join("\n"))
    }
}

/// What the manual's table of built-ins says of one, without its links.
pub(super) fn manual_line(usage: &str) -> Option<String> {
    let (table, opening) = (MANUAL.split_once("\n## Built-ins")?.1, format!("| `{usage}` | "));
    let line = table.lines().find_map(|line| line.strip_prefix(&opening))?.trim_end_matches([' ', '|']);
    let mut pieces = line.split("](#");
    let first = pieces.next()?.to_owned();
    pieces.try_fold(first, |mut line, rest| {
        line.remove(line.rfind('[')?);
        Some(line + rest.split_once(')')?.1)
    })
}

fn code(text: &str) -> String {
    let more = text.lines().nth(MOST_LINES).map(|_| "...");
    format!("```puz\n{}\n```", text.lines().take(MOST_LINES).chain(more).join("\n"))
}

fn in_words(value: Value) -> String {
    match &value {
        Value::List(items) => format!("Its value is a list of {}: `{}`", plural(items.len(), "item"), value.brief()),
        Value::Picture(_) => format!("Its value is {}.", value.brief()),
        _ => format!("Its value is `{}`.", value.brief()),
    }
}
