//! Bar charts and curves.

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::Signed;

use super::{BLUE, FAINT_INK, GRID, INK, Panel, Point, RED, lines, rectangle, text, text_width};
use crate::model::FitnessPoint;
use crate::report::words::thousands;

const SIZE: Point = (680.0, 340.0);
const LEFT: f64 = 72.0;
const RIGHT: f64 = SIZE.0 - 24.0;
const TOP: f64 = 28.0;
const BOTTOM: f64 = SIZE.1 - 44.0;

/// Longer numbers are plotted in units of a power of ten.
const MOST_DIGITS: usize = 7;

/// `titles` are those of the keys and of the counts. If there are `names`, the keys are their places.
pub fn bars(bars: &[(i64, BigInt)], names: &[String], titles: (&str, &str)) -> Panel {
    let digits = bars.iter().map(|(_, count)| count.to_string().len()).max().unwrap_or(0);
    let zeros = if digits > MOST_DIGITS { (digits - 2) / 3 * 3 } else { 0 };
    let height = |count: &BigInt| {
        let scaled = format!("{count}e-{zeros}").parse().unwrap_or(0.0);
        if count.is_positive() { f64::MIN_POSITIVE.max(scaled) } else { scaled }
    };
    let raised = |digit: u8| ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'][usize::from(digit - b'0')];
    let power = zeros.to_string().bytes().map(raised).join("");
    let title = if zeros > 0 { format!("{}, in units of 10{power}", titles.1) } else { titles.1.into() };
    chart(&bars.iter().map(|(key, count)| (*key as f64, height(count))).collect_vec(), names, (titles.0, &title))
}

/// The values of a sweep, on a scale of digits if they grow fast.
pub fn sequence(values: &[(i64, BigInt)], axis: &str) -> Panel {
    let digits = values.iter().filter(|(_, value)| value.is_positive()).map(|(_, value)| value.to_string().len());
    let grows_fast = digits.minmax().into_option().is_some_and(|(least, most)| most > least + 3);
    if !grows_fast || values.iter().any(|(_, value)| value.is_negative()) {
        return bars(values, &[], (axis, "value"));
    }
    let logarithm = |value: &BigInt| {
        let digits = value.to_string();
        (format!("0.{digits}").parse::<f64>().unwrap_or(0.0).log10() + digits.len() as f64).max(0.0)
    };
    let points = values.iter().map(|(key, value)| (*key as f64, logarithm(value))).collect_vec();
    chart(&points, &[], (axis, "log10 of the value"))
}

fn chart(bars: &[Point], names: &[String], titles: (&str, &str)) -> Panel {
    let xs = bars.iter().flat_map(|(x, _)| [x - 0.6, x + 0.6]);
    let room = names.iter().map(|name| text_width(name, 12.0)).reduce(f64::max);
    let step = room.map(|room| (room * names.len() as f64 / (RIGHT - LEFT)).ceil());
    let x = Scale::of(xs);
    let axes = Axes {
        x: Scale { step: step.unwrap_or(x.step), ..x },
        y: Scale::of(bars.iter().map(|(_, y)| *y).chain([0.0])).rounded(),
    };
    let width = (axes.place((0.8, 0.0)).0 - axes.place((0.0, 0.0)).0).max(1.0);
    let bar = |&(x, y): &Point| {
        let ((middle, end), (_, base)) = (axes.place((x, y)), axes.place((x, 0.0)));
        // A count that is not 0 stays visible beside far larger ones.
        let height = (base - end).abs().max(if y == 0.0 { 0.0 } else { 1.0 });
        let top = if y < 0.0 { base } else { base - height };
        rectangle((middle - width / 2.0, top), (width, height), &format!(r#"fill="{BLUE}""#))
    };
    axes.panel(titles, names, &bars.iter().map(bar).join(""))
}

pub fn fitness(curve: &[FitnessPoint]) -> Panel {
    let series = |value: fn(&FitnessPoint) -> f64| {
        curve.iter().map(|point| (point.evaluations as f64, value(point))).filter(|(_, y)| y.is_finite()).collect_vec()
    };
    let (best, mean) = (series(|point| point.best), series(|point| point.mean));
    let x = Scale::of(best.iter().map(|(x, _)| *x).chain([0.0]));
    let axes = Axes { x, y: Scale::of(best.iter().chain(&mean).map(|(_, y)| *y)).rounded() };
    let mut marks = String::new();
    for (points, colour, name, left) in [(mean, RED, "mean", RIGHT - 60.0), (best, BLUE, "best", RIGHT - 130.0)] {
        let line = points.iter().chain(points.last()).map(|&point| axes.place(point)).collect_vec();
        let key = vec![(left, 10.0), (left + 18.0, 10.0)];
        marks += &lines([line, key].into_iter().filter(|line| !line.is_empty()), colour, 2.0);
        marks += &text((left + 24.0, 14.0), 12.0, &format!(r#"fill="{INK}""#), name);
    }
    axes.panel(("evaluations", "fitness"), &[], &marks)
}

struct Axes {
    x: Scale,
    y: Scale,
}

#[derive(Clone, Copy)]
struct Scale {
    least: f64,
    most: f64,
    /// Between ticks: 1, 2 or 5 times a power of ten, and never a fraction.
    step: f64,
}

impl Scale {
    fn of(values: impl Iterator<Item = f64>) -> Self {
        let (least, most) = values.minmax().into_option().unwrap_or_default();
        let span = (most - least).max(1.0).max(most.abs() * 1e-9);
        let power = 10f64.powi((span / 8.0).log10().floor() as i32).max(1.0);
        let step = [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|step| span / step <= 8.0);
        Self { least, most: least + span, step: step.unwrap_or(10.0 * power) }
    }

    /// Widened so that it begins and ends at a tick.
    fn rounded(self) -> Self {
        let step = self.step;
        Self { least: (self.least / step).floor() * step, most: (self.most / step).ceil() * step, ..self }
    }

    fn ticks(self) -> impl Iterator<Item = f64> {
        ((self.least / self.step).ceil() as i64..=(self.most / self.step).floor() as i64)
            .map(move |tick| tick as f64 * self.step)
    }

    fn share(self, value: f64) -> f64 {
        (value - self.least) / (self.most - self.least)
    }
}

impl Axes {
    fn place(&self, (x, y): Point) -> Point {
        (LEFT + self.x.share(x) * (RIGHT - LEFT), BOTTOM - self.y.share(y) * (BOTTOM - TOP))
    }

    fn panel(&self, titles: (&str, &str), names: &[String], marks: &str) -> Panel {
        let label = |at: Point, anchor: &str, colour: &str, words: &str| {
            text(at, 12.0, &format!(r#"text-anchor="{anchor}" fill="{colour}""#), words)
        };
        let number = |value: f64| format!("{}{}", if value < 0.0 { "−" } else { "" }, thousands(value.abs() as u64));
        let levels = self.y.ticks().map(|tick| (tick, self.place((0.0, tick)).1)).collect_vec();
        let mut body = lines(levels.iter().map(|&(_, y)| [(LEFT, y), (RIGHT, y)]), GRID, 1.0);
        body.extend(levels.iter().map(|&(tick, y)| label((LEFT - 8.0, y + 4.0), "end", FAINT_INK, &number(tick))));
        for tick in self.x.ticks() {
            let name = names.get(tick as usize).cloned().unwrap_or_else(|| number(tick));
            body += &label((self.place((tick, 0.0)).0, BOTTOM + 18.0), "middle", FAINT_INK, &name);
        }
        body += marks;
        body += &label(((LEFT + RIGHT) / 2.0, BOTTOM + 38.0), "middle", INK, titles.0);
        body += &label((LEFT, 14.0), "start", INK, titles.1);
        Panel::new(SIZE.0, SIZE.1, body)
    }
}
