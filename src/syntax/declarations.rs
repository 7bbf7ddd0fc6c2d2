//! Builds declarations and queries.

use num_bigint::BigInt;
use num_traits::Signed;

use super::Parsed;
use super::ast::{
    self, Annotation, Assignment, Cells, CluesDecl, ExpectedAnswer, ExprTree, FunctionBody, FunctionDecl, Generator,
    GridDecl, GridSize, Item, ItemKind, Move, PartitionDecl, Pattern, PieceClause, PieceDecl, QueryDecl, QueryKind,
    Symbols, Text, Var,
};
use super::expressions::{arguments, clauses_in, expression, expression_in, expressions_in, generator, text};
use super::failure::missing_colon;
use super::grammar::{Match, Rule};
use super::statements::block_in;
use crate::diagnostic::{Diagnostic, Span};

pub fn declaration(node: &Match) -> Parsed<Item> {
    reject_lone_text(node)?;
    let kind = match node.rule() {
        Rule::title => ItemKind::Title(text(&node.get(Rule::text))?),
        Rule::param => {
            let allowed = node.find(Rule::allowed).map(|list| expression_in(&list)).transpose()?;
            ItemKind::Param { name: node.name(), symbols: symbols(node), allowed, default: expression_in(node)? }
        }
        Rule::require => ItemKind::Require { message: optional_text(node)?, condition: expression_in(node)? },
        Rule::constant => ItemKind::Let { name: node.name(), value: expression_in(node)? },
        Rule::function => ItemKind::Function(function(node)?),
        Rule::use_file => ItemKind::Use { path: text(&node.get(Rule::text))?, with: assignments(node)? },
        Rule::grid => ItemKind::Grid(grid(node)?),
        Rule::var if node.has(Rule::partition) => ItemKind::Partition(partition(node)?),
        Rule::var => ItemKind::Var(var(node)?),
        Rule::piece => ItemKind::Piece(piece(node)?),
        Rule::constraint => ItemKind::Rule(rule(node)?),
        Rule::clues => {
            let [picture, cell] = [0, 1].map(|at| node.nth(Rule::name, at).to_name());
            ItemKind::Clues(CluesDecl { picture, cell, says: expression_in(node)? })
        }
        Rule::move_rule => ItemKind::Move(move_rule(node)?),
        Rule::start => ItemKind::Start(block_in(node)?),
        Rule::goal => ItemKind::Goal(expression_in(node)?),
        Rule::show => ItemKind::Show { position: node.name(), symbol: expression_in(node)? },
        Rule::draw => {
            let args = arguments(&node.get(Rule::arguments))?;
            ItemKind::Draw(ast::DrawDecl { clauses: clauses_in(node)?, mark: node.name(), args })
        }
        Rule::expect => ItemKind::Expect { answer: expected_answer(node)?, with: assignments(node)? },
        Rule::annotation => ItemKind::Annotation(annotation(node)?),
        Rule::query => ItemKind::Query(query(node)?),
        rule => unreachable!("{rule:?} is no declaration"),
    };
    Ok(Item { kind, span: node.span() })
}

pub fn query(node: &Match) -> Parsed<QueryDecl> {
    let kind = match (node.first().rule(), node.children().nth(1).map(|second| second.rule())) {
        (_, Some(Rule::UNIQUE)) => QueryKind::SolveUnique,
        (_, Some(Rule::ANY_WORD)) => QueryKind::SolveAny,
        (_, Some(Rule::FORCED)) => QueryKind::SolveForced,
        (_, Some(Rule::RANDOM)) => QueryKind::SolveRandom,
        _ if node.has(Rule::MINIMIZING) => QueryKind::AllMinimizing(expression_in(node)?),
        _ if node.has(Rule::MAXIMIZING) => QueryKind::AllMaximizing(expression_in(node)?),
        (_, Some(Rule::ALL)) => QueryKind::SolveAll,
        (_, Some(Rule::UP)) => QueryKind::CountUpToSymmetry,
        (_, Some(Rule::BY)) => QueryKind::CountBy(expression_in(node)?),
        (_, Some(Rule::AFTER)) => QueryKind::CountAfter(expression_in(node)?),
        (Rule::SOLVE, _) => QueryKind::Solve,
        (Rule::COUNT, _) => QueryKind::Count,
        (Rule::TOTAL, _) => QueryKind::Total(expression_in(node)?),
        (Rule::MEAN, _) => QueryKind::Mean(expression_in(node)?),
        (Rule::SAMPLE, _) => QueryKind::Sample(expression_in(node)?),
        (Rule::MINIMIZE, _) => QueryKind::Minimize(expression_in(node)?),
        (Rule::MAXIMIZE, _) => QueryKind::Maximize(expression_in(node)?),
        (Rule::EXPLORE, _) => QueryKind::Explore,
        (rule, _) => unreachable!("{rule:?} begins no query"),
    };
    let modulus = node.all(Rule::expression).last().filter(|_| node.has(Rule::MOD));
    Ok(QueryDecl { kind, modulus: modulus.as_ref().map(expression).transpose()?, span: node.span() })
}

/// The grammar takes the name in `rule "name"` or `rule "name" -x < 1` for a value, which cannot be meant.
fn reject_lone_text(node: &Match) -> Parsed<()> {
    if !matches!(node.rule(), Rule::constraint | Rule::require) || node.has(Rule::COLON) {
        return Ok(());
    }
    let condition = node.get(Rule::expression);
    let mut parts = condition.children();
    match (parts.next(), parts.next().map(|second| second.text())) {
        (Some(name), None | Some("-")) if name.rule() == Rule::text => {
            Err(missing_colon(&name.span(), node.first().text()))
        }
        _ => Ok(()),
    }
}

fn optional_text(node: &Match) -> Parsed<Option<Text>> {
    node.find(Rule::text).map(|child| text(&child)).transpose()
}

fn optional_expression(node: &Match, index: usize) -> Parsed<Option<ExprTree>> {
    node.all(Rule::expression).nth(index).map(|child| expression(&child)).transpose()
}

fn assignments(node: &Match) -> Parsed<Vec<Assignment>> {
    node.all(Rule::assignment)
        .map(|child| Ok(Assignment { name: child.name(), value: expression_in(&child)? }))
        .collect()
}

fn symbols(param: &Match) -> Symbols {
    match (param.has(Rule::CHARS), param.has(Rule::WORDS)) {
        (true, _) => Symbols::Chars,
        (_, true) => Symbols::Words,
        _ => Symbols::Inferred,
    }
}

fn function(node: &Match) -> Parsed<FunctionDecl> {
    let params = node.get(Rule::parameters).all(Rule::name).map(|name| name.to_name()).collect();
    let body = match optional_expression(node, 0)? {
        Some(value) => FunctionBody::Value(value),
        None => FunctionBody::Statements(block_in(node)?),
    };
    Ok(FunctionDecl { name: node.name(), params, body })
}

fn grid(node: &Match) -> Parsed<GridDecl> {
    let size = match (node.find(Rule::grid_by), node.find(Rule::regular)) {
        (Some(sides), _) => GridSize::By(expressions_in(&sides)?),
        (_, Some(figure)) if figure.has(Rule::HEXAGON) => GridSize::Hexagon(expression_in(&figure)?),
        (_, Some(figure)) => GridSize::Triangle(expression_in(&figure)?),
        _ => GridSize::Like(expression_in(&node.get(Rule::grid_like))?),
    };
    let cells = node.has(Rule::HEXAGONS).then_some(Cells::Hexagons);
    let cells = cells.or(node.has(Rule::TRIANGLES).then_some(Cells::Triangles));
    let mut grid = GridDecl { size, cells, without: Vec::new(), wrap_rows: false, wrap_cols: false };
    for clause in node.all(Rule::grid_clause) {
        grid.without.extend(optional_expression(&clause, 0)?);
        grid.wrap_rows |= clause.has(Rule::ROWS);
        grid.wrap_cols |= clause.has(Rule::COLS);
    }
    Ok(grid)
}

fn var(node: &Match) -> Parsed<Var> {
    let index = |index: Match| match index.find(Rule::generator) {
        Some(named) => generator(&named),
        None => Ok(Generator { pattern: Pattern::Ignored, list: expression_in(&index)? }),
    };
    let indices = node.all(Rule::var_index).map(index).collect::<Parsed<_>>()?;
    let (domain, start) = (expression_in(node)?, optional_expression(node, 1)?);
    Ok(Var { name: node.name(), hidden: node.has(Rule::HIDDEN), indices, domain, start })
}

fn partition(node: &Match) -> Parsed<PartitionDecl> {
    if let Some(index) = node.find(Rule::var_index) {
        let error = Diagnostic::error("a partition takes no indices").at(&index.span());
        return Err(error.hint("write `var room: partition of cells`; then `room[c]` is the part that holds `c`"));
    }
    if let Some(start) = node.find(Rule::expression) {
        return Err(Diagnostic::error("a partition has no starting value")
            .label(&start.span(), "partitions are for puzzles with no moves"));
    }
    let lists = node.get(Rule::partition);
    let (points, pairs) = (expression_in(&lists)?, optional_expression(&lists, 1)?);
    Ok(PartitionDecl { name: node.name(), hidden: node.has(Rule::HIDDEN), points, pairs })
}

fn piece(node: &Match) -> Parsed<PieceDecl> {
    let clauses = node.all(Rule::piece_clause).map(|clause| piece_clause(&clause)).collect::<Parsed<_>>()?;
    Ok(PieceDecl { name: node.name(), clauses })
}

fn piece_clause(node: &Match) -> Parsed<(PieceClause, Span)> {
    let clause = match node.first().rule() {
        Rule::SHAPE => PieceClause::Shape(expression_in(node)?),
        Rule::FROM => PieceClause::From(expression_in(node)?),
        Rule::WITHOUT => PieceClause::Without(expression_in(node)?),
        Rule::AMONG => PieceClause::Among(expression_in(node)?),
        Rule::AT => PieceClause::At(expression_in(node)?),
        Rule::COPIES if node.has(Rule::ANY_WORD) => PieceClause::AnyCopies,
        Rule::COPIES => PieceClause::Copies(expression_in(node)?),
        Rule::ALIKE => PieceClause::Alike,
        Rule::TURNS => PieceClause::Turns,
        Rule::FLIPS => PieceClause::Flips,
        rule => unreachable!("{rule:?} begins no clause of a piece"),
    };
    Ok((clause, node.span()))
}

fn rule(node: &Match) -> Parsed<ast::RuleDecl> {
    Ok(ast::RuleDecl { name: optional_text(node)?, clauses: clauses_in(node)?, body: expression_in(node)? })
}

fn move_rule(node: &Match) -> Parsed<Move> {
    let args = node.all(Rule::generator).map(|argument| generator(&argument)).collect::<Parsed<_>>()?;
    Ok(Move { name: node.name(), args, cost: optional_expression(node, 0)?, body: block_in(node)? })
}

fn expected_answer(node: &Match) -> Parsed<ExpectedAnswer> {
    let read = |number: Match| number.text().parse::<BigInt>().expect("the grammar allows only digits");
    let below = node.find(Rule::denominator).map(|denominator| denominator.get(Rule::number));
    Ok(match (node.find(Rule::number).map(read), below.map(|below| (below.span(), read(below)))) {
        (None, _) => ExpectedAnswer::Status(node.name()),
        (Some(number), None) => ExpectedAnswer::Number(number),
        (Some(number), Some((_, below))) if below.is_positive() => ExpectedAnswer::Fraction(number, below),
        (_, Some((span, _))) => return Err(Diagnostic::error("a denominator must be at least 1").at(&span)),
    })
}

/// What stands between the brackets of `@engine(...)`.
pub fn engine(node: &Match) -> Parsed<Annotation> {
    let name = ast::Name { text: "engine".into(), span: node.span(), binding: ast::Binding::Unknown };
    Ok(Annotation { name, args: expressions_in(node)?, options: assignments(node)? })
}

fn annotation(node: &Match) -> Parsed<Annotation> {
    Ok(Annotation { name: node.name(), args: expressions_in(node)?, options: assignments(node)? })
}
