//! `@engine`, `@heuristic` and `@fitness`.

use crate::compile::eval::{Compiler, Eval};
use crate::diagnostic::{Diagnostic, Span, error};
use crate::model::{EngineName, Strategy};
use crate::syntax::ast::{self, Annotation, ExprKind, ItemKind};

impl Compiler<'_> {
    pub(super) fn strategy(&mut self) -> Eval<Strategy> {
        let mut strategy = Strategy::default();
        for &id in self.program.standing.values() {
            let ast::Item { kind: ItemKind::Annotation(annotation), span } = &self.program.declarations[id].item else {
                continue;
            };
            let name = &*annotation.name.text;
            match (name, &annotation.args[..], &annotation.options[..]) {
                ("engine", [_], _) => self.engine(annotation, span, &mut strategy)?,
                ("heuristic", [estimate], []) if self.program.has_moves() => {
                    strategy.heuristic = Some(self.measure(estimate)?)
                }
                ("heuristic", [_], []) => {
                    let error = Diagnostic::error("`@heuristic` is for puzzles with moves");
                    return Err(error.label(span, "it estimates the cost still to come").into());
                }
                ("fitness", [fitness], []) => strategy.fitness = Some(self.measure(fitness)?),
                ("engine", ..) => {
                    return Err(Diagnostic::error("`@engine` takes the name of one engine").at(span).into());
                }
                ("heuristic" | "fitness", ..) => {
                    return Err(error!("`@{name}` takes one number").at(span).into());
                }
                _ => {
                    let known = &["engine", "heuristic", "fitness"];
                    return Err(unknown("annotation", name, &annotation.name.span, known).into());
                }
            }
        }
        if let Some(text) = &self.request.engine {
            let engine = self.program.engine_from(text)?;
            (strategy.weight, strategy.width) = (None, None);
            self.engine(&engine, &engine.name.span, &mut strategy)?;
        }
        Ok(strategy)
    }

    fn engine(&mut self, annotation: &Annotation, span: &Span, strategy: &mut Strategy) -> Eval<()> {
        let given = &annotation.args[0];
        let name = if let ExprKind::Text(text) = &given.kind { text } else { given.span.text() };
        let no_engine = || unknown("engine", name, &given.span, &EngineName::ALL.map(EngineName::name));
        strategy.engine = EngineName::from_name(name).ok_or_else(no_engine)?;
        strategy.engine_span = Some(span.clone());
        let known: &[&str] = match strategy.engine {
            EngineName::Ga => &["seed", "population", "evaluations"],
            EngineName::Astar => &["weight"],
            EngineName::Beam => &["width"],
            _ => &[],
        };
        for option in &annotation.options {
            let (slot, least, role) = match &*option.name.text {
                _ if known.is_empty() => {
                    let error = error!("`{name}` takes no options");
                    return Err(error.label(&option.name.span, "only `astar`, `beam` and `ga` do").into());
                }
                other if !known.contains(&other) => {
                    return Err(unknown("option", other, &option.name.span, known).into());
                }
                "seed" => (&mut strategy.ga.seed, 0, "a seed"),
                "population" => (&mut strategy.ga.population, 1, "a population"),
                "evaluations" => (&mut strategy.ga.evaluations, 1, "a number of evaluations"),
                "weight" => (&mut strategy.weight, 0, "a weight"),
                _ => (&mut strategy.width, 1, "a width"),
            };
            *slot = Some(self.whole_number(&option.value, least, role)?);
        }
        Ok(())
    }
}

fn unknown(what: &str, name: &str, span: &Span, known: &[&str]) -> Diagnostic {
    error!("unknown {what} `{name}`")
        .label(span, format!("the {what}s are {}", known.join(", ")))
        .suggest(name, known.iter().copied())
}
