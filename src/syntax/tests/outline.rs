//! Writes trees as nested lists, so that a test can state a shape in one line.

use itertools::Itertools;

use crate::syntax::ast::*;

pub trait Outline {
    fn outline(&self) -> String;
}

macro_rules! node {
    ($head:expr $(, $part:expr)*) => {
        format!("({})", [$head.to_string() $(, $part.outline())*].iter().filter(|part| !part.is_empty()).join(" "))
    };
}

macro_rules! outlines {
    ($($type:ty: |$it:ident| $body:expr;)*) => {
        $(impl Outline for $type {
            fn outline(&self) -> String {
                let $it = self;
                $body
            }
        })*
    };
}

impl<T: Outline> Outline for Vec<T> {
    fn outline(&self) -> String {
        self.iter().map(T::outline).join(" ")
    }
}

impl<T: Outline> Outline for Option<T> {
    fn outline(&self) -> String {
        self.as_ref().map(T::outline).unwrap_or_default()
    }
}

outlines! {
    String: |text| text.clone();
    Name: |name| name.text.to_string();
    Text: |text| format!("'{}'", text.text);
    Assignment: |it| node!("=", it.name, it.value);
    Generator: |it| node!("each", it.pattern, it.list);
    Target: |it| if it.indices.is_empty() { it.name.outline() } else { node!("index", it.name, it.indices) };
    Pattern: |pattern| match pattern {
        Pattern::Name(name) => name.outline(),
        Pattern::Ignored => "ignored".into(),
        Pattern::Tuple(parts, _) => node!("tuple", parts),
    };
    Clause: |clause| match clause {
        Clause::For(each) => each.outline(),
        Clause::If(condition) => node!("only", condition),
    };
    ExprTree: |expr| match &expr.kind {
        ExprKind::Int(number) => number.to_string(),
        ExprKind::Bool(truth) => truth.to_string(),
        ExprKind::None => "none".into(),
        ExprKind::Text(text) => format!("'{text}'"),
        ExprKind::Picture(rows) => format!("<{}>", rows.iter().map(|row| row.text()).join("|")),
        ExprKind::Name(name) => name.outline(),
        ExprKind::Tuple(items) => node!("tuple", items),
        ExprKind::List(items) => node!("list", items),
        ExprKind::Comprehension(item, clauses) => node!("collect", item, clauses),
        ExprKind::If { condition, then, otherwise } => node!("if", condition, then, otherwise),
        ExprKind::Not(operand) => node!("not", operand),
        ExprKind::Negate(operand) => node!("negate", operand),
        ExprKind::Binary(operator, left, right) => node!(operator.name(), left, right),
        ExprKind::Index(list, indices) => node!("index", list, indices),
        ExprKind::Call(name, args) => node!("call", name, args),
        ExprKind::Field(value, name) => node!("field", value, name),
    };
    Statement: |statement| match &statement.kind {
        StatementKind::Require(condition) => node!("require", condition),
        StatementKind::Assign { targets, values } => node!("set", targets, values),
        StatementKind::Shift { pieces, by } => node!("shift", pieces, by),
        StatementKind::Remove(piece) => node!("remove", piece),
        StatementKind::Place { kind, at } => node!("place", kind, at),
        StatementKind::Let { pattern, value } => node!("let", pattern, value),
        StatementKind::If { condition, then, otherwise } => {
            node!("if", condition, node!("then", then), node!("else", otherwise))
        }
        StatementKind::For { each, body } => node!("for", each, body),
        StatementKind::While { condition, body } => node!("while", condition, body),
        StatementKind::Call { function, args } => node!("do", function, args),
    };
    PieceClause: |clause| match clause {
        PieceClause::Shape(value) => node!("shape", value),
        PieceClause::From(value) => node!("from", value),
        PieceClause::Without(value) => node!("without", value),
        PieceClause::Among(value) => node!("among", value),
        PieceClause::At(value) => node!("at", value),
        PieceClause::Copies(value) => node!("copies", value),
        plain => format!("{plain:?}"),
    };
    QueryDecl: |query| match &query.kind {
        QueryKind::CountBy(value) => node!("CountBy", value),
        QueryKind::CountAfter(value) => node!("CountAfter", value),
        QueryKind::Sample(value) => node!("Sample", value),
        QueryKind::Minimize(value) => node!("Minimize", value),
        QueryKind::Maximize(value) => node!("Maximize", value),
        plain => format!("{plain:?}"),
    };
    GridDecl: |grid| {
        let size = match &grid.size {
            GridSize::By(sizes) => node!("by", sizes),
            GridSize::Hexagon(side) => node!("hexagon", side),
            GridSize::Triangle(side) => node!("triangle", side),
            GridSize::Like(picture) => node!("like", picture),
        };
        let wrap = |wraps: bool, word: &str| wraps.then(|| word.to_string());
        node!("grid", size, grid.cells.map(|it| format!("{it:?}")), grid.without, wrap(grid.wrap_rows, "wrap-rows"), wrap(grid.wrap_cols, "wrap-cols"))
    };
    Item: |item| match &item.kind {
        ItemKind::Title(title) => node!("title", title),
        ItemKind::Param { name, symbols, allowed, default } => node!("param", name, format!("{symbols:?}"), allowed, default),
        ItemKind::Require { message, condition } => node!("require", message, condition),
        ItemKind::Let { name, value } => node!("let", name, value),
        ItemKind::Function(FunctionDecl { name, params, body }) => match body {
            FunctionBody::Value(value) => node!("fn", name, params, value),
            FunctionBody::Statements(body) => node!("steps", name, params, body),
        },
        ItemKind::Use { path, with } => node!("use", path, with),
        ItemKind::Grid(grid) => grid.outline(),
        ItemKind::Var(Var { name, hidden, indices, domain, start }) => {
            node!(if *hidden { "hidden" } else { "var" }, name, indices, domain, start)
        }
        ItemKind::Partition(it) => node!(if it.hidden { "hidden-partition" } else { "partition" }, it.name, it.points, it.pairs),
        ItemKind::Clues(it) => node!("clues", it.picture, it.cell, it.says),
        ItemKind::Piece(piece) => node!("piece", piece.name, piece.clauses.iter().map(|it| it.0.outline()).join(" ")),
        ItemKind::Rule(rule) => node!("rule", rule.name, rule.clauses, rule.body),
        ItemKind::Move(it) => node!("move", it.name, it.args, it.cost, it.body),
        ItemKind::Draw(it) => node!("draw", it.clauses, it.mark, it.args),
        ItemKind::Start(body) => node!("start", body),
        ItemKind::Goal(goal) => node!("goal", goal),
        ItemKind::Show { position, symbol } => node!("show", position, symbol),
        ItemKind::Expect { answer: ExpectedAnswer::Status(status), with } => node!("expect", status, with),
        ItemKind::Expect { answer: ExpectedAnswer::Number(number), with } => node!("expect", number.to_string(), with),
        ItemKind::Expect { answer: ExpectedAnswer::Fraction(p, q), with } => node!("expect", format!("{p}/{q}"), with),
        ItemKind::Annotation(it) => node!("@", it.name, it.args, it.options),
        ItemKind::Query(query) => query.outline(),
    };
}
