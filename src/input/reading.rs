//! What a file is read for, and which of its values goes to which parameter.

use itertools::Itertools;

use super::entry::{Content, Part};
use super::template::Template;
use super::text::length;
use crate::compile::{Parameter, Symbols};
use crate::model::Value;

/// Whether a file is read for `--set` or for `--each`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    One,
    Many,
}

/// A parameter of the program.
#[derive(Clone)]
pub struct Target {
    pub name: String,
    pub parameter: Parameter,
    /// `None` unless its default is a picture.
    pub template: Option<Template>,
    /// Another flag gives it a value.
    pub is_taken: bool,
    /// What `--column` says of it.
    pub column: Option<String>,
}

#[derive(Clone)]
pub struct Reading {
    /// Every parameter, beginning with those that the flag names.
    pub targets: Vec<Target>,
    /// How many the flag names. With none, the file has to name them.
    pub named: usize,
    pub wanted: Wanted,
    pub title: Option<String>,
}

/// A value from a format that has several parts, such as the rows and the columns of a nonogram.
pub struct Offer {
    /// The parameter that takes it in the bundled puzzles.
    pub name: &'static str,
    pub value: Offered,
    /// Without it, this would be another puzzle.
    pub is_needed: bool,
}

pub enum Offered {
    Picture(Vec<Vec<String>>),
    Value(Value),
}

impl Target {
    pub fn new(name: &str, parameter: Parameter) -> Self {
        Self { name: name.into(), template: Template::of(&parameter), parameter, is_taken: false, column: None }
    }

    /// Rows of symbols, written so that the compiler cuts them into the same ones.
    pub fn picture(&self, rows: &[Vec<String>]) -> Result<Content, String> {
        let is_narrow = rows.iter().flatten().all(|symbol| length(symbol) == 1);
        let gap = if is_narrow && self.parameter.symbols != Symbols::Words { "" } else { " " };
        let is_cut_rightly = match self.parameter.symbols {
            Symbols::Chars => is_narrow,
            Symbols::Words => true,
            Symbols::Inferred => is_narrow || rows.iter().any(|row| row.len() > 1),
        };
        if !is_cut_rightly {
            return Err(format!("its symbols are words; declare `param {}: words`", self.name));
        }
        let close = if rows.len() == 1 { "/" } else { "" };
        Ok(Content::Text(rows.iter().map(|row| row.join(gap)).join("\n") + close))
    }

    fn takes(&self, offered: &Offered) -> bool {
        match offered {
            Offered::Picture(_) => matches!(self.parameter.default, Value::Picture(_)),
            Offered::Value(value) => std::mem::discriminant(value) == std::mem::discriminant(&self.parameter.default),
        }
    }

    /// A symbol with more in it than digits, blanks and what the default shows.
    fn stranger(&self, offered: &Offered) -> Option<String> {
        match (offered, &self.template, &self.parameter.default) {
            (Offered::Picture(rows), Some(template), _) => {
                let is_strange = |c: char| !c.is_ascii_digit() && c != '.' && !template.draws(c);
                rows.iter().flatten().find(|symbol| symbol.contains(is_strange)).cloned()
            }
            (Offered::Value(Value::List(items)), _, Value::List(known)) => {
                items.iter().find(|item| matches!(item, Value::Text(_)) && !known.contains(item)).map(Value::to_string)
            }
            _ => None,
        }
    }

    /// A format picks its own symbols, which a program that has never heard of them would pass over in silence.
    fn content(&self, offered: Offered) -> Result<Content, String> {
        if self.parameter.allowed.is_none()
            && let Some(symbol) = self.stranger(&offered)
        {
            let name = &self.name;
            return Err(format!("it gives `{name}` the symbol `{symbol}`; if the rules know it, list it after `of`"));
        }
        match offered {
            Offered::Picture(rows) => self.picture(&rows),
            Offered::Value(value) => Ok(Content::Value(value)),
        }
    }
}

impl Reading {
    /// For one parameter, of a program that has no other.
    pub fn of(parameter: Parameter, wanted: Wanted) -> Self {
        Self { targets: vec![Target::new("p", parameter)], named: 1, wanted, title: None }
    }

    pub fn asked(&self) -> &[Target] {
        &self.targets[..self.named]
    }

    /// `None` unless parameters are named, and all are pictures.
    pub fn template(&self) -> Option<Template> {
        self.asked()
            .iter()
            .map(|target| target.template.clone())
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .reduce(Template::with)
    }

    /// The parameters that a header or an object may name.
    pub fn nameable(&self) -> &[Target] {
        if self.named == 0 { &self.targets } else { self.asked() }
    }

    /// For each parameter that a header or an object names, its place in `targets` and its place among the names.
    pub fn find_in(&self, names: &[&str]) -> Vec<(usize, usize)> {
        let is_exact = |name: &str| self.targets.iter().any(|target| target.name == name);
        let find = |(at, target): (usize, &Target)| {
            let loosely = |name: &&str| name.eq_ignore_ascii_case(&target.name) && !is_exact(name);
            Some((at, names.iter().position(|name| *name == target.name).or_else(|| names.iter().position(loosely))?))
        };
        self.nameable().iter().enumerate().filter_map(find).collect()
    }

    /// Checks the names that a file gives its values, of which those at `used` are taken. Tells what was left out.
    pub fn check_names(&self, names: &[&str], used: &[(usize, usize)]) -> Result<Option<String>, String> {
        let quoted = |names: &mut dyn Iterator<Item = &str>| names.map(|name| format!("`{name}`")).join(", ");
        let is_used = |target: usize| used.iter().any(|&(own, _)| own == target);
        if used.is_empty() || !(0..self.named).all(is_used) {
            let missing = self.nameable().iter().enumerate().filter(|&(at, _)| !is_used(at));
            let missing = quoted(&mut missing.map(|(_, target)| &*target.name));
            return Err(format!("it names {}, and none of {missing}", quoted(&mut names.iter().copied())));
        }
        for &(target, at) in used {
            let Target { name, is_taken, .. } = &self.targets[target];
            if *is_taken || (self.named == 0 && names.iter().filter(|other| **other == names[at]).count() > 1) {
                return Err(format!("`{name}` is given twice"));
            }
        }
        let is_left_out = |&(at, name): &(usize, &&str)| !name.is_empty() && used.iter().all(|&(_, own)| own != at);
        let left_out = names.iter().enumerate().filter(is_left_out).map(|(_, name)| *name).collect_vec();
        let unset = self.targets.iter().enumerate().filter(|&(at, target)| !is_used(at) && !target.is_taken);
        for ((_, target), name) in unset.cartesian_product(&left_out) {
            if self.named > 0 && *name == target.name {
                return Ok(Some(format!("its `{name}` was left out, as the flag does not name it")));
            }
            if self.named == 0 && target.name.len() > 2 && strsim::osa_distance(name, &target.name) == 1 {
                return Err(format!("the puzzle has no parameter `{name}`; did you mean `{}`?", target.name));
            }
        }
        let is_worth_telling = self.named == 0 && !left_out.is_empty();
        Ok(is_worth_telling.then(|| format!("left out, as no parameter: {}", quoted(&mut left_out.into_iter()))))
    }

    /// Gives each named parameter the offer of its name, or else the next of its sort. Any other offer goes to the
    /// parameter of its name, unless a flag sets that.
    pub fn bind(&self, offers: Vec<Offer>) -> Result<Vec<Part>, String> {
        let all = offers.iter().filter(|offer| offer.is_needed).map(|offer| offer.name).join(",");
        let of_name = |offer: &Offer| {
            self.targets.iter().position(|target| target.name == offer.name && target.takes(&offer.value))
        };
        let mut takers = offers.iter().map(of_name).collect_vec();
        for (at, target) in self.asked().iter().enumerate() {
            if takers.contains(&Some(at)) {
                continue;
            }
            let is_free = |&offer: &usize| {
                takers[offer].is_none_or(|taker| taker >= self.named) && target.takes(&offers[offer].value)
            };
            let name = &target.name;
            let offer = (0..offers.len()).find(is_free);
            takers[offer.ok_or_else(|| format!("it holds nothing like `{name}`; its parts are `{all}`"))?] = Some(at);
        }
        let mut parts = Vec::new();
        for (offer, taker) in offers.into_iter().zip(takers) {
            match taker {
                Some(target) if !self.targets[target].is_taken => {
                    parts.push(Part { target, content: self.targets[target].content(offer.value)?, spelt_at: None });
                }
                None if offer.is_needed => {
                    let name = offer.name;
                    return Err(format!("no parameter takes its part `{name}`; name one for each of `{all}`"));
                }
                _ => {}
            }
        }
        Ok(parts)
    }
}
