//! What a `draw` can add to a picture.

use super::Pos;
use crate::util::named_enum;

/// A position may lie outside the grid.
#[derive(Clone, Debug)]
pub enum Mark {
    Figure(Pos, Figure, Colour),
    /// With the direction in which it is set off from the middle, if it is.
    Text(Pos, String, Option<Pos>),
    /// With its direction and its label.
    Arrow(Pos, Pos, String),
    Line {
        ends: [End; 2],
        strokes: u8,
    },
    /// Between two corners.
    Border([Pos; 2]),
}

#[derive(Clone, Copy, Debug)]
pub enum End {
    Middle(Pos),
    Corner(Pos),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Figure {
    Fill,
    Circle,
    Star,
    Triangle,
}

named_enum! {
    pub enum Colour {
        Black "black",
        White "white",
        Grey "grey",
        Red "red",
        Green "green",
        Blue "blue",
        Yellow "yellow",
    }
}

impl Mark {
    /// The position whose own symbol it stands in for.
    pub fn covers(&self) -> Option<Pos> {
        match *self {
            Mark::Figure(pos, ..) | Mark::Text(pos, _, None) | Mark::Arrow(pos, ..) => Some(pos),
            _ => None,
        }
    }
}
