//! Finds the structure of a model, once, for every engine. Knows nothing of encodings.
//!
//! An `Analysis` holds the rules in their normal form, and the other modules recognise facts in them.

mod aggregate;
mod arrows;
pub mod automata;
mod cardinality;
mod cliques;
mod components;
mod degrees;
mod distinct;
pub mod interchange;
mod pigeonhole;
pub mod places;
pub mod planarity;
mod reduction;
pub mod regions;
mod rewrite;
mod sums;
pub mod symmetry;
mod taut;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::OnceLock;

pub use aggregate::{Aggregate, Term};
pub use components::Component;
pub use reduction::Reduced;
pub use sums::BoundedSum;
use symmetry::Symmetry;
pub use taut::ColouredPaths;

use crate::control::{Control, Stop};
use crate::model::{Model, Node, Shape};

/// The same arrangement, with its arrows and regions in the forms that the engines take. It comes before all else.
pub fn restated<'a>(model: &'a Model, control: &Control) -> Result<Cow<'a, Model>, Stop> {
    let mut model = restated_rule_by_rule(model, control)?;
    if let Cow::Owned(model) = &mut model {
        regions::combine_rules(model, control)?;
    }
    Ok(model)
}

/// As far as that goes while each rule keeps its own meaning.
pub fn restated_rule_by_rule<'a>(model: &'a Model, control: &Control) -> Result<Cow<'a, Model>, Stop> {
    let is_at_issue =
        |node: &Node| matches!(node, Node::Region(..) | Node::Shape(_, Shape::Reach(..) | Shape::Directed(_)));
    if model.dynamics.is_some() || !model.exprs.nodes().any(is_at_issue) {
        return Ok(Cow::Borrowed(model));
    }
    let mut model = model.clone();
    arrows::undirect(&mut model, control)?;
    regions::normalise(&mut model, control)?;
    Ok(Cow::Owned(model))
}

pub struct Analysis<'a> {
    /// As the compiler made it.
    pub stated: &'a Model,
    /// With the same variables and the same solutions, and more said about them.
    pub normal: Cow<'a, Model>,
    control: &'a Control,
    symmetries: OnceLock<Vec<Symmetry>>,
}

impl<'a> Analysis<'a> {
    /// The rules of a move puzzle only restrict its states, and stay as they are.
    pub fn of(model: &'a Model, control: &'a Control) -> Result<Self, Stop> {
        let mut analysis = Self::of_normal(model, control);
        if model.dynamics.is_none() {
            for pass in [cliques::gather, cardinality::tighten, degrees::find_lines] {
                pass(&mut analysis.normal, control)?;
            }
        }
        Ok(analysis)
    }

    /// For a model that no pass could add to.
    pub fn of_normal(model: &'a Model, control: &'a Control) -> Self {
        Self { stated: model, normal: Cow::Borrowed(model), control, symmetries: OnceLock::new() }
    }

    /// The normal form for an encoding that has counts but no all-different.
    pub fn without_distinct(&self) -> Result<Cow<'_, Model>, Stop> {
        let mut model = Cow::Borrowed(&*self.normal);
        distinct::decompose(&mut model, self.control)?;
        if let Cow::Owned(_) = model {
            cardinality::tighten(&mut model, self.control)?;
        }
        Ok(model)
    }

    /// The turns and mirror images that are seen to keep the rules and the query's measure.
    pub fn symmetries(&self) -> Result<&[Symmetry], Stop> {
        if let Some(known) = self.symmetries.get() {
            return Ok(known);
        }
        let kept = symmetry::of_rules(self.stated, self.control)?;
        Ok(self.symmetries.get_or_init(|| kept))
    }
}
