//! Whatever the text, the parser ends soon with a tree or an error. `trees` and `errors` check which.

mod errors;
mod outline;
mod trees;

use std::path::Path;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::limits;

fn source(text: &str) -> Arc<Source> {
    Source::new("test.puz", text)
}

fn file(text: &str) -> Result<Vec<ast::Item>, Vec<Diagnostic>> {
    let Tree { items, errors, .. } = parse_file(&source(text));
    if errors.is_empty() { Ok(items) } else { Err(errors) }
}

fn examples() -> Vec<String> {
    let mut folders = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("puzzles")];
    let mut texts = Vec::new();
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "puz") {
                texts.push(std::fs::read_to_string(path).unwrap());
            }
        }
    }
    texts.sort();
    texts
}

#[test]
fn every_example_parses() {
    for text in examples() {
        assert!(!file(&text).unwrap().is_empty());
    }
}

/// Scraps that the lexer or the explanations treat specially, parted by spaces.
const MARKS: &str = "\n \r\n \t \u{a0} \0 é “ ” ‘ ’ ' \" \\ | || # /* */ // ( ) [ ] { } , : = == . .. - @ \
    ; 1 1.5 2é a if then else for in not rule require let move";

fn assert_sound(text: &str) {
    let source = source(text);
    let in_flags = [parse_expression(&source).err(), parse_query(&source).err()];
    for error in parse_file(&source).errors.into_iter().chain(in_flags.into_iter().flatten()) {
        assert!(!error.labels.is_empty() && !error.title.contains("something else"), "{error:?} in\n{text}");
        assert!(error.labels.iter().all(|label| text.get(label.span.bytes()).is_some()), "{text}");
    }
}

#[test]
fn damaged_examples_get_sound_errors() {
    let examples = examples();
    let words: Vec<&str> = examples.iter().flat_map(|text| tokenize(text)).map(|token| token.text).collect();
    let scraps = [words, MARKS.split(' ').collect()];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..3_000 {
        let mut text = examples.choose(&mut random).unwrap().clone();
        for _ in 0..random.random_range(1..8) {
            let start = text.floor_char_boundary(random.random_range(0..=text.len()));
            let end = text.floor_char_boundary(start + random.random_range(0..6));
            let scrap = scraps.choose(&mut random).unwrap().choose(&mut random).unwrap();
            let patches = [String::new(), scrap.to_string(), format!(" {scrap} ")];
            text.replace_range(start..end, patches.choose(&mut random).unwrap());
        }
        assert_sound(&text);
    }
}

#[test]
fn random_scraps_get_sound_errors() {
    let marks: Vec<&str> = MARKS.split(' ').collect();
    let frames =
        [("", ""), ("rule ", ""), ("let a = [", "]"), ("var a", ""), ("move m {", "}"), ("fn f() { if ", "{}}")];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    for _ in 0..20_000 {
        let (start, end) = frames.choose(&mut random).unwrap();
        let scraps: Vec<&str> = (0..random.random_range(0..6)).map(|_| *marks.choose(&mut random).unwrap()).collect();
        assert_sound(&format!("{start}{}{end}", scraps.join(["", " "].choose(&mut random).unwrap())));
    }
}

/// A start, a part that opens a level, a core, and a part that closes a level.
const NESTS: [[&str; 4]; 16] = [
    ["goal ", "(", "1", ")"],
    ["goal ", "(1, ", "1", ")"],
    ["goal ", "[", "1", " for a in l]"],
    ["goal ", "f(", "1", ")"],
    ["goal ", "x[", "1", "]"],
    ["goal ", "-", "a", ""],
    ["goal ", "not ", "a", ""],
    ["goal ", "a implies ", "a", ""],
    ["goal ", "if a then 1 else ", "2", ""],
    ["goal ", "", "a", " + 1"],
    ["goal ", "", "a", "[1]"],
    ["goal ", "", "a", ".b[1]"],
    ["rule ", "if ", "a", " then 1 else 2"],
    ["move m ", "{ while (a) ", "{}", " }"],
    ["move m ", "{ if a {} else ", "{}", " }"],
    ["move m ", "{ for a in l ", "{}", " }"],
];

fn nest([start, open, core, close]: [&str; 4], levels: usize) -> String {
    format!("{start}{}{core}{}", open.repeat(levels), close.repeat(levels))
}

#[test]
fn deep_nesting_parses_up_to_the_limit() {
    for parts in NESTS {
        // A keyword and its bracket count as a level each.
        let has_two = parts.concat().contains("in l") || parts[1].contains("{ if");
        let levels = limits::NESTING.most / if has_two { 2 } else { 1 } - 2;
        assert!(file(&nest(parts, levels)).is_ok(), "{parts:?}");
        let errors = file(&nest(parts, 4 * limits::NESTING.most)).unwrap_err();
        assert_eq!(errors[0].title, "this is nested too deeply", "{parts:?}");
    }
}

/// A grammar that tried any level twice would never finish.
#[test]
fn a_mistake_deep_inside_is_found_at_once() {
    for [start, open, _, close] in NESTS {
        let errors = file(&nest([start, open, "?", close], 500)).unwrap_err();
        assert_eq!(errors[0].labels[0].span.text(), "?", "{open}");
    }
}

#[test]
fn long_flat_text_has_no_limit() {
    let count = 4 * limits::NESTING.most;
    assert!(file(&format!("let l = [{}]", "-1 + 2, ".repeat(count))).is_ok());
    assert!(file(&format!("move m {{\n{}}}", "x = x + 1\n".repeat(count))).is_ok());
    assert!(file(&format!("let p =\n{}", "|ab\n".repeat(count))).is_ok());
    assert_eq!(file(&"goal a\n".repeat(count)).unwrap().len(), count);
}
