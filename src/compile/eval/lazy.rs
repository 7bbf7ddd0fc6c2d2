//! Lists of constants that are written out only when something needs their items. A board has far more rectangles than
//! fit in a list, and a filter over them seldom needs more than a size.
//!
//! What a comprehension makes of each cell is worked out once, and its size over a window is read from a summed-area
//! table (Crow, "Summed-Area Tables for Texture Mapping", 1984).

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use itertools::iproduct;

use super::bodies::Body;
use super::{Compiler, Eval, Val};
use crate::diagnostic::Span;
use crate::limits;
use crate::model::{Board, Pos, Value};
use crate::syntax::ast::{Binding, ExprKind, Name};
use crate::technique::Technique;

/// Cells that do not wrap: the first row and column, and those just after the last.
#[derive(Clone, Copy)]
pub struct Rectangle([u32; 4]);

pub struct Lazy {
    items: Items,
    written: OnceCell<Value>,
    is_walked: Cell<bool>,
}

enum Items {
    Windows(Vec<Rectangle>),
    Cells(Rectangle),
    Selected(Rectangle, Rc<CellTable>),
}

/// What a comprehension makes of each cell.
pub struct CellTable {
    cols: usize,
    /// In reading order; `None` where a filter drops the cell.
    items: Vec<Option<Value>>,
    /// For each corner, how many items lie above and to the left of it, how many are truths, and how many are true.
    sums: Vec<[u32; 3]>,
}

impl Rectangle {
    pub fn new(first: Pos, extent: Pos) -> Self {
        Self([first.row, first.col, first.row + extent.row, first.col + extent.col].map(|it| it as u32))
    }

    pub fn cells(self) -> impl Iterator<Item = Pos> {
        let [top, left, bottom, right] = self.0.map(i64::from);
        iproduct!(top..bottom, left..right).map(|(row, col)| Pos::new(row, col))
    }

    fn area(self) -> usize {
        (self.0[2] - self.0[0]) as usize * (self.0[3] - self.0[1]) as usize
    }

    fn written(self) -> Value {
        Value::list(self.cells().map(Value::Cell))
    }
}

impl CellTable {
    fn new(grid: &Board, items: Vec<Option<Value>>) -> Self {
        let cols = grid.cols as usize;
        let mut sums = vec![[0; 3]; cols + 1];
        for row in items.chunks(cols) {
            let mut in_row = [0; 3];
            sums.push(in_row);
            for item in row {
                let own = [item.is_some(), matches!(item, Some(Value::Bool(_))), *item == Some(Value::Bool(true))];
                in_row = [0, 1, 2].map(|at| in_row[at] + u32::from(own[at]));
                sums.push([0, 1, 2].map(|at| in_row[at] + sums[sums.len() - cols - 1][at]));
            }
        }
        Self { cols, items, sums }
    }

    fn sums_over(&self, Rectangle(ends): Rectangle) -> [usize; 3] {
        let [top, left, bottom, right] = ends.map(|end| end as usize - 1);
        let corners = [(bottom, right), (top, left), (top, right), (bottom, left)];
        let [a, b, c, d] = corners.map(|(row, col)| self.sums[row * (self.cols + 1) + col]);
        [0, 1, 2].map(|at| (a[at] + b[at] - c[at] - d[at]) as usize)
    }
}

impl Lazy {
    fn of(items: Items) -> Val {
        Val::Lazy(Rc::new(Self { items, written: OnceCell::new(), is_walked: Cell::new(false) }))
    }

    pub fn of_windows(windows: Vec<Rectangle>) -> Val {
        Self::of(Items::Windows(windows))
    }

    pub fn of_cells(window: Rectangle) -> Val {
        Self::of(Items::Cells(window))
    }

    pub fn as_window(&self) -> Option<Rectangle> {
        if let Items::Cells(window) = self.items { Some(window) } else { None }
    }

    /// Its items, if they are windows. A list that is walked again and again is better written out, as it can then be
    /// indexed.
    pub fn windows_to_walk(&self) -> Option<&[Rectangle]> {
        let Items::Windows(windows) = &self.items else { return None };
        (!self.is_walked.replace(true) || self.weight() > limits::LIST.most).then_some(windows)
    }

    pub fn len(&self) -> usize {
        match &self.items {
            Items::Windows(windows) => windows.len(),
            Items::Cells(window) => window.area(),
            Items::Selected(window, table) => table.sums_over(*window)[0],
        }
    }

    /// How many are true, if all are truths.
    pub fn count(&self) -> Option<usize> {
        let Items::Selected(window, table) = &self.items else { return None };
        let [items, truths, count] = table.sums_over(*window);
        (items == truths).then_some(count)
    }

    /// Whether its length alone shows that it is not this list.
    pub fn differs_from(&self, other: &Value) -> bool {
        matches!(other, Value::List(items) if items.len() != self.len())
    }

    /// The work of writing it out.
    fn weight(&self) -> usize {
        match &self.items {
            _ if self.written.get().is_some() => 0,
            Items::Windows(windows) => windows.iter().map(|window| 1 + window.area()).sum(),
            Items::Cells(window) => window.area(),
            Items::Selected(window, _) => self.len() + window.area() / 8,
        }
    }

    /// `None` if it is too long.
    pub fn written(&self) -> Option<&Value> {
        let write = || match &self.items {
            Items::Windows(windows) => Value::list(windows.iter().map(|window| window.written())),
            Items::Cells(window) => window.written(),
            Items::Selected(window, table) => {
                let place = |cell: Pos| (cell.row as usize - 1) * table.cols + cell.col as usize - 1;
                Value::list(window.cells().filter_map(|cell| table.items[place(cell)].clone()))
            }
        };
        (self.weight() <= limits::LIST.most).then(|| self.written.get_or_init(write))
    }
}

impl Compiler<'_> {
    #[inline]
    pub fn written_out(&mut self, val: Val, span: &Span) -> Eval {
        let Val::Lazy(lazy) = &val else { return Ok(val) };
        const WORTH_ASKING: usize = 1 << 14;
        let weight = lazy.weight();
        if weight > WORTH_ASKING {
            self.make_room(weight, span)?;
        }
        self.spend(weight, span)?;
        Ok(lazy.written().ok_or_else(|| limits::LIST.exceeded(span))?.clone().into())
    }

    /// The comprehension, if it goes through a window and makes a constant of each cell of the board.
    pub(super) fn selection(&mut self, body: &Body) -> Option<Val> {
        let ExprKind::Name(Name { binding: Binding::Local(slot), .. }) = body.generator.list.kind else { return None };
        let Val::Lazy(lazy) = &self.locals[self.frame + slot] else { return None };
        let window = lazy.as_window().filter(|_| body.is_all_closed())?;
        let table = self.indexes.cell_tables.get(&body.address()).cloned().unwrap_or_else(|| {
            let table = self.cell_table(body).map(Rc::new);
            self.indexes.cell_tables.entry(body.address()).or_insert(table).clone()
        })?;
        self.control.record(Technique::LazyWindows);
        Some(Lazy::of(Items::Selected(window, table)))
    }

    fn cell_table(&mut self, body: &Body) -> Option<CellTable> {
        let grid = self.board.grid.clone()?;
        let item = |cell: Pos| match grid.is_cell(cell).then(|| self.apply(body, Value::Cell(cell), true)) {
            None | Some(Some(None)) => Some(None),
            Some(Some(Some((None, Val::Known(item))))) if !matches!(item, Value::List(_) | Value::Tuple(_)) => {
                Some(Some(item))
            }
            _ => None,
        };
        Some(CellTable::new(&grid, grid.positions().map(item).collect::<Option<_>>()?))
    }
}
