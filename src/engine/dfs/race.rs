//! Plain search and clause learning take turns, since no one can tell beforehand which will win.
//!
//! Turns are measured in work, never in time, so the solutions come in the same order on every run.

use ahash::RandomState;
use indexmap::IndexSet;

use super::walk::{Step, Walker};
use super::{Learner, Verdict, estimate};
use crate::control::{Control, Progress, Stop};
use crate::encode::domains::{Cover, Domains, Lit, Tree, Values};

/// Plain search goes alone for this much work, which is all that most puzzles need.
const HEAD_START: u64 = 300_000;
const FIRST_TURN_CONFLICTS: u64 = 500;
/// An exact cover that looks smaller than this gets as much work as learning does.
const PROMISING_COVER: f64 = 2e9;
/// Otherwise each walk gets this many times less.
const LEARNING_SHARE: u64 = 12;

pub enum Event {
    /// It differs from all before it in a visible variable.
    Found(Values),
    /// There are no more.
    Exhausted,
    /// Everyone has had a turn.
    Paused,
}

pub struct Race<'a, 'c> {
    root: Domains<'a>,
    assumed: &'a [Lit],
    control: &'c Control,
    plain: Runner<Domains<'a>>,
    /// Looked for when it is first needed.
    cover: Option<Option<CoverRunner<'a>>>,
    /// Made when it is first needed, and kept for later races on the same network.
    learner: &'a mut Option<Learner<'c>>,
    /// Conflicts in the learner's next turn, if it is the learner's turn.
    learner_turn: Option<u64>,
    turns: u32,
    /// The visible atoms of each solution so far.
    found: IndexSet<Vec<Lit>, RandomState>,
    /// How many of those the learner avoids.
    forbidden: usize,
}

struct Runner<T> {
    walker: Walker<T>,
    allowance: u64,
    solutions: u64,
}

struct CoverRunner<'a> {
    root: Cover<'a>,
    expected_work: f64,
    runner: Runner<Cover<'a>>,
}

impl<T: Tree> Runner<T> {
    fn new(tree: T, work: u64) -> Self {
        Self { allowance: tree.work() + work, walker: Walker::new(tree), solutions: 0 }
    }

    fn run(&mut self, control: &Control) -> Result<Event, Stop> {
        Ok(match self.walker.advance(self.allowance, control)? {
            Step::Solution => {
                self.solutions += 1;
                Event::Found(self.walker.tree.values())
            }
            Step::Paused => Event::Paused,
            Step::Done => Event::Exhausted,
        })
    }

    fn solutions_per_work(&self) -> f64 {
        self.solutions as f64 / (self.walker.tree.work() + 1) as f64
    }
}

impl<'a, 'c> Race<'a, 'c> {
    /// `root` must have been made with `assumed`. After a second solution the learner is of no use to another race.
    pub fn new(
        root: Domains<'a>,
        assumed: &'a [Lit],
        learner: &'a mut Option<Learner<'c>>,
        control: &'c Control,
    ) -> Self {
        let head_start = if learner.is_some() { 0 } else { HEAD_START } + 4 * root.network().size() as u64;
        Self {
            plain: Runner::new(root.clone(), head_start),
            root,
            assumed,
            control,
            cover: None,
            learner,
            learner_turn: None,
            turns: 0,
            found: IndexSet::default(),
            forbidden: 0,
        }
    }

    pub fn root(&self) -> &Domains<'a> {
        &self.root
    }

    /// Branches that the walks tried.
    pub fn nodes(&self) -> u64 {
        self.plain.walker.nodes + self.cover.iter().flatten().map(|cover| cover.runner.walker.nodes).sum::<u64>()
    }

    pub fn has_found(&self, values: &[u32]) -> bool {
        self.found.contains(&self.root.network().visible_atoms(values))
    }

    /// The most solutions that one walk has met.
    pub fn walked_solutions(&self) -> u64 {
        self.cover.iter().flatten().map(|cover| cover.runner.solutions).fold(self.plain.solutions, u64::max)
    }

    /// The next solution, however long it takes.
    pub fn solution(&mut self) -> Result<Option<Values>, Stop> {
        loop {
            match self.step()? {
                Event::Found(values) => return Ok(Some(values)),
                Event::Exhausted => return Ok(None),
                Event::Paused => {}
            }
        }
    }

    pub fn step(&mut self) -> Result<Event, Stop> {
        loop {
            let event = self.next_event()?;
            let Event::Found(values) = &event else { return Ok(event) };
            if self.found.insert(self.root.network().visible_atoms(values)) {
                if self.found.len().is_multiple_of(1024) {
                    self.control.room_for(1024 * 16 * (values.len() as u64 + 16))?;
                }
                return Ok(event);
            }
        }
    }

    fn next_event(&mut self) -> Result<Event, Stop> {
        if let Some(conflicts) = self.learner_turn {
            self.cover()?;
            if let event @ (Event::Found(_) | Event::Exhausted) = self.learn(conflicts)? {
                // Finding a solution ends a turn, or the walks would never get theirs.
                self.learner_turn = None;
                return Ok(event);
            }
            (self.learner_turn, self.turns) = (None, self.turns + 1);
        }
        let mut event = self.plain.run(self.control)?;
        if let (Event::Paused, Some(Some(cover))) = (&event, &mut self.cover) {
            event = cover.runner.run(self.control)?;
        }
        if matches!(event, Event::Paused) {
            self.learner_turn = Some(FIRST_TURN_CONFLICTS << self.turns.min(12));
        }
        Ok(event)
    }

    /// The learner's turn, which earns the walks theirs.
    fn learn(&mut self, conflicts: u64) -> Result<Event, Stop> {
        let (network, walked) = (self.root.network(), self.nodes());
        let learner = self.learner.get_or_insert_with(|| Learner::new(self.control));
        learner.load(network)?;
        self.found.iter().skip(self.forbidden).for_each(|atoms| learner.forbid(atoms));
        self.forbidden = self.found.len();
        let position = format!("learning from {} conflicts", learner.conflicts());
        self.control.report(Progress { position, states: walked + learner.decisions(), fraction: None });
        let (work, conflicts_before) = (learner.work(), learner.conflicts());
        let verdict = learner.solve(network, self.assumed, conflicts)?;
        let work = learner.work() - work;
        self.plain.allowance += work / LEARNING_SHARE;
        if let Some(Some(cover)) = &mut self.cover {
            cover.runner.allowance += if cover.expected_work < PROMISING_COVER { work } else { work / LEARNING_SHARE };
        }
        let (event, result) = match verdict {
            Verdict::Solution(values) => (Event::Found(values), "a solution"),
            Verdict::Refuted(_) => (Event::Exhausted, "a proof that no solution is left"),
            Verdict::Undecided => (Event::Paused, "no verdict yet"),
        };
        self.control
            .trace(|| format!("clause learning, {} conflicts: {result}", learner.conflicts() - conflicts_before));
        Ok(event)
    }

    /// The exact cover in its best order, if there is one, and the work that all of it is expected to take.
    pub fn cover(&mut self) -> Result<Option<(&Cover<'a>, f64)>, Stop> {
        if self.cover.is_none() {
            let mut best: Option<CoverRunner> = None;
            for root in Cover::candidates(&self.root, self.control) {
                let expected_work = estimate(&root, self.control)?;
                if best.as_ref().is_none_or(|best| expected_work < best.expected_work) {
                    best = Some(CoverRunner { runner: Runner::new(root.clone(), 0), root, expected_work });
                }
            }
            self.cover = Some(best);
        }
        Ok(self.cover.iter().flatten().map(|cover| (&cover.root, cover.expected_work)).next())
    }

    /// The exact cover, if it finds solutions faster than propagation does. Those of this trial are not reported.
    pub fn faster_cover(&mut self) -> Result<Option<Cover<'a>>, Stop> {
        self.cover()?;
        let Some(Some(CoverRunner { root, runner, .. })) = &mut self.cover else { return Ok(None) };
        runner.allowance = runner.allowance.max(self.plain.walker.tree.work());
        while runner.solutions <= self.plain.solutions && matches!(runner.run(self.control)?, Event::Found(_)) {}
        Ok((runner.solutions_per_work() >= self.plain.solutions_per_work()).then(|| root.clone()))
    }
}
