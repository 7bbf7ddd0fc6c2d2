//! An algorithm portfolio (Gomes and Selman, "Algorithm Portfolios", 2001): plain search and CDCL take turns, since no
//! one can tell beforehand which will win.
//!
//! Turns are measured in work, never in time, so the solutions come in the same order on every run.

use ahash::RandomState;
use indexmap::IndexSet;

use super::walk::{TreeWalk, WalkStop};
use super::{Bisection, Cdcl, ExactCover, Propagation, Satisfiability, Tree, tree_size};
use crate::control::{Control, Progress, Stop};
use crate::encode::domains::{Cost, Lit, Values};
use crate::engine::Pacer;
use crate::technique::{Technique, Threshold};

/// Plain search goes alone for this much work, which is all that most puzzles need.
const HEAD_START: Threshold<u64> = Threshold { usual: 300_000, lowered: 0 };
/// And for this much more for each unit of the network's size: about one descent.
const DESCENT: Threshold<u64> = Threshold { usual: 4, lowered: 0 };
/// But for no more than this where it would look at a whole graph after every step.
const HEAD_START_ON_GRAPHS: u64 = 20_000;
/// It goes on alone for as long again, each time that it has come this many Booleans further than ever.
const HEADWAY: usize = 16;
/// Loading the CDCL solver takes about this much work for each unit of the network's size.
const LOADING: u64 = 30;
/// Short enough that plain search soon gets another turn. Each turn with no verdict doubles the next.
const FIRST_TURN_CONFLICTS: Threshold<u64> = Threshold { usual: 500, lowered: 1 };
/// The work of a turn where there is no CDCL solver to measure it by.
const TURN_WITHOUT_LEARNING: Threshold<u64> = Threshold { usual: 300_000, lowered: 60 };
/// Where numbers are large, each conflict takes long.
const FIRST_TURN_CONFLICTS_BESIDE_BOXES: u64 = 16;
/// An exact cover that looks smaller than this gets as much work as learning does, and so do boxes.
const PROMISING_COVER: f64 = 2e9;
/// Otherwise each walk gets this many times less.
const LEARNING_SHARE: u64 = 12;
/// Learning does little for enumeration, so each solution earns a walk another share, up to this many.
const MOST_SHARES: u64 = 4 * LEARNING_SHARE;
/// Turns stop growing after this, so that the walks are never kept waiting for long.
const MOST_DOUBLINGS: u32 = 12;
/// Enough nodes of a level to rank a few orders, whose sizes differ by factors.
const SAMPLE: usize = 48;
/// Asking about memory is a system call.
const SOLUTIONS_BETWEEN_QUESTIONS: usize = 1024;

pub enum PortfolioEvent {
    /// It differs from all before it in a visible variable.
    Found(Values),
    /// There are no more.
    Exhausted,
    /// Everyone has had a turn.
    Paused,
}

/// The root of one of the trees that have all the solutions.
pub enum AnyTree<'a> {
    Propagation(Box<Propagation<'a>>),
    ExactCover(ExactCover<'a>),
    Bisection(Bisection<'a>),
}

pub struct Portfolio<'a, 'c> {
    assumed: &'a [Lit],
    control: &'c Control,
    pacer: &'a dyn Pacer,
    /// The work that the pacer knows of.
    paid: u64,
    plain: Contestant<Propagation<'a>>,
    /// The most Booleans that it had given values when its work ran out.
    furthest: usize,
    /// Looked for when plain search has had its head start.
    specialists: Option<Specialists<'a>>,
    /// Made when it is first needed, and kept for later races on the same network.
    cdcl: &'a mut Option<Cdcl<'c>>,
    /// What is assumed may be more than ranges of values, which are all that boxes can heed.
    pub is_of_a_cube: bool,
    is_learners_turn: bool,
    turns: u32,
    /// The visible atoms of each solution so far.
    found: IndexSet<Vec<Lit>, RandomState>,
    /// How many of those the CDCL solver avoids.
    forbidden: usize,
}

struct Contestant<T> {
    root: T,
    walker: TreeWalk<T>,
    allowance: u64,
    solutions: u64,
}

/// The trees that only some networks have.
struct Specialists<'a> {
    /// With the work that all of it is expected to take.
    cover: Option<(Contestant<ExactCover<'a>>, f64)>,
    boxes: Option<Contestant<Bisection<'a>>>,
}

impl<T: Tree> Contestant<T> {
    fn new(tree: T, work: u64) -> Self {
        Self { allowance: tree.work() + work, walker: TreeWalk::new(tree.clone()), root: tree, solutions: 0 }
    }

    fn run(&mut self, control: &Control) -> Result<PortfolioEvent, Stop> {
        Ok(match self.walker.advance(self.allowance, control)? {
            WalkStop::Solution => {
                self.solutions += 1;
                PortfolioEvent::Found(self.walker.tree.values())
            }
            WalkStop::Paused => PortfolioEvent::Paused,
            WalkStop::Done => PortfolioEvent::Exhausted,
        })
    }

    fn solutions_per_work(&self) -> f64 {
        self.solutions as f64 / (self.walker.tree.work() + 1) as f64
    }

    /// Whether it meets solutions at least as fast as `rival`, once it has had as much work or met as many.
    fn outruns<R: Tree>(&mut self, rival: &Contestant<R>, control: &Control) -> Result<bool, Stop> {
        self.allowance = self.allowance.max(rival.walker.tree.work());
        while self.solutions <= rival.solutions && matches!(self.run(control)?, PortfolioEvent::Found(_)) {}
        Ok(self.solutions_per_work() >= rival.solutions_per_work())
    }
}

impl<'a> Specialists<'a> {
    fn of(root: &Propagation<'a>, may_bisect: bool, control: &Control) -> Result<Self, Stop> {
        let mut cover: Option<(ExactCover, f64)> = None;
        for candidate in ExactCover::candidates(root, control) {
            let expected_work = tree_size::estimate(&candidate, SAMPLE, control)?;
            if cover.as_ref().is_none_or(|best| expected_work < best.1) {
                cover = Some((candidate, expected_work));
            }
        }
        let head_start = control.threshold(HEAD_START) + LOADING * root.network().size() as u64;
        let bisect = || control.attempt(Technique::DomainSplitting, || Bisection::where_promising(root));
        let boxes = if cover.is_none() && may_bisect { bisect() } else { None };
        Ok(Self {
            cover: cover.map(|(cover, expected_work)| (Contestant::new(cover, 0), expected_work)),
            boxes: boxes.map(|boxes| Contestant::new(boxes, head_start)),
        })
    }

    fn run(&mut self, control: &Control) -> Result<PortfolioEvent, Stop> {
        match (&mut self.cover, &mut self.boxes) {
            (Some((cover, _)), _) => cover.run(control),
            (_, Some(boxes)) => boxes.run(control),
            _ => Ok(PortfolioEvent::Paused),
        }
    }

    fn keep_up_with(&mut self, learners_work: u64) {
        if let Some((cover, expected_work)) = &mut self.cover {
            let least = if *expected_work < PROMISING_COVER { LEARNING_SHARE } else { 1 };
            cover.allowance += learners_work / LEARNING_SHARE * cover.solutions.clamp(least, MOST_SHARES);
        }
        self.boxes.iter_mut().for_each(|boxes| boxes.allowance += learners_work);
    }

    fn work(&self) -> u64 {
        let cover = self.cover.as_ref().map_or(0, |(cover, _)| cover.walker.tree.work());
        cover + self.boxes.as_ref().map_or(0, |boxes| boxes.walker.tree.work())
    }

    /// The branches tried and the solutions met.
    fn progress(&self) -> (u64, u64) {
        match (&self.cover, &self.boxes) {
            (Some((cover, _)), _) => (cover.walker.nodes, cover.solutions),
            (_, Some(boxes)) => (boxes.walker.nodes, boxes.solutions),
            _ => (0, 0),
        }
    }
}

impl<'a, 'c> Portfolio<'a, 'c> {
    /// `root` must have been made with `assumed`. After a second solution the CDCL solver is of no use to another portfolio.
    pub fn new(
        root: Propagation<'a>,
        assumed: &'a [Lit],
        cdcl: &'a mut Option<Cdcl<'c>>,
        control: &'c Control,
        pacer: &'a dyn Pacer,
    ) -> Self {
        let head_start = if cdcl.is_some() { 0 } else { control.threshold(HEAD_START) };
        let mut head_start = head_start + control.threshold(DESCENT) * root.network().size() as u64;
        if root.network().globals.iter().any(|global| global.cost() == Cost::High) {
            head_start = head_start.min(HEAD_START_ON_GRAPHS);
        }
        Self {
            furthest: root.assigned().len(),
            plain: Contestant::new(root, head_start),
            assumed,
            control,
            pacer,
            paid: cdcl.as_ref().map_or(0, Cdcl::work),
            specialists: None,
            cdcl,
            is_of_a_cube: false,
            is_learners_turn: false,
            turns: 0,
            found: IndexSet::default(),
            forbidden: 0,
        }
    }

    pub fn root(&self) -> &Propagation<'a> {
        &self.plain.root
    }

    /// Of all its contestants so far.
    pub fn work(&self) -> u64 {
        self.paid
    }

    /// Branches that the walks tried.
    pub fn nodes(&self) -> u64 {
        self.plain.walker.nodes + self.specialists.as_ref().map_or(0, |specialists| specialists.progress().0)
    }

    pub fn has_found(&self, values: &[u32]) -> bool {
        self.found.contains(&self.root().network().visible_atoms(values))
    }

    /// The most solutions that one walk has met.
    pub fn walked_solutions(&self) -> u64 {
        self.plain.solutions.max(self.specialists.as_ref().map_or(0, |specialists| specialists.progress().1))
    }

    /// The next solution, however long it takes.
    pub fn solution(&mut self) -> Result<Option<Values>, Stop> {
        loop {
            match self.step()? {
                PortfolioEvent::Found(values) => return Ok(Some(values)),
                PortfolioEvent::Exhausted => return Ok(None),
                PortfolioEvent::Paused => {}
            }
        }
    }

    pub fn step(&mut self) -> Result<PortfolioEvent, Stop> {
        loop {
            let event = self.next_event()?;
            self.pay()?;
            let PortfolioEvent::Found(values) = &event else { return Ok(event) };
            if self.found.insert(self.root().network().visible_atoms(values)) {
                if self.found.len().is_multiple_of(SOLUTIONS_BETWEEN_QUESTIONS) {
                    self.control.room_for((SOLUTIONS_BETWEEN_QUESTIONS * 16 * (values.len() + 16)) as u64)?;
                }
                return Ok(event);
            }
        }
    }

    fn pay(&mut self) -> Result<(), Stop> {
        let work = self.plain.walker.tree.work()
            + self.specialists.as_ref().map_or(0, Specialists::work)
            + self.cdcl.as_ref().map_or(0, Cdcl::work);
        self.pacer.spend(work - std::mem::replace(&mut self.paid, work))
    }

    fn next_event(&mut self) -> Result<PortfolioEvent, Stop> {
        let control = self.control;
        let is_learners_turn = std::mem::take(&mut self.is_learners_turn);
        if is_learners_turn && !control.fires(Technique::ClauseLearning) {
            self.grant_walks(control.threshold(TURN_WITHOUT_LEARNING));
        } else if is_learners_turn {
            let usual = control.threshold(FIRST_TURN_CONFLICTS);
            let first_turn = if self.has_boxes()? { FIRST_TURN_CONFLICTS_BESIDE_BOXES } else { usual };
            // Finding a solution ends a turn, or the walks would never get theirs.
            match self.learn(first_turn << self.turns.min(MOST_DOUBLINGS))? {
                PortfolioEvent::Paused => self.turns += 1,
                verdict => return Ok(verdict),
            }
        }
        let event = match self.plain.run(control)? {
            PortfolioEvent::Paused if self.makes_headway() => return Ok(PortfolioEvent::Paused),
            PortfolioEvent::Paused => self.specialists()?.run(control)?,
            verdict => verdict,
        };
        self.is_learners_turn = matches!(event, PortfolioEvent::Paused);
        Ok(event)
    }

    /// A large easy puzzle takes one long descent, which should not wait for the other methods.
    fn makes_headway(&mut self) -> bool {
        let (assigned, size) = (self.plain.walker.tree.assigned().len(), self.root().network().size() as u64);
        let descent = self.control.threshold(DESCENT) * size;
        let goes_on =
            self.cdcl.is_none() && descent > self.control.threshold(HEAD_START) && assigned >= self.furthest + HEADWAY;
        if goes_on {
            self.furthest = assigned;
            self.plain.allowance = self.plain.walker.tree.work() + descent;
        }
        goes_on
    }

    /// The CDCL solver's turn, which earns the walks theirs.
    fn learn(&mut self, conflicts: u64) -> Result<PortfolioEvent, Stop> {
        let (network, walked) = (self.root().network(), self.nodes());
        let cdcl = self.cdcl.get_or_insert_with(|| Cdcl::new(self.control));
        cdcl.load(network, if self.assumed.is_empty() { self.plain.root.assigned() } else { &[] })?;
        self.found.iter().skip(self.forbidden).for_each(|atoms| cdcl.forbid(atoms));
        self.forbidden = self.found.len();
        let position = format!("learning from {} conflicts", cdcl.conflicts());
        self.control.report(Progress { position, states: walked + cdcl.decisions(), fraction: None });
        let (work, conflicts_before) = (cdcl.work(), cdcl.conflicts());
        let verdict = cdcl.solve(network, self.assumed, conflicts)?;
        let (work, conflicts) = (cdcl.work() - work, cdcl.conflicts() - conflicts_before);
        self.grant_walks(work);
        let (event, result) = match verdict {
            Satisfiability::Solution(values) => (PortfolioEvent::Found(values), "a solution"),
            Satisfiability::Refuted(_) => (PortfolioEvent::Exhausted, "a proof that no solution is left"),
            Satisfiability::Undecided => (PortfolioEvent::Paused, "no verdict yet"),
        };
        self.control.trace(|| format!("clause learning, {conflicts} conflicts: {result}"));
        Ok(event)
    }

    fn grant_walks(&mut self, learners_work: u64) {
        self.plain.allowance += learners_work / LEARNING_SHARE * (self.found.len() as u64).clamp(1, MOST_SHARES);
        self.specialists.iter_mut().for_each(|specialists| specialists.keep_up_with(learners_work));
    }

    fn specialists(&mut self) -> Result<&mut Specialists<'a>, Stop> {
        let specialists = self
            .specialists
            .take()
            .map_or_else(|| Specialists::of(&self.plain.root, !self.is_of_a_cube, self.control), Ok)?;
        Ok(self.specialists.insert(specialists))
    }

    /// The exact cover in its best order, if there is one, and the work that all of it is expected to take.
    pub fn cover(&mut self) -> Result<Option<(&ExactCover<'a>, f64)>, Stop> {
        Ok(self.specialists()?.cover.as_ref().map(|(cover, expected_work)| (&cover.root, *expected_work)))
    }

    pub fn has_boxes(&mut self) -> Result<bool, Stop> {
        Ok(self.specialists()?.boxes.is_some())
    }

    /// The tree in which solutions come fastest. Those of this trial are not reported.
    pub fn fastest_walk(&mut self) -> Result<AnyTree<'a>, Stop> {
        self.specialists()?;
        let Self { plain, specialists, control, .. } = self;
        if let Some(Specialists { cover: Some((cover, _)), .. }) = specialists
            && cover.outruns(plain, control)?
        {
            return Ok(AnyTree::ExactCover(cover.root.clone()));
        }
        if let Some(Specialists { boxes: Some(boxes), .. }) = specialists
            && boxes.outruns(plain, control)?
        {
            return Ok(AnyTree::Bisection(boxes.root.clone()));
        }
        Ok(AnyTree::Propagation(Box::new(plain.root.clone())))
    }
}
