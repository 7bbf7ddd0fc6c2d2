//! The most choices that any one state of a layer allows, by the subset construction on its transducer.

use ahash::AHashMap;
use itertools::Itertools;

use super::relation::{Mode, Relation, SAME};
use super::words::{Set, Words};

pub fn most(words: &Words, relation: &Relation, layer: Set) -> u64 {
    Runs { words, relation, known: AHashMap::new() }.most(0, Vec::from_iter(relation.start), layer)
}

struct Runs<'a> {
    words: &'a Words,
    relation: &'a Relation,
    known: AHashMap<(usize, Vec<Mode>, Set), u64>,
}

impl Runs<'_> {
    /// How many of the runs that are in `modes` can come to the end of one word of `set`.
    fn most(&mut self, column: usize, mut modes: Vec<Mode>, set: Set) -> u64 {
        let ended = modes.extract_if(.., |mode| *mode == SAME).count() as u64;
        modes.sort_unstable();
        let key = (column, modes, set);
        if key.1.is_empty() {
            return ended;
        }
        if let Some(most) = self.known.get(&key) {
            return ended + most;
        }
        let mut moves = Vec::new();
        for &mode in &key.1 {
            let reads = self.relation.columns[column].reads;
            self.relation.moves(self.words, column, mode, set, |step, rest, _| {
                moves.push(((reads.then_some(step.read), rest), step.next));
            });
        }
        let by_symbol = moves.into_iter().into_group_map().into_iter();
        let most = by_symbol.map(|((_, rest), modes)| self.most(column + 1, modes, rest)).max().unwrap_or(0);
        self.known.insert(key, most);
        ended + most
    }
}
