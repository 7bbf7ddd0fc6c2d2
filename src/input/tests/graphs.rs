//! Edge lists, tables of edges and DIMACS.

use super::*;

fn reading(named: usize, wanted: Wanted) -> Reading {
    program(&[("wires", Value::list([Value::pair(Value::Int(1), Value::Int(2))])), ("n", Value::Int(1))], named, wanted)
}

#[test]
fn random_graphs_come_back() {
    let mut random = Random::seed_from_u64(1);
    for _ in 0..300 {
        let points = random.random_range(3..12);
        let mut edges = (1..points).map(|point| (point, point + 1)).collect_vec();
        edges.extend((0..random.random_range(0..9)).map(|_| (random.random_range(1..points), points)));
        let dimacs = format!("c a graph\np edge {points} {}\n", edges.len());
        let forms = [
            ("", "A B"),
            ("# a graph, undirected\n", "A\tB"),
            ("", "  A   B {}"),
            ("a,b\n", "A, B"),
            (",a,b\n", "7,A,B"),
            ("My graph\nWeight;Target;Source\n", "0,5;B;\"A\""),
            (&dimacs, "e A B"),
        ];
        let (top, form) = forms.choose(&mut random).unwrap();
        let line = |(a, b): &(i32, i32)| form.replace('A', &a.to_string()).replace('B', &b.to_string()) + "\n";
        let text = format!("{top}{}", edges.iter().map(line).join(""));
        assert_eq!(texts(&text, &reading(1, Wanted::One)), [format!("{edges:?}")], "{text}");
    }
}

#[test]
fn points_may_have_names_and_a_file_several_graphs() {
    assert_eq!(texts("from,to\nOslo,San Marino", &reading(1, Wanted::One)), ["[(Oslo, San Marino)]"]);
    assert_eq!(texts("u v\nv w\n\n1 2", &reading(1, Wanted::Many)), ["[(u, v), (v, w)]", "[(1, 2)]"]);
    assert_eq!(texts("p edge 3 1\ne 1 2\np edge 2 0", &reading(2, Wanted::Many)), ["[(1, 2)] & 3", "[] & 2"]);
    assert_eq!(texts("[(1, 2)]\n[(2, 3)]", &reading(1, Wanted::Many)), ["[(1, 2)]", "[(2, 3)]"]);
}

#[test]
fn what_may_be_another_graph_is_refused() {
    let mut reading = reading(1, Wanted::One);
    refuses("1 2 5\n2 3 7", &reading, 1, "--column 1,2");
    refuses("1 2\n2 3 4", &reading, 2, "3 values");
    refuses("Graph 1\n1 2\n2 3", &reading, 1, "an edge or a title");
    assert_eq!(texts("s 1\ns 2\n1 2", &reading), ["[(s, 1), (s, 2), (1, 2)]"]);
    refuses("1 2\n3", &reading, 2, "no value");
    refuses("1,2\n#REF!,3", &reading, 2, "missing");
    refuses("3 2\n1 2\n1 3", &reading, 1, "count the points and edges");
    refuses("p edge 3 3\ne 1 2\ne 2 3", &reading, 1, "says 3 edges, but 2 follow");
    refuses("p edge 3 1\ne 1 4", &reading, 2, "1 to 3");
    refuses("p cnf 2 1\n1 2 0", &reading, 1, "formula");
    assert!(matches!(found("p edge 3 1\ne 1 2", &reading)[0].doubt, Some(Doubt::Slight(_))));
    reading.targets[0].column = Some("1,2".into());
    assert_eq!(texts("1 2 5\n2 3 7", &reading), ["[(1, 2), (2, 3)]"]);
}
