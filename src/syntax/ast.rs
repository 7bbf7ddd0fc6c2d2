//! The tree that the parser builds. Every node knows its span.

use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigInt;

use crate::diagnostic::Span;
use crate::util::named_enum;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: Arc<str>,
    pub span: Span,
    pub binding: Binding,
}

/// What a name stands for. The parser leaves it `Unknown`, and the compiler fills it in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Binding {
    #[default]
    Unknown,
    /// Counted from the first local of the declaration.
    Local(usize),
    Global(usize),
    Builtin(usize),
}

/// Quoted text, with its escapes undone.
#[derive(Clone, Debug)]
pub struct Text {
    pub text: Arc<str>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: ItemKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    Title(Text),
    Param { name: Name, symbols: Symbols, allowed: Option<ExprTree>, default: ExprTree },
    Require { message: Option<Text>, condition: ExprTree },
    Let { name: Name, value: ExprTree },
    Function(FunctionDecl),
    Use { path: Text, with: Vec<Assignment> },
    Grid(GridDecl),
    Var(Var),
    Partition(PartitionDecl),
    Piece(PieceDecl),
    Rule(RuleDecl),
    Clues(CluesDecl),
    Move(Move),
    Start(Vec<Statement>),
    Goal(ExprTree),
    Show { position: Name, symbol: ExprTree },
    Draw(DrawDecl),
    Expect { answer: ExpectedAnswer, with: Vec<Assignment> },
    Annotation(Annotation),
    Query(QueryDecl),
}

/// How the text of a picture is cut into symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbols {
    /// Words if any row has white space between symbols, and otherwise characters.
    Inferred,
    /// Every character, spaces too; short rows are filled with spaces.
    Chars,
    Words,
}

/// `name = value`, after `with` or in an annotation.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: Name,
    pub value: ExprTree,
}

#[derive(Clone, Debug)]
pub struct FunctionDecl {
    pub name: Name,
    pub params: Vec<Name>,
    pub body: FunctionBody,
}

#[derive(Clone, Debug)]
pub enum FunctionBody {
    Value(ExprTree),
    Statements(Vec<Statement>),
}

#[derive(Clone, Debug)]
pub struct GridDecl {
    pub size: GridSize,
    /// What `of` says.
    pub cells: Option<Cells>,
    /// One for each `without` clause.
    pub without: Vec<ExprTree>,
    pub wrap_rows: bool,
    pub wrap_cols: bool,
}

#[derive(Clone, Debug)]
pub enum GridSize {
    /// Two sizes, or three.
    By(Vec<ExprTree>),
    Like(ExprTree),
    Hexagon(ExprTree),
    Triangle(ExprTree),
}

#[derive(Clone, Copy, Debug)]
pub enum Cells {
    Hexagons,
    Triangles,
}

#[derive(Clone, Debug)]
pub struct Var {
    pub name: Name,
    pub hidden: bool,
    /// `x[cells]` has the pattern `Pattern::Ignored`.
    pub indices: Vec<Generator>,
    /// `bool` is a name like any other.
    pub domain: ExprTree,
    pub start: Option<ExprTree>,
}

/// `var name: partition of points by pairs`
#[derive(Clone, Debug)]
pub struct PartitionDecl {
    pub name: Name,
    pub hidden: bool,
    pub points: ExprTree,
    pub pairs: Option<ExprTree>,
}

/// `clues picture[cell]: says`
#[derive(Clone, Debug)]
pub struct CluesDecl {
    pub picture: Name,
    pub cell: Name,
    pub says: ExprTree,
}

#[derive(Clone, Debug)]
pub struct PieceDecl {
    pub name: Name,
    /// As written: the compiler reports clauses that repeat or clash.
    pub clauses: Vec<(PieceClause, Span)>,
}

#[derive(Clone, Debug)]
pub enum PieceClause {
    Shape(ExprTree),
    From(ExprTree),
    Without(ExprTree),
    Among(ExprTree),
    Alike,
    At(ExprTree),
    /// A number, or a range `A..B`.
    Copies(ExprTree),
    AnyCopies,
    Turns,
    Flips,
}

/// `draw clauses: mark(args)`
#[derive(Clone, Debug)]
pub struct DrawDecl {
    pub clauses: Vec<Clause>,
    pub mark: Name,
    pub args: Vec<ExprTree>,
}

#[derive(Clone, Debug)]
pub struct RuleDecl {
    pub name: Option<Text>,
    pub clauses: Vec<Clause>,
    pub body: ExprTree,
}

#[derive(Clone, Debug)]
pub struct Move {
    pub name: Name,
    pub args: Vec<Generator>,
    pub cost: Option<ExprTree>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub enum ExpectedAnswer {
    /// Any word: the compiler knows which are statuses.
    Status(Name),
    Number(BigInt),
    /// The denominator is positive.
    Fraction(BigInt, BigInt),
}

/// `@name(positional, ..., option = value, ...)`, with any name.
#[derive(Clone, Debug)]
pub struct Annotation {
    pub name: Name,
    pub args: Vec<ExprTree>,
    pub options: Vec<Assignment>,
}

#[derive(Clone, Debug)]
pub struct QueryDecl {
    pub kind: QueryKind,
    pub modulus: Option<ExprTree>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum QueryKind {
    Solve,
    SolveAny,
    SolveForced,
    SolveRandom,
    SolveUnique,
    SolveAll,
    Count,
    CountUpToSymmetry,
    CountBy(ExprTree),
    CountAfter(ExprTree),
    Total(ExprTree),
    Mean(ExprTree),
    AllMinimizing(ExprTree),
    AllMaximizing(ExprTree),
    Sample(ExprTree),
    Minimize(ExprTree),
    Maximize(ExprTree),
    Explore,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Require(ExprTree),
    /// As many targets as values.
    Assign {
        targets: Vec<Target>,
        values: Vec<ExprTree>,
    },
    Shift {
        pieces: ExprTree,
        by: ExprTree,
    },
    Remove(ExprTree),
    Place {
        kind: ExprTree,
        at: ExprTree,
    },
    Let {
        pattern: Pattern,
        value: ExprTree,
    },
    /// An `else if` is an `If` alone in `otherwise`.
    If {
        condition: ExprTree,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    For {
        each: Generator,
        body: Vec<Statement>,
    },
    While {
        condition: ExprTree,
        body: Vec<Statement>,
    },
    /// Also `require(x)` and `remove(x)` with nothing after them, since a function may have either name.
    Call {
        function: Name,
        args: Vec<ExprTree>,
    },
}

/// `x` or `x[i, j]`, left of `=`.
#[derive(Clone, Debug)]
pub struct Target {
    pub name: Name,
    pub indices: Vec<ExprTree>,
    pub span: Span,
}

/// `pattern in list`
#[derive(Clone, Debug)]
pub struct Generator {
    pub pattern: Pattern,
    pub list: ExprTree,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Name(Name),
    Ignored,
    Tuple(Vec<Pattern>, Span),
}

#[derive(Clone, Debug)]
pub enum Clause {
    For(Generator),
    If(ExprTree),
}

#[derive(Clone, Debug)]
pub struct ExprTree {
    pub kind: ExprKind,
    pub span: Span,
    /// It stands in a loop or a function, and reads none of their names. Set when names are resolved.
    pub is_invariant: bool,
    /// It lasts as long as the program, so it may be known by its address. Set likewise.
    pub is_in_program: bool,
    /// From the first to the last of the locals outside it that it reads; `0..0` if none. Set likewise.
    pub locals: Range<usize>,
}

impl ExprTree {
    pub fn new(kind: ExprKind, span: Span) -> Self {
        Self { kind, span, is_invariant: false, is_in_program: false, locals: 0..0 }
    }
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A minus sign before a number is part of it.
    Int(i64),
    Bool(bool),
    None,
    Text(Arc<str>),
    /// Each row's span, from behind its `|` to the end of its line.
    Picture(Vec<Span>),
    Name(Name),
    /// Two or more.
    Tuple(Vec<ExprTree>),
    List(Vec<ExprTree>),
    /// The first clause is a `for`.
    Comprehension(Box<ExprTree>, Vec<Clause>),
    If {
        condition: Box<ExprTree>,
        then: Box<ExprTree>,
        otherwise: Box<ExprTree>,
    },
    Not(Box<ExprTree>),
    Negate(Box<ExprTree>),
    Binary(BinaryOp, Box<ExprTree>, Box<ExprTree>),
    /// One or more indices.
    Index(Box<ExprTree>, Vec<ExprTree>),
    Call(Name, Vec<ExprTree>),
    Field(Box<ExprTree>, Name),
}

named_enum! {
    pub enum BinaryOp {
        Implies "implies",
        Or "or",
        And "and",
        Equal "==",
        NotEqual "!=",
        Less "<",
        AtMost "<=",
        Greater ">",
        AtLeast ">=",
        In "in",
        NotIn "not in",
        Has "has",
        Range "..",
        Add "+",
        Subtract "-",
        Multiply "*",
        Divide "/",
        Remainder "%",
        Power "^",
    }
}
