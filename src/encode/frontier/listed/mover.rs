//! A stage applied to one state, packed into words.

use itertools::Itertools;
use smallvec::SmallVec;

use super::arrow_mover::{ArrowMover, ArrowScratch};
use super::canonical::{self, FieldMove};
use super::fields::{BitField, Packer};
use super::graph_mover::{Cells, GraphMover};
use super::region_mover::{RegionMover, RegionScratch};
use crate::encode::frontier::graph::ShapeKind;
use crate::encode::frontier::stage::{DEAD, Exchange, Stage};

struct Change<'a> {
    from: BitField,
    to: BitField,
    states: usize,
    table: &'a [u32],
    /// For each old state, a bit set of the choices that it survives.
    survives: Vec<u64>,
}

pub struct Mover<'a> {
    stage: &'a Stage,
    /// Words in an old state, and in a new one. Never 0.
    pub widths: [usize; 2],
    /// The bit set of all choices.
    choices: SmallVec<[u64; 2]>,
    /// For each word of the new state, the fields that move to it unchanged.
    copies: Vec<Vec<(BitField, BitField)>>,
    changes: Vec<Change<'a>>,
    checks: Vec<Vec<(BitField, &'a [u64])>>,
    graphs: Vec<GraphMover<'a>>,
    regions: Vec<RegionMover<'a>>,
    arrows: Vec<ArrowMover<'a>>,
    exchanges: Vec<Vec<FieldMove<'a>>>,
}

/// Room to work in, kept between calls.
pub struct MoverScratch {
    kept: Vec<u64>,
    next: Vec<u64>,
    room: Vec<u64>,
    open: Vec<u64>,
    loaded: Vec<Cells>,
    regions: Vec<RegionScratch>,
    arrows: Vec<ArrowScratch>,
}

impl<'a> Mover<'a> {
    pub fn new(stage: &'a Stage) -> Self {
        let (mut old, mut new) = (Packer::default(), Packer::default());
        let fields = stage.lanes.iter().map(|lane| (old.field(lane.before as usize), new.field(lane.after as usize)));
        let fields = fields.collect_vec();
        let (mut graphs, mut regions, mut arrows) = (Vec::new(), Vec::new(), Vec::new());
        let mut graph_fields = Vec::<Vec<BitField>>::new();
        for graph in &stage.graphs {
            graph_fields.push(match (&graph.regions, graph.kind) {
                (Some(own), _) => regions.push_mut(RegionMover::new(graph, own, &mut old, &mut new)).fields().collect(),
                (_, ShapeKind::NoCycle | ShapeKind::Leads) => {
                    arrows.push_mut(ArrowMover::new(graph, &mut old, &mut new)).fields().collect()
                }
                _ => graphs.push_mut(GraphMover::new(graph, &mut old, &mut new)).fields().collect(),
            });
        }
        let exchange = |Exchange { lanes, graphs: pairs }: &'a Exchange| {
            let lanes =
                lanes.iter().map(|it| FieldMove { from: fields[it.from].1, to: fields[it.to].1, states: &it.states });
            let places = pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).sorted();
            let points = places.flat_map(|(to, from)| graph_fields[to].iter().zip(&graph_fields[from]));
            lanes.chain(points.map(|(&to, &from)| FieldMove { from, to, states: &[] })).collect()
        };
        let exchanges = stage.exchanges.iter().map(exchange).collect();
        let choice_set = |has: &dyn Fn(usize) -> bool| {
            let mut set = SmallVec::from_elem(0, stage.choices().div_ceil(64));
            (0..stage.choices())
                .filter(|&choice| has(choice))
                .for_each(|choice| set[choice / 64] |= 1 << (choice % 64));
            set
        };
        let (mut copies, mut changes) = (Vec::<(BitField, BitField)>::new(), Vec::new());
        for (lane, &(from, to)) in stage.lanes.iter().zip(&fields) {
            let moves_with = |last: &(BitField, BitField)| {
                (last.0.word, last.1.word, last.0.shift + to.shift) == (from.word, to.word, last.1.shift + from.shift)
            };
            match (&lane.table, copies.last_mut()) {
                (Some(table), _) => {
                    let survives = (0..lane.before).flat_map(|state| choice_set(&|it| lane.next(it, state) != DEAD));
                    let (states, survives) = (lane.before as usize, survives.collect());
                    changes.push(Change { from, to, states, table, survives });
                }
                (None, Some(last)) if moves_with(last) => last.0.mask |= from.mask << (from.shift - last.0.shift),
                (None, _) => copies.push((from, to)),
            }
        }
        let checks =
            stage.checks.iter().map(|check| check.iter().map(|(lane, it)| (fields[*lane].1, &it[..])).collect());
        let widths = [old.word as usize + 1, new.word as usize + 1];
        let into = |word: u32| copies.iter().copied().filter(|(_, to)| to.word == word).collect();
        let copies = (0..=new.word).map(into).collect();
        Self {
            stage,
            widths,
            choices: choice_set(&|_| true),
            copies,
            changes,
            checks: checks.collect(),
            graphs,
            regions,
            arrows,
            exchanges,
        }
    }

    pub fn scratch(&self) -> MoverScratch {
        let (words, loaded) = (vec![0; self.widths[1]], vec![[0; _]; self.graphs.len()]);
        MoverScratch {
            kept: words.clone(),
            next: words.clone(),
            room: words,
            open: self.choices.to_vec(),
            loaded,
            regions: self.regions.iter().map(RegionMover::scratch).collect(),
            arrows: self.arrows.iter().map(ArrowMover::scratch).collect(),
        }
    }

    /// Gives each choice that the state survives, in order, with the new state.
    #[inline]
    pub fn successors(&self, state: &[u64], scratch: &mut MoverScratch, mut emit: impl FnMut(u32, &[u64])) {
        let MoverScratch { kept, next, room, open, loaded, regions, arrows } = scratch;
        for (at, open) in open.iter_mut().enumerate() {
            let survives = |change: &Change| change.survives[change.from.get(state) as usize * self.choices.len() + at];
            *open = self.changes.iter().fold(self.choices[at], |open, change| open & survives(change));
        }
        for (word, copies) in kept.iter_mut().zip(&self.copies) {
            *word = copies.iter().fold(0, |word, &(from, to)| word | from.get(state) << to.shift);
        }
        self.graphs.iter().zip(loaded.iter_mut()).for_each(|(graph, cells)| graph.load(state, cells));
        self.regions.iter().zip(&mut *regions).for_each(|(graph, scratch)| graph.load(state, scratch));
        self.arrows.iter().zip(&mut *arrows).for_each(|(graph, scratch)| graph.load(state, scratch));
        for (at, mut open) in open.iter().copied().enumerate() {
            while open != 0 {
                let choice = 64 * at + open.trailing_zeros() as usize;
                open &= open - 1;
                match (&mut next[..], &kept[..]) {
                    ([next], [kept]) => *next = *kept,
                    ([a, b], [kept_a, kept_b]) => (*a, *b) = (*kept_a, *kept_b),
                    (next, kept) => next.copy_from_slice(kept),
                }
                let changed = |it: &Change| (it.to, it.table[choice * it.states + it.from.get(state) as usize].into());
                BitField::put_all(next, self.changes.iter().map(changed));
                let mut graphs = self.graphs.iter().zip(&*loaded);
                if self.leaves_a_value(next)
                    && graphs.all(|(graph, &cells)| graph.advance(choice, state, cells, next))
                    && self.regions.iter().zip(&mut *regions).all(|(graph, it)| graph.advance(choice, it, next))
                    && self.arrows.iter().zip(&mut *arrows).all(|(graph, it)| graph.advance(choice, state, it, next))
                {
                    if !self.exchanges.is_empty() {
                        canonical::reduce(&self.exchanges, next, room);
                    }
                    emit(choice as u32, next);
                }
            }
        }
    }

    #[inline]
    fn leaves_a_value(&self, next: &[u64]) -> bool {
        let allowed = |all: u64, (field, masks): &(BitField, &[u64])| all & masks[field.get(next) as usize];
        self.checks.iter().all(|check| check.iter().fold(u64::MAX, allowed) != 0)
    }

    /// Like `successors`, for a set of states written one after another. Choices that show the same lead to one set.
    pub fn successor_sets(&self, set: &[u64], scratch: &mut MoverScratch, mut emit: impl FnMut(u32, &[u64])) {
        let mut reached: Vec<(u32, SmallVec<[u64; 2]>)> = Vec::new();
        for state in set.chunks(self.widths[0]) {
            let collect =
                |choice: u32, next: &[u64]| reached.push((self.stage.looks_like[choice as usize], next.into()));
            self.successors(state, scratch, collect);
        }
        reached.sort_unstable();
        reached.dedup();
        for alike in reached.chunk_by(|a, b| a.0 == b.0) {
            emit(alike[0].0, &alike.iter().flat_map(|(_, next)| next).copied().collect_vec());
        }
    }

    /// Gives the successors of a state of the layer, which is a set if hidden variables are ignored.
    #[inline]
    pub fn expand(&self, state: &[u64], scratch: &mut MoverScratch, emit: impl FnMut(u32, &[u64])) {
        if self.makes_sets() {
            self.successor_sets(state, scratch, emit)
        } else {
            self.successors(state, scratch, emit)
        }
    }

    pub fn makes_sets(&self) -> bool {
        !self.stage.looks_like.is_empty()
    }
}
