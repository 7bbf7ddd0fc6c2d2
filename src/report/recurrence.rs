//! A recurrence for people and for programs. Its formulas are written as the OEIS and computer algebra take them.

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use serde_json::{Value as Json, json};

use super::words::plural;
use super::{facts, json, styled, verdict};
use crate::model::{Extrapolation, Fact, Recurrence};

/// The terms that are shown take about this many characters.
const SHOWN: usize = 70;

/// `at` is the index that was asked for, as it was written.
pub fn text(found: &Extrapolation, at: Option<&str>, colour: bool) -> String {
    let (name, count) = (&found.name, found.terms.len());
    let range = |first: usize, end: usize| format!("{name} = {} to {}", found.index(first), found.index(end - 1));
    let mut lines = Vec::new();
    let mut add = |topic, text| lines.push(Fact { topic, text });
    let headline = match (&found.recurrence, at.zip(found.value.as_ref())) {
        (_, Some((at, value))) => {
            format!("a({at}) = {value}{}", found.modulus.iter().map(|modulus| format!(", modulo {modulus}")).join(""))
        }
        (Some(_), _) if let Some(stop) = found.stopped => {
            format!("{} before the term was found", verdict::why_stopped(stop))
        }
        (Some((recurrence, _)), _) => format!("a linear recurrence of order {}", recurrence.coefficients.len()),
        (None, _) if count == 0 => "no term was found".into(),
        (None, _) => {
            format!("no linear recurrence was confirmed by the {} for {}", plural(count, "term"), range(0, count))
        }
    };
    if count > 0 {
        add("terms", format!("{} from {name} = {}", first_terms(&found.terms), found.from));
    }
    if let Some((recurrence, rate)) = &found.recurrence {
        let fitted = 2 * recurrence.first_derived();
        add("recurrence", format!("{} for {name} >= {}", formula(found, recurrence), holds_from(found, recurrence)));
        add("g.f.", generating_function(found, recurrence));
        add("growth rate", rounded(*rate).to_string());
        let confirmed = plural(count - fitted, "term");
        add(
            "evidence",
            format!("not proven, but true of {confirmed} that the fit did not see, {}", range(fitted, count)),
        );
    } else if let Some(stop) = found.stopped {
        add("stopped", verdict::why_stopped(stop).into());
    }
    found.notes.iter().for_each(|note| add("note", note.clone()));
    let headline = styled(&format!("{}: {headline}", status(found)), "1", colour);
    format!("{headline}\n{}{}", if lines.is_empty() { "" } else { "\n" }, facts::table(&lines, colour))
}

pub fn json(found: &Extrapolation, seconds: f64) -> String {
    let texts = |numbers: &[BigInt]| numbers.iter().map(BigInt::to_string).collect::<Json>();
    let recurrence = found.recurrence.as_ref().map(|(recurrence, rate)| {
        json!({
            "coefficients": texts(&recurrence.coefficients),
            "holds_from": holds_from(found, recurrence) as i64,
            "confirmed_terms": found.terms.len() - 2 * recurrence.first_derived(),
            "initial_terms": texts(&found.terms[..recurrence.first_derived()]),
            "generating_function": generating_function(found, recurrence),
            "growth_rate": rounded(*rate),
        })
    });
    let fields = [
        ("status", Some(status(found).into())),
        ("value", Some(found.value.as_ref().map(BigInt::to_string).into())),
        ("modulus", found.value.as_ref().and(found.modulus.as_ref()).map(|modulus| modulus.to_string().into())),
        ("engine", Some(found.engine.name().into())),
        ("params", Some(json::params(&found.params))),
        ("recurrence", Some(recurrence.into())),
        (
            "terms",
            Some(json!({ "name": found.name, "from": found.from, "step": found.step, "count": found.terms.len() })),
        ),
        ("stopped", found.stopped.map(|stop| stop.name().into())),
        ("notes", (!found.notes.is_empty()).then(|| found.notes.clone().into())),
        ("stats", Some(json::stats(seconds, found.states))),
    ];
    json::line(fields)
}

fn status(found: &Extrapolation) -> &'static str {
    if found.is_complete() { "extrapolated" } else { "unknown" }
}

fn holds_from(found: &Extrapolation, recurrence: &Recurrence) -> i128 {
    found.index(recurrence.first_derived())
}

/// To ten digits.
fn rounded(rate: f64) -> f64 {
    format!("{rate:.9e}").parse().unwrap_or(rate)
}

fn first_terms(terms: &[BigInt]) -> String {
    let mut length = 0;
    let shown = terms.iter().map(BigInt::to_string).take_while_inclusive(|term| {
        length += term.len() + 2;
        length < SHOWN
    });
    shown.chain(["...".into()]).join(", ")
}

fn formula(found: &Extrapolation, recurrence: &Recurrence) -> String {
    let name = &found.name;
    let earlier = (1..).map(|steps: i128| format!("a({name}-{})", steps * i128::from(found.step)));
    format!("a({name}) = {}", sum(recurrence.coefficients.iter().zip(earlier)))
}

/// The sum of a(n) x^n over the values that the parameter takes.
fn generating_function(found: &Extrapolation, recurrence: &Recurrence) -> String {
    let Some(lowest) = recurrence.numerator.iter().position(|coefficient| !coefficient.is_zero()) else {
        return "0".into();
    };
    let polynomial = |coefficients: &[BigInt]| {
        sum(coefficients.iter().zip((0..).map(|it: i128| power(it * i128::from(found.step)))))
    };
    let (factor, rest) = (power(found.index(lowest)), &recurrence.numerator[lowest..]);
    let above = match rest {
        [only] => sum([(only, factor)].into_iter()),
        _ if factor.is_empty() => format!("({})", polynomial(rest)),
        _ => format!("{factor}*({})", polynomial(rest)),
    };
    if recurrence.coefficients.is_empty() {
        above
    } else {
        format!("{above}/({})", polynomial(&recurrence.denominator()))
    }
}

/// Empty for the 0th.
fn power(exponent: i128) -> String {
    match exponent {
        0 => String::new(),
        1 => "x".into(),
        2.. => format!("x^{exponent}"),
        _ => format!("x^({exponent})"),
    }
}

fn sum<'a>(terms: impl Iterator<Item = (&'a BigInt, String)>) -> String {
    let mut text = String::new();
    for (coefficient, factor) in terms.filter(|(coefficient, _)| !coefficient.is_zero()) {
        text += [[" + ", " - "], ["", "-"]][usize::from(text.is_empty())][usize::from(coefficient.is_negative())];
        text += &match (coefficient.magnitude(), &*factor) {
            (size, "") => size.to_string(),
            (size, _) if size.is_one() => factor,
            (size, _) => format!("{size}*{factor}"),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}
