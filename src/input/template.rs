//! What a parameter's default picture tells about the files that may replace it.
//!
//! No character that the default draws, that `of` lists or that `clues` write is ever taken for a separator, a ruled
//! line or a comment.

use ahash::AHashSet;
use itertools::Itertools;

use super::text::{begins_with_error, length, width};
use crate::compile::{Parameter, UNLIKELY_WIDTH};
use crate::model::Value;

pub const DELIMITERS: [char; 3] = [';', ',', '\t'];

#[derive(Clone)]
pub struct Template {
    /// Those of all layers.
    pub rows: usize,
    pub cols: usize,
    /// Then `//` between rows starts a layer, and no comment.
    pub has_layers: bool,
    /// Every symbol is one character.
    pub is_narrow: bool,
    /// What an empty cell of a spreadsheet stands for.
    pub blank: &'static str,
    /// The character with which every row begins and ends, spaces aside.
    pub wall: Option<char>,
    /// Its size is not the default's, so a line does not take its shape unasked.
    pub is_resized: bool,
    pub has_letters: bool,
    has_words: bool,
    drawn: AHashSet<char>,
    /// The characters of the symbols that `of` lists.
    declared: Option<AHashSet<char>>,
}

impl Template {
    /// `None` unless the default is a picture.
    pub fn of(parameter: &Parameter) -> Option<Self> {
        let Value::Picture(picture) = &parameter.default else { return None };
        let symbols = picture.symbols.iter().map(ToString::to_string).collect_vec();
        let has = |symbol: &str| symbols.iter().any(|own| own == symbol);
        let rows = symbols.chunks(picture.cols.max(1)).map(|row| row.concat().trim().to_owned());
        let ends = rows.flat_map(|row| [row.chars().next(), row.chars().next_back()]).all_equal_value();
        let declared = parameter.allowed.as_ref().map(|symbols| AHashSet::from_iter(symbols.iter().join("").chars()));
        let mut drawn: AHashSet<char> = symbols.iter().flat_map(|symbol| symbol.chars()).collect();
        drawn.extend(parameter.punctuation().chars());
        Some(Self {
            rows: picture.rows * picture.layers,
            has_layers: picture.layers > 1,
            cols: picture.cols,
            is_narrow: symbols.iter().all(|symbol| length(symbol) == 1),
            blank: if has("0") && !has(".") { "0" } else { "." },
            wall: ends.ok().flatten().filter(|&wall| wall != '.' && !wall.is_alphanumeric()),
            is_resized: false,
            has_letters: drawn.iter().any(|c| c.is_alphabetic()),
            has_words: symbols.iter().any(|symbol| symbol.chars().filter(|c| c.is_alphabetic()).count() > 2),
            drawn,
            declared,
        })
    }

    /// For a file that holds pictures of both: this one's size, and the symbols of either.
    pub fn with(mut self, other: Self) -> Self {
        self.is_narrow &= other.is_narrow;
        self.has_letters |= other.has_letters;
        self.has_words |= other.has_words;
        self.has_layers |= other.has_layers;
        self.drawn.extend(other.drawn);
        self.declared = self.declared.zip(other.declared).map(|(own, others)| &own | &others);
        self
    }

    pub fn size(&self) -> usize {
        self.rows * self.cols
    }

    /// Whether a line of `size` symbols might as well be one row of a larger picture.
    pub fn is_small(&self) -> bool {
        self.size() < UNLIKELY_WIDTH
    }

    /// Whether so many symbols could be a picture of this size that has lost or gained some.
    pub fn is_near(&self, count: usize) -> bool {
        count.abs_diff(self.size()) * 4 <= self.size()
    }

    /// If this is a square, another one of `count` symbols. A count that a damaged picture might have gives none.
    pub fn squared(&self, count: usize) -> Option<Self> {
        let side = count.isqrt();
        let fits = self.rows == self.cols
            && self.rows > 1
            && !self.has_layers
            && side >= 3
            && side * side == count
            && !self.is_near(count);
        fits.then(|| Self { rows: side, cols: side, is_resized: true, ..self.clone() })
    }

    pub fn is_declared(&self) -> bool {
        self.declared.is_some()
    }

    /// Whether a symbol might hold this character: a guess from the default, unless `of` lists the symbols.
    pub fn could_show(&self, c: char) -> bool {
        match &self.declared {
            Some(declared) => declared.contains(&c),
            None => self.draws(c) || c == '.' || c.is_ascii_digit() || (self.has_letters && c.is_alphabetic()),
        }
    }

    /// Whether a picture has no blank though the default has, as is the way with a solution.
    pub fn is_filled(&self, picture: &str) -> bool {
        let has_blank = match picture.contains(' ') {
            true => picture.split([' ', '/', '\n']).any(|symbol| symbol == "." || symbol == "0"),
            false => picture.contains(['.', '0']),
        };
        (self.draws('.') || self.draws('0')) && !has_blank
    }

    pub fn draws(&self, c: char) -> bool {
        self.drawn.contains(&c)
    }

    /// Turns full-width digits and dots into plain ones, unless the default draws such characters itself.
    pub fn narrow(&self, text: &mut String) {
        let is_wide = |c: char| matches!(c, '０'..='９' | '．');
        if !text.is_ascii() && text.contains(is_wide) && !self.drawn.iter().copied().any(is_wide) {
            let plain = |c: char| if is_wide(c) { char::from((c as u32 - '．' as u32) as u8 + b'.') } else { c };
            *text = text.chars().map(plain).collect();
        }
    }

    pub fn is_bar(&self, c: char) -> bool {
        matches!(c, '|' | '│' | '┃' | '║') && !self.draws(c)
    }

    pub fn is_delimiter(&self, c: char) -> bool {
        DELIMITERS.contains(&c) && !self.draws(c)
    }

    fn is_comment_mark(&self, c: char) -> bool {
        matches!(c, '#' | ';' | '%') && !self.draws(c)
    }

    /// What stands between the symbols of a picture on one line, or round them.
    pub fn is_gap(&self, c: char) -> bool {
        c == ' '
            || c == '"'
            || self.is_delimiter(c)
            || self.is_bar(c)
            || (matches!(c, '[' | ']' | ':') && !self.draws(c))
    }

    /// A line such as `------+------`.
    pub fn is_rule(&self, line: &str) -> bool {
        let is_dash = |c: char| matches!(c, '-' | '=' | '─' | '━' | '═') && !self.draws(c);
        let is_joint = |c: char| matches!(c, '+' | '|' | '*' | ':' | '.' | '\'' | ' ' | '\t' | '\u{2500}'..='\u{257f}');
        line.chars().all(|c| is_dash(c) || is_joint(c))
            && (line.matches(is_dash).count() >= 3 && line.matches(is_dash).count() > line.matches('.').count())
    }

    /// Whether the line holds a word of a human language.
    pub fn has_prose(&self, line: &str) -> bool {
        let is_word = |run: &str| {
            let is_written = !self.has_letters || run.chars().skip(1).all(char::is_lowercase);
            run.len() >= 3 && is_written && run.chars().filter(|&c| !self.draws(c)).unique().count() >= 2
        };
        line.split(|c: char| !c.is_alphabetic()).any(is_word)
    }

    pub fn is_slashed_comment(&self, line: &str) -> bool {
        line.trim_start().starts_with("//") && !self.draws('/') && !self.parts_layers(line)
    }

    /// Whether a line stands between two layers.
    pub fn parts_layers(&self, line: &str) -> bool {
        self.has_layers && line.trim() == "//"
    }

    /// A comment or a title, whatever stands round it.
    pub fn is_remark(&self, line: &str) -> bool {
        let line = line.trim_start();
        let is_key = |key: &str| key.len() > 1 && key.chars().all(|c| c.is_alphabetic() || matches!(c, ' ' | '-'));
        let cell = line.trim_end_matches(|c| self.is_delimiter(c));
        let is_lone_cell = cell.len() + 1 < line.len() && !cell.contains(DELIMITERS);
        self.is_slashed_comment(line)
            || (line.starts_with("```") && !self.draws('`'))
            || (line.starts_with("sep=") && line.len() == 5)
            || (!self.draws(':') && line.split_once(':').is_some_and(|(key, _)| is_key(key)))
            || (!self.has_words
                && (line.starts_with("# ") || line.starts_with("; ") || is_lone_cell)
                && self.has_prose(line))
    }

    /// A comment or a title, unless it has the form of the rows round it.
    pub fn may_be_remark(&self, line: &str) -> bool {
        self.begins_comment(line) || self.has_prose(line)
    }

    pub fn begins_comment(&self, line: &str) -> bool {
        line.trim_start().starts_with(|c| self.is_comment_mark(c)) && !begins_with_error(line)
    }

    /// Whether a line that `may_be_remark` is rather a row like `typical`, or a mistyped one.
    pub fn resembles(&self, line: &str, typical: &str) -> bool {
        let is_sentence = !self.has_letters && line.contains(char::is_lowercase) && self.has_prose(line);
        let slack = usize::from(!is_sentence);
        match (self.fields(line), self.fields(typical)) {
            (1, 1) => length(line.trim()).abs_diff(length(typical.trim())) <= 2 * slack,
            (1, _) | (_, 1) => false,
            (own, usual) => own.abs_diff(usual) <= slack,
        }
    }

    /// How many words the line has, or cells if it has delimiters.
    pub fn fields(&self, line: &str) -> usize {
        match line.trim().matches(|c| c != '\t' && self.is_delimiter(c)).count() {
            0 => line.split_whitespace().count(),
            delimiters => delimiters + 1,
        }
    }

    /// The line up to a comment that follows a space.
    pub fn less_comment<'a>(&self, line: &'a str) -> &'a str {
        if !line.contains(' ') && !line.contains('\t') {
            return line;
        }
        let begins_comment = |at: &usize| {
            let (before, rest) = line.split_at(*at);
            (rest.starts_with("//") && !self.draws('/') && !self.begins_layer(before, &rest[2..]))
                || (self.begins_comment(rest) && self.has_prose(rest))
        };
        let words = line.match_indices([' ', '\t']).map(|(at, _)| at + 1);
        let starts = words.filter(|&at| line[at..].starts_with(['/', '#', ';', '%']));
        // Only the first may begin a comment, not counting those that part rows and layers.
        let mut starts = starts.filter(|at| !self.has_layers || !line[*at..].starts_with('/') || begins_comment(at));
        line[..starts.next().filter(begins_comment).unwrap_or(line.len())].trim()
    }

    /// Whether what follows a `//` on a line is rows like those before it.
    fn begins_layer(&self, before: &str, after: &str) -> bool {
        let [one, other] = [before, after].map(|rows| rows.split('/').next().unwrap_or_default().trim());
        self.has_layers && (after.contains('/') || width(one) == width(other)) && !self.has_prose(other)
    }
}
