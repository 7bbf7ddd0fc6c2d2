//! Compiling takes steps in proportion to the puzzle as it is written out.

use crate::compile::Program;
use crate::control::Control;
use crate::model::{Expr, Model, Node};
use crate::syntax::ast::ItemKind;
use crate::testing;

/// The parameters that give a puzzle its size, each with a small value and a large one.
const SIZES: [(&str, [&str; 2]); 5] =
    [("n", ["8", "24"]), ("height", ["8", "24"]), ("width", ["8", "24"]), ("discs", ["8", "24"]), ("box", ["3", "5"])];

/// The variables, and the terms of the rules and the moves.
fn written_out(model: &Model) -> usize {
    let operators = model.dynamics.iter().flat_map(|dynamics| &dynamics.operators);
    let goals = model.dynamics.iter().flat_map(|dynamics| &dynamics.goals.either);
    let mut roots: Vec<Expr> = model.constraints.iter().chain(goals).map(|rule| rule.holds).collect();
    roots.extend(model.query.measure().map(|measure| measure.value));
    for operator in operators {
        roots.extend([operator.guard, operator.cost, operator.body.require]);
        roots.extend(operator.body.stores.iter().map(|store| store.value));
    }
    let mut terms = roots.len() + model.variables.len();
    for node in model.exprs.reachable(roots).into_iter().map(|expr| &model.exprs[expr]) {
        node.for_each_operand(|_| terms += 1);
        terms += if let Node::Lookup(_, table) = node { table.len() } else { 1 };
    }
    terms
}

/// The steps that one term takes.
fn cost(program: &Program, settings: &[(&str, &str)]) -> f64 {
    let blank = settings.iter().find(|(name, _)| *name == "box").map(|(_, side)| {
        let side = side.parse::<usize>().unwrap().pow(2);
        vec![".".repeat(side); side].join("/")
    });
    let settings = &[settings, &Vec::from_iter(blank.as_deref().map(|picture| ("given", picture)))].concat();
    let (request, control) = (testing::request(settings, None), Control::default());
    let cost = program.declared(&request, &control, |compiler, parts| {
        let steps = compiler.steps + compiler.exprs.size();
        Ok(steps as f64 / written_out(&compiler.finish(parts)?.model) as f64)
    });
    cost.unwrap_or_else(|halt| panic!("{settings:?}: {halt:#?}"))
}

/// How much dearer a term is at the large size; `None` if the program has no size.
fn growth(program: &Program) -> Option<f64> {
    let has = |name: &str| {
        let mut items = program.declarations.iter().map(|declaration| &declaration.item.kind);
        items.any(|item| matches!(item, ItemKind::Param { name: own, .. } if &*own.text == name))
    };
    let sizes = SIZES.iter().filter(|(name, _)| has(name));
    let [small, large] = [0, 1].map(|at| Vec::from_iter(sizes.clone().map(|(name, values)| (*name, values[at]))));
    (!small.is_empty()).then(|| cost(program, &large) / cost(program, &small))
}

#[test]
fn every_bundled_program_with_a_size_compiles_in_linear_steps() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap()).filter(|it| it.ends_with(".puz"));
    let growth = |name: String| Some((growth(&testing::program(&format!("use \"{name}\"")))?, name));
    let all: Vec<_> = names.filter_map(growth).collect();
    assert!(all.len() > 20, "{all:?}");
    let steep: Vec<_> = all.iter().filter(|(growth, _)| *growth > 1.5).collect();
    assert!(steep.is_empty(), "{steep:.2?}");
}

#[test]
fn lists_that_each_rule_asks_for_are_made_once() {
    for rule in [
        "for c in cells: degree(step, c) == 2",
        "for c in cells: count(step[l] for l in links if c in l) == 2",
        "for c in cells: any(step[(a, b)] for (a, b) in links if a == c or b == c)",
        "for i in 1..size(all_steps): all_steps[i] or step[first(links)]",
        "for (a, b) in links if a in cells and a.row in [k for k in 1..a.row % 2 + 16]: step[link(b, a)]",
    ] {
        let text =
            format!("param n = 1\ngrid n by n\nvar step[links]: bool\nlet all_steps = [s for s in step]\nrule {rule}");
        let growth = growth(&testing::program(&text)).unwrap();
        assert!(growth < 1.5, "{rule}: {growth}");
    }
}

#[test]
fn rules_on_regions_take_steps_in_proportion_to_the_cells() {
    for rule in [
        "for c in land: count(c in region(k, land) for k in clues) == 1",
        "for p in parts(land): any(k in p for k in clues)",
        "for p in parts(land): size(p) == sum(c.row for c in p if c in clues)",
        "for c in cells: size(region(c, [k for k in cells if x[k] == x[c]])) == x[c]",
        "for c in cells: size(region(c, like(c))) < 5",
        "for v in 1..3 for c in cells: size(region(c, [k for k in cells if x[k] == v])) <= v",
    ] {
        let program = testing::program(&format!(
            "param n = 1\ngrid n by n\nvar x[cells]: 1..3\nlet land = [c for c in cells if x[c] > 1]\n\
            let clues = [c for c in cells if c.row % 2 + c.col % 2 == 0]\n\
            fn like(c) = [k for k in cells if k.row > 0 and x[c] == x[k]]\nrule {rule}"
        ));
        let [small, large] = ["10", "40"].map(|n| {
            let (request, control) = (testing::request(&[("n", n)], None), Control::default());
            program.declared(&request, &control, |compiler, _| Ok(compiler.steps + compiler.exprs.size())).unwrap()
        });
        assert!(large < 20 * small, "{rule}: {small}, and {large} for 16 times the cells");
    }
}
