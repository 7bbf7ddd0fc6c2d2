//! The URLs of puzz.link and other copies of pzprjs, which hold the whole puzzle: `…/p?GENRE/COLS/ROWS/BODY`.

mod body;
mod genres;
mod sections;

use std::ops::Range;

use itertools::Itertools;

use self::body::Body;
use self::genres::Genre;
use super::foreign;
use super::pictures::line;
use crate::input::entry::{Entries, Entry, Part};
use crate::input::reading::Reading;
use crate::input::template::Template;
use crate::input::text::{Place, TextLine, is_comment, lines};
use crate::limits;

const PAGES: [&str; 2] = ["/p?", "/p.html?"];

pub fn is_url(text: &str) -> bool {
    queries(text).next().is_some()
}

/// Whether the text lists URLs, and does not just name the sources of its pictures.
pub fn is_list(sample: &str, template: Option<&Template>) -> bool {
    let content = lines(sample).filter(|line| !line.is_blank() && !is_comment(line.text));
    let vote = |line: TextLine| match template {
        Some(template) if matches!(line::whole(line.text, template, line::Style::default()), Some(Ok(text)) if !is_url(&text) && !text.contains(':')) => {
            -1
        }
        _ if is_url(line.text) || line.text.starts_with("http") => 1,
        Some(template) if !template.is_rule(line.text) && !is_title(line.text) => -1,
        _ => 0,
    };
    content.map(vote).sum::<isize>() > 0
}

pub fn read<'a>(text: &'a str, reading: &'a Reading) -> Entries<'a> {
    Box::new(lines(text).filter(|line| !line.is_blank() && !is_comment(line.text)).flat_map(move |line| {
        let entry = move |query: Range<usize>| {
            let place = Place { line: line.number, bytes: line.start + query.start..line.start + query.end };
            Entry::new(place, decode(&line.text[query], reading))
        };
        let stranger = match foreign::game_id(line.text) {
            _ if is_url(line.text) => None,
            None if is_title(line.text) && !line.text.contains(['/', '?']) => None,
            why => Some(why.unwrap_or("this is not a puzz.link URL".into())),
        };
        queries(line.text).map(entry).chain(stranger.map(|why| Entry::bad(line.place(), why)))
    }))
}

/// Words, a number or a ruled line.
fn is_title(line: &str) -> bool {
    let has_word = line.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 2);
    has_word || line.trim().parse::<u32>().is_ok() || line.chars().all(|c| "-=|:` ,;\t".contains(c))
}

/// What follows the `?` of each URL in a line.
fn queries(line: &str) -> impl Iterator<Item = Range<usize>> {
    let starts = line.match_indices('?').map(|(at, _)| at + 1);
    starts.filter(|&start| PAGES.iter().any(|page| line[..start].ends_with(page))).map(|start| {
        let is_end = |c: char| c.is_whitespace() || ",;|\"'<>()[]`#?".contains(c);
        start..line[start..].find(is_end).map_or(line.len(), |length| start + length)
    })
}

fn decode(query: &str, reading: &Reading) -> Result<Vec<Part>, String> {
    // Settings such as `type=editor&` may come before the puzzle, and a tracker's after it.
    let puzzle = query.split('&').find(|part| part.contains('/')).ok_or("this URL holds no puzzle")?;
    let (name, rest) = puzzle.split_once('/').unwrap_or_default();
    let genre = Genre::named(name.trim_end_matches("_edit").trim_end_matches("_play")).ok_or_else(|| {
        format!("puz does not read URLs of `{name}`; it reads {}", genres::ALL.iter().map(Genre::name).join(", "))
    })?;
    if let Some(own) = reading.title.as_deref().and_then(Genre::named).filter(|own| own.name() != genre.name()) {
        return Err(format!("this URL is of {}, but the rules are those of {}", genre.name(), own.name()));
    }
    let mut fields = rest.splitn(3, '/');
    let mut side = || match fields.next().unwrap_or_default() {
        flag if flag.starts_with(char::is_alphabetic) => {
            Err(format!("`{flag}` asks for a variant of the rules, which the URL does not spell out"))
        }
        digits if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            Some(digits.parse().unwrap_or(usize::MAX)).filter(|&side| side > 0).ok_or("the grid is empty".into())
        }
        _ => Err("this URL does not give the size of its grid".into()),
    };
    let (cols, rows) = (side()?, side()?);
    if rows.saturating_mul(cols) > limits::GRID.most {
        return Err(limits::GRID.refusal());
    }
    let mut body = Body::new(fields.next().unwrap_or_default());
    let offers = genre.sections.iter().map(|section| section.read(&mut body, rows, cols));
    let offers = offers.flatten_ok().collect::<Result<Vec<_>, _>>()?;
    body.finish()?;
    reading.bind(offers)
}
