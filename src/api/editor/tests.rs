use itertools::Itertools;

use super::*;
use crate::testing::random::structured;
use crate::testing::{self, BundledPuzzles};

/// The cursor stands where the text has a `$`.
fn open(marked: &str) -> (Document, usize) {
    let document = Document::new(Source::new("own.puz", marked.replace('$', "")), &BundledPuzzles);
    (document, marked.find('$').unwrap_or(0))
}

fn hover(marked: &str) -> String {
    let (document, at) = open(marked);
    document.hover(at, &Control::default()).map(|(_, text)| text).unwrap_or_default()
}

fn completions(marked: &str) -> Vec<String> {
    let (document, at) = open(marked);
    document.completions(at).into_iter().map(|completion| completion.word).collect()
}

fn renamed(marked: &str, new: &str) -> Result<String, String> {
    let (document, at) = open(marked);
    let edits = rename(&document, at, new, &[], &BundledPuzzles).map_err(|error| error.title)?;
    let mut text = document.source.text.clone();
    edits
        .iter()
        .rev()
        .filter(|edit| document.is_own(&edit.span))
        .for_each(|edit| text.replace_range(edit.span.bytes(), new));
    Ok(text)
}

#[test]
fn a_syntax_error_hides_no_other_mistake_and_makes_none() {
    let (document, _) = open("param n = \nlet a = n + oops\nlet b = (a +\nvar x: 1..b\nrule x > nothing");
    let found = document.diagnostics(&Control::default()).unwrap();
    let lines = found.iter().map(|error| error.labels[0].span.line()).sorted().collect_vec();
    assert_eq!(lines, [1, 2, 3, 5], "{found:?}");
}

#[test]
fn hovering_gives_the_manuals_line_a_value_or_a_declaration() {
    assert!(hover("grid 2 by 2\nlet _a = ra$y(cell(1, 1), up)").contains("The cells after `c`, as far as a hole"));
    assert!(hover("grid 2 by 2\nlet _a = ar$cs").contains("Both arrows of each link"));
    let value = hover(
        "param n = 3 // Not this.\n// All the\n// squares.\nlet all_of = [i * i for i in 1..n]\nrule 4 in all_$of +",
    );
    assert!(value.ends_with("a list of 3 items: `[1, 4, 9]`\n\nAll the\nsquares."), "{value}");
    assert!(hover("var x[1..2]: bool\nrule $x[1]").contains("var x[1..2]: bool"));
    assert!(hover("var x: 1..3\nrule for k in 1..2:\n  x != $k").contains("`k` is bound on line 2"));
    assert!(
        Survey::builtins().all(|(_, _, usage)| hover::manual_line(usage).is_some_and(|line| !line.contains("](#")))
    );
}

#[test]
fn completion_follows_the_place() {
    let has = |marked, words: &[&str]| words.iter().all(|word| completions(marked).iter().any(|it| it == word));
    assert!(has("param size_of = 3\nrule for spot in cells: count(s$", &["size_of", "spot", "size", "and"]));
    assert!(has("use \"queens.puz\"\nrule $", &["queen", "n"]));
    assert!(has("piece p: $", &["shape", "copies"]) && has("move m {\n  $\n}", &["shift"]));
    assert!(has("param n = 3\nva$", &["var"]) && !has("param n = 3\nva$", &["n"]));
    assert!(has("rule c.$", &["row"]) && !has("rule $\nparam later = 1", &["later"]));
    for nothing in ["// a $", "puzzle \"a $ b\"", "let p =\n  | a$b", "let p = 1$"] {
        assert_eq!(completions(nothing), [""; 0], "{nothing}");
    }
}

#[test]
fn a_definition_may_lie_in_a_used_file() {
    for marked in [
        "use \"queens.puz\"\nlet _m = $n",
        "use \"queens.puz\" with $n = 4",
        "use \"queens.puz\"\nexpect 2 with $n = 4",
    ] {
        let (document, at) = open(marked);
        let name = document.definition(at).unwrap();
        assert_eq!((name.source.name.as_str(), name.line(), name.text()), ("queens.puz", 2, "n"));
    }
    let (document, at) = open("use \"que$ens.puz\"");
    assert_eq!(document.definition(at).unwrap().source.name, "queens.puz");
}

#[test]
fn renaming_follows_meanings_and_refuses_a_clash() {
    let text = "param $n = 3\nvar x: 1..n // n\nrule for n in 1..2: x != n\nrule x < n\nexpect 0 with n = 2";
    let expected = "param k = 3\nvar x: 1..k // n\nrule for n in 1..2: x != n\nrule x < k\nexpect 0 with k = 2";
    assert_eq!(renamed(text, "k").unwrap(), expected);
    let moves = "var x: 0..1 = 0\nmove $go { x = 1 }\nstart { go() }\ngoal stuck";
    assert_eq!(renamed(moves, "run").unwrap().matches("run").count(), 2);
    for (marked, new, why) in [
        (text, "x", "would clash"),
        (text, "for", "cannot be a name"),
        ("let a = 1\nrule for $i in 1..2: i > a", "a", "would clash"),
        ("grid 2 by 2\nlet $a = 1\nrule size(cells) > a", "cells", "would clash"),
        ("let $a = 1\nrule a +", "b", "cannot be read"),
        ("rule si$ze([]) == 0", "b", "only a name"),
    ] {
        assert!(renamed(marked, new).unwrap_err().contains(why), "{marked}");
    }
}

#[test]
fn no_place_in_a_half_written_program_is_a_fault() {
    let mut answered = 0;
    for seed in testing::seeds(12) {
        let text = structured::puzzle(seed).0.replace("rule ", "rule \"é😀\": ");
        let text = &text[..text.floor_char_boundary(text.len() * (seed as usize % 4 + 1) / 4)];
        let (document, _) = open(text);
        for at in (0..=text.len()).filter(|&at| text.is_char_boundary(at)).step_by(3) {
            answered += usize::from(document.hover(at, &Control::default()).is_some());
            assert!(document.definition(at).is_none_or(|name| text.contains(name.text())));
            assert!(document.completions(at).iter().all(|completion| !completion.word.is_empty()));
        }
    }
    assert!(answered > 50);
}

#[test]
fn places_are_carried_between_a_buffer_and_its_source() {
    let text = "\u{feff}puzzle “é😀”\r\nlet\u{a0}a = \u{200b}−1\r\nrule a\r\n";
    let buffer = Buffer::new("b", text.into()).unwrap();
    for (clean, own) in [("\"é😀\"", "“é😀”"), ("a = ", "a = "), ("-1", "−1"), ("rule a", "rule a")] {
        let [at, own_at] = [buffer.source.text.find(clean), text.find(own)].map(Option::unwrap);
        assert_eq!(buffer.range_in_text(at..at + clean.len()), own_at..own_at + own.len());
        assert_eq!(buffer.in_source(own_at), at);
    }
    assert!((0..text.len() + 2).all(|at| buffer.source.text.is_char_boundary(buffer.in_source(at))));
}
