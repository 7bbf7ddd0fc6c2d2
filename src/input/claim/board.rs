//! A solution written as a picture of its board.

use itertools::Itertools;
use serde_json::Value as Json;

use crate::compile::Parameter;
use crate::diagnostic::{Diagnostic, Source, error};
use crate::input::formats::pictures::rows;
use crate::input::{self, Content, Doubt, Reading, Wanted};
use crate::model::{Model, Picture, Value};

pub fn read(file: &Source, model: &Model) -> Result<Vec<Vec<Json>>, Diagnostic> {
    let not_a_board = || {
        error!("{} holds neither JSON nor one board", file.name)
            .hint("`puz run --json` prints a solution in the form that `puz verify` takes")
    };
    let printed = model.families.iter().filter(|family| !family.hidden);
    let board_says_all = printed.count() == 1 && model.drawing.is_none() && model.pieces.is_empty();
    let Some((grid, family)) = model.grid.as_ref().zip(model.drawn_family()).filter(|_| board_says_all) else {
        let title = format!("{} is not JSON, and a board alone does not give a solution of this puzzle", file.name);
        return Err(Diagnostic { title, ..not_a_board() });
    };
    let values = match family.is_partition() {
        true => (1..=family.keys().len() as i64).map(Value::Int).collect(),
        false => model.variables[family.first.index()].domain.clone(),
    };
    let alphabet = values.iter().map(|value| Value::text(&value.symbol()));
    let symbols = alphabet.cycle().take(grid.holes.len()).collect();
    let like = Picture { rows: grid.rows as usize, cols: grid.cols as usize, layers: grid.layers as usize, symbols };
    let reading = Reading::of(Parameter::like(Value::Picture(like.into())), Wanted::One);
    let entries = input::read(&file.text, input::detect(&file.text, "", &reading), &reading);
    let entry = entries.exactly_one().map_err(|_| not_a_board())?;
    let text = match (entry.parts.first().map(|part| &part.content), &entry.doubt) {
        (Some(Content::Text(text)), _) => text,
        (_, Some(Doubt::Grave(why))) => return Err(error!("{}, line {}: {why}", file.name, entry.place.line)),
        _ => return Err(not_a_board()),
    };
    let rows = text.split(['\n', '/']).collect_vec();
    let symbols = rows::symbols(&rows).into_iter().flatten().map(Json::String).collect_vec();
    Ok(symbols.chunks(grid.cols as usize).map(<[Json]>::to_vec).collect())
}
