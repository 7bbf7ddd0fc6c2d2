//! A stage as a transducer that reads a state's word from left to right, and writes the next state's.
//!
//! Each way through it is one choice, made in one state.

use ahash::AHashMap;
use itertools::Itertools;

use super::motzkin::{CLOSE, MotzkinWindow, OPEN, Rewriting};
use super::words::{Set, Words};
use crate::encode::frontier::rows::Rows;
use crate::encode::frontier::stage::{DEAD, Lane, Stage};

/// A state of the machine.
pub type Mode = u32;

/// The rest of the word stays as it is.
pub const SAME: Mode = 0;

#[derive(Clone, Copy)]
pub struct Column {
    pub reads: bool,
    pub writes: bool,
}

#[derive(Clone, Copy)]
pub struct TransducerMove {
    /// In the column of the choice, that choice.
    pub read: u32,
    pub written: u32,
    pub next: Mode,
}

pub struct Relation {
    pub columns: Vec<Column>,
    /// The column that names the choice. It reads and writes nothing, and comes after all that depend on the choice.
    pub choice_column: usize,
    /// `None` if no state survives.
    pub start: Option<Mode>,
    /// The column, and then each move, in the order of what they write.
    modes: Rows,
    /// What it took to make, in nodes of a layer.
    pub work: usize,
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Lane(&'a Lane),
    IsClosed,
    /// In the window of the brackets.
    Near(u8),
    Far,
    Choice,
}

impl Relation {
    /// `None` unless the stage's graphs are at most one planar loop or path.
    pub fn of(stage: &Stage) -> Option<Self> {
        let lanes = stage.lanes.iter();
        let mut contents = lanes.map(|lane| (Content::Lane(lane), lane.before > 1, lane.after > 1)).collect_vec();
        let mut symbols = Vec::new();
        let cases = match &stage.graphs[..] {
            [] => (0..stage.choices())
                .map(|choice| Rewriting { choice, is_closed: [false; 2], marks: Vec::new() })
                .collect(),
            [graph] => {
                let brackets = MotzkinWindow::new(graph)?;
                for (cell, &lanes) in graph.lanes_before.iter().enumerate().rev() {
                    let cell = cell as u8;
                    let content = if brackets.is_in_window(cell) { Content::Near(cell) } else { Content::Far };
                    contents
                        .insert(lanes as usize, (content, graph.before.contains(&cell), graph.after.contains(&cell)));
                }
                contents.insert(0, (Content::IsClosed, !graph.is_first, !graph.is_last));
                symbols = brackets.symbols();
                brackets.cases()?
            }
            _ => return None,
        };
        let is_idle = |content: Content| matches!(content, Content::Lane(Lane { table: None, .. }) | Content::Far);
        let choice_column = contents.iter().rposition(|entry| !is_idle(entry.0)).map_or(0, |last| last + 1);
        contents.insert(choice_column, (Content::Choice, false, false));

        let columns = contents.iter().map(|&(_, reads, writes)| Column { reads, writes }).collect();
        let mut relation =
            Relation { columns, choice_column, start: None, modes: Rows::default(), work: 8 * cases.len() };
        relation.modes.intern(&[]);
        let contents = contents.into_iter().map(|entry| entry.0).collect_vec();
        let all = (0..cases.len() as u32).map(|case| Thread { case, mark: 0, depth: 0 }).collect();
        let mut builder = TransducerBuilder { relation, contents, cases, symbols, known: AHashMap::new() };
        builder.relation.start = builder.mode(0, all);
        Some(builder.relation)
    }

    /// Gives each move that some word of `set` allows, with what is left of the set and how many words it passes over.
    #[inline]
    pub fn moves(
        &self,
        words: &Words,
        column: usize,
        mode: Mode,
        set: Set,
        mut visit: impl FnMut(TransducerMove, Set, u64),
    ) {
        if mode == SAME {
            let mut passed = 0u64;
            for &[symbol, rest] in words.branches(set) {
                visit(TransducerMove { read: symbol, written: symbol, next: SAME }, rest, passed);
                passed = passed.saturating_add(words.size(rest));
            }
            return;
        }
        let reads = self.columns[column].reads;
        for &[read, written, next] in self.modes.get(mode)[1..].as_chunks().0 {
            if let Some((rest, passed)) = if reads { words.follow(set, read) } else { Some((set, 0)) } {
                visit(TransducerMove { read, written, next }, rest, passed);
            }
        }
    }
}

/// A case that fits what has been read so far.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Thread {
    case: u32,
    /// How many of its marks have been met.
    mark: u8,
    /// How many brackets have opened since the last, and are still open.
    depth: u8,
}

struct TransducerBuilder<'a> {
    relation: Relation,
    contents: Vec<Content<'a>>,
    cases: Vec<Rewriting>,
    symbols: Vec<u32>,
    known: AHashMap<(usize, Vec<Thread>), Option<Mode>>,
}

impl TransducerBuilder<'_> {
    fn mode(&mut self, column: usize, threads: Vec<Thread>) -> Option<Mode> {
        let is_done = |thread: &Thread| usize::from(thread.mark) == self.cases[thread.case as usize].marks.len();
        if column > self.relation.choice_column && threads.iter().any(is_done) {
            return Some(SAME);
        }
        let content = *self.contents.get(column)?;
        let key = (column, threads);
        if let Some(&mode) = self.known.get(&key) {
            return mode;
        }
        self.relation.work += 12 + 2 * key.1.len();
        let mut row = vec![column as u32];
        if let Content::Lane(Lane { table: None, before, .. }) = content {
            let next = self.mode(column + 1, key.1.clone());
            row.extend(next.into_iter().flat_map(|next| (0..*before).flat_map(move |state| [state, state, next])));
        } else {
            let mut moves = Vec::new();
            for &thread in &key.1 {
                self.advance(column, thread, |read, written, thread| moves.push((written, read, thread)));
            }
            moves.sort_unstable();
            for same in moves.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
                let next = self.mode(column + 1, same.iter().map(|it| it.2).collect());
                row.extend(next.into_iter().flat_map(|next| [same[0].1, same[0].0, next]));
            }
        }
        let mode = (row.len() > 1).then(|| self.relation.modes.intern(&row));
        self.known.insert(key, mode);
        mode
    }

    /// Gives what the thread can read and write in a column, and what becomes of it.
    fn advance(&self, column: usize, thread: Thread, mut emit: impl FnMut(u32, u32, Thread)) {
        let case = &self.cases[thread.case as usize];
        let due = case.marks.get(usize::from(thread.mark));
        let cell = match self.contents[column] {
            Content::Lane(lane) => {
                let moves = (0..lane.before).map(|state| (state, lane.next(case.choice, state)));
                return moves.filter(|it| it.1 != DEAD).for_each(|(read, written)| emit(read, written, thread));
            }
            Content::IsClosed => return emit(case.is_closed[0].into(), case.is_closed[1].into(), thread),
            Content::Choice => return emit(case.choice as u32, 0, thread),
            Content::Near(cell) => Some(cell),
            Content::Far => None,
        };
        if let Some(mark) = due.filter(|mark| mark.cell == cell && thread.depth == 0) {
            emit(mark.read, mark.written, Thread { mark: thread.mark + 1, ..thread });
        }
        let is_between_marks = thread.mark > 0 && due.is_some();
        for &symbol in self.symbols.iter().filter(|_| cell.is_none()) {
            let depth = match symbol {
                OPEN if is_between_marks => Some(thread.depth + 1),
                CLOSE if is_between_marks => thread.depth.checked_sub(1),
                _ => Some(thread.depth),
            };
            depth.into_iter().for_each(|depth| emit(symbol, symbol, Thread { depth, ..thread }));
        }
    }
}
