//! The codes in which the body of a URL packs a sequence of clues.
//!
//! pzprjs passes over what it cannot read, and takes a short body as ending in blanks. Here both are errors, since a
//! URL that was cut off would be another puzzle.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clue {
    Blank,
    /// A question mark.
    Unknown,
    Number(u32),
}

#[derive(Clone, Copy)]
pub enum Code {
    /// A hexadecimal digit, or a mark and several; `g` to `z` are 1 to 20 blanks.
    Hex,
    /// 0 to 4, plus 5 for each of up to two blanks that follow; `g` to `z` are 1 to 20 blanks.
    Small,
    /// Three values to a digit of base 27.
    Ternary,
    /// Five values to a digit of base 32.
    Bits,
    /// `0` to `h` are a 1 and then 0 to 17 blanks; `i` to `z` are 1 to 18 blanks.
    Gaps,
    /// A digit of base 36, or `-` and two; `.` is a blank.
    Base36,
}

/// For each mark of a large number: how many hexadecimal digits follow, and what is added to them.
const LARGE_NUMBERS: [(char, usize, u32); 7] =
    [('-', 2, 0), ('+', 3, 0), ('=', 3, 4096), ('%', 3, 8192), ('@', 3, 8192), ('*', 4, 12240), ('$', 5, 77776)];

pub struct Body<'a> {
    rest: &'a str,
}

type Read<T> = Result<T, String>;

impl<'a> Body<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text }
    }

    /// Whether the part before the next `/` is used up.
    pub fn is_at_break(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with('/')
    }

    /// A full stop may end the sentence that the URL stands in.
    pub fn finish(self) -> Read<()> {
        let is_over = self.rest.trim_end_matches('.').trim_matches('/').is_empty();
        if is_over { Ok(()) } else { Err(Self::too_long()) }
    }

    pub fn too_long() -> String {
        "this URL holds more than its grid has room for".into()
    }

    pub fn stray(c: char) -> String {
        format!("`{c}` has no meaning at its place in this URL")
    }

    /// Up to the next `/`, which is passed.
    pub fn field(&mut self) -> &'a str {
        let field;
        (field, self.rest) = self.rest.split_once('/').unwrap_or((self.rest, ""));
        field
    }

    pub fn next(&mut self) -> Read<char> {
        let c = self.rest.chars().next().filter(|&c| c != '/').ok_or("this URL ends too soon; was it cut off?")?;
        self.rest = &self.rest[c.len_utf8()..];
        Ok(c)
    }

    fn digit(&mut self, base: u32) -> Read<u32> {
        let c = self.next()?;
        c.to_digit(base).filter(|_| !c.is_ascii_uppercase()).ok_or_else(|| Self::stray(c))
    }

    pub fn number(&mut self, base: u32, digits: usize) -> Read<u32> {
        (0..digits).try_fold(0, |number, _| self.digit(base).map(|digit| base * number + digit))
    }

    /// Passes this character, if it comes next.
    pub fn skip(&mut self, c: char) -> bool {
        self.rest.strip_prefix(c).map(|rest| self.rest = rest).is_some()
    }

    pub fn clues(&mut self, code: Code, count: usize) -> Read<Vec<Clue>> {
        let mut clues = Vec::new();
        while clues.len() < count {
            let blanks = self.step(code, &mut clues)?;
            clues.extend(std::iter::repeat_n(Clue::Blank, blanks as usize));
        }
        // The last digit of a packed code may reach past the end, but only with nothing.
        let slack = if matches!(code, Code::Hex | Code::Gaps | Code::Base36) { 0 } else { 4 };
        let over = clues.split_off(count);
        if over.len() > slack || over.iter().any(|clue| !matches!(clue, Clue::Blank | Clue::Number(0))) {
            return Err(Self::too_long());
        }
        Ok(clues)
    }

    /// Adds the clues of the next character or number, and returns how many blanks follow them.
    fn step(&mut self, code: Code, clues: &mut Vec<Clue>) -> Read<u32> {
        let mut unpack = |digit: u32, base: u32, places: u32| {
            clues.extend((0..places).rev().map(|place| Clue::Number(digit / base.pow(place) % base)));
            0
        };
        let first = self.rest.chars().next();
        let large = LARGE_NUMBERS.iter().find(|(mark, ..)| Some(*mark) == first);
        let (clue, blanks) = match (code, first, large) {
            (Code::Ternary, ..) => return Ok(unpack(self.digit(27)?, 3, 3)),
            (Code::Bits, ..) => return Ok(unpack(self.digit(32)?, 2, 5)),
            (Code::Hex | Code::Small, Some('.'), _) => (self.next().map(|_| Clue::Unknown)?, 0),
            (Code::Hex, _, Some(&(_, digits, offset))) => {
                self.next()?;
                (Clue::Number(self.number(16, digits)? + offset), 0)
            }
            (Code::Base36, Some('.'), _) => (self.next().map(|_| Clue::Blank)?, 0),
            (Code::Base36, Some('%' | '@'), _) => (self.next().map(|_| Clue::Unknown)?, 0),
            (Code::Base36, ..) => {
                let digits = if self.skip('-') { 2 } else { 1 };
                (Clue::Number(self.number(36, digits)?), 0)
            }
            _ => match (code, self.digit(36)?) {
                (Code::Gaps, digit @ ..18) => (Clue::Number(1), digit),
                (Code::Gaps, digit) => (Clue::Blank, digit - 18),
                (_, digit @ 16..) => (Clue::Blank, digit - 16),
                (Code::Small, 15) => return Err(Self::stray('f')),
                (Code::Small, digit) => (Clue::Number(digit % 5), digit / 5),
                (_, digit) => (Clue::Number(digit), 0),
            },
        };
        clues.push(clue);
        Ok(blanks)
    }
}
