//! Hints for what other languages write differently.

use std::sync::Arc;

use super::expected::is_clause_word;
use super::failure::ParseFailure;
use super::grammar::Rule;
use super::tokens::{Kind, Token};
use crate::diagnostic::{Diagnostic, Source, error};

const CONDITIONAL: &str = "write `if a then b else c`";
const ELSE_IF: &str = "write `else if`";
const EQUALITY: &str = "to compare two values, write `==`";
const OR: &str = "write `or`";
const PICTURE: &str = "each row of a picture stands on a line of its own, and begins with `|`";
const RANGE: &str = "write `a..b`, which includes both ends";

/// The error for a token that is no part of the language.
pub fn foreign(source: &Arc<Source>, last: Option<&Token>, token: &Token) -> Option<Diagnostic> {
    let first = token.text.chars().next().filter(|_| token.kind == Kind::Foreign)?;
    let opens_value =
        last.is_some_and(|last| last.kind == Kind::Row || matches!(last.text, "=" | "like" | "shape" | "from"));
    let error = |title: &str, hint: &str| Diagnostic::error(title).hint(hint);
    let error = match first {
        '"' if token.text.contains(['“', '”']) => {
            error("this text is never closed", "close it with a straight `\"`")
        }
        '"' if token.text.ends_with("\\\"") => {
            error("this text is never closed", r#"`\"` is a quote inside the text; for a backslash, write `\\`"#)
        }
        '"' => error("this text is never closed", "end it with `\"` on the same line"),
        '\'' | '`' => error("text goes in double quotes", "write it as in `\"abc\"`"),
        '“' | '”' | '„' | '‘' | '’' => {
            error("these are curly quotes", "write text in straight quotes, as in `\"abc\"`")
        }
        '#' if opens_value && is_drawn(token.text) => error("this row has no `|`", PICTURE),
        '#' => error("`#` does not start a comment", "comments start with `//`"),
        '/' if token.text.starts_with("/*") => {
            error("`/*` does not start a comment", "start each line of it with `//`")
        }
        '0'..='9' => error(&format!("{} is not a whole number", token.in_words()), &number(token.text)),
        '|' if opens_value => error("a picture cannot begin in the middle of a line", PICTURE),
        _ if is_invisible(first) => {
            error(&format!("there is an invisible character here, U+{:04X}", u32::from(first)), "delete it")
        }
        _ => Diagnostic {
            hint: symbol(token.text).map(Into::into),
            ..error!("{} is not part of the language", token.in_words())
        },
    };
    Some(error.at(&token.span(source)))
}

/// Whether a line that begins with `#` looks more like a row of a maze than like prose.
fn is_drawn(line: &str) -> bool {
    line.chars().filter(|c| c.is_alphabetic()).count() * 2 < line.chars().filter(|c| !c.is_whitespace()).count()
}

fn is_invisible(c: char) -> bool {
    // `escape_debug` knows which characters cannot be printed.
    c.is_control() || (!c.is_ascii() && c.escape_debug().len() > 1)
}

fn number(text: &str) -> String {
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match (rest.strip_prefix(['x', 'X']), rest.chars().next()) {
        _ if digits == "0" && rest.starts_with(['x', 'b', 'o']) => "write the number in decimal".into(),
        (Some(cols), _) if is_digits(cols) => {
            format!("a board is written `grid {digits} by {cols}`, and a product `{digits} * {cols}`")
        }
        (_, Some('.')) => "there are no fractions: scale the numbers up, say by 10 or 100".into(),
        (_, Some('_')) => format!("write `{}`", text.replace('_', "")),
        _ if rest.strip_prefix(['e', 'E']).is_some_and(is_digits) => "write out all the digits".into(),
        _ => format!("a name cannot begin with a digit; to multiply, write `{digits} * {rest}`"),
    }
}

fn symbol(text: &str) -> Option<String> {
    let hint = match text {
        "&&" | "&" | "∧" => "write `and`",
        "||" | "|" | "∨" => OR,
        "!" | "~" | "¬" => "write `not`",
        ";" => "a statement ends with its line: remove the `;`, and put each statement on a line of its own",
        "**" => "a power is written `x ^ 2`",
        "+=" | "-=" | "*=" | "/=" | "%=" => return Some(format!("write `x = x {} ...`", &text[..1])),
        "++" => "to add one, write `x = x + 1`; `+` also joins lists",
        ":=" => "write `=`",
        "===" => "write `==`",
        "!==" | "<>" | "≠" => "write `!=`",
        "=<" | "≤" => "write `<=`",
        "≥" => "write `>=`",
        "=>" => "write `implies`, or `>=` for \"at least\"; a function is written `fn f(x) = ...`",
        "->" | "==>" | "→" | "⇒" => "write `implies`; a function is written `fn f(x) = ...`",
        "<=>" | "<->" | "↔" | "⇔" => "two conditions agree if `(a) == (b)`",
        "..=" | "..." | "…" => RANGE,
        "..<" => "`..` includes both ends: write `a..b - 1`",
        "<<" | ">>" => "there are no bit operators: multiply or divide by a power of two",
        "?" => CONDITIONAL,
        "\\" => "a line goes on by itself inside `( )` or `[ ]`, or if it ends in an operator",
        "×" | "·" => "write `*`, or `by` in the size of a grid",
        "÷" => "write `/`",
        "−" | "–" | "—" => "write the plain minus sign, `-`",
        "∈" => "write `in`",
        _ => return None,
    };
    Some(hint.into())
}

/// The hint for a word that begins a declaration elsewhere.
pub fn declaration(word: &str) -> Option<&'static str> {
    Some(match word {
        "def" | "function" | "func" | "fun" | "predicate" => "a function is written `fn name(a, b) = ...`",
        "const" | "val" | "int" | "define" => "write `let name = ...`, or `param name = ...` if a run may change it",
        "import" | "include" => r#"write `use "file.puz"`"#,
        "constraint" | "assert" => "a constraint is written `rule CONDITION`",
        "forall" => "write `rule for x in LIST: CONDITION`",
        "average" | "avg" => "write `mean EXPR`",
        "sum" => "the sum of a number over all solutions is `total EXPR`",
        "variable" | "bool" | "array" => "a variable is written `var name: DOMAIN`",
        "board" => "a board is written `grid 8 by 8`",
        "title" => r#"write `puzzle "Title"`"#,
        "print" | "output" => "solutions are printed anyway; `show c: ...` chooses what is drawn",
        "engine" | "heuristic" | "fitness" => "an annotation begins with `@`, as in `@engine(bfs)`",
        _ => return None,
    })
}

/// The hint for a word that begins a statement elsewhere.
pub fn statement(word: &str) -> Option<&'static str> {
    Some(match word {
        "elif" | "elsif" | "elseif" => ELSE_IF,
        "return" => "a function that gives a value is written `fn name(a) = ...`, with no `{ }`",
        "break" | "continue" => "a loop runs to its end: put the rest of its body in an `if`",
        "pass" => "a block may be empty: `{ }`",
        "var" | "const" => "write `let name = ...`; a `var` is declared outside all moves",
        "assert" => "write `require`",
        "swap" => "write `a, b = b, a`",
        _ => return None,
    })
}

/// The hint for tokens of this language that stand where another would have them.
pub fn misplaced(failure: &ParseFailure) -> Option<&'static str> {
    let expects = |rule| failure.expected.has(rule);
    let after_value = failure.expected.after_value;
    let keyword = failure.keyword();
    let block_is_due = matches!(keyword, "if" | "while" | "for" | "move") && failure.bracket().is_none();
    let has_clause = failure.before.iter().any(|token| token.text == "for");
    let lacks_for = |at: usize| has_clause && failure.next(at + 1) == "in" && failure.ahead[at].is_name();
    Some(match failure.next(0) {
        "elif" | "elsif" | "elseif" if expects(Rule::ELSE) => ELSE_IF,
        "=" if keyword == "var" && expects(Rule::COLON) && !after_value => {
            "a variable needs a domain, as in `var x: 1..9`; for a fixed value, use `let`"
        }
        "=" if keyword == "rule" && failure.before.len() == 2 && expects(Rule::COLON) => return None,
        "=" if after_value => EQUALITY,
        "==" if expects(Rule::EQUALS) && (keyword != "let" && failure.in_block) => {
            "to store a value, write `=`; to test one, put `require` before it"
        }
        "==" if expects(Rule::EQUALS) => "to give a value, write `=`",
        "{" if expects(Rule::THEN) => CONDITIONAL,
        "{" if expects(Rule::expression) && (!block_is_due || failure.next(2) == ",") => {
            "a list goes in square brackets, as in `[1, 2, 3]`; `{ }` holds the statements of a move"
        }
        ":" if expects(Rule::THEN) && !expects(Rule::COLON) => CONDITIONAL,
        ":" if keyword == "fn" && expects(Rule::EQUALS) => {
            "write `fn name(a) = ...`, or `fn name(a) { ... }` for statements"
        }
        ":" if keyword == "move" && expects(Rule::IN) => "an argument is written `name in LIST`",
        ":" if matches!(keyword, "let" | "fn") && !after_value => "names have no declared types",
        ":" if keyword == "rule" && failure.before.len() == 2 => r#"a rule's name goes in quotes: `rule "name": ...`"#,
        ":" if after_value && failure.bracket() == Some("[") => "for a part of a list, write `xs[a..b]`",
        ":" | "then" | "do" if expects(Rule::OPEN_BRACE) => "statements go in `{ }`",
        "if" if keyword == "for" && expects(Rule::OPEN_BRACE) => "put the `if` inside the loop's `{ }`",
        "if" | "for" if after_value && keyword == "rule" && expects(Rule::EOI) && !has_else(failure) => {
            "clauses come before the condition: `rule for c in cells if ...: CONDITION`"
        }
        "if" if after_value && has_else(failure) => CONDITIONAL,
        "for" if after_value && !expects(Rule::ELSE) && !expects(Rule::OPEN_BRACE) => {
            "a comprehension goes in `[ ]`, unless it is the only argument of a call"
        }
        "," if expects(Rule::clause) && lacks_for(1) => "each list has its own `for`: `for a in A for b in B`",
        _ if failure.previous(1) == "," && lacks_for(0) => "each list has its own `for`: `for a in A for b in B`",
        "," if expects(Rule::IN) && has_clause => "put several names in parentheses: `for (a, b) in links`",
        ")" if failure.previous(1) == "," && expects(Rule::expression) => {
            "a tuple has two or more items; a list of one is `[a]`"
        }
        "(" if after_value && failure.previous(2) == "." => {
            "there are no methods: write `size(xs)`, or `c.row` for a field"
        }
        "[" if failure.in_block && failure.previous(1) == "]" && expects(Rule::EQUALS) => "write `x[i, j]`",
        "." if failure.in_block && expects(Rule::EQUALS) => {
            "only a variable can be set, and it has no fields; a piece moves by `shift`"
        }
        _ if failure.previous(1) == "." && failure.ahead.first().is_some_and(|found| found.kind == Kind::Number) => {
            "numbers are whole, and a tuple is taken apart by a pattern, as in `for (a, b) in links`"
        }
        word if is_clause_word(word) && matches!(keyword, "grid" | "piece") && expects(Rule::COMMA) => {
            "put a `,` between clauses"
        }
        _ if failure.in_block
            && expects(Rule::EQUALS)
            && failure.ahead.first().is_some_and(Token::is_binary_operator) =>
        {
            "a value is no statement: test it with `require`, or give it as in `fn name(a) = ...`"
        }
        row if row.starts_with("||") && after_value => OR,
        word if after_value => return operator(word, failure),
        _ => return None,
    })
}

fn has_else(failure: &ParseFailure) -> bool {
    failure.ahead.iter().map(|token| token.text).find(|&text| matches!(text, "then" | "else")) == Some("else")
}

/// The hint for a word that is an operator elsewhere.
fn operator(word: &str, failure: &ParseFailure) -> Option<&'static str> {
    Some(match word {
        "is" => "write `==`, or `!=` for `is not`",
        "mod" if matches!(failure.keyword(), "count" | "mean") && failure.bracket().is_none() => {
            "`mod` follows only `count`, `count after N` and `total EXPR`; inside an expression, write `%`"
        }
        "mod" => "write `%`",
        "div" => "write `/`, which rounds down",
        "xor" => "for exactly one of two conditions, write `a != b`",
        "iff" => "two conditions agree if `(a) == (b)`",
        "AND" | "OR" | "IN" => "keywords are written in lower case",
        "to" if failure.in_block => "a piece is moved by an offset, as in `shift p by c - p.cell`; a range is `a..b`",
        "to" => RANGE,
        "where" | "when" if failure.expected.has(Rule::clause) => "write `if`",
        "not" if failure.next(1) == "has" => "write `not c has kind`",
        _ => return None,
    })
}
