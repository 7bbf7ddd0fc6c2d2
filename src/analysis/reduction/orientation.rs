//! A directed path is an undirected one, and a directed loop is an undirected one with one of two senses. Where no
//! other rule reads the arrows, edges take their place.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::Reduced;
use crate::analysis::arrows::by_ends;
use crate::analysis::rewrite::replace_conjuncts;
use crate::control::Control;
use crate::model::{Directed, Edge, Expr, Graph, Model, Node, Shape, State, Value, VarId};

/// How the variables say which arrows there are.
struct Arrows {
    /// For each arrow, its variable and the value that means it.
    atoms: BTreeMap<[u32; 2], (VarId, u32)>,
    /// Each variable, with the value that means none of its arrows.
    blanks: Vec<(VarId, Option<u32>)>,
    /// The points whose variable has no such value.
    visited: Vec<u32>,
}

pub fn take_out(stated: &Model, _: &Control) -> Option<Reduced> {
    let rules = stated.conjuncts();
    rules.iter().find_map(|&rule| {
        let (graph, ends) = match stated.exprs[rule] {
            Node::Shape(graph, Shape::Directed(Directed::Loop)) => (stated.exprs.as_graph(graph), None),
            Node::Shape(graph, Shape::Directed(Directed::Path(a, b))) => (stated.exprs.as_graph(graph), Some([a, b])),
            _ => return None,
        };
        let arrows = Arrows::of(stated, graph)?;
        let read = stated.exprs.support(rules.iter().copied().filter(|&it| it != rule).chain(stated.query.exprs()));
        let is_free =
            |&(var, _): &(VarId, _)| read.binary_search(&var).is_err() && !stated.variables[var.index()].hidden;
        // A cycle of one point or two has no two senses, and nothing leaves the end of a path.
        let fits = ends.map_or(arrows.visited.len() >= 3, |[_, end]| !arrows.visited.contains(&end));
        (fits && arrows.blanks.iter().all(is_free)).then(|| with_edges(stated, rule, graph, ends, arrows))?
    })
}

impl Arrows {
    /// `None` unless each value of a variable, but for at most one, is one arrow, and all leave one point.
    fn of(model: &Model, graph: &Graph) -> Option<Self> {
        let atom = |arrow: &Edge| Some((arrow.ends, model.exprs.as_atom(arrow.present)?));
        let atoms: BTreeMap<_, _> = graph.edges.iter().map(atom).collect::<Option<_>>()?;
        atoms.values().all_unique().then_some(())?;
        let leaving = atoms.keys().counts_by(|ends| ends[0]);
        let (mut blanks, mut visited) = (Vec::new(), Vec::new());
        for (var, own) in atoms.iter().into_group_map_by(|(_, atom)| atom.0).into_iter().sorted() {
            let tail = own.iter().map(|(ends, _)| ends[0]).all_equal_value().ok()?;
            let unused = (0..model.exprs.domain_size(var)).filter(|&value| own.iter().all(|(_, atom)| atom.1 != value));
            let blank = unused.at_most_one().ok()?;
            (blank.is_some() || own.len() == leaving[&tail]).then_some(())?;
            blanks.push((var, blank));
            visited.extend(blank.is_none().then_some(tail));
        }
        Some(Self { atoms, blanks, visited })
    }
}

fn with_edges(stated: &Model, rule: Expr, graph: &Graph, ends: Option<[u32; 2]>, arrows: Arrows) -> Option<Reduced> {
    let is_usable = |&&Edge { ends: [tail, head], .. }: &&Edge| {
        tail != head && ends.is_none_or(|[start, end]| head != start && tail != end)
    };
    let pairs = by_ends(graph.edges.iter().filter(is_usable));
    let is_at_an_end = |pair: &[u32; 2]| ends.is_some_and(|ends| pair.iter().any(|point| ends.contains(point)));
    pairs.iter().all(|(pair, both)| both.len() == 2 || is_at_an_end(pair)).then_some(())?;

    let mut model = stated.clone();
    let var_of = |arrow: &Edge| arrows.atoms[&arrow.ends].0;
    let links = model.add_links("edge", pairs.values().map(|both| [&both[0], &both[both.len() - 1]].map(var_of)));
    let sense = ends.is_none().then(|| model.add_variable(Arc::new([false, true].map(Value::Bool))));
    let edges = pairs.keys().zip(links).map(|(&ends, present)| Edge { ends, present }).collect_vec();
    let mut around = vec![Vec::new(); graph.points.len()];
    for &Edge { ends: [a, b], present } in &edges {
        around[a as usize].push((b, present));
        around[b as usize].push((a, present));
    }
    let exprs = &mut model.exprs;
    let line = exprs.graph(Graph::of_edges(graph.points.len(), edges));
    let mut rules = vec![exprs.shape(line, ends.map_or(Shape::Loop, |[a, b]| Shape::Path(a, b)))];
    rules.extend(arrows.visited.iter().map(|&point| exprs.or(around[point as usize].iter().map(|next| next.1))));
    replace_conjuncts(&mut model, BTreeMap::from([(rule, rules)]));
    arrows.blanks.iter().for_each(|&(var, _)| model.retire(var));

    let variables = stated.variables.len();
    let completion = move |model: &Model, reduced: State| {
        let is_drawn = |edge: Expr| model.exprs.sole_var(edge).is_some_and(|var| reduced[var.index()] == 1);
        let next = |point: u32| around[point as usize].iter().filter(|it| is_drawn(it.1)).map(|it| it.0);
        let mut state = reduced[..variables].to_vec();
        arrows.blanks.iter().for_each(|&(var, blank)| state[var.index()] = blank.unwrap_or(0));
        let start = ends.map_or_else(|| arrows.visited[0], |[start, _]| start);
        let first = next(start).nth(sense.map_or(0, |sense| reduced[sense.index()] as usize));
        let onward = |&[from, to]: &[u32; 2]| next(to).find(|&other| other != from && to != start).map(|it| [to, it]);
        for arrow in std::iter::successors(first.map(|first| [start, first]), onward) {
            let (var, value) = arrows.atoms[&arrow];
            state[var.index()] = value;
        }
        state
    };
    Some(Reduced { model, completion: Some(Box::new(completion)) })
}
