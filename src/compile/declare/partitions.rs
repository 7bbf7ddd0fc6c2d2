//! `var room: partition of ...`: a Boolean for each pair of points, which says whether they lie in one part.

use itertools::Itertools;

use crate::compile::eval::{Compiler, Declared, Domain, Escape, Eval, Val};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::model::{Constraint, Expr, Family, FamilyKind, Origin, Shape, Value, VarId};
use crate::syntax::ast::PartitionDecl;

impl Compiler<'_> {
    pub(super) fn declare_partition(&mut self, partition: &PartitionDecl) -> Eval<usize> {
        let PartitionDecl { name, hidden, points: written, pairs } = partition;
        if self.program.has_moves() {
            let error = Diagnostic::error("a partition is for puzzles with no moves").at(&name.span);
            return Err(error.hint("in a move puzzle, `parts(...)` gives the parts that a state has").into());
        }
        let points = self.distinct_items(written, "a partition's points")?;
        let listed = Val::from(Value::List(points.clone()));
        let wiring = match pairs {
            None => self.wire_cells(&listed, &written.span, "partition of POINTS by PAIRS")?,
            Some(pairs) => {
                let given = self.constant(pairs, "a partition's pairs")?.into();
                self.wire_points([&listed, &given], [&written.span, &pairs.span])?
            }
        };
        let pair = |[a, b]: [u32; 2]| Value::pair(wiring.points[a as usize].clone(), wiring.points[b as usize].clone());
        let indices = wiring.graph.edges.iter().map(|edge| pair(edge.ends)).collect_vec();
        limits::VARIABLES.check(self.exprs.var_count() + indices.len(), &name.span)?;
        let (first, domain) = (VarId(self.exprs.var_count() as u32), Domain::bool());
        indices.iter().for_each(|_| _ = self.new_variable(domain.clone(), *hidden, 0));
        let (name, kind) = (name.text.clone(), FamilyKind::Partition(points));
        self.variables.offsets.push(indices.iter().cloned().zip(0..).collect());
        self.variables.families.push(Family { name, arity: 1, indices: indices.into(), first, hidden: *hidden, kind });
        Ok(self.variables.families.len() - 1)
    }

    /// A pair that is cut is not joined another way round, so each partition has one spelling.
    pub(super) fn keep_parts_apart(&mut self, id: usize, span: &Span, constraints: &mut Vec<Constraint>) -> Eval<()> {
        let Declared::Family(family) = self.globals[id] else { return Err(Escape::Reported) };
        let wiring = self.wire_partition(family, span)?;
        let mut cuts = Vec::new();
        for edge in &wiring.graph.edges {
            self.spend(1, span)?;
            let is_joined = self.exprs.shape(wiring.node, Shape::Reach(edge.ends[0], edge.ends[1]));
            cuts.push(self.exprs.implies(is_joined, edge.present));
        }
        let (holds, name) = (self.exprs.and(cuts), &self.variables.families[family].name);
        let origin = Origin { name: Some(format!("{name} is a partition").into()), ..Origin::unnamed(span) };
        constraints.extend((holds != Expr::TRUE).then_some(Constraint { holds, origin }));
        Ok(())
    }
}
