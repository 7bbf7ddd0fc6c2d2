//! What there is to see in a state, whether a terminal or an SVG file shows it.

mod clues;
mod layout;
mod segment;
mod veil;

use itertools::Itertools;

pub use layout::SceneLayout;
pub use segment::{Segment, arrow, line_between, line_for, offset};

use crate::model::{Board, Mark, Picture, PieceClass, Placement, Pos, Tiling, Value};

#[derive(Clone, Debug)]
pub struct Scene {
    pub grid: Board,
    /// For each position in reading order.
    pub tiles: Vec<Tile>,
    /// Lines between the centres of cells, if a variable stands for those.
    pub links: Option<Vec<Segment>>,
    /// Lines between corners, if a variable stands for those.
    pub edges: Option<Vec<Segment>>,
    /// The borders of a partition that is known only in part.
    pub walls: Option<Vec<Segment>>,
    /// Lines are drawn round the cells: the `edges`, or with none the outlines of the parts or the pieces.
    pub has_rim: bool,
    /// What `draw` adds, each with whether it is part of the puzzle and not of its answer.
    pub marks: Vec<(Mark, bool)>,
}

#[derive(Clone, Debug, Default)]
pub struct Tile {
    pub symbol: String,
    /// The cells of the piece that lies here.
    pub piece: Option<Box<[Pos]>>,
    /// The number of its part, if a partition is drawn.
    pub part: Option<i64>,
    /// The symbol is only the initial of the piece's kind.
    pub is_initial: bool,
    pub colour: Option<usize>,
    /// The offset that the symbol stands for, if it is a direction or a cell.
    pub arrow: Option<Pos>,
    pub marked: bool,
    /// The goal wants a piece here.
    pub is_target: bool,
    /// The picture that sets the puzzle has this symbol here.
    pub is_clue: bool,
}

impl Scene {
    pub fn of_symbols(grid: Board, symbols: impl IntoIterator<Item = String>) -> Self {
        let tiles = symbols.into_iter().map(|symbol| Tile { symbol, ..Tile::default() }).collect();
        Self { grid, tiles, links: None, edges: None, walls: None, has_rim: false, marks: Vec::new() }
    }

    pub fn of_picture(picture: &Picture, tiling: Tiling) -> Self {
        Self::of_symbols(Board::full(tiling, picture.size()), picture.symbols.iter().map(Value::symbol))
    }

    pub fn of_table(cols: usize, symbols: Vec<String>) -> Self {
        Self::of_symbols(Board::full(Tiling::Squares, [(symbols.len() / cols) as i64, cols as i64, 1]), symbols)
    }

    /// For each position, whether it is left out. A hole in the margin is drawn only for a clue that it shows.
    pub fn margin(&self) -> Vec<bool> {
        let is_bare = |tile: &Tile| self.grid.regular.is_some() || !tile.symbol.contains(char::is_alphanumeric);
        self.grid.margin().into_iter().zip(&self.tiles).map(|(is_outside, tile)| is_outside && is_bare(tile)).collect()
    }

    pub fn tile(&self, pos: Pos) -> Option<&Tile> {
        self.grid.position_index(pos).map(|at| &self.tiles[at])
    }

    /// The first cell of the piece at `pos`, which tells it from all others.
    pub fn piece_at(&self, pos: Pos) -> Option<Pos> {
        self.tile(self.grid.wrap(pos))?.piece.as_ref().map(|cells| cells[0])
    }

    pub fn part_at(&self, pos: Pos) -> Option<i64> {
        self.tile(self.grid.wrap(pos))?.part
    }

    /// Whether two positions lie in one part, or else in one piece.
    pub fn are_joined(&self, a: Pos, b: Pos) -> bool {
        match self.part_at(a) {
            Some(part) => self.part_at(b) == Some(part),
            None => self.piece_at(a).is_some_and(|piece| self.piece_at(b) == Some(piece)),
        }
    }

    /// The sides of cells at which a part ends, or with no partition a piece.
    pub fn outlines(&self) -> Vec<Segment> {
        match self.tiles.iter().any(|tile| tile.part.is_some()) {
            _ if let Some(walls) = &self.walls => walls.clone(),
            true => self.sides_between(|pos| self.part_at(pos)),
            false => self.sides_between(|pos| self.piece_at(pos)),
        }
    }

    /// The sides across which `owner` changes, in reading order.
    pub fn sides_between<T: PartialEq>(&self, owner: impl Fn(Pos) -> T) -> Vec<Segment> {
        self.sides_where(|pos, across| owner(pos) != owner(across))
    }

    fn sides_where(&self, divides: impl Fn(Pos, Pos) -> bool) -> Vec<Segment> {
        let sides = self.grid.positions().flat_map(|pos| pos.sides().map(move |side| (pos, side)));
        let dividing = sides.filter(|(pos, side)| divides(*pos, side.across));
        dividing.map(|(_, side)| side.ends).sorted().dedup().map(Segment::between).collect()
    }

    /// The cubes that a part or a piece joins to the one behind, where outlines alone tell them apart.
    pub fn joints(&self) -> impl Iterator<Item = [Pos; 2]> {
        let pairs = self.grid.cells().map(|cube| [cube, Pos { depth: cube.depth + 1, ..cube }]);
        pairs.filter(|&[front, back]| self.has_rim && self.are_joined(front, back))
    }

    /// Those of a partition.
    pub fn borders(&self) -> Option<Vec<Segment>> {
        (self.walls.is_some() || self.tiles.iter().any(|tile| tile.part.is_some())).then(|| self.outlines())
    }

    pub fn mark(&mut self, cells: impl IntoIterator<Item = Pos>) {
        for at in cells.into_iter().filter_map(|pos| self.grid.position_index(self.grid.wrap(pos))) {
            self.tiles[at].marked = true;
        }
    }

    /// The cells that look different in `other`, or that touch a line which only one of the two has.
    pub fn differences(&self, other: &Scene) -> Vec<Pos> {
        let tiles = self.grid.positions().zip(self.tiles.iter().zip(&other.tiles));
        // One border more changes the numbers of all later parts.
        let symbol = |tile: &Tile| {
            Some(tile.symbol.clone()).filter(|it| tile.colour.and(tile.part).is_none_or(|part| part.to_string() != *it))
        };
        let mut cells: Vec<Pos> =
            tiles.filter(|(_, (a, b))| symbol(a) != symbol(b) || a.piece != b.piece).map(|(pos, _)| pos).collect();
        let lone = |a: &Option<Vec<Segment>>, b: &Option<Vec<Segment>>| {
            a.iter().chain(b).flatten().copied().counts().into_iter().filter(|&(_, n)| n == 1).map(|(line, _)| line)
        };
        cells.extend(lone(&self.links, &other.links).flat_map(|link| link.ends()));
        cells.extend(lone(&self.edges, &other.edges).flat_map(|edge| edge.beside()));
        cells.extend(lone(&self.borders(), &other.borders()).flat_map(|border| border.beside()));
        let on_board = cells.into_iter().map(|pos| self.grid.wrap(pos)).filter(|&pos| self.tile(pos).is_some());
        on_board.sorted().dedup().collect()
    }

    fn add_piece(&mut self, class: &PieceClass, number: usize, placement: &Placement) {
        // Twins that lie differently get different colours, which brings out the pattern of a tiling.
        let cells = &placement.cells;
        let extent = |axis: usize| (cells.iter().map(|cell| cell.strips()[axis]).unique().count() - 1) << axis;
        let in_row_of = |end: Pos| cells.iter().filter(|cell| cell.row == end.row).count();
        let is_top_heavy =
            cells[0].tiling == Tiling::Hexagons && in_row_of(cells[0]) > in_row_of(cells[cells.len() - 1]);
        let turned =
            if *class.copies.end() > 1 { (0..3).map(extent).sum::<usize>() + usize::from(is_top_heavy) } else { 0 };
        let stride = if cells[0].tiling == Tiling::Squares { 5 } else { 7 };
        for at in placement.cells.iter().filter_map(|&cell| self.grid.position_index(cell)) {
            let tile = &mut self.tiles[at];
            (tile.piece, tile.colour) = (Some(placement.cells.clone()), Some(number + stride * turned));
            tile.is_initial = class.label.is_none() && tile.symbol == class.symbol();
            tile.arrow = tile.arrow.filter(|_| tile.symbol != class.symbol());
        }
    }
}
