//! A search's first states as a tree that grows to the right, laid out as by Wetherell and Shannon ("Tidy Drawings of
//! Trees", 1979).

use itertools::Itertools;

use super::board::PAPER;
use super::{BLUE, FAINT_INK, GAP, INK, MARGIN, Page, Point, RED, lines, rectangle, text, text_width};
use crate::model::{Dynamics, EngineName, Fate, SearchTree, TreeNode};
use crate::report::words::{clip, plural};

const SIZE: f64 = 11.0;
const LINE: f64 = 1.25 * SIZE;
const PADDING: f64 = 5.0;
const HEIGHT: f64 = 3.0 * LINE + 1.5 * PADDING;
/// Between the boxes of one depth, and between those of two.
const GAPS: Point = (28.0, 6.0);
const LONGEST_TEXT: usize = 40;

const EXPANDED: &str = "#dcebfb";
const GOAL: &str = "#c9ebb4";
const DROPPED: &str = "#fbe3df";

pub fn search(title: Option<&str>, dynamics: &Dynamics, engine: EngineName, tree: &SearchTree) -> String {
    let stage = tree.stage.as_ref().map(|stage| format!(", {stage}")).unwrap_or_default();
    let (first, expanded) = (if tree.is_cut { "the first " } else { "" }, tree.expanded);
    let summary =
        format!("{}{stage}: {first}{}, {expanded} expanded", engine.name(), plural(tree.nodes.len(), "state"));
    let mut page = Page::new(title, &summary);
    page.write(
        "Blue: expanded, in the order of the numbers. White: waiting. Red: dropped. Green: a goal.",
        SIZE,
        &faint(),
    );
    page.write("g: the cost so far. h: the estimate of the rest. f: what the search ranks by.", SIZE, &faint());

    let labels = tree.nodes.iter().map(|node| label(dynamics, node)).collect_vec();
    let width = labels.iter().flatten().map(|line| text_width(line, SIZE)).fold(0.0, f64::max).ceil() + 2.0 * PADDING;
    let top = (page.height + GAP).round();
    let corner =
        |&(depth, row): &(usize, f64)| (MARGIN + depth as f64 * (width + GAPS.0), top + row * (HEIGHT + GAPS.1));
    let corners = Layout::of(tree).places.iter().map(corner).collect_vec();

    let parent = |node: &usize| tree.nodes[*node].origin.map(|(parent, _)| parent);
    let elbow = |node: usize| {
        let ((left, from), (right, to)) = (corners[parent(&node)?], corners[node]);
        let bend = right - GAPS.0 / 2.0;
        Some([(left + width, from), (bend, from), (bend, to), (right, to)].map(|(x, y)| (x, y + HEIGHT / 2.0)))
    };
    let goal = tree.nodes.iter().rposition(|node| node.fate == Fate::Goal);
    page.body += &lines((0..corners.len()).filter_map(elbow), FAINT_INK, 1.0);
    page.body += &lines(std::iter::successors(goal, parent).filter_map(elbow), BLUE, 3.0);
    for ((node, label), &(x, y)) in tree.nodes.iter().zip(&labels).zip(&corners) {
        page.body += &draw(node, label, (x, y), width);
        (page.width, page.height) = (page.width.max(x + width - MARGIN), page.height.max(y + HEIGHT + GAP));
    }
    page.finish()
}

fn faint() -> String {
    format!(r#"fill="{FAINT_INK}""#)
}

/// The move, the state and the figures.
fn label(dynamics: &Dynamics, node: &TreeNode) -> [String; 3] {
    let turn = node.turn.map(|turn| format!("{turn}. ")).unwrap_or_default();
    let call = node.origin.map_or("start".into(), |(_, operator)| dynamics.call(operator).to_string());
    let rest = node.h_and_f.map_or(Fate::DeadEnd.text().into(), |(h, f)| format!("h {h}, f {f}"));
    [turn + &call, node.state.clone(), format!("g {}, {rest}", node.g)].map(|line| clip(&line, LONGEST_TEXT).into())
}

fn draw(node: &TreeNode, label: &[String; 3], (x, y): Point, width: f64) -> String {
    let (fill, stroke) = match node.fate {
        Fate::Goal => (GOAL, INK),
        _ if node.turn.is_some() => (EXPANDED, BLUE),
        Fate::New | Fate::Cheaper | Fate::Known => (PAPER, FAINT_INK),
        Fate::DeadEnd | Fate::TooDear | Fate::OverThreshold => (DROPPED, RED),
    };
    let styles = [r#"font-weight="bold""#, r#"font-family="monospace" xml:space="preserve""#, ""];
    let line = |((words, style), row): ((&String, &str), u8)| {
        text((x + PADDING, y + f64::from(row) * LINE), SIZE, &format!(r#"{style} fill="{INK}""#), words)
    };
    let frame = rectangle((x, y), (width, HEIGHT), &format!(r#"rx="4" fill="{fill}" stroke="{stroke}""#));
    let words: String = label.iter().zip(styles).zip(1..).map(line).collect();
    format!("<g><title>{}: {}</title>\n{frame}{words}</g>\n", super::escape(&node.state), node.fate.text())
}

struct Layout {
    children: Vec<Vec<usize>>,
    /// Each node's depth and row.
    places: Vec<(usize, f64)>,
    /// For each depth, the first row with nothing in or below it.
    free: Vec<f64>,
}

impl Layout {
    fn of(tree: &SearchTree) -> Self {
        let count = tree.nodes.len();
        let mut layout = Self { children: vec![vec![]; count], places: vec![(0, 0.0); count], free: vec![0.0; count] };
        for (number, node) in tree.nodes.iter().enumerate() {
            node.origin.inspect(|&(parent, _)| layout.children[parent].push(number));
        }
        if count > 0 {
            layout.place(0, 0);
        }
        layout
    }

    /// Midway between its children, which move down with it if that row is taken.
    fn place(&mut self, node: usize, depth: usize) {
        for child in self.children[node].clone() {
            self.place(child, depth + 1);
        }
        let rows = self.children[node].iter().map(|&child| self.places[child].1).minmax().into_option();
        let row = rows.map_or(0.0, |(first, last)| (first + last) / 2.0);
        self.places[node] = (depth, row);
        self.lower(node, (self.free[depth] - row).max(0.0));
    }

    fn lower(&mut self, node: usize, by: f64) {
        let (depth, row) = &mut self.places[node];
        *row += by;
        self.free[*depth] = self.free[*depth].max(*row + 1.0);
        for child in self.children[node].clone() {
            self.lower(child, by);
        }
    }
}
