//! Builds expressions, and the patterns and clauses inside them.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::Parsed;
use super::ast::{BinaryOp, Clause, ExprKind, ExprTree, Generator, Pattern, Text};
use super::grammar::{Match, Rule};
use crate::diagnostic::{Diagnostic, Span, error};

/// From loosest to tightest.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    PrattParser::new()
        .op(Op::infix(Rule::IMPLIES, Assoc::Right))
        .op(Op::infix(Rule::OR, Assoc::Left))
        .op(Op::infix(Rule::AND, Assoc::Left))
        .op(Op::prefix(Rule::NOT))
        .op(Op::infix(Rule::comparison, Assoc::Left))
        .op(Op::infix(Rule::range, Assoc::Left))
        .op(Op::infix(Rule::additive, Assoc::Left))
        .op(Op::infix(Rule::multiplicative, Assoc::Left))
        .op(Op::prefix(Rule::negate))
        .op(Op::infix(Rule::power, Assoc::Right))
        .op(Op::postfix(Rule::index) | Op::postfix(Rule::field))
});

pub fn expression(node: &Match) -> Parsed<ExprTree> {
    reject_chained_comparisons(node)?;
    PRECEDENCE
        .map_primary(|pair| primary(&node.with(pair)))
        .map_prefix(|operator, operand| prefix(&node.with(operator), operand?))
        .map_postfix(|operand, operator| postfix(operand?, &node.with(operator)))
        .map_infix(|left, operator, right| Ok(binary(left?, operator.as_str(), right?)))
        .parse(node.pair.clone().into_inner())
}

/// The expression at `index` among a node's children.
pub fn nth_expression(node: &Match, index: usize) -> Parsed<ExprTree> {
    expression(&node.nth(Rule::expression, index))
}

/// The first expression among a node's children.
pub fn expression_in(node: &Match) -> Parsed<ExprTree> {
    nth_expression(node, 0)
}

pub fn expressions_in(node: &Match) -> Parsed<Vec<ExprTree>> {
    node.all(Rule::expression).map(|child| expression(&child)).collect()
}

fn reject_chained_comparisons(node: &Match) -> Parsed<()> {
    let mut earlier: Option<Match> = None;
    for child in node.children() {
        match (child.rule(), &earlier) {
            (Rule::comparison, Some(earlier)) => {
                let (first, second) = (earlier.text(), child.text());
                return Err(Diagnostic::error("comparisons do not chain")
                    .label(&child.span(), "this compares the result of another comparison")
                    .hint(format!("write `a {first} b and b {second} c`, or put one comparison in parentheses")));
            }
            (Rule::comparison, None) => earlier = Some(child),
            (Rule::AND | Rule::OR | Rule::IMPLIES, _) => earlier = None,
            _ => {}
        }
    }
    Ok(())
}

fn prefix(operator: &Match, operand: ExprTree) -> Parsed<ExprTree> {
    let span = operator.span().to(&operand.span);
    let apply = if operator.rule() == Rule::NOT { ExprKind::Not } else { ExprKind::Negate };
    Ok(ExprTree::new(apply(Box::new(operand)), span))
}

fn postfix(operand: ExprTree, operator: &Match) -> Parsed<ExprTree> {
    let span = operand.span.to(&operator.span());
    let kind = match operator.rule() {
        Rule::index => ExprKind::Index(Box::new(operand), expressions_in(operator)?),
        _ => ExprKind::Field(Box::new(operand), operator.name()),
    };
    Ok(ExprTree::new(kind, span))
}

fn binary(left: ExprTree, symbol: &str, right: ExprTree) -> ExprTree {
    // Only `not in` can be spelled in more ways than one.
    let operator = BinaryOp::from_name(symbol).unwrap_or(BinaryOp::NotIn);
    let span = left.span.to(&right.span);
    ExprTree::new(ExprKind::Binary(operator, Box::new(left), Box::new(right)), span)
}

fn primary(node: &Match) -> Parsed<ExprTree> {
    let part = |index| nth_expression(node, index).map(Box::new);
    let kind = match node.rule() {
        Rule::number => ExprKind::Int(number(node)?),
        Rule::text => ExprKind::Text(text(node)?.text),
        Rule::picture => ExprKind::Picture(node.children().map(|row| behind_bar(&row.span())).collect()),
        Rule::TRUE => ExprKind::Bool(true),
        Rule::FALSE => ExprKind::Bool(false),
        Rule::NONE => ExprKind::None,
        Rule::conditional => ExprKind::If { condition: part(0)?, then: part(1)?, otherwise: part(2)? },
        Rule::reference => match node.find(Rule::arguments) {
            Some(list) => ExprKind::Call(node.name(), arguments(&list)?),
            None => ExprKind::Name(node.name()),
        },
        Rule::parentheses if node.has(Rule::COMMA) => ExprKind::Tuple(expressions_in(node)?),
        Rule::parentheses => expression_in(node)?.kind,
        Rule::list if node.has(Rule::clause) => comprehension(node)?.kind,
        Rule::list => ExprKind::List(expressions_in(node)?),
        rule => unreachable!("{rule:?} is no operand"),
    };
    Ok(ExprTree::new(kind, node.span()))
}

fn behind_bar(row: &Span) -> Span {
    Span::new(&row.source, row.bytes().start + 1..row.bytes().end)
}

fn number(node: &Match) -> Parsed<i64> {
    node.text().parse().map_err(|_| {
        let hint = format!("numbers run from {} to {}", i64::MIN, i64::MAX);
        Diagnostic::error("this number is too large").label(&node.span(), "it does not fit in 64 bits").hint(hint)
    })
}

pub fn text(node: &Match) -> Parsed<Text> {
    let span = node.span();
    let mut text = String::new();
    let mut chars = node.text()[..node.text().len() - 1].char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        let escaped = if c == '\\' { chars.next() } else { None };
        match escaped {
            None => text.push(c),
            Some((_, c @ ('"' | '\\'))) => text.push(c),
            Some((_, other)) => {
                let start = span.bytes().start + at;
                return Err(unknown_escape(&Span::new(node.source, start..start + 1 + other.len_utf8())));
            }
        }
    }
    Ok(Text { text: text.into(), span })
}

fn unknown_escape(escape: &Span) -> Diagnostic {
    let hint = match escape.text() {
        r"\n" => r#"text stays on one line; to part the rows of a picture, use `/`, as in "ab/cd""#,
        _ => r"for a backslash, write `\\`",
    };
    error!("`{}` is not an escape", escape.text()).label(escape, r#"text knows only `\"` and `\\`"#).hint(hint)
}

pub fn arguments(node: &Match) -> Parsed<Vec<ExprTree>> {
    if node.has(Rule::clause) { Ok(vec![comprehension(node)?]) } else { expressions_in(node) }
}

fn comprehension(node: &Match) -> Parsed<ExprTree> {
    let item = expression_in(node)?;
    let span = node.all(Rule::clause).last().map_or_else(|| node.span(), |last| item.span.to(&last.span()));
    Ok(ExprTree::new(ExprKind::Comprehension(Box::new(item), clauses_in(node)?), span))
}

pub fn clauses_in(node: &Match) -> Parsed<Vec<Clause>> {
    let clause = |clause: Match| match clause.find(Rule::generator) {
        Some(each) => generator(&each).map(Clause::For),
        None => expression_in(&clause).map(Clause::If),
    };
    node.all(Rule::clause).map(clause).collect()
}

pub fn generator(node: &Match) -> Parsed<Generator> {
    Ok(Generator { pattern: pattern(&node.get(Rule::pattern)), list: expression_in(node)? })
}

pub fn pattern(node: &Match) -> Pattern {
    match node.find(Rule::name) {
        Some(name) if name.text() == "_" => Pattern::Ignored,
        Some(name) => Pattern::Name(name.to_name()),
        None if node.has(Rule::COMMA) => {
            Pattern::Tuple(node.all(Rule::pattern).map(|part| pattern(&part)).collect(), node.span())
        }
        None => pattern(&node.get(Rule::pattern)),
    }
}
