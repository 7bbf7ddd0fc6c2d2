//! What no one would write on purpose, added to a random program. The analyses go wrong first on such things.

use itertools::Itertools;

use super::Dice;

const EMPTINESS: &[&str] = &[
    "var nothing[1..0]: bool\nrule count(nothing) == 0 and all(nothing)",
    "var nothing[1..0]: 1..3\nrule distinct(nothing) and sum(nothing) <= 0",
    "var nothing[1..0]: bool\nrule any(nothing)",
    "var void: 1..0",
    "var only: [7]\nvar unread: 1..3\nrule only == 7",
    "rule acyclic([]) and connected([], []) and runs([]) == []",
    "rule for _ in 1..0: false",
];

/// Repeats a rule, contradicts one, or adds an empty list or domain.
pub fn arrangement(text: &str, dice: &mut Dice) -> String {
    let rules = text.lines().filter(|line| line.starts_with("rule ")).collect_vec();
    let rule = if rules.is_empty() { "rule true" } else { dice.pick(&rules) };
    let added = match dice.between(0, 5) {
        0 => rule.into(),
        1 => denied(rule),
        2..=4 => with_other_bound(rule, dice),
        _ if text.contains("\nvar nothing") || text.contains("\nvar void") || text.contains("\nvar only") => {
            return text.into();
        }
        _ => dice.pick(EMPTINESS).into(),
    };
    format!("{text}\n{added}\n")
}

fn denied(line: &str) -> String {
    let (head, body) = line.split_at(line.rfind(": ").or(line.find(' ')).map_or(0, |at| at + 1));
    format!("{head} not ({body})")
}

/// The rule with its last number changed, and perhaps for one row or column only.
fn with_other_bound(rule: &str, dice: &mut Dice) -> String {
    let Some((number, (start, _))) = rule.rsplit_once(' ').and_then(|(start, number)| {
        let comparison = start.rsplit_once(' ').filter(|(_, sign)| ["==", "<=", ">="].contains(sign))?;
        Some((number.parse::<i64>().ok()?, comparison))
    }) else {
        return denied(rule);
    };
    let one_line =
        |start: String, lines: &str| start.replace(&format!("in {lines}:"), &format!("in [first({lines})]:"));
    let start = if dice.chance(0.7) { ["rows", "cols"].into_iter().fold(start.into(), one_line) } else { start.into() };
    format!("{start} {} {}", dice.pick(&["==", "==", ">=", "<="]), number + dice.pick(&[1, 1, -1]))
}

/// Only a move that is never played would change `key`.
const JAMMED_LOCK: &str =
    "var jammed: bool = false\nvar key: bool = true\nmove lose_key {\nrequire jammed\nkey = false\n}\n";

const IDLE_MOVES: &[&str] = &[
    "move never { require false }",
    "move no_arguments(i in 1..0) { key = i == 1 }",
    "move no_change { key = key }",
    "var nothing[1..0]: bool = []\nmove wipe { for i in 1..0 { nothing[i] = false } }",
];

/// Adds moves that can never be played or do nothing; or repeats, contradicts or gives away the goal.
pub fn move_puzzle(text: &str, dice: &mut Dice) -> String {
    let goal = text.lines().rfind(|line| line.starts_with("goal ")).unwrap_or("goal true");
    let changed = match dice.between(0, 7) {
        0 => format!("{text}\n{goal}"),
        1 => format!("{text}\n{}", denied(goal)),
        2 => text.replace(goal, &format!("goal key or ({})", &goal["goal ".len()..])),
        3 => format!("{text}\n{}", dice.pick(IDLE_MOVES)),
        _ => with_locked_twins(text, dice),
    };
    format!("{JAMMED_LOCK}{changed}\n")
}

/// Each move needs the key, and has a twin that needs it gone.
fn with_locked_twins(text: &str, dice: &mut Dice) -> String {
    let (mut done, mut rest) = (String::new(), text);
    while let Some(start) = rest.find("\nmove ") {
        let mut depth = 0;
        let closes = |&(_, brace): &(usize, &str)| {
            depth += if brace == "{" { 1 } else { -1 };
            depth == 0
        };
        let length = rest[start..].match_indices(['{', '}']).find(closes).expect("a move has a body").0 + 1;
        let needing = |key: &str| rest[start..start + length].replacen('{', &format!("{{\nrequire {key}\n"), 1);
        let twins = [needing("key"), needing("not key").replacen("move ", "move locked_", 1)];
        done += &rest[..start];
        done.extend(dice.shuffled(twins));
        rest = &rest[start + length..];
    }
    done + rest
}
