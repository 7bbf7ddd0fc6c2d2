//! Finds sets of fields whose values the moves only carry from one to another.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::encode::packed::{Condition, FieldId, Meaning, MoveRule, Packed, Renaming, Test, Write};
use crate::model::Value;
use crate::technique::Technique;

/// Fields that the moves permute. A *place* is a position in `fields`.
pub struct FieldGroup {
    pub fields: Vec<FieldId>,
    /// For each rule, the places whose values it moves, and where to.
    pub carries: Vec<Vec<(usize, usize)>>,
    /// The class of identical pieces, if the fields are its placements.
    pub class: Option<usize>,
    pub orientation: Option<Orientation>,
}

/// Fields whose values go along with those of a group, and are turned on the way, as the twists of a cube's corners are.
pub struct Orientation {
    /// One for each place.
    pub fields: Vec<FieldId>,
    /// For each rule, the places from which it turns what it takes, and how.
    pub turns: Vec<Vec<(usize, Renaming)>>,
}

impl FieldGroup {
    /// How many ways there are for a value to lie in a place.
    pub fn turns(&self, packed: &Packed) -> usize {
        self.orientation.as_ref().map_or(1, |orientation| packed.layout.fields[orientation.fields[0]].size as usize)
    }

    fn orientation_in(&self, packed: &Packed, fields: &[FieldId]) -> Option<Orientation> {
        let turns_of = |(rule, carries): (&MoveRule, &Vec<(usize, usize)>)| {
            let mut turns = Vec::new();
            for (to, &field) in fields.iter().enumerate() {
                let from = carries.iter().find(|carry| carry.1 == to).map_or(to, |carry| carry.0);
                let (source, renaming) = match rule.write_to(field).unwrap_or(Write::Copy(field)) {
                    Write::Copy(source) => (source, Renaming::IDENTITY),
                    Write::Flip => (field, Renaming::FLIP),
                    Write::Turn(source, renaming) => (source, renaming),
                    Write::Const(_) | Write::Computed(_) => return None,
                };
                (source == fields[from]).then_some(())?;
                turns.extend((renaming != Renaming::IDENTITY).then_some((from, renaming)));
            }
            Some(turns)
        };
        let size = |field: FieldId| packed.layout.fields[field].size;
        if fields.len() != self.fields.len() || size(self.fields[0]) <= 2 || size(fields[0]) > Renaming::MOST_VALUES {
            return None;
        }
        let turns = packed.rules.iter().zip(&self.carries).map(turns_of).collect::<Option<_>>()?;
        Some(Orientation { fields: fields.to_vec(), turns })
    }
}

/// What the moves conserve.
pub struct Structure {
    /// Each rule's guard, and each case of the goal, with the tests that follow from what is conserved.
    pub guards: Vec<Condition>,
    pub goals: Vec<Condition>,
    pub groups: Vec<FieldGroup>,
    /// Sets of variables that always differ, as the positions of things do.
    pub apart: Vec<Vec<FieldId>>,
    /// Variables, alone or as a row and a column, that only say where in a group its one copy of some value is.
    pub pointers: Vec<Vec<FieldId>>,
}

impl Structure {
    pub fn new(packed: &Packed) -> Self {
        let Packed { model, layout, rules, .. } = packed;
        let guards = rules.iter().map(|rule| with_covered_cells(packed, &rule.guard)).collect();
        let goals = packed.goal_cases.clone();
        let mut found = Self { guards, goals, groups: Vec::new(), apart: Vec::new(), pointers: Vec::new() };
        for (class, pieces) in model.pieces.iter().enumerate().filter(|(_, pieces)| !pieces.is_one_variable()) {
            found.try_group(packed, packed.layout.own_fields(pieces.placements.iter().map(|own| own.var)), Some(class));
        }
        if found.groups.is_empty() {
            found.try_group(packed, layout.covered.values().copied().collect(), None);
        }
        let declared = model.families.iter().map(|family| packed.layout.own_fields(family.vars()));
        let mut by_domain = Vec::<Vec<Vec<FieldId>>>::new();
        for fields in declared.filter(|fields| fields.iter().map(|&field| domain(packed, field)).dedup().count() == 1) {
            match by_domain.iter_mut().find(|same| domain(packed, same[0][0]) == domain(packed, fields[0])) {
                Some(same) => same.push(fields),
                None => by_domain.push(vec![fields]),
            }
        }
        for families in &by_domain {
            let together = families.concat();
            if found.holds_positions(packed, &together) && packed.control.fires(Technique::StateInvariants) {
                found.apart.push(together);
                continue;
            }
            families.iter().for_each(|fields| found.find_pointers(packed, fields));
            let others = families.iter().filter(|&fields| !found.try_group(packed, fields.clone(), None));
            let others = others.cloned().collect_vec();
            if others.len() > 1 {
                found.try_group(packed, others.concat(), None);
            }
        }
        by_domain.iter().flatten().for_each(|fields| found.try_orientation(packed, fields));
        found
    }

    fn try_orientation(&mut self, packed: &Packed, fields: &[FieldId]) {
        let taken = self.groups.iter().map(|group| &group.fields).chain(&self.apart).chain(&self.pointers);
        if !packed.control.allows(Technique::TurnedTokens) || taken.flatten().any(|field| fields.contains(field)) {
            return;
        }
        for group in self.groups.iter_mut().filter(|group| group.orientation.is_none()) {
            group.orientation = group.orientation_in(packed, fields);
            if group.orientation.is_some() {
                return packed.control.record(Technique::TurnedTokens);
            }
        }
    }

    fn try_group(&mut self, packed: &Packed, fields: Vec<FieldId>, class: Option<usize>) -> bool {
        let carries = packed.rules.iter().zip(&self.guards).map(|(rule, guard)| carries(&fields, rule, guard));
        let Some(carries) = carries.collect::<Option<Vec<_>>>().filter(|_| fields.len() > 1) else { return false };
        self.groups.push(FieldGroup { fields, carries, class, orientation: None });
        true
    }

    /// Whether the variables always differ, and are better seen as things than as the places of things.
    fn holds_positions(&self, packed: &Packed, fields: &[FieldId]) -> bool {
        let keeps_apart = |(rule, guard): (&MoveRule, &Condition)| {
            let mut writes = rule.writes.iter().filter(|write| fields.binary_search(&write.0).is_ok());
            writes.all(|&(field, write)| {
                let Write::Const(value) = write else { return false };
                let holder = fields.iter().find(|&&other| guard.value_of(other) == Some(value));
                fields.iter().filter(|&&other| other != field).all(|other| match rule.write_to(*other) {
                    Some(own) => own != write,
                    None if holder.is_some() => holder != Some(other),
                    None => guard.allowed(*other).is_some_and(|values| !values.contains(value)),
                })
            })
        };
        let is_pivot = |&field: &FieldId| self.guards.iter().all(|guard| guard.value_of(field).is_some());
        fields.len() > 1
            && (matches!(domain(packed, fields[0]), [Value::Cell(_), ..]) || fields.iter().any(is_pivot))
            && fields.iter().map(|&field| packed.layout.fields[field].get(&packed.start)).all_unique()
            && packed.rules.iter().zip(&self.guards).all(keeps_apart)
    }

    /// Looks for pointers `p` that keep `family[p]` the same, and adds that knowledge to the guards.
    fn find_pointers(&mut self, packed: &Packed, fields: &[FieldId]) {
        let Packed { model, layout, start, rules, .. } = packed;
        let Meaning::Variable(first) = layout.meanings[fields[0]] else { return };
        let Some(family) = model.families.iter().rfind(|family| family.first <= first) else { return };
        if family.indices.len() != fields.len() {
            return;
        }
        let value_at = |field: FieldId| layout.fields[field].get(start);
        for pointer in pointers_into(packed, &family.indices) {
            let target = |value_of: &dyn Fn(FieldId) -> Option<u32>| {
                let extend = |place: u32, &part: &FieldId| Some(place * layout.fields[part].size + value_of(part)?);
                pointer.iter().try_fold(0, extend).map(|place| fields[place as usize])
            };
            let Some(value) = target(&|part| Some(value_at(part))).map(value_at) else { continue };
            let keeps_pointing = |rule: &MoveRule| {
                let Some(from) = target(&|part| rule.guard.value_of(part)) else {
                    return rule.writes.iter().all(|write| !pointer.contains(&write.0) && !fields.contains(&write.0));
                };
                let afterwards = |part| match rule.write_to(part) {
                    None => rule.guard.value_of(part),
                    Some(Write::Const(value)) => Some(value),
                    Some(_) => None,
                };
                let is_kept = [Write::Const(value), Write::Copy(from)];
                target(&afterwards).is_some_and(|to| is_kept.contains(&rule.write_to(to).unwrap_or(Write::Copy(to))))
            };
            if fields.iter().filter(|&&field| value_at(field) == value).count() == 1
                && rules.iter().all(keeps_pointing)
                && packed.control.fires(Technique::StateInvariants)
            {
                for condition in self.guards.iter_mut().chain(&mut self.goals) {
                    if let Some(field) = target(&|part| condition.value_of(part)) {
                        condition.require(Test::is(field, value));
                    }
                }
                self.pointers.push(pointer);
            }
        }
    }
}

/// The lone variables whose values are these indices, in order; and the pairs that are their rows and columns.
fn pointers_into(packed: &Packed, indices: &[Value]) -> Vec<Vec<FieldId>> {
    let lone = packed.model.families.iter().filter(|family| family.arity == 0);
    let lone = packed.layout.own_fields(lone.map(|family| family.first));
    let coordinates = |index: &Value| match index {
        Value::Cell(pos) => Some((Value::Int(pos.row), Value::Int(pos.col))),
        Value::Tuple(parts) => parts.iter().cloned().collect_tuple(),
        _ => None,
    };
    let spanning =
        |values: &[Value]| lone.iter().copied().filter(|&field| domain(packed, field) == values).collect_vec();
    let mut pointers = spanning(indices).into_iter().map(|field| vec![field]).collect_vec();
    if let Some((rows, cols)) = indices.iter().map(coordinates).collect::<Option<(Vec<_>, Vec<_>)>>() {
        let [rows, cols] = [rows, cols].map(|values| values.into_iter().unique().collect_vec());
        let in_order = rows.iter().cloned().cartesian_product(cols.iter().cloned());
        if in_order.map(Some).eq(indices.iter().map(coordinates)) {
            let pairs = spanning(&rows).into_iter().cartesian_product(spanning(&cols));
            pointers.extend(pairs.filter(|(row, col)| row != col).map(|(row, col)| vec![row, col]));
        }
    }
    pointers
}

fn domain<'a>(packed: &Packed<'a>, field: FieldId) -> &'a [Value] {
    match packed.layout.meanings[field] {
        Meaning::Variable(var) => &packed.model.variables[var.index()].domain,
        Meaning::Position { .. } | Meaning::Covered(_) => &[],
    }
}

fn with_covered_cells(packed: &Packed, guard: &Condition) -> Condition {
    let mut known = guard.clone();
    for test in &guard.tests {
        let cells = test.values.only().map_or(&[][..], |value| packed.layout.cells(packed.model, test.field, value));
        let bits = cells.iter().filter_map(|cell| packed.layout.covered.get(cell));
        bits.for_each(|&bit| known.require(Test::is(bit, 1)));
    }
    known
}

/// The rule's writes to `fields`, which are sorted, as a permutation of their values, if they are one.
fn carries(fields: &[FieldId], rule: &MoveRule, guard: &Condition) -> Option<Vec<(usize, usize)>> {
    let place = |field: FieldId| fields.binary_search(&field).ok();
    let is_change = |&&(field, write): &&(FieldId, Write)| guard.value_of(field).map(Write::Const) != Some(write);
    let writes = rule.writes.iter().filter(is_change).filter_map(|&(field, write)| Some((place(field)?, write)));
    let writes: BTreeMap<usize, Write> = writes.collect();
    let mut sources = writes.keys().copied().collect_vec();
    let mut carries = Vec::new();
    // Copies choose their sources first; any source that is left and has the value serves a constant.
    for (&to, &write) in writes.iter().sorted_by_key(|(_, write)| matches!(write, Write::Const(_))) {
        let is_source = |&from: &usize| match write {
            Write::Copy(source) => fields[from] == source,
            Write::Const(value) => guard.value_of(fields[from]) == Some(value),
            Write::Flip | Write::Turn(..) | Write::Computed(_) => false,
        };
        carries.push((sources.remove(sources.iter().position(is_source)?), to));
    }
    carries.retain(|(from, to)| from != to);
    Some(carries)
}
