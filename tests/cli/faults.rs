//! Small programs that once gave a wrong result, each with the right one.

use crate::folder;

/// Two moves need opposite values of a Boolean that only a move which is never played would change.
const LOCKED_DOOR: &str = "var armed: bool = false\nvar key: bool = true\nvar out: bool = false
move lose {\nrequire armed\nkey = false\n}
move climb {\nrequire not key\nout = true\n}
move unlock {\nrequire key\nout = true\n}
goal out";

/// The last rule contradicts the one before it, which the rows fill exactly.
const OVERFULL_COLUMN: &str = "grid 3 by 3\nvar q[cells]: bool
rule for l in rows: count(q[c] for c in l) == 1
rule for l in cols: count(q[c] for c in l) <= 1
rule count(q[c] for c in first(cols)) == 2
count";

#[test]
fn a_move_that_is_never_played_hides_no_other() {
    let adding = "var p: bool = false\nvar k: bool = true\nvar n: 0..200 = 0\nmove drop {\nrequire p\nk = false\n}
move add { n = n + (if k then 1 else 2) }\ngoal n == 3";
    for (program, answer) in [(LOCKED_DOOR, "optimal: 1 move\n"), (adding, "optimal: 3 moves\n")] {
        for engine in ["auto", "bfs", "astar", "idastar"] {
            folder::with_program(program).puz(&format!("run p.puz --engine {engine}")).exits(0).says(answer);
        }
    }
}

#[test]
fn an_impossible_count_stays_impossible() {
    for engine in ["dfs", "transfer"] {
        let ran = folder::with_program(OVERFULL_COLUMN).puz(&format!("run p.puz --engine {engine}"));
        ran.exits(0).prints("counted: 0 solutions\n");
    }
}

#[test]
fn a_variable_with_no_indices_is_an_empty_list() {
    for empty in
        ["first(e)", "last(reverse(e))", "first(e + [])", "min(n) == 1", "max(n + n) == 1", "first(runs(e)) == 1"]
    {
        let program = format!("var x: 1..3\nvar e[1..0]: bool\nvar n[1..0]: 1..2\nrule x == 1 or {empty}\ncount");
        folder::with_program(&program).puz("run p.puz").exits(2).tells("has no value").tells("this is empty");
    }
    // Here it is the variable that leaves the list empty.
    let folder = folder::with_program("var x: 1..3\nrule x == 1 or first(i for i in 1..3 if i > x + 2) == 3\ncount");
    folder.puz("run p.puz").exits(0).prints("counted: 1 solution\n");
}

#[test]
fn a_piece_is_measured_the_short_way_round() {
    for (board, piece, width) in [
        ("3 by 5, wrap cols", "among windows(2, 2)", 2),
        ("3 by 5, wrap cols", "shape \"###\"", 3),
        ("1 by 5", "shape \"#..#\"", 4),
        ("1 by 5, wrap cols", "shape \"#..#\"", 3),
        // Two images of this shape, one drawn 2 wide and one 3, cover the same cells.
        ("3 by 3, wrap rows, wrap cols", "shape \"#../..#\", turns, flips", 2),
    ] {
        let program = format!("grid {board}\npiece a: {piece}\nrule a.width != {width}\ncount");
        folder::with_program(&program).puz("run p.puz").exits(0).prints("counted: 0 solutions\n");
    }
}
#[test]
fn an_edge_that_can_be_chosen_both_ways_draws_a_warning() {
    let arcs = "let arcs = [(1, 2), (2, 1), (2, 3), (3, 2)]";
    let ran =
        folder::with_program(&format!("{arcs}\nvar used[arcs]: bool\nrule path(used, 1, 3)\ncount")).puz("run p.puz");
    ran.exits(0).prints("counted: 9 solutions\n").tells("(1, 2) and (2, 1) are one edge");

    let one_choice = "var on[1..3]: bool\nrule path([(a, b) for (a, b) in arcs if on[a] and on[b]], 1, 3)\ncount";
    let ran = folder::with_program(&format!("{arcs}\n{one_choice}")).puz("run p.puz").prints("counted: 1 solution\n");
    assert!(!ran.err.contains("one edge"), "{}", ran.err);
}

#[test]
fn a_count_that_no_symmetry_can_fold_draws_a_warning() {
    for (declarations, why) in [("", "has no grid"), ("grid 2 by 2\nrule size(cells) > 0\n", "lies on the grid")] {
        let folder = folder::with_program(&format!("{declarations}var x[1..2]: bool\ncount up to symmetry"));
        folder.puz("run p.puz").exits(0).says("counted: 4 ").tells("nothing is folded").tells(why);
    }
    let ran =
        folder::with_program("grid 2 by 2\nvar x: cells\ncount up to symmetry").puz("run p.puz").says("counted: 1 ");
    assert!(!ran.err.contains("nothing is folded"), "{}", ran.err);
}

#[test]
fn a_b_file_stops_at_its_first_gap() {
    let folder = folder::with_program("param n = 1\nrequire n != 3\nvar x: 1..n\nrule n != 2\nmaximize x");
    let terms = |ran: &folder::Ran| ran.out.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join(",");
    for threads in [1, 2] {
        let ran = folder.puz(&format!("run p.puz --each n=1..5 --b-file --threads {threads}")).exits(2);
        assert_eq!(terms(&ran), "1 1");
        ran.says("# 2 has no proven value: unsolvable\n# 3 has no").says("stop at that gap").says("# 4 4\n# 5 5\n");
    }
    assert_eq!(terms(&folder.puz("run p.puz --each n=2..5 --b-file")), "4 4,5 5");
    folder.puz("run p.puz --each 'n=[4, 6]' --b-file").exits(0).prints("4 4\n6 6\n").tells("consecutive");
}

#[test]
fn no_output_replaces_an_input() {
    let folder = folder::with(&["eight"]);
    let files = [("f", "123/456/.78\n"), ("rules.txt", "use \"eight.puz\"\n"), ("main.golden", "use \"rules.txt\"\n")];
    files.iter().for_each(|(name, text)| folder.write(name, text));
    std::fs::hard_link(folder.path("f"), folder.path("twin")).unwrap();
    for call in [
        "run eight.puz --set start=@f --svg f",
        "run eight.puz --each start=@f --svg ./f",
        "run eight.puz --set start=@f --svg twin",
        "run rules.txt --svg rules.txt",
        "run main.golden --svg rules.txt",
        "test main.golden --bless",
    ] {
        folder.puz(call).exits(2).tells("would replace an input");
    }
    let redirected = std::fs::File::open(folder.path("f")).unwrap();
    let output = folder.command("run eight.puz --set start=@- --svg f").stdin(redirected).output().unwrap();
    folder::Ran::from(output).exits(2).tells("would replace an input");
    files.iter().for_each(|(name, text)| assert_eq!(folder.read(name), *text));
}

#[test]
fn text_cannot_reverse_the_terminal() {
    let folder =
        folder::with_program("puzzle \"a\u{202e}b\"\nvar x: [\"c\u{2067}d\"]\nrule \"e\u{202e}f\": x == none\nsolve");
    folder.write("solvable.puz", "var x: [\"c\u{202e}d\"]");
    for call in
        ["explain p.puz", "run p.puz", "run solvable.puz", "run solvable.puz --trace", "run solvable.puz --json"]
    {
        let ran = folder.puz(call);
        let said = ran.out + &ran.err;
        assert!(!said.contains(['\u{202e}', '\u{2067}']), "{call}: {said}");
        assert!(said.contains('\u{fffd}') || said.contains("\\u202e"), "{call}: {said}");
    }
    assert_eq!(folder.puz("run solvable.puz --json").object()["solutions"][0]["vars"]["x"], "c\u{202e}d");
}

#[test]
fn an_annotation_that_the_engine_does_not_use_draws_a_warning() {
    let folder = folder::with(&["eight-manhattan"]);
    let run = |engine: &str| {
        folder.puz(&format!("run eight-manhattan.puz --set start=123/456/.78 --engine {engine} --trace"))
    };
    let ran = run("dfs").exits(0).tells("`dfs` does not use the `@heuristic`");
    assert!(ran.err.lines().any(|line| line.ends_with("depth 0") && line.contains("h = 2")), "{}", ran.err);
    assert!(!run("astar").err.contains("does not use"));
}

#[test]
fn the_best_fitness_is_never_below_the_mean() {
    let folder = folder::with(&["zen"]);
    let annotations = "@engine(ga, evaluations = 20000)\n@fitness(count(not raked[c] for c in cells))";
    folder.write("p.puz", format!("use \"zen.puz\"\n{annotations}"));
    let trace = folder.puz("run p.puz --trace=all").err;
    let figures =
        trace.lines().filter_map(|line| line.split_once("best fitness ")?.1.split_once(';')?.0.split_once(", mean "));
    let figures: Vec<[f64; 2]> = figures.map(|(best, mean)| [best, mean].map(|text| text.parse().unwrap())).collect();
    assert!(figures.len() > 3 && figures.iter().all(|[best, mean]| best >= mean), "{trace}");
}

#[test]
fn a_cross_check_goes_without_the_techniques_behind_an_answer() {
    for (program, technique) in [(LOCKED_DOOR, "landmarks"), (OVERFULL_COLUMN, "pigeonhole")] {
        let folder = folder::with_program(program);
        let fired = |flags: &str| {
            let facts = folder.puz(&format!("explain p.puz {flags}")).exits(0).out;
            facts.split_once("\ntechniques").unwrap().1.trim().to_owned()
        };
        assert!(fired("").contains(technique));
        assert!(!fired(&format!("--without cliques,{technique}")).contains(technique));
        assert_eq!(fired("--without all"), "none");
        folder.puz("run p.puz --cross-check").exits(0).tells("agrees; the two runs shared only the compiler\n");
        let checked = &folder.puz("run p.puz --cross-check --json").object()["cross_check"];
        assert!(checked["agrees"] == true && checked["shared"] == serde_json::json!([]), "{checked}");
    }
    folder::with_program(LOCKED_DOOR).puz("run p.puz --without landmark").exits(2).tells("landmarks");
}

/// No blind search gets through half of the 15-puzzle's states, so both runs need the proof by parity.
#[test]
fn a_cross_check_names_the_techniques_that_it_could_not_do_without() {
    let swapped = "'start=1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 .' --set 'target=1 2 3 4/5 6 7 8/9 10 11 12/13 14 15 .'";
    let ran = folder::with(&["eight"]).puz(&format!("run eight.puz --set {swapped} --cross-check")).exits(1);
    ran.says("unsolvable").tells("agrees; the two runs shared the compiler, ").tells("permutation-parity");
}
