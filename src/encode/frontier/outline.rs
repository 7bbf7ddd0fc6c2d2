//! What every layout of a model starts from: its rules, cut small, and the orders that are worth trying.

use std::borrow::Cow;

use super::diagrams::Diagrams;
use super::order::{self, Order};
use super::rules::Rules;
use super::{Setback, Stride, SweepLayout};
use crate::control::{Control, Stop};
use crate::model::{Model, VarId};
use crate::technique::Threshold;

/// An order is about as promising as the best if its score is within this factor.
const CLOSE: f64 = 1.3;
/// A frontier of no more bits than this is quick to sweep in any order.
const NARROW: Threshold<f64> = Threshold { usual: 16.0, lowered: 2.0 };

pub struct Outline<'a> {
    pub model: Cow<'a, Model>,
    rules: Rules,
    /// The most promising first.
    orders: Vec<Order>,
    control: &'a Control,
}

impl<'a> Outline<'a> {
    /// `twins` has, for each variable, the least of those that it is to be decided with. It may be empty.
    pub fn new(model: Cow<'a, Model>, twins: &[VarId], control: &'a Control) -> Result<Self, Stop> {
        let rules = Rules::of(&model, control)?;
        let orders = order::candidates(&model, &rules, twins, control)?;
        Ok(Self { model, rules, orders, control })
    }

    /// About the bits of the frontier, from above.
    pub fn width(&self) -> f64 {
        self.orders[0].width
    }

    /// `allowance` is how many more entries the automata and their tables may have.
    pub fn lay_out(&self, allowance: &mut usize) -> Result<SweepLayout, Setback> {
        let first = self.along(0, Stride::Single, allowance)?;
        // The score cannot see which rules will share a state, and along a row or a column many do.
        let straight =
            first.rivals.iter().find(|&&rival| self.orders[rival].is_straight && !self.orders[0].is_straight);
        match straight.map(|&straight| self.within(straight, Stride::Single, order::CROOKED * first.width(), allowance))
        {
            None | Some(Err(Setback::TooWide | Setback::TooLarge(_))) => Ok(first),
            Some(second) => second,
        }
    }

    /// Order 0 has the best score, 1 the next, and so on.
    pub fn along(&self, order: usize, stride: Stride, allowance: &mut usize) -> Result<SweepLayout, Setback> {
        self.within(order, stride, f64::INFINITY, allowance)
    }

    fn within(&self, order: usize, stride: Stride, widest: f64, allowance: &mut usize) -> Result<SweepLayout, Setback> {
        let mut diagrams = Diagrams::new(&self.rules, &self.orders[order], *allowance, self.control);
        let layout = SweepLayout::new(&self.model, &mut diagrams, stride, widest, self.control);
        *allowance = diagrams.allowance;
        let mut layout = layout?;
        let close = 0..self.orders.partition_point(|other| other.score <= CLOSE * self.orders[0].score);
        let is_wide = layout.width() > self.control.threshold(NARROW);
        layout.number = order;
        layout.rivals = close.filter(|&other| is_wide && other != order).collect();
        Ok(layout)
    }
}
