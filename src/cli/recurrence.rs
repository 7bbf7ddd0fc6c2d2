//! `puz recurrence`.

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive};

use super::args::RecurrenceArgs;
use super::exit::Exit;
use super::session::CliSession;
use crate::api::Quest;
use crate::control::Halt;
use crate::report::{plural, recurrence, verdict};

/// A far term takes a step for each bit.
const MOST_BITS: u64 = 1 << 22;

pub fn recurrence(args: &RecurrenceArgs, session: &CliSession) -> Result<Exit, Halt> {
    let (puzzle, inputs) = session.open_job(&args.job)?;
    let [at, modulus] = [&args.at, &args.modulus].map(|number| number.as_ref().map(|number| &number.value));
    let quest = Quest { name: &args.name, from: args.from, step: args.step, at, modulus };
    let found = puzzle.recurrence(&inputs, &quest, &session.watch, &|warning| session.warn(warning))?;
    let (console, seconds) = (&session.console, session.began.elapsed().as_secs_f64());
    if args.json {
        console.out(&recurrence::json(&found, seconds));
    } else {
        console.out(&recurrence::text(&found, args.at.as_ref().map(|at| at.text.as_str()), console.colour));
        let effort = verdict::effort(found.states, "state", seconds);
        console.err(&console.aside(&format!("{}: {effort}", plural(found.terms.len(), "term"))));
    }
    Ok(if found.is_complete() { Exit::Answer } else { Exit::Unknown })
}

/// A whole number of any size.
#[derive(Clone)]
pub struct LargeNumber {
    text: String,
    value: BigInt,
}

impl LargeNumber {
    /// Reads a sum of products of powers.
    pub fn read(text: &str) -> Result<Self, &'static str> {
        const ADVICE: &str = "write a whole number, such as 1000, 10^12 or 10^9+7";
        const TOO_LARGE: &str = "that has more than a million digits";
        let bounded = |number: BigInt| Some(number).filter(|it| it.bits() <= MOST_BITS).ok_or(TOO_LARGE);
        let digits = |text: &str| {
            let text = Some(text.trim()).filter(|text| text.starts_with(|c: char| c.is_ascii_digit()));
            text.and_then(|text| text.parse::<BigInt>().ok()).ok_or(ADVICE)
        };
        let power = |text: &str| {
            text.rsplit('^').try_fold(BigInt::one(), |exponent, base| {
                let (base, exponent) = (digits(base)?, exponent.to_u32().ok_or(TOO_LARGE)?);
                let fits = base.bits().saturating_sub(1) * u64::from(exponent) <= MOST_BITS;
                if fits { bounded(base.pow(exponent)) } else { Err(TOO_LARGE) }
            })
        };
        let product = |text: &str| text.split('*').try_fold(BigInt::one(), |all, factor| bounded(all * power(factor)?));
        let term =
            |text: &str| text.strip_prefix('-').map_or_else(|| product(text), |rest| product(rest).map(|it| -it));
        let signed = text.trim().replace("**", "^").replace('-', "+-");
        let value = signed.strip_prefix('+').unwrap_or(&signed).split('+').map(term).sum::<Result<_, _>>()?;
        Ok(Self { text: text.trim().into(), value })
    }

    pub fn read_positive(text: &str) -> Result<Self, &'static str> {
        Some(Self::read(text)?).filter(|number| number.value.is_positive()).ok_or("a modulus is 1 or more")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_numbers_are_read_as_arithmetic_has_them() {
        let cases =
            [("10^9+7", 1_000_000_007i64), ("2 * 10**3 - 1", 1999), ("2^3^2", 512), ("-4", -4), ("1_000", 1000)];
        for (text, value) in cases {
            assert_eq!(LargeNumber::read(text).map(|number| number.value), Ok(value.into()), "{text}");
        }
        for text in ["", "ten", "1e12", "1,000", "2^-1", "10^", "1.5", "10^10^10", "9^9999999", "3--2"] {
            assert!(LargeNumber::read(text).is_err(), "{text}");
        }
    }
}
