//! Counts that are known from elsewhere, and what the sweep promises about its own size.

use std::sync::atomic::{AtomicU64, Ordering};

use super::{swept, value, widest};
use crate::control::{Control, MemoryLimit, Stop};
use crate::model::{EngineName, Status};
use crate::testing::{self, model, model_with, puzzle};

const ANTS_BY_DIRECTION: &str = "grid 8 by 8\nvar go[c in cells]: [d for d in dirs if c + d in cells]\n\
    rule distinct(c + go[c] for c in cells)\n\
    rule for (a, b) in links: not (a + go[a] == b and b + go[b] == a)\ncount";
const DOMINOES_AS_LINKS: &str = "grid 8 by 8\nvar l[links]: bool\nrule for c in cells: degree(l, c) == 1\ncount";
const ANTS_AS_ARROWS: &str = "grid 8 by 8\nvar go[c in cells, d in dirs]: bool\n\
    rule for c in cells: count(go[c, d] for d in dirs) == 1\n\
    rule for c in cells: count(go[c - d, d] for d in dirs if c - d in cells) == 1\n\
    rule for c in cells for d in dirs: go[c, d] implies c + d in cells and not go[c + d, -d]\ncount";
const TOURS_BY_DEGREE: &str =
    "grid 8 by 8\nvar l[links]: bool\nrule connected(cells, l)\nrule for c in cells: degree(l, c) == 2\ncount";

#[test]
fn published_counts() {
    let links = |board: &str, rules: &str| format!("grid {board}\nvar l[links]: bool\n{rules}\ncount");
    let known = [
        ("use \"ants.puz\"".into(), "112398351350823112"),
        ("use \"paths.puz\"".into(), "182413291514248049241470885236"),
        ("use \"tours.puz\"".into(), "1076226888605605706"),
        ("use \"maze-paths.puz\"".into(), "157985738877622854523"),
        ("use \"colourings.puz\"".into(), "198475392061658571459051861720"),
        ("use \"domination.puz\"".into(), "24"),
        ("use \"queens.puz\"".into(), "92"),
        ("use \"queens.puz\"\ncount up to symmetry".into(), "12"),
        ("use \"pentominoes.puz\" with height = 3, width = 20".into(), "2"),
        (ANTS_BY_DIRECTION.into(), "22902801416"),
        (ANTS_AS_ARROWS.into(), "22902801416"),
        (TOURS_BY_DEGREE.into(), "4638576"),
        ("use \"tours.puz\" with n = 8\ncount up to symmetry".into(), "580717"),
        (DOMINOES_AS_LINKS.into(), "12988816"),
        (links("5 by 5", "rule connected(cells, l) and acyclic(l)"), "557568000"),
        (links("5 by 5", "rule connected(cells, l) and count(l) == 24"), "557568000"),
        (links("4 by 4, wrap rows, wrap cols", "rule loop(l)\nrule for c in cells: degree(l, c) == 2"), "1344"),
    ];
    for (text, count) in known {
        assert_eq!(value(&text), count, "{text}");
    }
}

#[test]
fn an_optimum_is_recovered_from_layers_that_were_not_all_kept() {
    assert_eq!(value("use \"paths.puz\" with n = 12\nmaximize count(walked)"), (13 * 13 - 1).to_string());
}

#[test]
fn logic_puzzles_are_proven_unique() {
    for file in ["akari", "kakuro", "nonogram", "shikaku", "slitherlink", "tents"] {
        assert_eq!(swept(&puzzle(&format!("{file}.puz"), &[], None), 1).status, Status::Unique, "{file}");
    }
}

#[test]
fn the_frontier_does_not_depend_on_the_wording_or_the_length() {
    let eight = [("n", "8")];
    assert_eq!(widest(&model(ANTS_BY_DIRECTION)), widest(&puzzle("ants.puz", &eight, None)));
    assert_eq!(widest(&model(DOMINOES_AS_LINKS)), widest(&puzzle("dominoes.puz", &eight, None)));
    assert_eq!(widest(&model(TOURS_BY_DEGREE)), widest(&puzzle("tours.puz", &eight, None)));
    let paths_by_degree = include_str!("../../../../benches/puzzles/counting/paths-by-degree.puz");
    assert_eq!(widest(&model_with(paths_by_degree, &eight, None)), widest(&puzzle("paths.puz", &eight, None)));
    assert!(widest(&model(ANTS_AS_ARROWS)) <= 2 * widest(&puzzle("ants.puz", &eight, None)));
    assert!(widest(&puzzle("ants.puz", &[], None)) <= 7983);
    let paths =
        |board| model(&format!("grid {board}\nvar e[edges]: bool\nrule path(e, first(corners), last(corners))"));
    assert_eq!(widest(&paths("6 by 12")), widest(&paths("120 by 6")));
}

#[test]
fn symmetries_that_carry_no_solution_to_another_are_left_out() {
    let paths = |n| puzzle("paths.puz", &[("n", n)], Some("count up to symmetry"));
    let compared = testing::run(&paths("4"), EngineName::Dfs, 1).unwrap().outcome;
    let outcome = swept(&paths("4"), 1);
    assert_eq!((outcome.value, outcome.notes), (compared.value, Vec::new()));
}

#[test]
fn an_order_is_found_without_geometry() {
    // A ring of 101, numbered so that neighbours lie far apart. It has the 101st Lucas number of independent sets.
    let text = "var on[0..100]: bool\nrule for i in 0..100: not (on[i] and on[(i + 37) % 101])\ncount";
    assert!(widest(&model(text)) <= 4);
    assert_eq!(value(text), "1281597540372340914251");
}

#[test]
fn a_rule_that_is_too_wide_is_pointed_at() {
    let text = "grid 130 by 130\nvar on[cells]: bool\nrule \"one piece\": connected(on)\ncount";
    let refusal = testing::run(&model(text), EngineName::Transfer, 1).unwrap_err();
    assert!(refusal.labels[0].span.text().contains("connected(on)"), "{refusal:?}");
}

#[test]
fn short_memory_means_residues_and_then_a_stop() {
    // The widest layer takes 2 MB for each word. The process is said to hold 3 MB once the sweep has begun.
    static IN_USE: AtomicU64 = AtomicU64::new(0);
    let model = puzzle("paths.puz", &[("n", "13")], None);
    let within = |bytes: u64| {
        IN_USE.store(0, Ordering::Relaxed);
        let limit = MemoryLimit { bytes, in_use: || IN_USE.load(Ordering::Relaxed) };
        let control = Control::new(Some(limit), Some(Box::new(|_| IN_USE.store(3 << 20, Ordering::Relaxed))));
        testing::run_under(&model, EngineName::Auto, &control).outcome
    };
    let (whole, lean) = (within(1 << 30), within(4 << 20));
    assert_eq!(lean.value.unwrap().to_string(), "69450664761521361664274701548907358996488");
    assert!(lean.states > 4 * whole.states, "one pass for the size and three for remainders follow the first");
    let stopped = within(1 << 20);
    assert_eq!((stopped.status, stopped.stopped, stopped.value), (Status::Unknown, Some(Stop::Memory), None));
}
