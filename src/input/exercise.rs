//! What must hold of the readers on any bytes. The tests and the fuzzer both run it.

use std::sync::LazyLock;

use super::{Format, Reading, Target, Wanted, comparable, decode, detect, read, straighten};
use crate::compile::{Parameter, Symbols};
use crate::model::{Picture, Value};

/// Checks that each entry lies in the text, on the line that it names. The first byte chooses the parameters, and the
/// second a format, or that it is detected.
pub fn exercise(bytes: &[u8]) {
    static READINGS: LazyLock<Vec<Reading>> = LazyLock::new(readings);
    let [parameters, format, bytes @ ..] = bytes else { return };
    let Ok(decode::Decoded { text, .. }) = decode(bytes.into()) else { return };
    comparable(&straighten(&text));
    let reading = &READINGS[usize::from(*parameters) % READINGS.len()];
    let format = Format::ALL.get(usize::from(*format) % (2 * Format::ALL.len())).copied();
    for entry in read(&text, format.unwrap_or_else(|| detect(&text, "", reading)), reading) {
        let before = text.get(..entry.place.bytes.start).filter(|_| text.get(entry.place.bytes.clone()).is_some());
        assert_eq!(before.map(|before| before.matches('\n').count() + 1), Some(entry.place.line.max(1)));
        assert!(entry.is_bad() || (0..reading.named).all(|at| entry.parts.iter().any(|part| part.target == at)));
        assert!(entry.parts.iter().flat_map(|part| part.spelt_at.clone()).all(|bytes| text.get(bytes).is_some()));
    }
}

fn readings() -> Vec<Reading> {
    let picture = |text: &str| Parameter::like(example(text));
    let digits = Some((0..10).map(Value::Int).chain([Value::text(".")]).collect());
    let pairs = Parameter::like(Value::list([Value::pair(Value::Int(1), Value::Int(2))]));
    let programs = [
        vec![picture("12./..3/4.5")],
        vec![picture("1 10/. 2")],
        vec![picture("ab.c")],
        vec![Parameter { allowed: digits, ..picture(&["12.4.6"; 6].join("/")) }],
        vec![Parameter { symbols: Symbols::Chars, ..picture("####/#@$#/####") }],
        vec![picture("12/3."), picture("aa/bb")],
        vec![Parameter::like(Value::Int(1))],
        vec![Parameter::like(Value::text("a"))],
        vec![pairs.clone()],
        vec![pairs.clone(), pairs],
        vec![Parameter { allowed: Some(Vec::new()), ..picture("1.") }],
        vec![Parameter::like(Value::Int(1)), picture("12/3.")],
    ];
    let mut readings = Vec::new();
    for parameters in programs {
        let targets = Vec::from_iter(["a", "b"].iter().zip(parameters).map(|(name, own)| Target::new(name, own)));
        let ways = [(targets.len(), Wanted::One), (targets.len(), Wanted::Many), (0, Wanted::Many)];
        readings.extend(ways.map(|(named, wanted)| Reading { targets: targets.clone(), named, wanted, title: None }));
    }
    readings
}

/// A picture with `/` between its rows, and spaces between its symbols if any is long.
pub fn example(text: &str) -> Value {
    let symbols: Vec<Value> = match text.contains(' ') {
        true => text.split([' ', '/']).map(Value::text).collect(),
        false => text.matches(|c| c != '/').map(Value::text).collect(),
    };
    let rows = text.split('/').count();
    Value::Picture(Picture { rows, cols: symbols.len() / rows, layers: 1, symbols: symbols.into() }.into())
}
