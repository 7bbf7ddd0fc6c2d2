//! The constants of the language.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::{Pos, Size, Tiling, size_in_words};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    None,
    Bool(bool),
    Int(i64),
    Text(Arc<str>),
    /// A position, which may be a hole or off the board.
    Cell(Pos),
    Corner(Pos),
    Dir(Pos),
    Tuple(Arc<[Value]>),
    List(Arc<[Value]>),
    Picture(Arc<Picture>),
    Piece(Arc<PieceName>),
}

/// A piece that has no identical twin.
#[derive(Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PieceName {
    /// Its place in `Model::pieces`.
    pub class: usize,
    /// Its label, or else its kind.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Picture {
    /// In each layer.
    pub rows: usize,
    pub cols: usize,
    pub layers: usize,
    /// Numbers and text, in reading order.
    pub symbols: Arc<[Value]>,
}

impl Picture {
    pub fn size(&self) -> Size {
        [self.rows, self.cols, self.layers].map(|size| size as i64)
    }

    pub fn get(&self, pos: Pos) -> Option<&Value> {
        pos.index_in(self.size()).map(|at| &self.symbols[at])
    }

    /// On one line. Its symbols stand apart if some are long, or if they `are_words`.
    pub fn spelled(&self, are_words: bool) -> String {
        let are_apart = are_words || self.symbols.iter().any(|symbol| symbol.to_string().chars().count() > 1);
        let row = |row: &[Value]| row.iter().join(if are_apart { " " } else { "" });
        let layer = |layer: &[Value]| layer.chunks(self.cols).map(row).join("/");
        self.symbols.chunks(self.rows * self.cols).map(layer).join("//")
    }

    pub fn entries(&self, tiling: Tiling) -> impl Iterator<Item = (Pos, &Value)> {
        tiling.positions(self.size()).zip(self.symbols.iter())
    }
}

impl Value {
    pub fn text(text: &str) -> Self {
        Value::Text(text.into())
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Value::List(items.into_iter().collect())
    }

    pub fn pair(first: Value, second: Value) -> Self {
        Value::Tuple(Arc::new([first, second]))
    }

    pub fn as_cell(&self) -> Option<Pos> {
        if let Value::Cell(pos) = *self { Some(pos) } else { None }
    }

    /// Whether it is the symbol of a cell with nothing in it.
    pub fn is_blank(&self) -> bool {
        self.is_text(".")
    }

    pub fn is_text(&self, text: &str) -> bool {
        matches!(self, Value::Text(own) if **own == *text)
    }

    /// Whether it has parts that a turn or mirror image of the board moves.
    pub fn turns_with_board(&self) -> bool {
        match self {
            Value::Cell(_) | Value::Corner(_) | Value::Dir(_) => true,
            Value::Tuple(parts) | Value::List(parts) => parts.iter().any(Value::turns_with_board),
            _ => false,
        }
    }

    /// What a board shows for this value.
    pub fn symbol(&self) -> String {
        match self {
            Value::Bool(true) => "#".into(),
            Value::Bool(false) | Value::None => ".".into(),
            other => other.to_string(),
        }
    }

    /// For messages: text is quoted, and long lists are cut short.
    pub fn brief(&self) -> String {
        const SHOWN: usize = 9;
        let items = |items: &[Value]| match items {
            [a, b, c, .., last] if items.len() > SHOWN => {
                format!("{}, {}, {}, ..., {}", a.brief(), b.brief(), c.brief(), last.brief())
            }
            _ => items.iter().map(Value::brief).join(", "),
        };
        match self {
            Value::Text(text) => format!("\"{text}\""),
            Value::Tuple(parts) => format!("({})", items(parts)),
            Value::List(list) => format!("[{}]", items(list)),
            Value::Picture(picture) => format!("a {} picture", size_in_words(picture.size())),
            other => other.to_string(),
        }
    }
}

/// As in a move's arguments: text is bare, a cell is `r2c3`, a direction has its name.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::None => write!(f, "none"),
            Value::Bool(truth) => write!(f, "{truth}"),
            Value::Int(number) => write!(f, "{number}"),
            Value::Text(text) => write!(f, "{text}"),
            &Value::Cell(cube @ Pos { row, col, tiling: Tiling::Cubes, .. }) => {
                write!(f, "r{row}c{col}l{}", cube.layer())
            }
            &Value::Cell(Pos { row, col, .. }) => write!(f, "r{row}c{col}"),
            &Value::Corner(Pos { row, col, .. }) => write!(f, "corner({row}, {col})"),
            Value::Dir(dir) if let Some(name) = dir.dir_name() => write!(f, "{name}"),
            &Value::Dir(Pos { row, col, depth, tiling: Tiling::Cubes }) => write!(f, "dir({row}, {col}, {depth})"),
            &Value::Dir(Pos { row, col, .. }) => write!(f, "dir({row}, {col})"),
            Value::Tuple(parts) => write!(f, "({})", parts.iter().join(", ")),
            Value::List(items) => write!(f, "[{}]", items.iter().join(", ")),
            Value::Picture(picture) => write!(f, "{}", picture.spelled(false)),
            Value::Piece(piece) => write!(f, "{}", piece.text),
        }
    }
}
