//! The dense encoding: no state is stored. A layer is a small diagram, and a state's rank in it is a minimal perfect
//! hash (Iwashita and others, "Efficient Computation of the Number of Paths in a Grid Graph with Minimal Perfect Hash
//! Functions", 2013).
//!
//! For local rules the ranking comes out as a mixed radix, less the combinations that cannot occur; for a planar path
//! or loop, as that of Motzkin words. Neither is built in: the layers are worked out from the stages, forwards from
//! the start and then backwards from the end, so that every state lies on the way to a solution.

mod blocks;
mod fan_out;
mod images;
mod motzkin;
mod relation;
mod words;

use std::sync::Arc;

use ahash::AHashMap;
use itertools::Itertools;

use super::step::Indexed;
use super::{Frontier, LayerStep, SweepLayout, Way};
use crate::control::{Control, Stop};
use crate::technique::Technique;
use blocks::Planner;
use images::{Imager, TooIrregular};
use relation::{Mode, Relation, SAME};
use words::{END, NOTHING, Set, Words};

/// The nodes that a layer may take to work out for nothing, and the most that it may ever take.
const FREE_WORK: usize = 4000;
const MOST_WORK: usize = 400_000;
/// Beyond the free work, a node must stand for this many states, or listing them would be as quick.
const STATES_FOR_A_NODE: u64 = 4;

/// The layers of a layout.
pub struct Ranking {
    words: Words,
    /// For each stage.
    relations: Vec<Relation>,
    layers: Vec<Set>,
    /// The same with their dead ends.
    reached: Vec<Set>,
}

impl Ranking {
    /// `None` if the layout has a graph that is not a planar loop or path, or hidden variables to ignore, or layers
    /// whose diagrams are hardly smaller than a list of their states. `allowance` is how many more nodes may be worked
    /// out; if it comes to 0 there is no ranking either.
    pub fn of(layout: &SweepLayout, allowance: &mut usize, control: &Control) -> Result<Option<Self>, Stop> {
        let most_shapes = usize::from(control.allows(Technique::MotzkinWords));
        if !control.allows(Technique::RankedStates) || layout.is_projected() || layout.shapes > most_shapes {
            return Ok(None);
        }
        let mut ranking =
            Ranking { words: Words::default(), relations: Vec::new(), layers: vec![END], reached: Vec::new() };
        let (done, known) = Default::default();
        let mut pass = ImageCache { done, known, allowance, credit: 0, weight_asked_for: 0 };
        for level in &layout.levels {
            if level.stage == ranking.relations.len() {
                let Some(relation) = Relation::of(&layout.stages[level.stage]) else { return Ok(None) };
                *pass.allowance = pass.allowance.saturating_sub(relation.work);
                ranking.relations.push(relation);
            }
            let from = ranking.layers[ranking.layers.len() - 1];
            let Some(image) = pass.run(&mut ranking, level.stage, from, None, control)? else { return Ok(None) };
            ranking.layers.push(image);
        }
        ranking.reached = ranking.layers.clone();
        // If this proves too hard, the earlier layers keep their dead ends, which does no harm.
        for (at, level) in layout.levels.iter().enumerate().skip(1).rev() {
            let (from, to) = (ranking.layers[at], ranking.layers[at + 1]);
            let Some(useful) = pass.run(&mut ranking, level.stage, from, Some(to), control)? else { break };
            ranking.layers[at] = useful;
        }
        if *allowance == 0 {
            return Ok(None);
        }
        control.record(Technique::RankedStates);
        if layout.shapes > 0 {
            control.record(Technique::MotzkinWords);
        }
        Ok(Some(ranking))
    }

    /// The number of states in each layer.
    pub fn sizes(&self) -> impl Iterator<Item = u64> {
        self.layers.iter().map(|&layer| self.words.size(layer))
    }
}

/// Works out layers, and keeps the account of the work.
struct ImageCache<'a> {
    done: AHashMap<(usize, Set, Option<Set>), Set>,
    known: AHashMap<(Mode, Set, Set), Set>,
    allowance: &'a mut usize,
    credit: usize,
    weight_asked_for: usize,
}

impl ImageCache<'_> {
    /// The image of `from`, or the part of it that leads to `to`; `None` if that is too much work.
    fn run(
        &mut self,
        Ranking { words, relations, .. }: &mut Ranking,
        stage: usize,
        from: Set,
        to: Option<Set>,
        control: &Control,
    ) -> Result<Option<Set>, Stop> {
        control.check()?;
        let relation = &relations[stage];
        let Some(start) = relation.start else { return Ok(Some(NOTHING)) };
        if *self.allowance == 0 {
            return Ok(None);
        }
        if let Some(&result) = self.done.get(&(stage, from, to)) {
            return Ok(Some(result));
        }
        if words.weight() > self.weight_asked_for + self.weight_asked_for / 8 {
            self.weight_asked_for = words.weight();
            control.room_for(16 * words.weight() as u64)?;
        }
        let earned = (words.size(from) / STATES_FOR_A_NODE).min(MOST_WORK as u64) as usize;
        self.credit = (self.credit + FREE_WORK + earned).min(MOST_WORK);
        let mut imager =
            Imager { words, relation, known: &mut self.known, allowance: self.credit.min(*self.allowance) };
        let result = match to {
            None => imager.image(0, start, from),
            Some(to) => imager.sources(0, start, from, to),
        };
        let nodes = self.known.len() + words.forget_unions();
        (self.credit, *self.allowance) = (self.credit.saturating_sub(nodes), self.allowance.saturating_sub(nodes));
        self.known.clear();
        Ok(match result {
            Ok(result) => Some(*self.done.entry((stage, from, to)).or_insert(result)),
            Err(TooIrregular) => None,
        })
    }
}

pub struct Ranked<'a> {
    layout: SweepLayout,
    ranking: Ranking,
    control: &'a Control,
    /// How many symbols name a block of the layer that the last step led to.
    depth: usize,
    /// For each stage and pair of layers: the last level that has them, and its plan while another may want it.
    plans: AHashMap<(usize, Set, Set), CachedStep>,
}

struct CachedStep {
    last_level: usize,
    /// With the depth of the new layer's blocks.
    made: Option<(Arc<LayerStep>, usize)>,
}

impl<'a> Ranked<'a> {
    pub fn new(layout: SweepLayout, ranking: Ranking, control: &'a Control) -> Self {
        let mut ranked = Self { layout, ranking, control, depth: 0, plans: AHashMap::new() };
        ranked.plans = (0..ranked.layout.depth())
            .map(|level| (ranked.key(level), CachedStep { last_level: level, made: None }))
            .collect();
        ranked
    }

    fn key(&self, level: usize) -> (usize, Set, Set) {
        (self.layout.levels[level].stage, self.ranking.layers[level], self.ranking.layers[level + 1])
    }

    /// Adds the ways from the words of `from` to `word`. `way` holds what is known of them so far.
    fn trace(
        &self,
        relation: &Relation,
        column: usize,
        (mode, from): (Mode, Set),
        word: &[u32],
        way: Way,
        ways: &mut Vec<Way>,
    ) {
        if mode == SAME && word.is_empty() {
            return ways.push(way);
        }
        let writes = relation.columns[column].writes;
        relation.moves(&self.ranking.words, column, mode, from, |step, rest, passed| {
            if !writes || step.written == word[0] {
                let choice = if column == relation.choice_column { step.read } else { way.choice };
                let way = Way { from: way.from + passed, choice };
                self.trace(relation, column + 1, (step.next, rest), &word[usize::from(writes)..], way, ways);
            }
        });
    }
}

impl Frontier for Ranked<'_> {
    fn layout(&self) -> &SweepLayout {
        &self.layout
    }

    fn step(&mut self, level: usize) -> Result<Arc<LayerStep>, Stop> {
        let key @ (stage, from, to) = self.key(level);
        if to == NOTHING {
            return Ok(Arc::new(LayerStep::Indexed(Indexed { parts: Vec::new(), costs: Box::default(), fan_in: 0 })));
        }
        let plan = self.plans.entry(key).or_insert(CachedStep { last_level: level, made: None });
        let (step, depth) = match plan.made.take() {
            Some(made) => made,
            None => {
                let Ranking { words, relations, .. } = &self.ranking;
                let (relation, costs) = (&relations[stage], &self.layout.stages[stage].costs);
                let planner = Planner { words, relation, costs, from, to, control: self.control };
                (Arc::new(LayerStep::Blocked(planner.plan(&mut self.depth)?)), self.depth)
            }
        };
        plan.made = (level < plan.last_level).then(|| (step.clone(), depth));
        self.depth = depth;
        Ok(step)
    }

    fn widest(&self) -> Option<u64> {
        self.ranking.sizes().max()
    }

    fn fan_outs(&self) -> Vec<u64> {
        let (Ranking { words, relations, .. }, mut known) = (&self.ranking, AHashMap::new());
        let of = |(stage, from, _): (usize, Set, Set)| {
            *known.entry((stage, from)).or_insert_with(|| fan_out::most(words, &relations[stage], from))
        };
        (0..self.layout.depth()).map(|level| self.key(level)).map(of).collect()
    }

    /// A dead end on this board may be none on a shorter one, so those must repeat too.
    fn pattern(&self, level: usize) -> [u64; 5] {
        let (stage, from, to) = self.key(level);
        [
            stage as u64,
            from.into(),
            to.into(),
            self.ranking.reached[level].into(),
            self.ranking.reached[level + 1].into(),
        ]
    }

    fn work(&self) -> u64 {
        0
    }

    fn chart_level(&mut self, level: usize) -> Result<u64, Stop> {
        Ok(self.ranking.words.size(self.ranking.layers[level + 1]))
    }

    fn chart(&mut self) -> Result<Vec<u64>, Stop> {
        let sizes = self.ranking.sizes().collect_vec();
        if sizes.contains(&u64::MAX) { Err(Stop::Memory) } else { Ok(sizes) }
    }

    fn ways_in(&self, level: usize, state: u64) -> Vec<Way> {
        let (stage, from, to) = self.key(level);
        let (relation, mut ways) = (&self.ranking.relations[stage], Vec::new());
        if let Some(start) = relation.start {
            let word = self.ranking.words.word(to, state);
            self.trace(relation, 0, (start, from), &word, Way { from: 0, choice: 0 }, &mut ways);
        }
        ways
    }

    fn measures(&self) -> Vec<i128> {
        match self.ranking.layers[self.layout.depth()] {
            END => self.layout.measures.clone(),
            last => self.ranking.words.branches(last).iter().map(|it| self.layout.measures[it[0] as usize]).collect(),
        }
    }
}
