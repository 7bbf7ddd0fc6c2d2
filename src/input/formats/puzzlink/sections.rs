//! The kinds of section in the body of a URL, and the values that they give.

use itertools::Itertools;

use super::body::{Body, Clue, Code};
use crate::input::formats::non;
use crate::input::reading::{Offer, Offered};
use crate::model::Value;
use crate::util::UnionFind;

/// The symbols of the numbers from 0. With none, numbers stand for themselves.
type Legend = &'static [&'static str];
type Name = &'static str;
type Rows = Vec<Vec<String>>;

pub enum Section {
    /// A clue or a blank in each cell.
    Cells {
        name: Name,
        code: Code,
        legend: Legend,
        unknown: &'static str,
    },
    /// Cells that give away some of the solution. There may be none, and then no parameter is needed for them.
    Hints {
        name: Name,
        legend: Legend,
        unknown: &'static str,
    },
    /// A number over each column and beside each row: the lists `across` and `downward`.
    Counts,
    /// Several numbers there, as `across` and `downward`.
    Runs,
    /// Numbers on all four sides, as a picture with a rim.
    Frame(Name),
    /// Walls, as a picture that numbers the rooms.
    Rooms(Name),
    /// The same, and then a clue for each room, as a picture that has it in the room's first cell.
    NumberedRooms {
        rooms: Name,
        numbers: Name,
    },
    /// Cells that have a number and a direction, as in `2e`, or that are only shut.
    Arrows(Name),
    /// Walls that the bundled rules do not know.
    NoWalls,
    /// Cells with the sums of the runs to their right and below, as a picture with a top row and a left column.
    Sums(Name),
    /// Pieces, as a picture that numbers them.
    Shapes(Name),
    Number(Name),
    /// It takes nothing from the body.
    RootOfSide(Name),
}

/// For each letter that names a set of straight pieces, the length of the longest. There is one more of each shorter.
const FLEETS: [(&str, usize); 3] = [("c", 3), ("d", 4), ("e", 5)];

impl Section {
    pub fn read(&self, body: &mut Body, rows: usize, cols: usize) -> Result<Vec<Offer>, String> {
        let picture = |name: Name, rows: Rows| Offer { name, value: Offered::Picture(rows), is_needed: true };
        let value = |name: Name, value: Value| Offer { name, value: Offered::Value(value), is_needed: true };
        Ok(match *self {
            Self::Cells { name, code, legend, unknown } => {
                vec![picture(name, symbols(&body.clues(code, rows * cols)?, cols, legend, unknown)?)]
            }
            Self::Hints { name, legend, unknown } => {
                let clues = if body.is_at_break() {
                    vec![Clue::Blank; rows * cols]
                } else {
                    body.clues(Code::Hex, rows * cols)?
                };
                let hints = symbols(&clues, cols, legend, unknown)?;
                vec![Offer { is_needed: hints.iter().flatten().any(|hint| hint != "."), ..picture(name, hints) }]
            }
            Self::Counts => {
                let count = |clue: &Clue| {
                    if let Clue::Number(count) = *clue { Value::Int(count.into()) } else { Value::text("?") }
                };
                let clues = body.clues(Code::Hex, cols + rows)?;
                let list = |clues: &[Clue]| Value::list(clues.iter().map(count));
                vec![value("across", list(&clues[cols..])), value("downward", list(&clues[..cols]))]
            }
            Self::Runs => {
                let (per_col, per_row) = (rows.div_ceil(2), cols.div_ceil(2));
                let clues = body.clues(Code::Hex, cols * per_col + rows * per_row)?;
                let (top, left) = clues.split_at(cols * per_col);
                vec![non::offer("across", runs(left, per_row)?), non::offer("downward", runs(top, per_col)?)]
            }
            Self::Frame(name) => vec![picture(name, frame(body, rows, cols)?)],
            Self::Rooms(name) => vec![picture(name, rooms(&walls(body, rows, cols)?, rows, cols))],
            Self::NumberedRooms { rooms: name, numbers } => {
                let rooms = rooms(&walls(body, rows, cols)?, rows, cols);
                let firsts = rooms.iter().flatten().zip(0..).unique_by(|(room, _)| *room).collect_vec();
                let mut clues = vec![Clue::Blank; rows * cols];
                firsts.iter().zip(body.clues(Code::Hex, firsts.len())?).for_each(|(first, clue)| clues[first.1] = clue);
                vec![picture(name, rooms), picture(numbers, symbols(&clues, cols, &[], "?")?)]
            }
            Self::Arrows(name) => vec![picture(name, arrows(body, rows, cols)?)],
            Self::NoWalls if body.is_at_break() || walls(body, rows, cols)?.iter().all(|(.., is_wall)| !is_wall) => {
                vec![]
            }
            Self::NoWalls => return Err("this puzzle gives some walls, which puz does not read for its genre".into()),
            Self::Sums(name) => vec![picture(name, sums(body, rows, cols)?)],
            Self::Shapes(name) => vec![picture(name, shapes(body)?)],
            Self::Number(name) => {
                let number = body.field().parse::<u32>().map_err(|_| format!("this URL has no number for `{name}`"))?;
                vec![value(name, Value::Int(number.into()))]
            }
            Self::RootOfSide(_) if cols.isqrt().pow(2) != cols => {
                return Err(format!("with {cols} columns the boxes are not square, and puz reads only square ones"));
            }
            Self::RootOfSide(name) => vec![Offer { is_needed: false, ..value(name, Value::Int(cols.isqrt() as i64)) }],
        })
    }
}

fn symbols(clues: &[Clue], cols: usize, legend: Legend, unknown: &str) -> Result<Rows, String> {
    let symbol = |clue: &Clue| match *clue {
        Clue::Blank => Ok(".".into()),
        Clue::Unknown => Ok(unknown.into()),
        Clue::Number(number) if legend.is_empty() => Ok(number.to_string()),
        Clue::Number(number) => legend
            .get(number as usize)
            .map(|&symbol| symbol.into())
            .ok_or("puz has no symbol for one of its clues".into()),
    };
    clues.chunks(cols).map(|row| row.iter().map(symbol).collect()).collect()
}

/// The numbers of a line are written from the grid outwards.
fn runs(clues: &[Clue], per_line: usize) -> Result<Vec<Vec<i64>>, String> {
    let run = |clue: &Clue| match *clue {
        Clue::Blank => None,
        Clue::Unknown => Some(Err("one of its runs is a question mark, which puz does not read".into())),
        Clue::Number(length) => Some(Ok(length.into())),
    };
    clues.chunks(per_line).map(|line| line.iter().rev().filter_map(run).collect()).collect()
}

/// The top, the bottom, the left and the right.
fn frame(body: &mut Body, rows: usize, cols: usize) -> Result<Rows, String> {
    let symbol = |clue: Clue| if let Clue::Number(number) = clue { number.to_string() } else { "-".into() };
    let rim = body.clues(Code::Hex, 2 * (cols + rows))?.into_iter().map(symbol).collect_vec();
    let row = |left: &str, inside: &[String], right: &str| [&[left.into()], inside, &[right.into()]].concat();
    let (ends, sides) = rim.split_at(2 * cols);
    let middle = (0..rows).map(|at| row(&sides[at], &vec![".".into(); cols], &sides[rows + at]));
    Ok([row("-", &ends[..cols], "-")].into_iter().chain(middle).chain([row("-", &ends[cols..], "-")]).collect())
}

/// Each pair of neighbours, and whether a wall parts them: first those side by side, then the others.
fn walls(body: &mut Body, rows: usize, cols: usize) -> Result<Vec<(usize, usize, bool)>, String> {
    let beside = (0..rows * cols).filter(|cell| cell % cols + 1 < cols).map(|cell| (cell, cell + 1));
    let pairs = beside.chain((cols..rows * cols).map(|cell| (cell - cols, cell)));
    let bits = [body.clues(Code::Bits, rows * (cols - 1))?, body.clues(Code::Bits, (rows - 1) * cols)?].concat();
    Ok(pairs.zip(bits).map(|((a, b), bit)| (a, b, bit == Clue::Number(1))).collect())
}

fn rooms(walls: &[(usize, usize, bool)], rows: usize, cols: usize) -> Rows {
    let (mut rooms, mut roots) = (UnionFind::new(rows * cols), indexmap::IndexSet::new());
    for &(a, b, _) in walls.iter().filter(|(.., is_wall)| !is_wall) {
        rooms.union(a, b);
    }
    let numbers = (0..rows * cols).map(|cell| (roots.insert_full(rooms.find(cell)).0 + 1).to_string()).collect_vec();
    numbers.chunks(cols).map(<[String]>::to_vec).collect()
}

/// `a` to `z` are 1 to 26 blanks. A clue is a direction from 0 to 4 and one hexadecimal digit or `.`; or that direction
/// plus 5 and two digits; or `-`, the direction and three digits.
fn arrows(body: &mut Body, rows: usize, cols: usize) -> Result<Rows, String> {
    let mut cells = Vec::new();
    while cells.len() < rows * cols {
        let (direction, digits) = match body.next()? {
            c @ 'a'..='z' => {
                cells.extend(std::iter::repeat_n(".".into(), c as usize - 'a' as usize + 1));
                continue;
            }
            c @ '0'..='9' => ((c as u32 - '0' as u32) % 5, if c < '5' { 1 } else { 2 }),
            '-' => (body.number(5, 1)?, 3),
            c => return Err(Body::stray(c)),
        };
        let number = (digits > 1 || !body.skip('.')).then(|| body.number(16, digits)).transpose()?;
        let clue =
            number.zip(direction.checked_sub(1)).map(|(it, way)| format!("{it}{}", &"nswe"[way as usize..][..1]));
        cells.push(clue.unwrap_or("#".into()));
    }
    if cells.len() > rows * cols {
        Err(Body::too_long())
    } else {
        Ok(cells.chunks(cols).map(<[String]>::to_vec).collect())
    }
}

/// `k` to `z` are 1 to 16 open cells, `.` is a shut one, and any other has its downward sum and its sum across. The
/// sums outside the grid follow, for the runs that begin at its rim.
fn sums(body: &mut Body, rows: usize, cols: usize) -> Result<Rows, String> {
    let sum = |c: char| match (c, c.to_digit(36)) {
        ('-', _) => Ok(0),
        ('A'..='Z', Some(digit)) => Ok(digit + 10),
        (_, Some(digit @ ..20)) => Ok(digit),
        _ => Err(Body::stray(c)),
    };
    let mut cells: Vec<Option<[u32; 2]>> = Vec::new();
    while cells.len() < rows * cols {
        match body.next()? {
            c @ 'k'..='z' => cells.extend(std::iter::repeat_n(None, c as usize - 'j' as usize)),
            '.' => cells.push(Some([0, 0])),
            c => cells.push(Some([sum(c)?, sum(body.next()?)?])),
        }
    }
    if cells.len() > rows * cols {
        return Err(Body::too_long());
    }
    let mut grid = vec![vec![Some([0, 0]); cols + 1]];
    grid.extend(cells.chunks(cols).map(|row| [&[Some([0, 0])], row].concat()));
    for col in (1..=cols).filter(|&col| cells[col - 1].is_none()) {
        grid[0][col] = Some([sum(body.next()?)?, 0]);
    }
    for row in grid.iter_mut().filter(|row| row[1].is_none()) {
        row[0] = Some([0, sum(body.next()?)?]);
    }
    let symbol = |row: usize, col: usize| {
        let Some(sums) = grid[row][col] else { return ".".to_owned() };
        let is_open = |row: usize, col: usize| grid.get(row).and_then(|row| row.get(col)) == Some(&None);
        let runs = sums.into_iter().zip([(is_open(row + 1, col), 'v'), (is_open(row, col + 1), '>')]);
        let clue =
            |(sum, (_, mark)): (u32, (bool, char))| if sum == 0 { format!("?{mark}") } else { format!("{sum}{mark}") };
        Some(runs.filter(|(_, (has_run, _))| *has_run).map(clue).join(""))
            .filter(|clue| !clue.is_empty())
            .unwrap_or("#".into())
    };
    Ok((0..=rows).map(|row| (0..=cols).map(|col| symbol(row, col)).collect()).collect())
}

/// `//` and the letter of a fleet; or `/`, a count, and for each piece `/`, its width, its height and its cells as bits.
fn shapes(body: &mut Body) -> Result<Rows, String> {
    let unknown = || "puz cannot read the pieces in this URL".to_owned();
    let piece = |field: &str| {
        let mut piece = Body::new(field);
        let mut side = || piece.next().ok()?.to_digit(36).filter(|&side| side > 0).map(|side| side as usize);
        let (width, height) = side().zip(side())?;
        // Zeros at the end are left out.
        let padded = format!("{:0<1$}", &field[2..], (width * height).div_ceil(5));
        let bits = Body::new(&padded).clues(Code::Bits, width * height).ok()?;
        Some(bits.chunks(width).map(|row| row.iter().map(|&bit| bit == Clue::Number(1)).collect_vec()).collect_vec())
    };
    if !body.field().is_empty() {
        return Err(Body::too_long());
    }
    let pieces = match body.field() {
        "" => {
            let letter = body.field().trim_end_matches('.');
            let &(_, longest) = FLEETS.iter().find(|(own, _)| *own == letter).ok_or_else(unknown)?;
            (1..=longest).rev().flat_map(|length| vec![vec![vec![true; length]]; longest + 1 - length]).collect_vec()
        }
        count => {
            let count = count.parse::<u8>().ok().filter(|&count| count > 0).ok_or_else(unknown)?;
            (0..count).map(|_| piece(body.field())).collect::<Option<_>>().ok_or_else(unknown)?
        }
    };
    let width = pieces.iter().map(|piece| piece[0].len() + 1).max().unwrap_or(0);
    let row = |number: usize, row: &[bool]| {
        (0..width).map(|col| if row.get(col) == Some(&true) { number.to_string() } else { ".".into() }).collect()
    };
    Ok(pieces.iter().zip(1..).flat_map(|(piece, number)| piece.iter().map(move |own| row(number, own))).collect())
}
