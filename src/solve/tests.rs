//! Every technique fires on many random programs, ugly ones too, and none changes an answer.

use std::collections::BTreeSet;

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use super::{PdbCache, plan};
use crate::compile::Program;
use crate::control::{Control, Halt};
use crate::model::{Checked, EngineName, Model, Query, State, Status};
use crate::report;
use crate::solve::Job;
use crate::technique::{Switches, Technique, Techniques};
use crate::testing::random::{boards, games, graphs, logic, moves, structured, ugly};
use crate::testing::{self, Dice, StateGraph, brute};

/// Arrangements, move puzzles, arrangements about graphs, logic puzzles, games, warehouses, puzzles about
/// geometry, collections, strips and parts at a few points; and how many of them each technique must fire on.
const PROGRAMS: [u64; 10] = [900, 660, 280, 210, 210, 60, 120, 60, 90, 70];
const OFTEN_ENOUGH: usize = 10;
const MOST_STATES: usize = 750;

/// What the puzzle alone determines of an answer.
#[derive(Debug, PartialEq)]
struct Gist {
    status: Status,
    value: Option<BigInt>,
    histogram: Option<Vec<(i64, BigUint)>>,
    /// All of them, or the only one.
    solutions: BTreeSet<(State, Vec<String>)>,
}

/// One program, run with and without each technique.
struct Ablation {
    text: String,
    program: Program,
    dice: Dice,
    /// Those that are off in every run.
    barred: Techniques,
    fired: Techniques,
}

impl Ablation {
    fn new(text: String, dice: Dice) -> Self {
        let program = testing::program(&format!("{text}\n@engine(ga, evaluations = 300)"));
        Self { text, program, dice, barred: Techniques::default(), fired: Techniques::default() }
    }

    fn compile(&self, query: &str, control: &Control) -> Model {
        let compiled = self.program.compile(&testing::request(&[], Some(query)), control);
        compiled.unwrap_or_else(|failure: Halt| panic!("{failure:#?}\n{}\n{query}", self.text)).model
    }

    /// The answer or the mistake, and the techniques that fired.
    fn ask(&self, query: &str, engine: EngineName, switches: Switches) -> (Result<Gist, String>, Techniques) {
        let control = Control::default().with_switches(switches);
        let model = &self.compile(query, &control);
        let answer = testing::run_job(Job::new(model, engine, &control, &PdbCache::default()));
        let gist = answer.map(|answer| answer.outcome).map_err(|mistake| mistake.title).map(|outcome| {
            let is_determined = model.query.lists() || outcome.status == Status::Unique;
            let identity = |found: &Checked| (model.visible(&found.state), report::calls(model, found));
            let solutions = outcome.solutions.iter().filter(|_| is_determined).map(identity).collect();
            Gist { status: outcome.status, value: outcome.value, histogram: outcome.histogram, solutions }
        });
        (gist, control.fired())
    }

    /// Holds every engine to the answer with no technique: as usual, with small thresholds, and with some off.
    fn check(&mut self, query: &str) -> Result<Gist, String> {
        let model = self.compile(query, &Control::default());
        let mut engines = plan::able_engines(&model);
        engines.push(EngineName::Auto);
        let (plain, fired) = self.ask(query, engines[0], Switches::without(Techniques::ALL));
        assert_eq!(fired, Techniques::default(), "these fired though they were off:\n{}\n{query}", self.text);
        for engine in engines {
            let run = |ablation: &mut Self, off: Techniques, lowers_thresholds: bool| {
                let off = off.union(ablation.barred);
                let (found, fired) = ablation.ask(query, engine, Switches { off, lowers_thresholds });
                let case =
                    format!("{engine:?} with {fired} (lowered: {lowers_thresholds})\n{}\n{query}", ablation.text);
                assert!(is_compatible(&model, &found, &plain), "{found:?}, not {plain:?}, from {case}");
                assert_eq!(fired.intersection(off), Techniques::default(), "{case}");
                ablation.fired = ablation.fired.union(fired);
                fired
            };
            run(self, Techniques::default(), false);
            let fired = run(self, Techniques::default(), true);
            // What one technique leaves undone, another gets to do.
            let some = fired.iter().filter(|_| self.dice.chance(0.3)).collect();
            run(self, some, true);
        }
        plain
    }
}

/// An answer that claims no proof need only not contradict the one that does.
fn is_compatible(model: &Model, found: &Result<Gist, String>, proven: &Result<Gist, String>) -> bool {
    match (found, proven) {
        (Ok(Gist { status: Status::Unknown, .. }), _) => true,
        (Err(refusal), _) if refusal.contains("sweep") => true,
        (Ok(found @ Gist { status: Status::Solved, .. }), Ok(best @ Gist { status: Status::Optimal, .. })) => {
            !model.query.prefers(&found.value, &best.value)
        }
        (Ok(found), Ok(proven)) if matches!(model.query, Query::SolveAny) => found.status == proven.status,
        _ => found == proven,
    }
}

fn check_arrangement(seed: u64, write: fn(u64) -> (String, String)) -> Techniques {
    let ((mut text, measure), mut dice) = (write(seed), Dice::new(!seed));
    while dice.chance(0.4) {
        text = ugly::arrangement(&text, &mut dice);
    }
    let others = ["solve unique", "solve all", "sample 2", "count up to symmetry", "count up to symmetry"];
    let measured = [
        format!("count by {measure}"),
        format!("minimize {measure}"),
        format!("maximize {measure}"),
        format!("{} {measure}", dice.pick(&["total", "mean", "solve all minimizing"])),
    ];
    let other = if text.contains("disjoint_paths") { "solve unique" } else { dice.pick(&others) };
    let others = [other.into(), dice.pick(&measured)];
    let mut ablation = Ablation::new(text, dice);
    let (count, model) = (ablation.check("count"), ablation.compile("count", &Control::default()));
    if brute::is_small(&model) {
        assert_eq!(count.unwrap().value, Some(brute::solutions(&model).len().into()), "{}", ablation.text);
    }
    others.iter().for_each(|query: &String| drop(ablation.check(query)));
    ablation.fired
}

fn check_move_puzzle(seed: u64) -> Techniques {
    let mut dice = Dice::new(!seed);
    let mut text = if dice.chance(0.25) { moves::regular_puzzle(seed) } else { moves::puzzle(seed) };
    if dice.chance(0.35) {
        text = ugly::move_puzzle(&text, &mut dice);
    }
    let other = dice.pick(&["count", "count", "solve unique", "explore", "count after 4", "solve any"]);
    check_moves(Ablation::new(text, dice), other)
}

fn check_game(seed: u64) -> Techniques {
    let mut dice = Dice::new(!seed);
    if seed.is_multiple_of(7) {
        let ((text, score), aim) = (games::scored(seed), dice.pick(&["minimize", "maximize"]));
        return check_moves(Ablation::new(text, dice), &format!("{aim} {score}"));
    }
    let other = dice.pick(&["solve any", "solve any", "count", "explore"]);
    check_moves(Ablation::new(games::puzzle(seed), dice), other)
}

/// Under low thresholds a walker's moves would stay unsplit, and hide that they push.
fn check_warehouse(seed: u64) -> Techniques {
    let barred = [Technique::UnsplitMoves].into_iter().collect();
    check_moves(
        Ablation { barred, ..Ablation::new(games::warehouse(&mut Dice::new(seed)), Dice::new(!seed)) },
        "solve any",
    )
}

fn check_moves(mut ablation: Ablation, other: &str) -> Techniques {
    if let Some(graph) = StateGraph::of(&ablation.compile("solve", &Control::default()), MOST_STATES) {
        assert_eq!(ablation.check("solve").unwrap().value, graph.cheapest().map(BigInt::from), "{}", ablation.text);
        drop(ablation.check(other));
    }
    ablation.fired
}

#[test]
fn every_technique_fires_often_and_changes_no_answer() {
    let checks: [fn(u64) -> Techniques; 10] = [
        |seed| check_arrangement(seed, structured::puzzle),
        check_move_puzzle,
        |seed| check_arrangement(seed, graphs::puzzle),
        |seed| check_arrangement(seed, logic::puzzle),
        check_game,
        check_warehouse,
        |seed| check_arrangement(seed, boards::puzzle),
        super::incremental::tests::check_collection,
        crate::api::sequence::tests::check_strip,
        |seed| check_arrangement(seed, graphs::touching),
    ];
    let fired_in = |at: usize| testing::on_threads(2, || testing::seeds(PROGRAMS[at]).map(checks[at]).collect_vec());
    let fired = std::thread::scope(|scope| {
        let families = std::array::from_fn::<_, 10, _>(|at| scope.spawn(move || fired_in(at)));
        families.map(|family| family.join().unwrap()).concat()
    });
    let times = |technique: Technique| fired.iter().filter(|fired| fired.contains(technique)).count();
    let counts = Techniques::ALL.iter().map(|technique| (technique.name(), times(technique))).collect_vec();
    println!("{counts:?}");
    let seldom = counts.iter().filter(|&&(_, times)| times < OFTEN_ENOUGH).collect_vec();
    assert!(seldom.is_empty(), "these fired on too few programs: {seldom:?}");
}

#[test]
fn samples_are_uniform() {
    // Far from uniform if each choice were, or if each hidden value counted.
    let texts = [
        "grid 2 by 2\nvar e[edges]: bool\nrule path(e, first(corners), last(corners))",
        "var x[1..3]: 0..1\nhidden var y: 0..7\nrule y <= 2 * sum(x)",
        "var x[1..2]: 1..4\nrule x[1] < x[2]",
        "var x: 1..6\nhidden var h: 1..6\nrule h <= x",
        "var x[1..6]: 1..6\nrule distinct(x)\nrule for i in 1..5: (x[i + 1] - x[i]) % 6 == 1",
    ];
    for (text, engine) in texts.into_iter().cartesian_product([EngineName::Dfs, EngineName::Transfer]) {
        let model = testing::model_with(text, &[], Some("sample 2400"));
        let samples = testing::run(&model, engine, 1).unwrap().outcome.solutions;
        let seen = samples.iter().map(|sample| model.visible(&sample.state)).counts();
        assert!(seen.keys().sorted().eq(&brute::solutions(&model)), "{text}");
        let expected = 2400.0 / seen.len() as f64;
        let chi_squared: f64 = seen.values().map(|&count| (count as f64 - expected).powi(2) / expected).sum();
        // A uniform sample stays below this 999 times in 1000, with 11 degrees of freedom or fewer.
        assert!(chi_squared < 31.3, "{engine:?} on {text}: {chi_squared}");
    }
}
