//! Estimates, proofs and engines on random puzzles, against the whole graph of states that the plain checker draws.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use itertools::Itertools;

use super::ENGINES;
use crate::control::Control;
use crate::encode::packed::{Packed, Successors};
use crate::engine::search::best_first::{self, Priority};
use crate::engine::search::heuristics::{Adaptive, Estimator};
use crate::engine::search::{PackedSpace, Search, StateSpace, Want};
use crate::model::{EngineName, Model, Query, State};
use crate::solve::{Job, PdbCache};
use crate::testing::{self, Dice, Oracle, StateGraph, random};

const MOST_STATES: usize = 750;

struct Specimen {
    text: String,
    model: Model,
    graph: StateGraph,
}

static CASES: LazyLock<Vec<Specimen>> = LazyLock::new(|| {
    let games = testing::seeds(72).map(random::games::puzzle);
    let texts = testing::seeds(330).map(random::moves::puzzle).chain(games).collect_vec();
    let cases = texts.iter().filter_map(|text| Specimen::new(text, "solve", MOST_STATES)).collect_vec();
    assert!(cases.len() > texts.len() * 2 / 3, "only {} puzzles are small enough", cases.len());
    cases
});

impl Specimen {
    fn new(text: &str, query: &str, most_states: usize) -> Option<Self> {
        let model = testing::model_with(text, &[], Some(query));
        Some(Self { text: text.into(), graph: StateGraph::of(&model, most_states)?, model })
    }

    fn pack<'a>(&'a self, control: &'a Control) -> Packed<'a> {
        Packed::new(&self.model, self.model.dynamics.as_ref().unwrap(), control).unwrap()
    }

    fn check(&self, query: Query) {
        Oracle { text: &self.text, engines: &ENGINES, threads: &[1] }.check_search(&self.model, query, &self.graph);
    }

    /// The packed states in the graph's order, each checked to have the graph's moves.
    fn packed_states(&self, packed: &Packed) -> Vec<Vec<u64>> {
        let (mut player, mut successors) = (packed.player(), Successors::default());
        let mut states = BTreeMap::from([(0, packed.start.clone())]);
        for (number, moves) in self.graph.moves.iter().enumerate() {
            let state = states[&number].clone();
            assert_eq!(player.is_goal(&state), self.graph.is_goal[number], "{}", self.text);
            successors.clear();
            player.expand(&state, &mut successors).unwrap();
            let played =
                successors.iter(state.len()).map(|(step, next)| (step.operator, packed.unpack(next), step.cost));
            let plain = moves.iter().map(|&(id, to, cost)| (id, State::clone(&self.graph.states[to]), cost));
            assert_eq!(played.collect_vec(), plain.collect_vec(), "{}", self.text);
            for (&(_, to, _), (_, next)) in moves.iter().zip(successors.iter(state.len())) {
                assert_eq!(states.entry(to).or_insert_with(|| next.to_vec()), next, "{}", self.text);
            }
        }
        states.into_values().take(self.graph.states.len()).collect()
    }

    /// Tables as large as a hard search would have earned.
    fn grown_tables(&self) -> PdbCache {
        let (tables, control) = (PdbCache::default(), Control::default());
        let packed = self.pack(&control);
        let mut estimator = Estimator::new(&packed, &tables).unwrap();
        while estimator.grow(LARGEST_PRICE).unwrap() {}
        tables
    }
}

const LARGEST_PRICE: u64 = 50_000;

#[test]
fn no_estimate_overshoots_with_tables_of_any_size() {
    let (mut exact, mut dead_ends, mut grown) = (0, 0, 0);
    for case in CASES.iter() {
        let control = Control::default();
        let packed = case.pack(&control);
        let (states, distances) = (case.packed_states(&packed), case.graph.distances_to_goal());
        let mut estimator = Estimator::new(&packed, &PdbCache::default()).unwrap();
        loop {
            for (state, &distance) in states.iter().zip(&distances) {
                let estimate = estimator.of(state, &mut Default::default());
                let is_sound = distance.is_none_or(|distance| estimate.is_some_and(|estimate| estimate <= distance));
                assert!(is_sound, "{estimate:?} for {distance:?} at {}\n{}", packed.describe(state), case.text);
                exact += usize::from(estimate == distance && distance > Some(1));
                dead_ends += usize::from(estimate.is_none());
            }
            if !estimator.grow(LARGEST_PRICE).unwrap() {
                break;
            }
            grown += 1;
        }
    }
    assert!(exact > 5000 && dead_ends > 1000 && grown > 100, "{exact} exact, {dead_ends} dead ends, {grown} grown");
}

#[test]
fn only_unsolvable_puzzles_are_refuted() {
    let mut reasons = BTreeSet::new();
    for case in CASES.iter() {
        let control = Control::default();
        if let Some(why) = Estimator::new(&case.pack(&control), &PdbCache::default()).unwrap().refutation() {
            assert_eq!(case.graph.cheapest(), None, "{why}\n{}", case.text);
            reasons.insert(why);
        }
    }
    assert!(reasons.len() >= 5, "{reasons:#?}");
}

#[test]
fn every_engine_finds_the_cost_with_small_tables_or_large() {
    for case in CASES.iter() {
        case.check(Query::Solve);
        let sizes = [PdbCache::default(), case.grown_tables()];
        for engine in ENGINES {
            let solved = |tables| testing::run_job(Job::new(&case.model, engine, &Control::default(), tables));
            let [small, large] = sizes.each_ref().map(|tables| solved(tables).unwrap().outcome.solutions);
            assert_eq!(small, large, "{engine:?}\n{}", case.text);
        }
    }
}

#[test]
fn quick_searches_give_true_bounds_and_any_solution_is_found() {
    for Specimen { text, model, graph } in CASES.iter() {
        let oracle = |engines| Oracle { text, engines, threads: &[1] };
        oracle(&[EngineName::Greedy, EngineName::Beam]).check_search(model, Query::Solve, graph);
        oracle(&[EngineName::Auto, EngineName::Greedy, EngineName::Dfs]).check_search(model, Query::SolveAny, graph);
    }
}

#[test]
fn the_best_score_is_found() {
    use EngineName::{Auto, Beam, Bfs, Dfs, Ga};
    for (seed, aim) in testing::seeds(80).cartesian_product(["minimize", "maximize"]) {
        let (text, score) = random::games::scored(seed);
        let text = format!("{text}\n@engine(ga, evaluations = 100)");
        let Specimen { model, graph, .. } = Specimen::new(&text, &format!("{aim} {score}"), usize::MAX).unwrap();
        let oracle = Oracle { text: &text, engines: &[Auto, Bfs, Dfs, Beam, Ga], threads: &[1] };
        oracle.check_search(&model, model.query.clone(), &graph);
    }
}

#[test]
fn no_position_that_can_be_solved_is_called_a_deadlock() {
    let (mut frozen, mut shut_in) = (0, 0);
    for seed in testing::seeds(60) {
        let Some(case) = Specimen::new(&random::games::warehouse(&mut Dice::new(seed)), "solve", 3000) else {
            continue;
        };
        let control = Control::default();
        let packed = case.pack(&control);
        let Some(pushing) = Estimator::new(&packed, &PdbCache::default()).unwrap().pushing else { continue };
        let scratch = &mut Default::default();
        for (state, distance) in case.packed_states(&packed).iter().zip(case.graph.distances_to_goal()) {
            let verdicts = [pushing.is_frozen(state, scratch, &control), pushing.is_shut_in(state, scratch, &control)];
            assert!(distance.is_none() || verdicts == [false; 2], "{}\n{}", packed.describe(state), case.text);
            (frozen, shut_in) = (frozen + usize::from(verdicts[0]), shut_in + usize::from(verdicts == [false, true]));
        }
    }
    assert!(frozen > 1000 && shut_in > 100, "{frozen} frozen, {shut_in} shut in");
}

#[test]
fn forced_pushes_keep_a_cheapest_solution_from_every_position() {
    let mut forced = 0;
    for seed in testing::seeds(60) {
        let text = random::games::warehouse(&mut Dice::new(seed)).replace("walk_cost = 1", "walk_cost = 0");
        let Some(case) = Specimen::new(&text, "solve", 3000) else { continue };
        let (control, canonicalizer) = (Control::default(), Default::default());
        let packed = case.pack(&control);
        let estimator = Estimator::new(&packed, &PdbCache::default()).unwrap();
        let Some(pushing) = &estimator.pushing else { continue };
        let space = PackedSpace::new(&packed, &canonicalizer).roaming(&estimator);
        let distances: BTreeMap<_, _> =
            case.packed_states(&packed).into_iter().zip(case.graph.distances_to_goal()).collect();
        for (state, &distance) in distances.iter().filter(|&(_, &distance)| distance > Some(0)) {
            let mut successors = Successors::default();
            space.expand(&mut space.cursor(false), state, &mut successors).unwrap();
            let ways = successors.iter(state.len()).filter_map(|(step, next)| Some(step.cost + distances[next]?));
            assert_eq!(ways.min(), distance, "{}\n{text}", packed.describe(state));
            forced += usize::from(pushing.forced(state, &mut Default::default(), &control).is_some());
        }
    }
    assert!(forced > 100, "{forced}");
}

#[test]
fn best_first_search_proves_a_true_bound_under_any_priority() {
    let mut detours = 0;
    for (case, (g, h)) in CASES.iter().cartesian_product([(0, 1), (1, 3), (2, 1)]) {
        let control = Control::default();
        let packed = case.pack(&control);
        let canonicalizer = Default::default();
        let space = PackedSpace::new(&packed, &canonicalizer);
        let mut search = Search::new(&space, &control);
        let mut derived = Adaptive::new(Estimator::new(&packed, &PdbCache::default()).unwrap());
        best_first::run(&mut search, &mut derived, Priority { g, h }, Want::One).unwrap();
        let (Some((cost, _)), Some(cheapest)) = (search.standing.best, case.graph.cheapest()) else { continue };
        assert!(search.standing.lower_bound <= Some(cheapest) && (h > g || cost == cheapest), "{}", case.text);
        detours += usize::from(cost > cheapest);
    }
    assert!(detours > 0, "no priority was greedy enough to miss a cheapest sequence");
}

#[test]
fn every_engine_counts_lists_and_compares_the_cheapest() {
    for case in CASES.iter() {
        [Query::Count, Query::SolveUnique, Query::SolveAll].into_iter().for_each(|query| case.check(query));
    }
    assert!(CASES.iter().filter(|case| case.graph.cheapest_sequences().is_none()).count() > 5, "too few are endless");
}

#[test]
fn sequences_of_a_given_length_are_counted() {
    CASES.iter().zip((0..9).cycle()).for_each(|(case, length)| case.check(Query::CountAfter(length)));
}

#[test]
fn explore_counts_each_layer_and_ends_in_the_last() {
    CASES.iter().for_each(|case| case.check(Query::Explore));
}

/// Otherwise the tests above would say little of it.
#[test]
fn the_random_puzzles_meet_each_kind_of_structure() {
    let facts = CASES.iter().flat_map(|case| testing::explain(&case.model, EngineName::Astar)).collect_vec();
    let structures = ["stands for its images", "only their labels", "permutations of", "depends on"];
    for phrase in structures.into_iter().chain(["mends", "counts", "be parted", "flip just"]) {
        assert!(facts.iter().filter(|fact| fact.text.contains(phrase)).count() >= 3, "{phrase}");
    }
}
