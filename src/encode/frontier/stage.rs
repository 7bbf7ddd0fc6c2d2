//! One step of the sweep, as tables. Stages say nothing of where they stand, so those of one column repeat.

use super::graph::GraphStage;

/// In a lane's table: the rule is broken.
pub const DEAD: u32 = u32::MAX;
/// About what a state holds of each point of a graph on the frontier.
pub const BITS_FOR_A_POINT: f64 = 2.0;

#[derive(Default, PartialEq, Eq, Hash)]
pub struct Stage {
    /// What each choice adds to the measure. A choice gives values to all of the step's variables.
    pub costs: Box<[u64]>,
    /// For each choice, the first that shows the same. Empty unless hidden variables are to be ignored.
    pub looks_like: Box<[u32]>,
    /// The automata that are open before the step or after it, by seat.
    pub lanes: Vec<Lane>,
    pub graphs: Vec<GraphStage>,
    pub checks: Vec<ForwardCheck>,
    pub exchanges: Vec<Exchange>,
}

impl Stage {
    pub fn choices(&self) -> usize {
        self.costs.len()
    }

    /// The logarithm of the number of states that the new layer has room for.
    pub fn width(&self) -> f64 {
        let lanes = self.lanes.iter().map(|lane| f64::from(lane.after).log2()).sum::<f64>();
        let ledger = |graph: &'_ GraphStage| graph.regions.as_ref().map(|regions| regions.ledger.0.len());
        let points =
            self.graphs.iter().map(|graph| graph.kind.bits_for_a_point(ledger(graph)) * graph.after.len() as f64);
        super::rounded(lanes + points.sum::<f64>())
    }
}

/// One automaton during one step. While it has only one state it takes no room.
#[derive(PartialEq, Eq, Hash)]
pub struct Lane {
    /// How many states it has before the step.
    pub before: u32,
    pub after: u32,
    /// The new state for each choice and old state; `None` if the step leaves it alone.
    pub table: Option<Box<[u32]>>,
}

impl Lane {
    pub fn next(&self, choice: usize, state: u32) -> u32 {
        self.table.as_ref().map_or(state, |table| table[choice * self.before as usize + state as usize])
    }
}

/// Turns a state of the new layer into one that has as many completions.
#[derive(PartialEq, Eq, Hash)]
pub struct Exchange {
    /// In the order of their targets. Other lanes stay as they are.
    pub lanes: Vec<LaneMove>,
    /// The graphs that change places, in order.
    pub graphs: Vec<[usize; 2]>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct LaneMove {
    pub from: usize,
    pub to: usize,
    /// What each state becomes; `DEAD` if the other lane has no such state, and then the exchange is not made.
    pub states: Box<[u32]>,
}

/// Some later variable, as lanes and the values that each of their new states allows it. A new state of the sweep is
/// dropped unless they have one in common.
pub type ForwardCheck = Vec<(usize, Box<[u64]>)>;
