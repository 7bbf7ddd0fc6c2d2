//! Nonograms in Steve Simpson's `.non` format, and packs of them with `====` between.

use itertools::Itertools;

use crate::input::entry::{Entries, Entry};
use crate::input::reading::{Offer, Offered, Reading};
use crate::input::text::{TextLine, is_comment, lines, place_of};
use crate::limits;
use crate::model::Value;

type Clues = Vec<Vec<i64>>;

pub fn is_non(sample: &str) -> bool {
    let has = |keys: [&str; 2]| lines(sample).any(|line| keys.iter().any(|key| value_of(key, &line).is_some()));
    has(["width", "height"]) && has(["rows", "columns"])
}

pub fn read<'a>(text: &'a str, reading: &'a Reading) -> Entries<'a> {
    let is_divider = |line: &TextLine| line.text.trim() == "====";
    let mut lines = lines(text).filter(|line| !is_comment(line.text)).peekable();
    Box::new(std::iter::from_fn(move || {
        while lines.next_if(|line| line.is_blank() || is_divider(line)).is_some() {}
        let mut rest = lines.by_ref().take_while(|line| !is_divider(line));
        let puzzle = rest.by_ref().take(limits::ENTRY_LINES.most).collect_vec();
        let place = place_of(puzzle.get(..1).and(Some(&puzzle))?);
        if puzzle.len() == limits::ENTRY_LINES.most && rest.count() > 0 {
            return Some(Entry::bad(place, limits::ENTRY_LINES.refusal()));
        }
        Some(offers(&puzzle).map_or_else(|bad| bad, |offers| Entry::new(place, reading.bind(offers))))
    }))
}

/// What follows the key, if the line begins with it.
fn value_of<'a>(key: &str, line: &TextLine<'a>) -> Option<&'a str> {
    let text = line.text.trim();
    let (word, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    word.eq_ignore_ascii_case(key).then_some(value.trim())
}

fn offers(puzzle: &[TextLine]) -> Result<Vec<Offer>, Entry> {
    let (rows, rows_doubt) = clues(puzzle, "rows", "height")?;
    let (columns, columns_doubt) = clues(puzzle, "columns", "width")?;
    // A lost line looks just like the blank one that ends a list.
    let filled = |clues: &Clues| clues.iter().flatten().sum::<i64>();
    if let Some(line) = rows_doubt.or(columns_doubt).filter(|_| filled(&rows) != filled(&columns)) {
        let why = "with its blank lines as empty clues, the rows and the columns fill unequal numbers of cells";
        return Err(Entry::bad(line.place(), format!("{why}; is a clue missing? Write `0` for an empty line")));
    }
    Ok(vec![offer("across", rows), offer("downward", columns)])
}

/// The lengths of the runs in each line. A run of 0 is none.
pub fn offer(name: &'static str, clues: Clues) -> Offer {
    let runs = |clue: Vec<i64>| Value::list(clue.into_iter().filter(|&run| run > 0).map(Value::Int));
    Offer { name, value: Offered::Value(Value::list(clues.into_iter().map(runs))), is_needed: true }
}

/// The clues under `key`, and the line of that key if blank lines had to be taken for some.
fn clues<'a>(puzzle: &[TextLine<'a>], key: &str, size_key: &str) -> Result<(Clues, Option<TextLine<'a>>), Entry> {
    let only = |key: &str| {
        let mut found = puzzle.iter().enumerate().filter_map(|(at, line)| Some((at, value_of(key, line)?)));
        match (found.next(), found.next()) {
            (Some(only), None) => Ok(only),
            (None, _) => Err(Entry::bad(puzzle[0].place(), format!("this nonogram has no `{key}`"))),
            (_, Some((at, _))) => {
                Err(Entry::bad(puzzle[at].place(), format!("a second `{key}`; `====` parts puzzles")))
            }
        }
    };
    let ((size_at, size), (at, _)) = (only(size_key)?, only(key)?);
    let size = size.parse().ok().filter(|&size: &usize| size > 0);
    let size =
        size.ok_or_else(|| Entry::bad(puzzle[size_at].place(), format!("`{size_key}` takes a number above 0")))?;
    let below = puzzle[at + 1..].iter().take_while(|line| !line.text.trim_start().starts_with(char::is_alphabetic));
    let written = below.clone().filter(|line| !line.is_blank()).collect_vec();
    let with_blanks = below.take(size).collect_vec();
    let (lines, doubt) = match written.len() {
        count if count == size => (written, None),
        count if with_blanks.len() == size && with_blanks.iter().filter(|line| !line.is_blank()).count() == count => {
            (with_blanks, Some(puzzle[at]))
        }
        count => {
            return Err(Entry::bad(puzzle[at].place(), format!("the {size_key} is {size}, but {count} {key} follow")));
        }
    };
    Ok((lines.into_iter().map(clue).collect::<Result<_, _>>()?, doubt))
}

fn clue(line: &TextLine) -> Result<Vec<i64>, Entry> {
    let run = |word: &str| {
        let is_coloured = word.starts_with(|c: char| c.is_ascii_digit()) && word.ends_with(char::is_alphabetic);
        let why = if is_coloured { "has a colour, and puz reads only black and white" } else { "is not a length" };
        word.parse::<u32>().map(i64::from).map_err(|_| Entry::bad(line.place(), format!("`{word}` {why}")))
    };
    line.text.split([',', ' ', '\t']).filter(|word| !word.is_empty()).map(run).collect()
}
