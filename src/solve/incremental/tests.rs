//! Against brute force, on random rules and random genres.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Premises, SharedRules};
use crate::api::{Inputs, Order, Puzzle, Shortfall};
use crate::compile::{Request, SettingValue};
use crate::control::Control;
use crate::diagnostic::Source;
use crate::model::{Constraint, Derivation, EngineName, Evaluator, Model, Origin, State, Status, Step, Value};
use crate::technique::{Switches, Techniques};
use crate::testing::random::{genres, logic, structured};
use crate::testing::{self, Author, Dice, RandomModels, brute};

fn control(lowers_thresholds: bool) -> Control {
    Control::default().with_switches(Switches { off: Techniques::default(), lowers_thresholds })
}

fn with_clues(text: &str, picture: &str, query: &str) -> Model {
    testing::model_with(text, &[("given", picture)], Some(query))
}

fn solutions(text: &str, picture: &str) -> usize {
    brute::solutions(&with_clues(text, picture, "count")).len()
}

/// Each with one symbol to a character.
fn generate(text: &str, seed: u64, count: usize, is_symmetric: bool) -> (Vec<String>, Option<Shortfall>) {
    let (mut inputs, mut made) = (Inputs::default(), Vec::new());
    inputs.seed = Some(seed);
    let (puzzle, order) = (Puzzle::parse(text).unwrap(), Order { size: None, count, is_symmetric });
    let shortfall = puzzle.generate(&inputs, &order, &Control::default(), |puzzle| {
        made.extend(puzzle.texts);
        Ok(())
    });
    (made, shortfall.unwrap_or_else(|halt| panic!("{halt:#?}\n{text}")))
}

fn clue_places(picture: &str) -> Vec<usize> {
    picture.bytes().positions(|symbol| !b"./".contains(&symbol)).collect()
}

fn erased(picture: &str, places: &[usize]) -> String {
    picture.char_indices().map(|(at, symbol)| if places.contains(&at) { '.' } else { symbol }).collect()
}

/// For each solution of the rules, all the clues that it allows.
fn full_pictures(text: &str) -> Vec<String> {
    let request = Request { leaves_clues_open: true, ..testing::request(&[], Some("solve")) };
    let genre = testing::program(text).compile(&request, &Control::default()).unwrap();
    let (model, cols) = (&genre.model, genre.model.grid.as_ref().unwrap().size()[1] as usize);
    let picture = |state: State| {
        let mut solution = Evaluator::new(&model.exprs, &state);
        let symbols = genre.genre.slots.iter().map(|slot| slot.clue(&mut solution).unwrap_or(Value::text(".")));
        symbols.collect_vec().chunks(cols).map(|row| format!("{}/", row.iter().format(""))).collect()
    };
    brute::assignments(model).filter(|state| model.keeps_rules(state)).map(picture).unique().collect()
}

fn any_full_picture(text: &str, dice: &mut Dice) -> Option<String> {
    let all = full_pictures(text);
    all.get(dice.between(0, all.len().checked_sub(1)?)).cloned()
}

/// Small arrangements of every family, and genres with some of the clues of a solution.
fn arrangements(count: u64, query: &str) -> impl Iterator<Item = (String, Model)> {
    let one = move |seed: u64| {
        let mut dice = Dice::new(seed);
        let text = match seed % 6 {
            0 => Author::new(seed, &[]).arrangement().0,
            1 => structured::puzzle(seed).0,
            2 => logic::puzzle(seed).0,
            _ => {
                let text = genres::small(&mut dice);
                let full = any_full_picture(&text, &mut dice)?;
                let gone = clue_places(&full).into_iter().filter(|_| dice.chance(0.5)).collect_vec();
                let picture = erased(&full, &gone);
                return Some((format!("{text}{picture}"), with_clues(&text, &picture, query)));
            }
        };
        let compiled = testing::program(&text).compile(&testing::request(&[], Some(query)), &Control::default());
        Some((text, compiled.ok()?.model))
    };
    testing::seeds(count).filter_map(one).filter(|(_, model)| brute::is_small(model))
}

#[test]
fn forced_values_are_those_that_all_solutions_share() {
    let mut partly_open = 0;
    for (number, (text, model)) in arrangements(420, "solve forced").enumerate() {
        let all = brute::assignments(&model).filter(|state| model.keeps_rules(state)).collect_vec();
        let outcome = testing::run_under(&model, EngineName::Auto, &control(number % 3 > 0)).outcome;
        assert_eq!(outcome.status, if all.is_empty() { Status::Unsolvable } else { Status::Solved }, "{text}");
        let Some(known) = outcome.forced else { continue };
        for var in model.visible_vars() {
            let values = all.iter().map(|state| state[var.index()]).sorted().dedup().collect_vec();
            assert_eq!(known.values[var.index()], values, "{}\n{text}", model.var_name(var));
        }
        for (family, points) in model.partitions().zip(&known.part_numbers) {
            for (point, numbers) in points.iter().enumerate() {
                let seen = all.iter().map(|state| family.part_numbers(state)[point]).sorted().dedup();
                assert_eq!(*numbers, seen.collect_vec(), "{text}");
            }
        }
        let boards = all.iter().map(|state| model.symbols(state)).collect_vec();
        for at in 0..boards[0].len() {
            assert_eq!(known.open_symbols[at], !boards.iter().map(|board| &board[at]).all_equal(), "{at}\n{text}");
        }
        partly_open += usize::from(!model.vars().map(|var| known.is_open(var)).all_equal());
    }
    assert!(partly_open >= 40, "{partly_open}");
}

#[test]
fn any_solution_can_be_the_random_one() {
    let mut checked = 0;
    for (text, model) in arrangements(150, "solve random") {
        let all = brute::solutions(&model);
        if (2..=6).contains(&all.len()) {
            let (start, mut seen) =
                (brute::assignments(&model).find(|it| model.keeps_rules(it)).unwrap(), BTreeSet::new());
            let draws =
                (0..400).map(|seed| super::scattered(&model, start.clone(), seed, &Control::default()).unwrap());
            draws.take_while(|drawn| !(seen.insert(model.visible(drawn)) && seen.len() == all.len())).for_each(drop);
            assert_eq!(seen, all, "{text}");
            checked += 1;
        }
    }
    assert!(checked >= 15, "{checked}");
}

#[test]
fn made_puzzles_have_one_solution_and_no_clue_to_spare() {
    let (mut made, mut refused) = (0, 0);
    for seed in testing::seeds(150) {
        let (text, is_symmetric) = (genres::small(&mut Dice::new(seed)), seed % 3 == 0);
        let (pictures, shortfall) = testing::on_threads(1, || generate(&text, seed, 2, is_symmetric));
        assert_eq!(pictures, testing::on_threads(2, || generate(&text, seed, 2, is_symmetric).0), "{text}");
        for picture in &pictures {
            assert_eq!(solutions(&text, picture), 1, "{picture}\n{text}");
            let (places, last) = (clue_places(picture), picture.trim_end_matches('/').len() - 1);
            for &place in &places {
                let gone = [place, if is_symmetric { last - place } else { place }];
                assert!(places.contains(&gone[1]), "{picture}\n{text}");
                assert!(solutions(&text, &erased(picture, &gone)) > 1, "{picture} at {place}\n{text}");
            }
            made += 1;
        }
        if matches!(shortfall, Some(Shortfall::Impossible(_))) && !is_symmetric {
            assert!(full_pictures(&text).iter().all(|picture| solutions(&text, picture) > 1), "{text}");
            refused += 1;
        }
    }
    assert!(made >= 150 && refused >= 3, "{made} made, {refused} refused");
}

#[test]
fn a_reduced_puzzle_keeps_its_solution_and_has_no_clue_to_spare() {
    let mut reduced = 0;
    for mut dice in testing::seeds(100).map(Dice::new) {
        let (text, mut inputs, control) = (genres::small(&mut dice), Inputs::default(), Control::default());
        let Some(full) = any_full_picture(&text, &mut dice) else { continue };
        inputs.set("given", SettingValue::Text(Source::new("given", &*full)));
        let (puzzle, inputs) = (Puzzle::parse(&text).unwrap(), inputs.asking_if_unique());
        let (_, reduction) = puzzle.instance(&inputs, &control).unwrap().reduce(&control).unwrap();
        assert_eq!(reduction.is_some(), solutions(&text, &full) == 1, "{full}\n{text}");
        let Some(reduction) = reduction else { continue };
        let spare = |picture: &str| {
            clue_places(picture).into_iter().filter(|&at| solutions(&text, &erased(picture, &[at])) == 1).collect_vec()
        };
        let (left, width) = (&reduction.made.texts[0], full.find('/').unwrap() + 1);
        let cells = spare(&full).into_iter().map(|at| format!("r{}c{}", at / width + 1, at % width + 1));
        assert!(reduction.redundant.iter().map(|(cell, _)| Value::Cell(*cell).to_string()).eq(cells), "{full}\n{text}");
        assert!(clue_places(left).iter().all(|&at| left.as_bytes()[at] == full.as_bytes()[at]), "{left}\n{full}");
        assert_eq!((solutions(&text, left), spare(left)), (1, vec![]), "{left}\n{text}");
        reduced += usize::from(clue_places(left).len() < clue_places(&full).len());
    }
    assert!(reduced >= 40, "{reduced}");
}

/// `open` holds the assignments that no earlier step has excluded, each with the rules that it breaks.
fn check_step(model: &Model, step: &Step, open: &mut Vec<(State, Vec<&Constraint>)>, case: &str) {
    let is_excluded = |state: &State| step.deduced.iter().any(|it| it.excluded.contains(&state[it.var.index()]));
    let follows = |rules: &[&Origin]| {
        let breaks_one = |broken: &[&Constraint]| broken.iter().any(|it| rules.contains(&&it.origin));
        open.iter().all(|(state, broken)| !is_excluded(state) || breaks_one(broken))
    };
    assert!(follows(&step.rules.iter().collect_vec()), "{step:?}\n{case}");
    assert!(!step.rules.iter().combinations(step.rules.len() - 1).any(|fewer| follows(&fewer)), "{step:?}\n{case}");
    if step.rules.len() > 1 {
        let visible = |state: &State| model.visible(state).into_iter().enumerate();
        let all: BTreeSet<_> = open.iter().flat_map(|(state, _)| visible(state)).collect();
        for rule in &model.constraints {
            let kept = open.iter().filter(|(_, broken)| !broken.iter().any(|it| std::ptr::eq(*it, rule)));
            assert_eq!(all, kept.flat_map(|(state, _)| visible(state)).collect(), "{} is simpler\n{case}", rule.origin);
        }
    }
    open.retain(|(state, _)| !is_excluded(state));
    let is_fixed = |var: usize| open.iter().map(|(state, _)| state[var]).all_equal_value().ok();
    assert!(step.deduced.iter().all(|it| it.fixed == is_fixed(it.var.index())), "{step:?}\n{case}");
}

#[test]
fn each_step_follows_from_its_rules_and_needs_them_all() {
    let mut sizes = [0; 3];
    for (number, (text, model)) in arrangements(420, "solve").enumerate() {
        let with_broken = |state: State| {
            let mut evaluator = Evaluator::new(&model.exprs, &state);
            let broken = model.constraints.iter().filter(|rule| !evaluator.holds(rule.holds)).collect_vec();
            (state, broken)
        };
        let mut open = brute::assignments(&model).map(with_broken).collect_vec();
        let Some((first, _)) = open.iter().find(|(_, broken)| broken.is_empty()) else { continue };
        let mut derivation = Derivation::default();
        super::derive(&model, first, &mut derivation, &control(number % 2 == 0)).unwrap();
        for step in &derivation.steps {
            check_step(&model, step, &mut open, &text);
            sizes[step.rules.len().min(3) - 1] += 1;
        }
        let values = |state: &State| model.visible(state).into_iter().enumerate();
        let left: BTreeSet<_> = open.iter().flat_map(|(state, _)| values(state)).collect();
        assert_eq!(left, brute::solutions(&model).iter().flat_map(values).collect(), "{text}");
    }
    assert!(sizes.iter().all(|&times| times >= 20), "{sizes:?}");
}

#[test]
fn a_conflict_is_minimal() {
    let random =
        (2000..2300).map(|seed| RandomModels::new(seed).model).filter(|model| brute::solutions(model).is_empty());
    let pigeons = testing::model(
        "grid 3 by 3\npiece rook: copies 4\nrule for line in rows + cols: count(c has rook for c in line) <= 1",
    );
    for mut model in random.chain([pigeons]) {
        for (number, constraint) in model.constraints.iter_mut().enumerate() {
            constraint.origin.name = Some(number.to_string().into());
        }
        let conflict = super::conflict(&model, &Control::default()).unwrap();
        assert!(conflict.minimal);
        let named = |rule: &Origin| model.constraints[rule.title().parse::<usize>().unwrap()].clone();
        let rules = conflict.rules.iter().map(named).collect_vec();
        let is_solvable = |constraints| !brute::solutions(&Model { constraints, ..model.clone() }).is_empty();
        assert!(!is_solvable(rules.clone()));
        assert!(rules.iter().cloned().combinations(rules.len() - 1).all(is_solvable));
    }
}

/// Puts made puzzles, and spoilt ones, to one solver, and holds it to a plain run of each. Gives what fired.
pub fn check_collection(seed: u64) -> Techniques {
    let mut dice = Dice::new(seed);
    let text = if seed.is_multiple_of(2) { genres::latin(&mut dice) } else { genres::small(&mut dice) };
    let symbols = ".0123456789xo".chars().collect_vec();
    let request = Request { leaves_clues_open: true, ..testing::request(&[], Some("solve")) };
    let mut genre = testing::program(&text).compile(&request, &Control::default()).unwrap();
    let value = |symbol: char| symbol.to_digit(10).map_or(Value::text(&symbol.to_string()), |it| Value::Int(it.into()));
    let slots = genre.genre.slots.iter().cartesian_product(&symbols);
    let demands = slots.map(|(slot, &symbol)| slot.demand(&mut genre.model.exprs, &value(symbol))).collect();
    let (made, control) = (generate(&text, seed, 3, false).0, Control::default());
    let mut spoilt = |picture: &String| {
        let (mut picture, place) = (picture.clone(), dice.between(0, picture.find('/').unwrap() - 1));
        picture.replace_range(place..=place, dice.pick(&[".", "1", "2", "3"]));
        picture
    };
    let pictures = made.iter().flat_map(|picture| [spoilt(picture), picture.clone(), spoilt(picture)]).collect_vec();
    let ask = |rules: &mut SharedRules| {
        for picture in &pictures {
            let request = testing::request(&[("given", picture)], Some("solve unique"));
            let Ok(alone) = testing::program(&text).compile(&request, &Control::default()) else { continue };
            let plain = Control::default().with_switches(Switches::without(Techniques::ALL));
            let found = testing::run_under(&alone.model, EngineName::Dfs, &plain).outcome.solutions;
            let numbers = picture.chars().filter_map(|symbol| symbols.iter().position(|&it| it == symbol)).enumerate();
            let truths =
                numbers.filter(|it| it.1 > 0).map(|(slot, symbol)| slot * symbols.len() + symbol).collect_vec();
            let only = rules.only_solution(&truths).unwrap().map(|(only, _)| only.map(|it| alone.model.visible(&it)));
            let expected = (found.len() < 2).then(|| found.first().map(|it| alone.model.visible(&it.state)));
            assert_eq!(only, expected, "{picture}\n{text}");
        }
    };
    SharedRules::with(&Premises::new(genre.model, demands, &control).unwrap(), &control, ask).unwrap().unwrap();
    control.fired()
}
