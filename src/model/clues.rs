//! The places where a clue can stand, for rules that are compiled without their clues.

use super::{Evaluator, Expr, Exprs, Pos, Symbol, Value};

/// A cell of a `clues` declaration.
#[derive(Clone, Debug)]
pub struct ClueSlot {
    /// The number of its declaration.
    pub picture: usize,
    pub cell: Pos,
    /// What a clue here would say, and when. Where no case applies, the solution allows none.
    pub says: Vec<(Expr, Symbol)>,
    /// What each symbol asks, where the declaration looks at the symbol itself.
    pub demands: Vec<(Value, Expr)>,
}

impl ClueSlot {
    /// What a clue asks of a solution. `?` asks only that there could be one.
    pub fn demand(&self, exprs: &mut Exprs, clue: &Value) -> Expr {
        if let Some((_, demand)) = self.demands.iter().find(|(symbol, _)| symbol == clue) {
            return *demand;
        }
        let fits = |(when, said): &(Expr, Symbol)| {
            let is_clue = match (said, clue) {
                _ if clue.is_text("?") => Expr::TRUE,
                (Symbol::Fixed(said), _) => (said == clue).into(),
                (Symbol::Number(said), &Value::Int(clue)) => exprs.within(*said, clue, clue),
                (Symbol::Number(_), _) => Expr::FALSE,
            };
            exprs.and([*when, is_clue])
        };
        let cases: Vec<Expr> = self.says.iter().map(fits).collect();
        exprs.or(cases)
    }

    /// The clue that a solution allows here.
    pub fn clue(&self, solution: &mut Evaluator) -> Option<Value> {
        let clue = match &self.says.iter().find(|(when, _)| solution.holds(*when))?.1 {
            Symbol::Fixed(said) => said.clone(),
            Symbol::Number(said) => Value::Int(solution.value(*said)),
        };
        self.demands.iter().all(|(symbol, demand)| *symbol != clue || solution.holds(*demand)).then_some(clue)
    }
}
