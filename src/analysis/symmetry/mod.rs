//! The turns and mirror images of the board, as maps of a model's variables and values. Those that keep the rules are
//! constraint symmetries (Cohen and others, "Symmetry Definitions for Constraint Satisfaction Problems", 2005).

mod automorphisms;
mod forms;
mod images;
mod moves;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use ahash::AHashMap;
use itertools::Itertools;

pub use automorphisms::automorphisms;
pub use moves::MoveJudge;

use crate::control::{Control, Stop};
use crate::model::{Board, Constraint, Expr, Exprs, Family, Isometry, Model, Node, Origin, State, VarId};

/// What one turn or mirror image does to each variable. It need not keep the rules; see `keeps`.
#[derive(Clone, Debug)]
pub struct Symmetry {
    pub isometry: Isometry,
    map: Substitution,
}

/// A map of the variables and of their values.
#[derive(Clone, Debug)]
pub struct Substitution {
    /// `None` for a variable whose index, or a placement whose cells, have no image.
    vars: Vec<Option<VarId>>,
    /// `None` where every value keeps its position in the domain.
    values: Vec<Option<ValueMap>>,
}

type ValueMap = Arc<[Option<u32>]>;

/// One for each turn and mirror image that carries the board onto itself, less the identity.
///
/// On a board of one row, or with no index or value that is carried along, some of them change nothing.
pub fn of_board(model: &Model, control: &Control) -> Result<Vec<Symmetry>, Stop> {
    let Some(grid) = &model.grid else { return Ok(Vec::new()) };
    grid.symmetries().map(|isometry| Symmetry::new(model, grid, isometry, control)).collect()
}

/// Those of the board that are seen to keep the rules and the query's measure.
pub fn of_rules(model: &Model, control: &Control) -> Result<Vec<Symmetry>, Stop> {
    let (rules, measure) = (model.conjuncts(), Vec::from_iter(model.query.measure().map(|measure| measure.value)));
    let mut kept = Vec::new();
    for symmetry in of_board(model, control)? {
        if symmetry.keeps(&model.exprs, &rules, control)? && symmetry.keeps(&model.exprs, &measure, control)? {
            kept.push(symmetry);
        }
    }
    Ok(kept)
}

/// As in "quarter turn (6 ways), mirror".
pub fn in_words<'n>(names: impl Iterator<Item = &'n str> + Clone) -> String {
    let ways = names.clone().counts();
    names
        .unique()
        .map(|name| if ways[name] == 1 { name.into() } else { format!("{name} ({} ways)", ways[name]) })
        .join(", ")
}

/// Whether a solution is the one that stands for all those that `board` carries it to.
///
/// This compares solutions, so it is right whichever symmetries keep the rules. `is_solution` is given states whose
/// hidden variables are 0, and must say whether some values of those make a solution.
pub fn is_representative<E>(
    model: &Model,
    board: &[Symmetry],
    solution: &[u32],
    mut is_solution: impl FnMut(&State) -> Result<bool, E>,
) -> Result<bool, E> {
    let visible = || solution.iter().zip(&model.variables).map(|(&value, var)| if var.hidden { 0 } else { value });
    for image in board.iter().filter_map(|symmetry| symmetry.apply(model, solution)) {
        if image.iter().copied().lt(visible()) && is_solution(&image)? {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Substitution {
    fn var(&self, var: VarId) -> Option<VarId> {
        *self.vars.get(var.index())?
    }

    /// Where "`var` has the value at this position of its domain" goes.
    fn image(&self, var: VarId, value: u32) -> Option<(VarId, u32)> {
        let image = self.var(var)?;
        Some((image, self.values[var.index()].as_ref().map_or(Some(value), |values| values[value as usize])?))
    }
}

impl Symmetry {
    fn new(model: &Model, grid: &Board, isometry: Isometry, control: &Control) -> Result<Self, Stop> {
        let count = model.variables.len();
        let mut symmetry = Self { isometry, map: Substitution { vars: vec![None; count], values: vec![None; count] } };
        for family in &model.families {
            symmetry.carry_family(model, grid, family, control)?;
        }
        symmetry.carry_placements(model, grid, control)?;
        Ok(symmetry)
    }

    fn carry_family(&mut self, model: &Model, grid: &Board, family: &Family, control: &Control) -> Result<(), Stop> {
        let indices = images::carry_all(self.isometry, grid, &family.indices, &family.indices);
        let mut known = AHashMap::new();
        for (var, image) in family.vars().zip(indices) {
            control.check()?;
            let Some(image) = image.map(|offset| VarId(family.first.0 + offset)) else { continue };
            let [from, to] = [var, image].map(|var| &model.variables[var.index()].domain);
            let values = known.entry((from.as_ptr(), to.as_ptr())).or_insert_with(|| {
                let values = images::carry_all(self.isometry, grid, from, to);
                let stays = values.iter().copied().eq((0..to.len() as u32).map(Some));
                (!stays).then(|| ValueMap::from(values))
            });
            (self.map.vars[var.index()], self.map.values[var.index()]) = (Some(image), values.clone());
        }
        Ok(())
    }

    /// A piece stays in its class if it can; else it may become an unlabelled piece of another shape of its kind,
    /// or where the board allows it the only piece of its kind that can lie there.
    fn carry_placements(&mut self, model: &Model, grid: &Board, control: &Control) -> Result<(), Stop> {
        let mut lying_on = AHashMap::<&[_], Vec<_>>::new();
        for (class, piece) in model.pieces.iter().enumerate() {
            for placement in &piece.placements {
                lying_on.entry(&placement.cells).or_default().push((class, placement.var));
            }
        }
        for (class, piece) in model.pieces.iter().enumerate() {
            let looks_alike = |other: usize| {
                let other = &model.pieces[other];
                (&other.kind, &other.label) == (&piece.kind, &piece.label)
            };
            for placement in &piece.placements {
                control.check()?;
                let cells = placement.cells.iter().map(|&cell| self.isometry.cell(cell)).sorted().collect_vec();
                let there = lying_on.get(&cells[..]).map_or(&[][..], Vec::as_slice);
                let own = there.iter().find(|&&(other, _)| other == class);
                let image = own.or_else(|| there.iter().find(|&&(other, _)| looks_alike(other))).or_else(|| {
                    let of_its_kind = there.iter().filter(|&&(other, _)| model.pieces[other].kind == piece.kind);
                    of_its_kind.exactly_one().ok().filter(|_| grid.exchanges_mirror_pieces())
                });
                self.map.vars[placement.var.index()] = image.map(|&(_, var)| var);
            }
        }
        Ok(())
    }

    pub fn var(&self, var: VarId) -> Option<VarId> {
        self.map.var(var)
    }

    pub fn image(&self, var: VarId, value: u32) -> Option<(VarId, u32)> {
        self.map.image(var, value)
    }

    /// The image of a state's visible variables, with the hidden ones 0; `None` if it has none.
    pub fn apply(&self, model: &Model, state: &[u32]) -> Option<State> {
        let mut image = vec![0; state.len()];
        for var in model.families.iter().filter(|family| !family.hidden).flat_map(Family::vars) {
            let (var, value) = self.image(var, state[var.index()])?;
            image[var.index()] = value;
        }
        for (_, placement) in model.placed(state) {
            image[self.var(placement.var)?.index()] = 1;
        }
        Some(image)
    }

    /// Whether it maps all states onto all states, one to one.
    pub fn is_total(&self) -> bool {
        self.map.vars.iter().all(Option::is_some)
            && self.map.vars.iter().all_unique()
            && self.map.values.iter().flatten().all(|values| values.iter().all(Option::is_some))
    }

    /// Whether it is total and is seen to map these expressions, as a set, onto themselves. A "no" proves nothing.
    pub fn keeps(&self, exprs: &Exprs, roots: &[Expr], control: &Control) -> Result<bool, Stop> {
        Ok(self.is_total() && forms::agree(exprs, &self.map, roots, control)?)
    }

    /// The model whose solutions are those that this symmetry, which must be total, leaves as they are.
    pub fn fixed_points(&self, model: &Model, origin: &Origin) -> Model {
        let mut fixed = model.clone();
        for var in self.clashing_placements(model) {
            fixed.constraints.push(Constraint { holds: fixed.exprs.is(var, 0), origin: origin.clone() });
        }
        for var in model.visible_vars() {
            let size = model.exprs.domain_size(var);
            for value in u32::from(size == 2)..size {
                let Some((image, image_value)) = self.image(var, value) else { continue };
                let (before, after) = (fixed.exprs.is(var, value), fixed.exprs.is(image, image_value));
                if before != after {
                    let holds = fixed.exprs.iff(before, after);
                    fixed.constraints.push(Constraint { holds, origin: origin.clone() });
                }
            }
        }
        fixed
    }

    /// Those that cannot be taken together with their image: the two overlap, or there is but one such piece.
    fn clashing_placements(&self, model: &Model) -> Vec<VarId> {
        let all = model.pieces.iter().flat_map(|class| class.placements.iter().map(move |it| (it.var, (class, it))));
        let by_var: AHashMap<_, _> = all.clone().collect();
        let clashes = all.filter(|&(var, (class, placement))| {
            let image = self.var(var).filter(|&image| image != var).and_then(|image| by_var.get(&image));
            image.is_some_and(|&(its_class, image)| {
                std::ptr::eq(class, its_class) && *class.copies.end() == 1
                    || placement.cells.iter().any(|cell| image.cells.contains(cell))
            })
        });
        clashes.map(|(var, _)| var).collect()
    }

    /// The model whose solutions are those of `model` that its inverse carries to solutions.
    ///
    /// `None` with hidden variables, whose values need not be carried along, and where some state has no image.
    pub fn overlap(&self, model: &Model) -> Option<Model> {
        if !self.is_total() || model.variables.iter().any(|variable| variable.hidden) {
            return None;
        }
        let mut carry = |exprs: &mut Exprs, expr| {
            let (Node::Var(var) | Node::In(var, _)) = exprs[expr] else { return None };
            let mut table = vec![0; exprs.domain_size(var) as usize];
            for value in 0..table.len() as u32 {
                table[self.image(var, value)?.1 as usize] = exprs.value_when(&exprs[expr], value);
            }
            let image = exprs.var(self.var(var)?);
            let number = exprs.lookup(image, &table);
            Some(if exprs[expr].is_truth() { exprs.within(number, 1, 1) } else { number })
        };
        let (mut both, mut done) = (model.clone(), Default::default());
        for rule in &model.constraints {
            let holds = both.exprs.substitute(rule.holds, &mut done, &mut carry);
            both.constraints.push(Constraint { holds, origin: rule.origin.clone() });
        }
        Some(both)
    }

    /// For each variable, the least that it ever carries it to. Deciding those together folds the board.
    pub fn orbit_leaders(&self, model: &Model) -> Vec<VarId> {
        let orbit = |var| std::iter::successors(Some(var), move |&last| self.var(last).filter(|&next| next != var));
        model.vars().map(|var| orbit(var).min().unwrap_or(var)).collect()
    }
}
