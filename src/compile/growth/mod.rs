//! Proves that a parameter only makes a puzzle longer, by abstract interpretation (Cousot and Cousot, "Abstract
//! Interpretation", 1977).
//!
//! A sweep of one long board can give the counts of other lengths only if the program asks the same of them. No number
//! of compilations could show that, since a program may say `n != 537`. So each expression gets a `Sort`, which tells
//! how its value can depend on the length and on places along it, and whatever is not known to be harmless is refused.
//!
//! What passes has rules of three kinds: those that read a bounded stretch of the board, and repeat along it; those that
//! read only the ends; and shapes and plain counts, each of which is a rule by itself.

mod calls;
mod expressions;
mod operators;
mod sort;

use std::sync::Arc;

use num_integer::Integer;

use self::sort::{Abstract, Extent, Sort};
use super::{Program, Request, SettingValue};
use crate::diagnostic::Span;
use crate::syntax::ast::{
    Binding, Clause, ExprKind, ExprTree, GridDecl, GridSize, ItemKind, PieceClause, PieceDecl, QueryKind,
};

/// Beyond these, sharing would begin too late to matter.
const LONGEST_PERIOD: i64 = 360;
const FARTHEST: f64 = 1e6;

/// What a parameter does to a puzzle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Growth {
    /// From `settled` on, `period` more of it puts one more copy of the same stretch into the middle of the puzzle.
    Lengthens { settled: i64, period: i64 },
    /// It is the number of moves in `count after`, and nothing else.
    CountsMoves,
}

struct Interpreter<'p> {
    program: &'p Program,
    request: &'p Request,
    /// The id of the parameter.
    length: usize,
    /// What it is multiplied by, wherever it measures the board.
    scale: Option<i64>,
    grid: Option<Strip>,
    locals: Vec<(Arc<str>, Abstract)>,
    is_in_long_loop: bool,
    /// The farthest that anything has reached.
    reach: f64,
    /// The farthest from an end that a long range or the grid begins or ends.
    margin: f64,
    /// Of the remainders of places, and of those of counts. A count may gain one in each of the first.
    period: i64,
    count_period: i64,
    steps: usize,
    depth: usize,
    /// The first thing that was refused.
    blame: Option<Span>,
}

/// A grid that grows along one axis.
#[derive(Clone, Copy)]
struct Strip {
    /// Rows, columns or layers, from 0.
    axis: usize,
    axes: usize,
    /// No other coordinate is larger.
    width: f64,
    /// Its cells are squares or cubes.
    is_regular: bool,
    is_plane: bool,
}

impl Program {
    /// The error points at what keeps the runs for different values apart, if one thing does.
    pub fn growth(&self, name: &str, request: &Request) -> Result<Growth, Option<Span>> {
        let length = self.param(name).map_err(|_| None)?;
        let given = request.query.as_ref().map(|query| self.query_from(query)).transpose().map_err(|_| None)?;
        let own = self.standing.values().find_map(|&id| match &self.declarations[id].item.kind {
            ItemKind::Query(query) => Some((id, query)),
            _ => None,
        });
        let query = given.as_ref().or(own.map(|(_, query)| query)).filter(|_| self.has_closed_settings(request));
        let query = query.ok_or(None)?;
        if let QueryKind::CountAfter(ExprTree { kind: ExprKind::Name(moves), .. }) = &query.kind
            && moves.binding == Binding::Global(length)
        {
            let reads = self.declarations.iter().enumerate().filter(|(id, _)| Some(*id) != own.map(|own| own.0));
            let reader = reads.map(|(_, it)| it).find(|it| it.reads(length)).map(|it| it.item.span.clone());
            // Any other name in it is of a declaration that does not read the parameter.
            let modulus = query.modulus.as_ref().filter(|modulus| words(modulus.span.text()).any(|word| word == name));
            let reader = reader.or(self.passed_on.iter().find(|(id, _)| *id == length).map(|(_, span)| span.clone()));
            return reader
                .or(modulus.map(|it| it.span.clone()))
                .map_or(Ok(Growth::CountsMoves), |span| Err(Some(span)));
        }
        if !matches!(query.kind, QueryKind::Count | QueryKind::Total(_)) {
            return Err(None);
        }
        let mut interpreter = Interpreter::new(self, request, length);
        let is_uniform = interpreter.declarations().and_then(|()| {
            query.modulus.iter().try_for_each(|modulus| interpreter.modulus(modulus))?;
            interpreter.query(&query.kind)
        });
        let Interpreter { reach, margin, period, count_period, scale, blame, .. } = interpreter;
        let (reach, period) = (reach + margin, period * count_period);
        match is_uniform.and(scale).filter(|_| reach < FARTHEST) {
            // Something may reach that far in from each end, and come up only once in a period.
            Some(_) => Ok(Growth::Lengthens { settled: (2 * reach.ceil() as i64 + 2) * period, period }),
            None => Err(blame),
        }
    }

    /// Whether every run would report the same values for them.
    fn has_closed_settings(&self, request: &Request) -> bool {
        request.settings.iter().all(|setting| match &setting.value {
            SettingValue::Text(source) => !self.names_something(&source.text),
            SettingValue::Written(expr) => !self.names_something(expr.span.text()),
            SettingValue::Value(_) => true,
        })
    }

    fn names_something(&self, text: &str) -> bool {
        let names = || self.declarations.iter().filter_map(|declaration| declaration.item.name());
        words(text).any(|word| names().any(|name| *name.text == *word))
    }
}

impl<'p> Interpreter<'p> {
    fn new(program: &'p Program, request: &'p Request, length: usize) -> Self {
        Self {
            program,
            request,
            length,
            scale: None,
            grid: None,
            locals: Vec::new(),
            is_in_long_loop: false,
            reach: 0.0,
            margin: 0.0,
            period: 1,
            count_period: 1,
            steps: 0,
            depth: 0,
            blame: None,
        }
    }

    fn declarations(&mut self) -> Option<()> {
        for (id, declaration) in self.program.declarations.iter().enumerate() {
            if self.declaration(id, &declaration.item.kind).is_none() {
                self.blame.get_or_insert_with(|| declaration.item.span.clone());
                return None;
            }
        }
        Some(())
    }

    fn declaration(&mut self, id: usize, kind: &ItemKind) -> Option<()> {
        match kind {
            ItemKind::Grid(grid) => self.grid = Some(self.strip(grid)?),
            ItemKind::Var(var) => drop(self.family(var)?),
            ItemKind::Piece(piece) => drop(self.piece_extent(piece)?),
            ItemKind::Require { condition, .. } => drop(self.eval(condition)?.size()?),
            ItemKind::Rule(rule) => self.rule(&rule.clauses, &rule.body)?,
            ItemKind::Partition(_)
            | ItemKind::Clues(_)
            | ItemKind::Move(_)
            | ItemKind::Start(_)
            | ItemKind::Goal(_) => {
                return None;
            }
            // These need have no part in a count, but could be a mistake at one length.
            ItemKind::Param { allowed: Some(_), .. } if id == self.length => return None,
            ItemKind::Param { allowed, .. } => {
                allowed.iter().try_for_each(|allowed| self.eval(allowed)?.short().map(drop))?;
                (id == self.length || self.global(id).is_some()).then_some(())?
            }
            ItemKind::Let { value, .. } => drop(self.eval(value)?),
            ItemKind::Show { position, symbol } => {
                (self.locals, self.is_in_long_loop) = (vec![(position.text.clone(), Abstract::of(Sort::MOVING))], true);
                self.eval(symbol)?;
                (self.locals, self.is_in_long_loop) = Default::default();
            }
            ItemKind::Draw(draw) => {
                let mark = |this: &mut Self| this.eval_all(&draw.args).map(|_| Abstract::of(Sort::Nothing));
                self.comprehension(&draw.clauses, mark)?;
            }
            ItemKind::Annotation(annotation) => {
                annotation.options.iter().try_for_each(|option| self.eval(&option.value).map(drop))?;
                if &*annotation.name.text != "engine" {
                    self.eval_all(&annotation.args)?;
                }
            }
            ItemKind::Title(_)
            | ItemKind::Use { .. }
            | ItemKind::Function(_)
            | ItemKind::Expect { .. }
            | ItemKind::Query(_) => {}
        }
        Some(())
    }

    fn rule(&mut self, clauses: &[Clause], body: &ExprTree) -> Option<()> {
        let instance = match clauses {
            [] => self.eval(body)?,
            _ => self.comprehension(clauses, |this| this.eval(body))?.items()?.0,
        };
        matches!(instance.sort, Sort::Plain { .. } | Sort::Nothing | Sort::Global | Sort::Everywhere).then_some(())
    }

    /// It must be the same number at every length.
    fn modulus(&mut self, modulus: &ExprTree) -> Option<()> {
        let number = self.eval(modulus)?.exact();
        self.blame = number.is_none().then(|| modulus.span.clone());
        number.map(drop)
    }

    fn query(&mut self, query: &QueryKind) -> Option<()> {
        let QueryKind::Total(weight) = query else { return Some(()) };
        matches!(self.eval(weight)?.sort, Sort::Plain { .. } | Sort::Count | Sort::Sum | Sort::Total).then_some(())
    }

    fn strip(&mut self, grid: &GridDecl) -> Option<Strip> {
        let GridSize::By(sizes) = &grid.size else { return None };
        let (mut axis, mut width) = (None, 0.0);
        for (at, size) in sizes.iter().enumerate() {
            match self.eval(size)? {
                Abstract { sort: Sort::Length(scale), reach, .. } if axis.replace(at).is_none() => {
                    self.margin = self.margin.max(reach);
                    self.measures(scale)?
                }
                size => width = size.size()?.max(width),
            }
        }
        let axis = axis.filter(|&axis| ![grid.wrap_rows, grid.wrap_cols, false][axis.min(2)])?;
        // Rows of hexagons, and triangles, come in pairs.
        self.period = common_period(self.period, if grid.cells.is_some() { 2 } else { 1 })?;
        let is_plane = sizes.len() == 2 && !grid.wrap_rows && !grid.wrap_cols;
        Some(Strip { axis, axes: sizes.len(), width, is_regular: grid.cells.is_none(), is_plane })
    }

    /// How far one cell of such a piece can be from another.
    fn piece_extent(&mut self, piece: &PieceDecl) -> Option<f64> {
        let mut extent = 0.0;
        for (clause, _) in &piece.clauses {
            match clause {
                PieceClause::Shape(picture) | PieceClause::From(picture) => {
                    // A row of a turned piece of hexagons can be as long as its rows and columns together.
                    extent = (self.eval(picture)?.size()? - 1.0) * if self.grid?.is_regular { 1.0 } else { 2.0 };
                }
                PieceClause::Copies(value) | PieceClause::Without(value) => {
                    let value = self.eval(value)?;
                    let most = value.size().or_else(|| value.short()?.0.size())?;
                    self.reach = self.reach.max(value.reach + most);
                }
                PieceClause::Among(_) | PieceClause::At(_) => return None,
                PieceClause::Alike | PieceClause::AnyCopies | PieceClause::Turns | PieceClause::Flips => {}
            }
        }
        self.reach = self.reach.max(extent);
        Some(extent.max(0.0))
    }

    /// With two scales, a place could be the middle of the board.
    fn measures(&mut self, scale: i64) -> Option<()> {
        (*self.scale.get_or_insert(scale) == scale).then_some(())
    }

    /// A list with a place for each unit of length, or more.
    fn long(item: Sort, extent: Extent, reach: f64) -> Abstract {
        Abstract::of(Sort::List(item.into(), extent)).further(reach)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn common_period(known: i64, new: i64) -> Option<i64> {
    let is_fit = |period: &i64| (1..=LONGEST_PERIOD).contains(period);
    Some(Some(new).filter(is_fit)?.lcm(&known)).filter(is_fit)
}
