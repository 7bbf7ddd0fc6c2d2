//! Panels, and the page that lays them out under a title.

use super::figures::{escape, short, text, text_width};
use super::{FAINT_INK, INK};
use crate::model::Point;
use crate::report::words::clip;

pub const MARGIN: f64 = 24.0;
pub const GAP: f64 = 18.0;
pub const CAPTION_SIZE: f64 = 12.0;
const SHEET_WIDTH: f64 = 1000.0;

pub struct Panel {
    /// Its top left corner, in the coordinates of its body.
    pub origin: Point,
    pub width: f64,
    pub height: f64,
    pub body: String,
    pub caption: String,
}

impl Panel {
    pub fn new(width: f64, height: f64, body: String) -> Self {
        Self { origin: (0.0, 0.0), width, height, body, caption: String::new() }
    }

    /// With another to its right, at the height of its middle.
    pub fn beside(self, other: Panel) -> Self {
        let (left, height) = (self.origin.0 + self.width + 1.5 * GAP, self.height.max(other.height));
        let top = |panel: &Panel| self.origin.1 + (self.height - panel.height) / 2.0;
        let (x, y) = (short(left - other.origin.0), short(top(&other) - other.origin.1));
        let body = format!("{}<g transform=\"translate({x} {y})\">\n{}</g>\n", self.body, other.body);
        let origin = (self.origin.0, top(&self).min(top(&other)));
        Self { origin, ..Self::new(self.width + 1.5 * GAP + other.width, height, body) }
    }

    pub fn captioned(self, caption: impl ToString) -> Self {
        Self { caption: caption.to_string(), ..self }
    }
}

/// A title, and under it sections of panels.
pub struct Page {
    title: String,
    pub body: String,
    pub width: f64,
    pub height: f64,
}

impl Page {
    pub fn new(title: Option<&str>, answer: &str) -> Self {
        let mut page = Self { body: String::new(), title: title.unwrap_or(answer).into(), width: 0.0, height: MARGIN };
        if let Some(title) = title {
            page.write(title, 20.0, &format!(r#"font-weight="bold" fill="{INK}""#));
        }
        page.write(answer, 14.0, &format!(r#"fill="{FAINT_INK}""#));
        page
    }

    pub fn write(&mut self, words: &str, size: f64, style: &str) {
        let words = clip(words, 200);
        self.body += &text((MARGIN, self.height + size), size, style, &words);
        self.width = self.width.max(text_width(&words, size));
        self.height += 1.45 * size;
    }

    pub fn add_heading(&mut self, heading: &str) {
        if !heading.is_empty() {
            self.height += GAP / 2.0;
            self.write(heading, 14.0, &format!(r#"font-weight="bold" fill="{INK}""#));
        }
    }

    /// Lays the panels out in rows, at a scale that keeps the page a sensible width.
    pub fn add(&mut self, heading: &str, panels: &[Panel]) {
        if panels.is_empty() {
            return;
        }
        self.add_heading(heading);
        self.height += GAP / 2.0;
        let largest = |size: &dyn Fn(&Panel) -> f64| panels.iter().map(size).fold(0.0, f64::max);
        let (width, height) = (largest(&|panel| panel.width), largest(&|panel| panel.height));
        let caption_width = largest(&|panel| text_width(&clip(&panel.caption, 40), CAPTION_SIZE));
        let caption_height = if caption_width > 0.0 { 1.6 * CAPTION_SIZE } else { 0.0 };

        let landscape = (panels.len() as f64 * 1.5 * height / width).sqrt();
        let most_across = landscape.max(SHEET_WIDTH / (width + GAP)).min(1.2 * SHEET_WIDTH / (caption_width + GAP));
        let across = panels.len().div_ceil(panels.len().div_ceil((most_across as usize).max(1)));
        let scale = ((SHEET_WIDTH / across as f64 - GAP) / width).clamp(0.4, 1.0);
        let pitch = ((width * scale).max(caption_width) + GAP).ceil();
        for row in panels.chunks(across) {
            let row_height = row.iter().map(|panel| panel.height * scale).fold(0.0, f64::max).ceil();
            for (panel, place) in row.iter().zip(0..) {
                let middle = MARGIN + f64::from(place) * pitch + (pitch - GAP) / 2.0;
                let (left, top) = ((middle - panel.width * scale / 2.0).round(), self.height.round());
                let (x, y) = ((left - panel.origin.0 * scale).round(), (top - panel.origin.1 * scale).round());
                self.body += &format!("<g transform=\"translate({x} {y}) scale({scale:.3})\">\n{}</g>\n", panel.body);
                let style = format!(r#"text-anchor="middle" fill="{FAINT_INK}""#);
                let under = (middle, top + row_height + 1.3 * CAPTION_SIZE);
                self.body += &text(under, CAPTION_SIZE, &style, &clip(&panel.caption, 40));
            }
            self.height += row_height + caption_height + GAP * 0.75;
        }
        self.width = self.width.max(across as f64 * pitch - GAP);
    }

    pub fn finish(self) -> String {
        let size = ((self.width + 2.0 * MARGIN).ceil(), (self.height + MARGIN / 2.0).ceil());
        document(&self.title, size, &self.body)
    }
}

pub fn document(title: &str, (width, height): Point, body: &str) -> String {
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif">
<title>{}</title>
<rect width="100%" height="100%" fill="#fff"/>
{body}</svg>
"##,
        escape(title)
    )
}
