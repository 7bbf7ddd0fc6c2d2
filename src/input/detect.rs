//! Decides the format of a file, once, from its extension and its first lines.

use super::formats::{Format, foreign, graph, jsonl, non, puzzlink, slc, table};
use super::reading::Reading;
use super::text::sample;
use crate::compile::Symbols;
use crate::model::Value;

pub fn detect(text: &str, extension: &str, reading: &Reading) -> Format {
    let (sample, extension) = (sample(text), extension.to_ascii_lowercase());
    let has = |extensions: &[&str]| extensions.contains(&extension.as_str());
    let template = reading.template();
    let is_chars = template.is_some() && reading.targets[0].parameter.symbols == Symbols::Chars;
    // Any line is a text, so only a flag or an extension says that it is more.
    let wants_text = matches!(reading.asked(), [only] if matches!(only.parameter.default, Value::Text(_)));
    match () {
        () if has(&["jsonl", "ndjson"]) => Format::JsonLines,
        () if graph::dimacs::is_dimacs(sample) && !wants_text => Format::Dimacs,
        () if non::is_non(sample) && !wants_text => Format::Non,
        () if graph::edges::is_edge_list(sample, reading) => Format::Edges,
        () if reading.asked().iter().any(|target| target.column.is_some()) => Format::Table,
        () if wants_text && !has(&["csv", "tsv"]) => Format::Values,
        () if has(&["slc"]) || slc::is_xml(sample) => Format::Slc,
        () if jsonl::is_json(sample) && template.as_ref().is_none_or(|template| !template.draws('{')) => {
            Format::JsonLines
        }
        () if !wants_text && puzzlink::is_list(sample, template.as_ref()) => Format::PuzzLink,
        () if table::is_table(sample, reading) => Format::Table,
        () if is_chars => Format::Sok,
        () => match template {
            Some(template) if table::sheet::is_sheet(sample, &template) => Format::Sheet,
            Some(_) => Format::Pictures,
            None => Format::Values,
        },
    }
}

/// Whether what is typed for a parameter is a puzzle in the code of some other program, and so is for a reader.
pub fn is_code(typed: &str) -> bool {
    !typed.contains('\n') && (typed.contains("://") || puzzlink::is_url(typed) || foreign::game_id(typed).is_some())
}
