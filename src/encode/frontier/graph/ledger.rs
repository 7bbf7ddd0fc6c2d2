//! What a state knows of one connected part: its totals so far, and what the rules demand of them in the end.
//!
//! That is a *class*. Classes are a finite commutative monoid, in which two parts that meet are multiplied, as in the
//! homomorphism classes of Borie, Parker and Tovey ("Automatic Generation of Linear-Time Algorithms from Predicate
//! Calculus Descriptions of Problems on Recursively Constructed Graph Families", 1992).

use ahash::RandomState;
use indexmap::IndexSet;
use itertools::Itertools;

use crate::control::{Control, Stop};
use crate::model::{Combine, Expr, Exprs, Node};

pub type Class = u32;

/// The most demands, with all that they can make together.
pub const MOST_DEMANDS: usize = 1024;
/// The most pairs of a demand and totals.
const MOST_CODES: usize = 1 << 22;
const MOST_EVALUATIONS: usize = 1 << 27;
/// The products of so few classes are kept in a table.
const FEW_CLASSES: usize = 512;

/// A number that is taken over all parts, each of which adds its share as it closes.
#[derive(Clone, Copy)]
pub struct Closing {
    pub combine: Combine,
    pub share: Expr,
    /// No solution has more.
    pub most: u32,
}

/// Each expression reads `totals` and nothing else.
pub struct Questions<'a> {
    /// `Region` nodes.
    pub totals: &'a [Expr],
    pub demands: &'a [Expr],
    pub closings: &'a [Closing],
    /// Whether a part that no future can matter to may forget which points it has.
    pub may_settle: bool,
}

/// One total, as a digit of the number that holds them all. It stops at `cap`, above which no question tells it apart.
#[derive(Clone, Copy, PartialEq)]
struct Digit {
    combine: Combine,
    cap: u32,
    unit: u32,
}

#[derive(PartialEq)]
pub struct Account {
    pub combine: Combine,
    pub most: u32,
    /// For each class, its share if it closes now, and the least that it can still come to.
    pub shares: Vec<[u32; 2]>,
}

#[derive(PartialEq)]
struct Member {
    demand: u32,
    totals: u32,
    is_accepted: bool,
}

#[derive(PartialEq)]
pub struct Ledger {
    digits: Vec<Digit>,
    /// How many values the totals have together.
    space: usize,
    /// For each of the questions' demands, its number here. Demand 0 asks nothing.
    given: Vec<u32>,
    /// For each two demands, that which asks both.
    meets: Vec<Vec<u32>>,
    /// By demand, and then by totals.
    classes: Vec<Class>,
    /// One for each class.
    members: Vec<Member>,
    products: Vec<Class>,
    pub accounts: Vec<Account>,
    /// The class of the parts that can never be accepted, and that of those which always will be and add nothing.
    pub doomed: Option<Class>,
    pub settled: Option<Class>,
}

impl Ledger {
    /// `None` if it would be too large.
    pub fn new(exprs: &Exprs, questions: &Questions, control: &Control) -> Result<Option<Self>, Stop> {
        let roots = questions.demands.iter().copied().chain(questions.closings.iter().map(|it| it.share)).collect_vec();
        let mut program = IndexSet::default();
        roots.iter().for_each(|&root| list_operations(exprs, root, &mut program));
        let Some((digits, space)) = digits(exprs, questions.totals, &program, &roots) else { return Ok(None) };
        if space * roots.len() > MOST_CODES || space * program.len() > MOST_EVALUATIONS {
            return Ok(None);
        }
        let (mut columns, mut values) = (vec![Vec::with_capacity(space); roots.len()], vec![0; exprs.node_count()]);
        for totals in 0..space as u32 {
            control.check()?;
            for (digit, total) in digits.iter().zip(questions.totals) {
                values[total.index()] = i64::from(digit.of(totals)).max(exprs.bounds(*total).min);
            }
            for &expr in program.iter().filter(|&&expr| !matches!(exprs[expr], Node::Region(..))) {
                values[expr.index()] = exprs.compute(&exprs[expr], |_| 0, &mut |operand| values[operand.index()]);
            }
            columns.iter_mut().zip(&roots).for_each(|(column, root)| column.push(values[root.index()] as u32));
        }
        let shares = columns.split_off(questions.demands.len());
        let mut demands = IndexSet::<Vec<u32>, RandomState>::from_iter([vec![1; space]]);
        let given = columns.into_iter().map(|column| demands.insert_full(column).0 as u32).collect();
        let Some(meets) = close_under_meets(&mut demands, control)? else { return Ok(None) };
        let (classes, members, products, accounts, doomed, settled) = Default::default();
        let mut ledger = Self { digits, space, given, meets, classes, members, products, accounts, doomed, settled };
        ledger.classify(&demands, &shares, questions.may_settle);
        for (closing, shares) in questions.closings.iter().zip(shares) {
            let floors = ledger.over_futures(shares.clone(), u32::min);
            let shares = ledger.members.iter().map(|it| [shares[it.totals as usize], floors[it.totals as usize]]);
            ledger.accounts.push(Account { combine: closing.combine, most: closing.most, shares: shares.collect() });
        }
        if ledger.len() <= FEW_CLASSES {
            let all = 0..ledger.len() as Class;
            ledger.products = all.clone().cartesian_product(all).map(|(a, b)| ledger.multiply(a, b)).collect();
        }
        Ok(Some(ledger))
    }

    fn classify(&mut self, demands: &IndexSet<Vec<u32>, RandomState>, shares: &[Vec<u32>], may_settle: bool) {
        let is_idle = |at: usize| demands.iter().all(|it| it[at] == 1) && shares.iter().all(|it| it[at] == 0);
        let idle =
            self.over_futures((0..self.space).map(|at| u32::from(may_settle && is_idle(at))).collect(), u32::min);
        for (accepted, demand) in demands.iter().zip(0..) {
            let [sure, possible] = [u32::min, u32::max].map(|combine| self.over_futures(accepted.clone(), combine));
            for at in 0..self.space {
                let fresh = self.members.len() as Class;
                let class = match (possible[at], idle[at], sure[at]) {
                    (0, ..) => *self.doomed.get_or_insert(fresh),
                    (_, 1, _) => *self.settled.get_or_insert(fresh),
                    (.., 1) if demand > 0 => self.classes[at],
                    _ => fresh,
                };
                let member = Member { demand, totals: at as u32, is_accepted: accepted[at] == 1 };
                self.members.extend((class == fresh).then_some(member));
                self.classes.push(class);
            }
        }
    }

    /// Combines each entry with those of all the totals that its own can grow to.
    fn over_futures(&self, mut table: Vec<u32>, combine: fn(u32, u32) -> u32) -> Vec<u32> {
        for digit in &self.digits {
            for at in (0..self.space).rev().filter(|&at| digit.of(at as u32) < digit.cap) {
                table[at] = combine(table[at], table[at + digit.unit as usize]);
            }
        }
        table
    }

    /// The class of a point before anything is known of it.
    pub const BLANK: Class = 0;

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn weighing(&self, total: usize, weight: i64) -> Class {
        let Digit { cap, unit, .. } = self.digits[total];
        self.classes[(weight.min(cap.into()) as u32 * unit) as usize]
    }

    pub fn demanding(&self, demand: usize) -> Class {
        self.classes[self.given[demand] as usize * self.space]
    }

    #[inline]
    pub fn accepts(&self, class: Class) -> bool {
        self.members[class as usize].is_accepted
    }

    #[inline]
    pub fn asks_nothing(&self, class: Class) -> bool {
        self.members[class as usize].demand == 0
    }

    #[inline]
    pub fn product(&self, a: Class, b: Class) -> Class {
        match self.products.get(a as usize * self.len() + b as usize) {
            Some(&product) => product,
            None => self.multiply(a, b),
        }
    }

    fn multiply(&self, a: Class, b: Class) -> Class {
        let (a, b) = (&self.members[a as usize], &self.members[b as usize]);
        let combined = |digit: &Digit| digit.combine.of(digit.of(a.totals).into(), digit.of(b.totals).into()) as u32;
        let totals = self.digits.iter().map(|digit| combined(digit).min(digit.cap) * digit.unit).sum::<u32>();
        self.classes[self.meets[a.demand as usize][b.demand as usize] as usize * self.space + totals as usize]
    }
}

impl Digit {
    fn of(self, totals: u32) -> u32 {
        totals / self.unit % (self.cap + 1)
    }
}

type Program = IndexSet<Expr, RandomState>;

/// Operands first, down to the totals.
fn list_operations(exprs: &Exprs, root: Expr, program: &mut Program) {
    if !program.contains(&root) && !matches!(exprs[root], Node::Region(..)) {
        exprs[root].for_each_operand(|operand| list_operations(exprs, operand, program));
    }
    program.insert(root);
}

fn digits(exprs: &Exprs, totals: &[Expr], program: &Program, roots: &[Expr]) -> Option<(Vec<Digit>, usize)> {
    let (mut digits, mut space) = (Vec::new(), 1usize);
    for &total in totals {
        let Node::Region(weighing, _) = exprs[total] else { return None };
        let highest = exprs.bounds(total).max;
        let mut cap = if roots.contains(&total) { highest } else { 0 };
        for &reader in program {
            let told_apart = match exprs[reader] {
                Node::Within(_, _, max) if max < highest => max + 1,
                Node::Within(_, min, _) => min,
                _ => highest,
            };
            exprs[reader].for_each_operand(|operand| cap = if operand == total { cap.max(told_apart) } else { cap });
        }
        let combine = exprs.as_weighing(weighing).combine;
        digits.push(Digit { combine, cap: cap.try_into().ok()?, unit: space as u32 });
        space = space.checked_mul(cap as usize + 1).filter(|&space| space <= MOST_CODES)?;
    }
    Some((digits, space))
}

/// Adds what any demands ask together, and gives the table of that; `None` if there are too many.
fn close_under_meets(
    demands: &mut IndexSet<Vec<u32>, RandomState>,
    control: &Control,
) -> Result<Option<Vec<Vec<u32>>>, Stop> {
    let mut meets = Vec::<Vec<u32>>::new();
    while meets.len() < demands.len() {
        let (own, space, mut row) = (meets.len(), demands[0].len(), Vec::new());
        for other in 0..own {
            control.check()?;
            let both = demands[own].iter().zip(&demands[other]).map(|(a, b)| a & b).collect();
            row.push(demands.insert_full(both).0 as u32);
            meets[other].push(row[other]);
            let codes = demands.len() * space;
            if demands.len() > MOST_DEMANDS || codes > MOST_CODES || codes * own > MOST_EVALUATIONS {
                return Ok(None);
            }
        }
        row.push(own as u32);
        meets.push(row);
    }
    Ok(Some(meets))
}
