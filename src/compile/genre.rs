//! Rules that are compiled without their clues, so that any picture of clues can be put to them.

use std::sync::Arc;

use super::{Parameter, SettingValue, Symbols, alphabet, picture};
use crate::diagnostic::{Diagnostic, Span, error};
use crate::model::{Board, ClueSlot, Picture, Symbol, Value};

#[derive(Default)]
pub struct Genre {
    /// One for each `clues` declaration.
    pub pictures: Vec<CluePicture>,
    /// Picture by picture, in reading order. There are none unless the request leaves the clues open.
    pub slots: Vec<ClueSlot>,
    /// Something besides the rules reads the clues, such as a `show`, so each puzzle must be compiled to be drawn.
    pub is_drawn_from_clues: bool,
    /// For whoever makes puzzles.
    pub warning: Option<Diagnostic>,
}

pub struct CluePicture {
    pub name: Arc<str>,
    pub shown: Arc<Picture>,
    pub span: Span,
    /// This and the next are there if the clues are open.
    pub(super) parameter: Option<Parameter>,
    /// The symbols that make holes, if the grid is like this picture.
    pub(super) hole_symbols: Option<Vec<Value>>,
}

impl Genre {
    /// A clue that no picture could hold would never be given, and the user would not know why.
    pub fn check_spelling(&self) -> Result<(), Diagnostic> {
        let said = self.slots.iter().flat_map(|slot| slot.says.iter().map(move |(_, said)| (slot, said)));
        for (slot, said) in said.filter(|(slot, _)| self.pictures[slot.picture].allowed().is_none()) {
            if let Symbol::Fixed(Value::Text(text)) = said
                && text.contains(parts_symbols)
            {
                let error = error!("a picture cannot hold the clue \"{text}\"").at(&self.pictures[slot.picture].span);
                return Err(error.hint("spaces and `/` part its symbols and rows, so use another sign, such as `,`"));
            }
        }
        Ok(())
    }
}

fn parts_symbols(c: char) -> bool {
    c.is_whitespace() || c == '/'
}

impl CluePicture {
    /// The symbols that its `of` lists.
    pub fn allowed(&self) -> Option<&[Value]> {
        self.parameter.as_ref()?.allowed.as_deref()
    }

    pub fn makes_hole(&self, symbol: &Value) -> bool {
        self.hole_symbols.iter().flatten().any(|hole| hole == symbol)
    }

    fn symbols(&self) -> Symbols {
        self.parameter.as_ref().map_or(Symbols::Inferred, |parameter| parameter.symbols)
    }

    /// Whether a clue could be written in it, and would be read as itself.
    pub fn may_show(&self, clue: &Value) -> bool {
        let is_word = |word: &str| !word.is_empty() && !word.contains(parts_symbols);
        let word = clue.to_string();
        is_word(&word)
            && picture::symbol(&word) == *clue
            && !matches!(&*word, picture::BLANK | "?")
            && (self.symbols() != Symbols::Chars || word.chars().count() == 1)
            && self.allowed().is_none_or(|allowed| allowed.contains(clue))
            && !self.makes_hole(clue)
    }

    /// It has no clue, but keeps its holes.
    pub fn blank(&self, grid: &Board) -> Picture {
        let symbol = |pos| {
            let hole = self.shown.get(pos).filter(|_| !grid.is_cell(pos) && self.shown.size() == grid.size());
            hole.cloned().unwrap_or_else(|| Value::text(picture::BLANK))
        };
        let [rows, cols, layers] = grid.size().map(|size| size as usize);
        Picture { rows, cols, layers, symbols: grid.positions().map(symbol).collect() }
    }

    /// On one line, as a setting takes it.
    pub fn spelled(&self, picture: &Picture) -> String {
        let text = picture.spelled(self.symbols() == Symbols::Words);
        if picture.rows * picture.layers == 1 { text + "/" } else { text }
    }

    /// The picture that a setting gives, if it leaves the grid as it is and draws no error or warning.
    pub fn read(&self, setting: &SettingValue, grid: &Board) -> Option<Arc<Picture>> {
        let parameter = self.parameter.as_ref()?;
        let (picture, span) = match (setting, &parameter.default) {
            (SettingValue::Value(Value::Picture(picture)), _) => (picture.clone(), self.span.clone()),
            (SettingValue::Text(source), Value::Picture(default)) => {
                let whole = Span::whole(source);
                let picture = picture::from_lines(&whole, parameter, default).ok()?;
                (Some(picture).filter(|it| it.rows * it.layers > 1 || default.rows * default.layers == 1)?, whole)
            }
            _ => return None,
        };
        let has_its_holes =
            || picture.symbols.iter().map(|symbol| self.makes_hole(symbol)).eq(grid.holes.iter().copied());
        let fits = picture.size() == grid.size() && (self.hole_symbols.is_none() || has_its_holes());
        (fits && alphabet::check(&self.name, &Value::Picture(picture.clone()), parameter, &span).is_ok())
            .then_some(picture)
    }
}

pub(super) fn no_clues() -> Diagnostic {
    error!("the puzzle has no `clues`").hint(
        "in place of the rule that reads the picture, say what a clue would show, as in `clues given[c]: digit[c]`",
    )
}
