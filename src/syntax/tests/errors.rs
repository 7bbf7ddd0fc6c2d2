//! What the parser says about text that is wrong. `«` and `»` mark the place that it must point at.

use super::*;

#[track_caller]
fn only_error(marked: &str) -> Diagnostic {
    let mut errors = file(&marked.replace(['«', '»'], "")).expect_err(marked);
    assert_eq!(errors.len(), 1, "{marked}: {errors:?}");
    let span = &errors[0].labels[0].span;
    let text = &span.source.text;
    assert_eq!(format!("{}«{}»{}", &text[..span.bytes().start], span.text(), &text[span.bytes().end..]), marked);
    errors.remove(0)
}

#[track_caller]
fn title(marked: &str, title: &str) {
    assert_eq!(only_error(marked).title, title, "{marked}");
}

#[track_caller]
fn hint(marked: &str, part: &str) {
    let hint = only_error(marked).hint.unwrap_or_default();
    assert!(hint.contains(part), "{marked}: {hint}");
}

#[test]
fn says_what_was_expected_and_found() {
    title("let x = 1 + «*» 2", "expected a value, found `*`");
    title("let x «=»\ngrid 3 by 3", "expected a value, found the end of the line");
    title("let «=» 1", "expected a name, found `=`");
    title("goal (1 «2»)", "expected `,` or `)`, found `2`");
    title("goal f(1,«,»2)", "expected a value or `)`, found `,`");
    title("goal a «b»", "expected an operator or the end of the line, found `b`");
    title("grid 8 «x» 8", "expected `by`, found `x`");
    title("puzzle «Ants»", "expected text in double quotes, found `Ants`");
    title("rule for «in» cells: a", "expected a name, found `in`");
    title("move m {\n  shift «a»\n  x = 1\n}", "expected `by`, found the end of the line");
    title("move m { «3» }", "expected a statement or `}`, found `3`");
    title("goal a\n«| 1 2»", "expected an operator or the end of the line, found a row of a picture");
    hint("var x «in» 1..3", "an example: `var ");
    hint("grid like p «without» s", "`,`");
}

#[test]
fn flags_are_no_lines() {
    let value = |text| parse_expression(&source(text)).unwrap_err().title;
    assert_eq!(value(" "), "expected a value, found nothing");
    assert_eq!(value("1 +"), "expected a value, found the end");
    let error = parse_query(&source("cuont")).unwrap_err();
    assert_eq!(error.hint.as_deref(), Some("did you mean `count`?"));
}

#[test]
fn suggests_spellings() {
    title("«rul» a", "`rul` is not a declaration");
    hint("«Rule» a", "did you mean `rule`?");
    hint("«rul» (a or b)", "did you mean `rule`?");
    hint("«minimise» a", "did you mean `minimize`?");
    hint("solve «uniqe»", "did you mean `unique`?");
    hint("piece a: «shap» p", "did you mean `shape`?");
    hint("goal a «implys» b", "did you mean `implies`?");
    title("move m { «shfit» a by b }", "`shfit` is not a statement");
    hint("move m {\n  f()\n  «whlie» (a) {}\n}", "did you mean `while`?");
}

#[test]
fn brackets_and_text() {
    title("goal f«(»a\nsolve unique", "this `(` is never closed");
    title("goal («[»a)", "this `[` is never closed");
    title("move m «{»\n  x = 1\ngoal x", "this `{` is never closed");
    title("goal a«)»", "this `)` has nothing to close");
    title("goal f(«\"a)»", "this text is never closed");
    hint(r#"puzzle «"a\"»"#, r"`\\`");
    title(r#"puzzle "é«\n»""#, r"`\n` is not an escape");
    title("let p =\n|a\n\n«|b»", "this picture has a gap");
    title("let p = «|» a b", "a picture cannot begin in the middle of a line");
    title("let p =\n  «##.»\n  #..", "this row has no `|`");
    title("goal a«\u{200b}»", "there is an invisible character here, U+200B");
}

#[test]
fn expressions() {
    title("goal «9223372036854775808»", "this number is too large");
    title("goal 1 < a «<=» 3", "comparisons do not chain");
    title("goal a in b «has» c", "comparisons do not chain");
    title("goal «if» a then b", "this `if` has no `else`");
    title("goal f(«if» a then if b then (if c then 1 else 2) else 3)", "this `if` has no `else`");
    hint("goal (a «for» a in l)", "`[ ]`");
}

#[test]
fn reserved_words_are_no_names() {
    for word in tokens::RESERVED {
        for form in ["let W = 1", "var W[cells]: bool", "fn f(a, W) = 1", "rule for W in l: a", "move m { let W = 1 }"]
        {
            title(&form.replace('W', &format!("«{word}»")), &format!("`{word}` is a reserved word"));
        }
    }
}

#[test]
fn rules_need_their_colon() {
    for marked in [
        "rule «\"n\"» a > 1",
        "rule «\"n\"» (a or b)",
        "rule «\"n\"» -a < 1",
        "rule «\"n\"»\n  a > 1",
        "rule for c in «cells» x[c]",
        "rule for c in cells if «c»\n  x[c]",
    ] {
        title(marked, "this rule needs a `:`");
    }
    title("require «\"m\"» n > 1", "this `require` needs a `:`");
}

#[test]
fn statements() {
    for marked in ["«x» = 1", "«x»[1] = 1", "«shift» a by b", "«for» c in l {\n  f(c)\n}", "«while» a {}"] {
        title(marked, "this statement is outside a move");
    }
    title("move m { «a, b = 1» }", "the two sides of this `=` differ in length");
    title("move m { «a = 1, 2» }", "the two sides of this `=` differ in length");
    hint("move m { «rule» a }", "outside");
    hint("fn f(a) { a «+» 1 }", "`fn name(a) = ...`");
    hint("«distinct»(x)", "`rule`");
    hint("goal a\n  «+» b", "at its end");
}

#[test]
fn foreign_symbols() {
    hint("goal a «&&»\n  b", "`and`");
    hint("goal a «||» b", "`or`");
    hint("goal a\n  «|| b»", "`or`");
    hint("goal «!»a", "`not`");
    hint("«# it's (a comment»\ngoal a", "`//`");
    hint("goal a «# why»", "`//`");
    hint("«/* a\nb */»\ngoal a", "`//`");
    hint("let a = 1«;»", "remove the `;`");
    title("puzzle «'a'»", "text goes in double quotes");
    title("puzzle «“a (b”»", "these are curly quotes");
    hint("grid «8x9»", "`grid 8 by 9`");
    hint("goal «1.5»", "no fractions");
    hint("goal «2n»", "`2 * n`");
    hint("goal a «**» 2", "`x ^ 2`");
    hint("move m { a «-=» 1 }", "`x = x - ...`");
    hint("goal a «=>» b", "`implies`");
    hint("goal a «->» b", "`implies`");
    hint("goal 1«..=»9", "`a..b`");
    hint("goal a «?» b : c", "`if a then b else c`");
    hint("goal a «≤» b", "`<=`");
}

#[test]
fn foreign_forms() {
    hint("rule a «=» 1", "`==`");
    hint("rule for c in l if c «=» 1: a", "`==`");
    hint("move m { if a «=» 1 {} }", "`==`");
    hint("move m { a «==» 1 }", "write `=`");
    hint("move m { if a {} «elif» b {} }", "`else if`");
    hint("move m {\n  if a {}\n  «elif» b {}\n}", "`else if`");
    hint("goal if a then 1 «elif» b then 2 else 3", "`else if`");
    hint("«def» f(a):\n  b = a\n  return b", "`fn ");
    hint("«const» n = 1", "`let ");
    hint("var x: «{»1, 2}", "square brackets");
    hint("goal a in «{»1, 2}", "square brackets");
    hint("goal a in «{»\"b\"}", "square brackets");
    hint("goal a «if» b else c", "`if a then b else c`");
    hint("move m { if a«:» f() }", "`{ }`");
    hint("rule for a in A«,» b in B: a", "its own `for`");
    hint("goal [a for a in A, «b» in B]", "its own `for`");
    hint("rule x[c] «for» c in cells", "before the condition");
    hint("goal a «is» none", "`==`");
    hint("goal xs[1«:»2]", "a part of a list");
    hint("goal xs.len«(»)", "no methods");
}

#[test]
fn each_broken_declaration_has_its_error() {
    let errors = file("let a = (1\nlet b = 2\nvar x bool\nmove m {\n  x += 1\n}\ngoal a &&\n  b\nsolve").unwrap_err();
    assert_eq!(errors.iter().map(|error| error.labels[0].span.line()).collect::<Vec<_>>(), [1, 3, 5, 7]);
    let errors = file(&"?\n".repeat(1000)).unwrap_err();
    assert_eq!(errors.len(), MOST_ERRORS);
    assert_eq!(errors[MOST_ERRORS - 1].notes.len(), 1);
}
