//! Puzzles on pages of A4, to be printed, with their solutions on later pages.

use super::{FAINT_INK, GRID, INK, Panel, board, escape, lines, text};
use crate::diagnostic::Diagnostic;
use crate::report::scene::SceneLayout;

/// At 96 to the inch.
const PAGE: (f64, f64) = (793.7, 1122.5);
const MARGIN: f64 = 48.0;
const HEADING: f64 = 40.0;
/// Round a board, and over it for its number.
const PADDING: f64 = 32.0;
/// For puzzles, which need room for a pencil, and for solutions: the least and the most scale.
const SCALES: [[f64; 2]; 2] = [[0.85, 1.5], [0.5, 0.8]];

/// One puzzle of a sheet.
pub struct Exercise {
    unsolved: Panel,
    solved: Panel,
}

impl Exercise {
    pub fn new(layout: &SceneLayout, solution: &[u32]) -> Result<Self, Diagnostic> {
        Ok(Self { unsolved: board::unsolved(layout, Some(solution))?, solved: board::state(layout, solution, &[])? })
    }
}

pub fn sheet(title: Option<&str>, exercises: Vec<Exercise>, has_solutions: bool) -> String {
    let (unsolved, solved): (Vec<_>, Vec<_>) = exercises.into_iter().map(|it| (it.unsolved, it.solved)).unzip();
    let title = title.unwrap_or("Puzzles");
    let mut all = pages(title, &unsolved, SCALES[0]);
    if has_solutions {
        all.extend(pages(&format!("{title}: solutions"), &solved, SCALES[1]));
    }
    let page = |(body, number): (&String, u32)| {
        let fold = lines((number > 0).then_some([(0.0, 0.0), (PAGE.0, 0.0)]), GRID, 1.0);
        format!("<g transform=\"translate(0 {:.1})\">\n{fold}{body}</g>\n", f64::from(number) * PAGE.1)
    };
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="210mm" height="{}mm" viewBox="0 0 {} {:.1}" font-family="Helvetica, Arial, sans-serif">
<title>{}</title>
<style>@page {{ size: A4; margin: 0 }}</style>
<rect width="100%" height="100%" fill="#fff"/>
{}</svg>
"##,
        297 * all.len(),
        PAGE.0,
        PAGE.1 * all.len() as f64,
        escape(title),
        all.iter().zip(0..).map(page).collect::<String>()
    )
}

/// As many to a page as fit at the least scale, and then as large as they can be.
fn pages(heading: &str, panels: &[Panel], [least, most]: [f64; 2]) -> Vec<String> {
    let largest = |size: fn(&Panel) -> f64| panels.iter().map(size).fold(1.0, f64::max);
    let (size, room) =
        ([largest(|it| it.width), largest(|it| it.height)], [PAGE.0 - 2.0 * MARGIN, PAGE.1 - 2.0 * MARGIN - HEADING]);
    let [across, down] = [0, 1].map(|axis| ((room[axis] / (size[axis] * least + PADDING)) as usize).max(1));
    let across = across.min(panels.len().div_ceil(down).max(panels.len().isqrt())).max(1);
    let down = down.min(panels.len().div_ceil(across)).max(1);
    let pitch = [room[0] / across as f64, room[1] / down as f64];
    let scale = [0, 1].map(|axis| (pitch[axis] - PADDING) / size[axis]).into_iter().fold(most, f64::min);
    let page = |(page, own): (usize, &[Panel])| {
        let mut body = text((MARGIN, MARGIN + 16.0), 22.0, &format!(r#"font-weight="bold" fill="{INK}""#), heading);
        for (at, panel) in own.iter().enumerate() {
            let left = MARGIN + (at % across) as f64 * pitch[0] + (pitch[0] - panel.width * scale) / 2.0;
            let top = MARGIN + HEADING + (at / across) as f64 * pitch[1].min(size[1] * scale + 2.0 * PADDING) + PADDING;
            body += &text(
                (left, top - 8.0),
                14.0,
                &format!(r#"fill="{FAINT_INK}""#),
                &(page * across * down + at + 1).to_string(),
            );
            let (x, y) = (left - panel.origin.0 * scale, top - panel.origin.1 * scale);
            body += &format!("<g transform=\"translate({x:.1} {y:.1}) scale({scale:.3})\">\n{}</g>\n", panel.body);
        }
        body
    };
    panels.chunks(across * down).enumerate().map(page).collect()
}
