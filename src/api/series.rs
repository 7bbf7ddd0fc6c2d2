//! The runs that `--each` asks for.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::collection::{Collection, Setup};
use super::{Inputs, ParamArg, Puzzle};
use crate::compile::SettingValue;
use crate::control::Halt;
use crate::diagnostic::{Diagnostic, Span};
use crate::input::{Wanted, typed};
use crate::model::Value;
use crate::runtime::{Warn, Watch};

/// Every combination of the items of the `--each` flags, the last flag changing fastest. With none, one run.
pub struct Series {
    base: Inputs,
    axes: Vec<Axis>,
    pub count: usize,
}

enum Axis {
    Values {
        name: String,
        values: Vec<Value>,
    },
    /// Its entries are not kept, but read again as their runs come up.
    Entries {
        collection: Collection,
        last_line: usize,
    },
}

/// One run of a series.
#[derive(Clone, Default)]
pub struct SeriesItem {
    pub index: usize,
    pub inputs: Inputs,
    /// What tells it from the others: for each `--each`, the value or the line.
    pub keys: Vec<String>,
    pub line: Option<usize>,
}

type Items<'a> = Box<dyn Iterator<Item = SeriesItem> + Send + 'a>;

impl Axis {
    /// The axis, and how many items it has.
    fn read(arg: &ParamArg, setup: &Setup) -> Result<(Self, usize), Halt> {
        let Some((name, text)) = arg.as_plain(setup.program, setup.control) else {
            let collection = Collection::open(arg, Wanted::Many, setup)?;
            let (count, _, last) = collection.survey(setup.control)?;
            return Ok((Self::Entries { collection, last_line: last.place.line }, count));
        };
        let list = typed(&format!("--each {name}"), text)?;
        let values = setup.program.items(name, list.clone(), setup.request, setup.control).map_err(with_example)?;
        match values.len() {
            0 => Err(Diagnostic::error("there is nothing to run").label(&Span::whole(&list), "empty").into()),
            count => Ok((Self::Values { name: name.into(), values }, count)),
        }
    }

    /// `base` with each of the items.
    fn extend(&self, base: SeriesItem) -> Items<'_> {
        match self {
            Self::Values { name, values } => Box::new(values.iter().map(move |value| {
                let mut item = base.clone();
                item.keys.push(value.to_string());
                item.inputs.set(name, SettingValue::Value(value.clone()));
                item
            })),
            Self::Entries { collection, .. } => Box::new(collection.entries().map(move |entry| {
                let mut item = base.clone();
                item.keys.push(entry.place.line.to_string());
                item.line.get_or_insert(entry.place.line);
                item.inputs.set_entry(collection, entry);
                item
            })),
        }
    }
}

impl Series {
    /// `base` is what the flags in `set` gave.
    pub fn read(
        puzzle: &Puzzle,
        base: Inputs,
        [set, each]: [&[ParamArg]; 2],
        watch: &Watch,
        warn: Warn,
    ) -> Result<Self, Halt> {
        // The timeout is for each run, so not for reading them all.
        let (run, flags) = (watch.start_within(None, None), &set.iter().chain(each).collect_vec());
        let setup = Setup { program: &puzzle.program, request: &base.request, flags, control: &run.control, warn };
        let (axes, counts): (Vec<_>, Vec<_>) =
            each.iter().map(|arg| Axis::read(arg, &setup)).collect::<Result<_, _>>()?;
        let count = counts.into_iter().try_fold(1, usize::checked_mul);
        let base = Inputs { is_one_of_many: count != Some(1), ..base };
        Ok(Self { count: count.ok_or_else(|| Diagnostic::error("there are too many runs"))?, base, axes })
    }

    /// What every run is given.
    pub fn base(&self) -> &Inputs {
        &self.base
    }

    /// How many settings every run has, before its own.
    pub fn shared_settings(&self) -> usize {
        self.base.request.settings.len()
    }

    /// Whether there is one `--each`, over whole numbers.
    pub fn is_sequence(&self) -> bool {
        let is_number = |value: &Value| matches!(value, Value::Int(_));
        matches!(&self.axes[..], [Axis::Values { values, .. }] if values.iter().all(is_number))
    }

    /// The parameter and its last value, if there is one `--each`, over rising whole numbers.
    pub fn rising(&self) -> Option<(&str, i64)> {
        let [Axis::Values { name, values }] = &self.axes[..] else { return None };
        let rises = |pair: &[Value]| matches!(pair, [Value::Int(a), Value::Int(b)] if a < b);
        if let Value::Int(last) = values.last()? { values.windows(2).all(rises).then_some((name, *last)) } else { None }
    }

    /// Whether the first `--each` counts upwards in steps of one.
    pub fn is_consecutive(&self) -> bool {
        let follows = |pair: &[Value]| matches!(pair, [Value::Int(a), Value::Int(b)] if a.checked_add(1) == Some(*b));
        matches!(self.axes.first(), Some(Axis::Values { values, .. }) if values.windows(2).all(follows))
    }

    /// For each `--each`, a title for its keys and the width of the widest.
    pub fn columns(&self) -> Vec<(&str, usize)> {
        let widest = |values: &[Value]| values.iter().map(|value| value.to_string().width()).max().unwrap_or(0);
        let columns = self.axes.iter().map(|axis| match axis {
            Axis::Values { name, values } => (name.as_str(), widest(values)),
            Axis::Entries { last_line, .. } => ("line", last_line.to_string().len()),
        });
        columns.collect()
    }

    /// For a message on one run: the values that lists gave it, as in "with n = 0: ".
    pub fn circumstances(&self, item: &SeriesItem) -> String {
        let said = |(axis, key): (&Axis, &String)| match axis {
            Axis::Values { name, .. } => format!("with {name} = {key}: "),
            Axis::Entries { .. } => String::new(),
        };
        self.axes.iter().zip(&item.keys).map(said).collect()
    }

    pub fn items(&self) -> impl Iterator<Item = SeriesItem> + Send {
        let base: Items = Box::new(std::iter::once(SeriesItem { inputs: self.base.clone(), ..SeriesItem::default() }));
        let all = self.axes.iter().fold(base, |items, axis| Box::new(items.flat_map(|item| axis.extend(item))));
        all.enumerate().map(|(index, item)| SeriesItem { index, ..item })
    }
}

/// Adds to a mistake in the list of an `--each` what such a list looks like.
fn with_example(failure: Halt) -> Halt {
    let Halt::Errors(errors) = failure else { return failure };
    let example = |error: Diagnostic| match error.hint {
        Some(_) => error,
        None => error.hint("`--each` takes a range such as `4..6`, a list such as `[4, 5, 6]`, or `@` and a file"),
    };
    errors.into_iter().map(example).collect_vec().into()
}
