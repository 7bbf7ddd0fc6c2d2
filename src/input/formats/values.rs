//! One expression to a line, or to as many lines as its brackets span. Where text is wanted, it needs no quotes.

use itertools::Itertools;

use super::foreign;
use crate::input::entry::{Entries, Entry, in_groups};
use crate::input::reading::{Reading, Wanted};
use crate::input::text::{TextLine, lines, place_of};
use crate::input::tidy::straighten;
use crate::model::Value;

pub fn read<'a>(text: &'a str, reading: &'a Reading) -> Entries<'a> {
    let is_text = |at: usize| matches!(reading.targets[at % reading.named].parameter.default, Value::Text(_));
    let has_texts = (0..reading.named).any(is_text);
    let is_comment = move |text: &str| text.starts_with("//") || (!has_texts && text.starts_with(['#', ';']));
    let mut lines = lines(text).filter(move |line| !line.is_blank() && !is_comment(line.text.trim()));
    let takes_all = reading.wanted == Wanted::One && reading.named == 1;
    // Once a bracket has been found open at the end of the file, each line is tried by itself.
    let mut may_span = true;
    let entry = move |at: usize| {
        let mut depths = lines.clone().scan(0, |depth, line| {
            *depth += open_brackets(line.text);
            Some(*depth)
        });
        let span = if takes_all {
            Some(usize::MAX)
        } else if is_text(at) || !may_span {
            Some(1)
        } else {
            depths.position(|depth| depth <= 0).map(|last| last + 1)
        };
        may_span &= span.is_some();
        let group = lines.by_ref().take(span.unwrap_or(1)).collect_vec();
        Some(match foreign::game_id(group.first()?.text).filter(|_| !is_text(at)) {
            Some(why) => Entry::bad(group[0].place(), why),
            None => Entry::of_text(place_of(&group), expression(&group, is_text(at))),
        })
    };
    in_groups((0..).map_while(entry), reading.named)
}

fn expression(lines: &[TextLine], is_text: bool) -> String {
    let expression = straighten(lines.iter().map(|line| line.text).join("\n").trim());
    if !is_text || expression.starts_with('"') {
        return expression;
    }
    let bare = lines.iter().map(|line| line.text.trim()).join("/");
    format!("\"{}\"", bare.replace('\\', "\\\\").replace('"', "\\\""))
}

/// How many more brackets the line opens than it closes.
fn open_brackets(line: &str) -> isize {
    if !line.contains(['(', '[', ')', ']']) {
        return 0;
    }
    let unescaped = straighten(line).replace("\\\\", "").replace("\\\"", "");
    let outside_text = unescaped.split('"').step_by(2).join("");
    let code = outside_text.split("//").next().unwrap_or_default();
    code.matches(['(', '[']).count() as isize - code.matches([')', ']']).count() as isize
}
