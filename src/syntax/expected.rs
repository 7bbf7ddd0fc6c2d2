//! Puts into plain words what the grammar would have accepted.

use itertools::Itertools;

use super::grammar::Rule;

const PIECE_CLAUSES: [&str; 9] = ["shape", "from", "without", "among", "alike", "at", "copies", "turns", "flips"];
const GRID_CLAUSES: [&str; 2] = ["without", "wrap"];
const QUERIES: [&str; 8] = ["solve", "count", "total", "mean", "sample", "minimize", "maximize", "explore"];

/// What may follow any value. Listing these would bury the one thing that is missing.
const CONTINUATIONS: [Rule; 12] = [
    Rule::IMPLIES,
    Rule::OR,
    Rule::AND,
    Rule::comparison,
    Rule::range,
    Rule::additive,
    Rule::multiplicative,
    Rule::power,
    Rule::OPEN_BRACKET,
    Rule::OPEN_PAREN,
    Rule::DOT,
    Rule::row,
];

/// The rules that the grammar tried at the place where it gave up.
pub struct Attempts {
    rules: Vec<Rule>,
    /// Whether a whole value has just been read.
    pub after_value: bool,
}

impl Attempts {
    pub fn new(mut rules: Vec<Rule>) -> Self {
        let after_value = rules.contains(&Rule::additive);
        if after_value {
            rules.retain(|rule| !CONTINUATIONS.contains(rule));
        } else if rules.contains(&Rule::TRUE) {
            // After an operator, pest lists every way in which a value can begin.
            rules = vec![Rule::expression];
        } else if rules.contains(&Rule::expression) {
            // The others come from reading `shift` as a variable, or name one kind of value.
            let kept = [Rule::expression, Rule::LIKE, Rule::ANY_WORD, Rule::CLOSE_PAREN, Rule::CLOSE_BRACKET];
            rules.retain(|rule| kept.contains(rule));
        } else if rules.contains(&Rule::pattern) {
            rules.retain(|rule| matches!(rule, Rule::pattern | Rule::CLOSE_PAREN));
        }
        Self { rules, after_value }
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.rules.contains(&rule)
    }

    pub fn has_name(&self) -> bool {
        self.has(Rule::name) || self.has(Rule::pattern)
    }

    /// The words among which to look for a misspelt one.
    pub fn keywords(&self) -> Vec<String> {
        let mut words: Vec<String> = self.rules.iter().flat_map(|&rule| keywords(rule)).collect();
        if self.after_value {
            words.extend(["implies", "and", "has"].map(String::from));
        }
        words
    }

    /// As in "`,` or `)`". `end` is what the end of the text is called.
    pub fn in_words(&self, end: &str) -> String {
        let (mut ends, mut choices) = (false, Vec::new());
        for &rule in &self.rules {
            match rule {
                Rule::EOI | Rule::LINE_END => ends = true,
                _ => choices.extend(phrases(rule)),
            }
        }
        if self.after_value && ends {
            choices.insert(0, "an operator".into());
        }
        // Words and closing brackets read best in this order: "a value or `)`", "`,` or `]`".
        choices.sort_by_key(|choice| (choice.starts_with('`'), choice.contains([')', ']', '}'])));
        choices.extend(ends.then(|| end.to_string()));
        let choices = choices.into_iter().unique().collect_vec();
        match choices.split_last() {
            Some((last, [])) => last.clone(),
            Some((last, others)) => format!("{} or {last}", others.join(", ")),
            None => "something else".into(),
        }
    }
}

pub fn is_clause_word(word: &str) -> bool {
    PIECE_CLAUSES.contains(&word) || GRID_CLAUSES.contains(&word)
}

fn phrases(rule: Rule) -> Vec<String> {
    let phrase = match rule {
        Rule::expression | Rule::var_index => "a value",
        Rule::name | Rule::pattern => "a name",
        Rule::number => "a number",
        Rule::text => "text in double quotes",
        Rule::denominator => "`/`",
        Rule::statement => "a statement",
        Rule::AT_SIGN => "`@`",
        Rule::CLOSE_BRACE => "`}`",
        Rule::CLOSE_BRACKET => "`]`",
        Rule::CLOSE_PAREN => "`)`",
        Rule::COLON => "`:`",
        Rule::COMMA => "`,`",
        Rule::DOT => "`.`",
        Rule::EQUALS => "`=`",
        Rule::OPEN_BRACE => "`{`",
        Rule::OPEN_BRACKET => "`[`",
        Rule::OPEN_PAREN => "`(`",
        _ => return keywords(rule).iter().map(|word| format!("`{word}`")).collect(),
    };
    vec![phrase.into()]
}

fn keywords(rule: Rule) -> Vec<String> {
    let words: &[&str] = match rule {
        Rule::piece_clause => &PIECE_CLAUSES,
        Rule::grid_clause => &GRID_CLAUSES,
        Rule::query => &QUERIES,
        Rule::clause => &["for", "if"],
        Rule::allowed => &["of"],
        Rule::ANY_WORD => &["any"],
        Rule::EOI | Rule::COLON | Rule::COMMA | Rule::DOT | Rule::EQUALS => &[],
        _ => {
            // The grammar names the rule for a keyword after it, in capitals.
            let name = format!("{rule:?}");
            let is_keyword = name.bytes().all(|byte| byte.is_ascii_uppercase());
            return is_keyword.then(|| name.to_lowercase()).into_iter().collect();
        }
    };
    words.iter().map(ToString::to_string).collect()
}

/// A model of the declaration or statement that begins with `keyword`.
pub fn example(keyword: &str, in_block: bool) -> Option<&'static str> {
    Some(match keyword {
        "puzzle" => r#"puzzle "Eight queens""#,
        "param" => "param n = 8",
        "require" if in_block => "require free(c)",
        "require" => r#"require "n is even": n % 2 == 0"#,
        "let" => "let total = n * n",
        "fn" => "fn twice(x) = 2 * x",
        "use" => r#"use "queens.puz" with n = 6"#,
        "grid" => "grid 8 by 8, wrap cols",
        "var" => "var digit[c in cells]: 1..9",
        "hidden" => "hidden var depth[cells]: 0..9",
        "piece" => r#"piece domino: shape "xx", turns, copies any"#,
        "rule" => r#"rule "no repeats" for line in rows: distinct(digit[c] for c in line)"#,
        "move" => "move walk(d in dirs) cost 1 { shift player by d }",
        "start" => "start { walk(up) }",
        "goal" => "goal total == 0",
        "show" => "show c: digit[c]",
        "draw" => r#"draw for c in cells if lit[c]: circle(c, "yellow")"#,
        "expect" => "expect 92 with n = 8",
        "count" => "count up to symmetry",
        "clues" => "clues given[c]: digit[c]",
        "total" => "total count(black) mod 10 ^ 9",
        "mean" => "mean count(black)",
        "sample" => "sample 10",
        "@" => "@engine(ga, seed = 1)",
        "shift" => "shift player by up",
        "remove" => "remove piece_at(c)",
        "place" => "place peg at c",
        "for" => "for c in cells { lit[c] = false }",
        "if" => "if x > 0 { x = 0 } else { x = 1 }",
        "while" => "while x > 0 { x = x - 1 }",
        _ => return None,
    })
}
