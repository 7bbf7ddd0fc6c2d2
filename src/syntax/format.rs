//! The one style. Lines break where the author broke them; spaces, indents and blank lines are puz's own.
//!
//! The grammar tells each token's role, and reads the result again, so that no meaning can change unseen.

use std::sync::Arc;

use itertools::Itertools;

use super::grammar::{Match, Rule};
use super::tokens::{self, Kind, Token, tokenize};
use super::{layout, parse, parse_file};
use crate::diagnostic::{Diagnostic, Source};

const INDENT: &str = "  ";

/// A token, and its place in the grammar's tree.
struct Word<'a> {
    token: Token<'a>,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
struct Role {
    rule: Rule,
    parent: Rule,
    /// How many matches have begun or ended in its declaration so far.
    events: usize,
    starts_declaration: bool,
    starts_statement: bool,
}

/// An error for each declaration that cannot be read.
pub fn format(source: &Arc<Source>) -> Result<String, Vec<Diagnostic>> {
    let tree = parse_file(source);
    if !tree.errors.is_empty() {
        return Err(tree.errors);
    }
    let before = words(source).map_err(|error| vec![error])?;
    let formatted = Source::new(&source.name, Writer::default().write(&source.text, &before));
    let is_same = |after: Vec<Word>| before.iter().map(Word::meaning).eq(after.iter().map(Word::meaning));
    let comments = |source: &Arc<Source>| {
        tokens::comments(source, &tokenize(&source.text)).iter().map(|it| it.text().trim_end().to_owned()).collect_vec()
    };
    match words(&formatted).is_ok_and(is_same) && comments(source) == comments(&formatted) {
        true => Ok(formatted.text.clone()),
        false => Err(vec![
            Diagnostic::error(format!("to format {} would change it in more than its layout", source.name))
                .hint("this is a bug in puz, not in your file; please report it"),
        ]),
    }
}

fn words(source: &Arc<Source>) -> Result<Vec<Word<'_>>, Diagnostic> {
    let mut words = Vec::new();
    for tokens in layout::declarations(&tokenize(&source.text)) {
        let events = parse(source, tokens, Rule::whole_declaration, |found| Ok(events(found)))?;
        let (mut events, mut open, mut count) = (events.into_iter().peekable(), Vec::new(), 0);
        for (at, &token) in tokens.iter().enumerate() {
            let mut starts_statement = false;
            for (_, rule) in events.peeking_take_while(|(place, _)| *place <= token.start) {
                count += 1;
                starts_statement |= rule == Some(Rule::statement);
                match rule {
                    Some(rule) => open.push(rule),
                    None => drop(open.pop()),
                }
            }
            let [rule, parent] = [0, 1].map(|up| open.iter().copied().nth_back(up).unwrap_or(Rule::EOI));
            let role = Role { rule, parent, events: count, starts_declaration: at == 0, starts_statement };
            words.push(Word { token, role });
        }
    }
    Ok(words)
}

/// Where each match begins, with its rule, and where each ends.
fn events(found: &Match) -> Vec<(usize, Option<Rule>)> {
    let event = |event| match event {
        pest::Token::Start { rule, pos } => (found.offset + pos.pos(), Some(rule)),
        pest::Token::End { pos, .. } => (found.offset + pos.pos(), None),
    };
    found.pair.clone().tokens().map(event).collect()
}

impl<'a> Word<'a> {
    fn meaning(&self) -> (&'a str, Role) {
        (self.token.text, self.role)
    }

    fn is(&self, text: &str) -> bool {
        self.token.text == text
    }

    /// Whether no space parts it from the word before.
    fn clings_to(&self, last: &Word) -> bool {
        let is_tight = |word: &Word| word.is(".") || word.is("..") || word.role.rule == Rule::denominator;
        match (last.token.text, self.token.text) {
            ("(" | "[" | "@", _) | (_, ")" | "]" | "," | ":") | ("{", "}") => true,
            // A minus sign that touched a digit would become part of the number.
            ("-", _) if last.role.rule == Rule::negate => {
                self.token.kind != Kind::Number || last.token.end() == self.token.start
            }
            ("-", _) if last.role.rule == Rule::number => true,
            _ if is_tight(last) || is_tight(self) => true,
            ("require" | "remove", "(") if last.role.parent == Rule::call_statement => false,
            (_, "(" | "[") => !matches!(self.role.parent, Rule::list | Rule::parentheses | Rule::pattern),
            _ => false,
        }
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    /// Of the line at hand, and of the statement or declaration that it belongs to.
    indent: usize,
    statement_indent: usize,
    open: Vec<Bracket>,
    /// Of the last block that was closed.
    was_tall: bool,
}

#[derive(Clone, Copy)]
struct Bracket {
    /// That of its closer, where that starts a line.
    indent: usize,
    is_block: bool,
    /// A block that does not fit on one line has its braces on others than its statements.
    is_tall: bool,
}

impl Writer {
    fn write(mut self, text: &str, words: &[Word]) -> String {
        let mut last: Option<&Word> = None;
        for (at, word) in words.iter().enumerate() {
            let gap = &text[last.map_or(0, |last| last.token.end())..word.token.start];
            match last.filter(|last| !self.breaks(last, word, gap)) {
                Some(last) => self.text += if word.clings_to(last) { "" } else { " " },
                None => {
                    self.indent = self.indent_of(word);
                    let after_opener = last.is_some_and(|last| last.token.is_opener());
                    let may_part = [!after_opener, !word.token.is_closer() && word.token.kind != Kind::Row];
                    self.end_line(gap, self.indent + usize::from(word.token.is_closer()), may_part);
                    self.text += &INDENT.repeat(self.indent);
                }
            }
            self.text += word.token.text;
            self.track(&words[at..]);
            last = Some(word);
        }
        self.end_line(&text[last.map_or(0, |last| last.token.end())..], 0, [true, false]);
        self.text
    }

    fn breaks(&self, last: &Word, word: &Word, gap: &str) -> bool {
        let follows_at_once = word.is("{") || word.is(",") || word.is("else") && last.is("}") && self.was_tall;
        let is_held_apart = gap.contains("//") || last.token.kind == Kind::Row;
        let is_at_a_brace = (last.is("{") || word.is("}")) && self.open.last().is_some_and(|block| block.is_tall);
        is_at_a_brace || word.token.starts_line() && (!follows_at_once || is_held_apart)
    }

    fn indent_of(&self, word: &Word) -> usize {
        match self.open.last() {
            _ if word.role.starts_declaration => 0,
            Some(bracket) if word.token.is_closer() => bracket.indent,
            Some(bracket) if !bracket.is_block || word.role.starts_statement => bracket.indent + 1,
            _ if word.is("else") && word.role.parent == Rule::if_statement => self.statement_indent,
            _ => self.statement_indent + 1,
        }
    }

    /// Follows the first of the words into or out of its bracket.
    fn track(&mut self, words: &[Word]) {
        let word = &words[0];
        if word.role.starts_declaration || word.role.starts_statement {
            self.statement_indent = self.indent;
        }
        if word.token.is_opener() {
            let (is_block, mut depth) = (word.is("{"), 0);
            let mut inside = words[1..].iter().take_while_inclusive(|word| {
                depth += i32::from(word.is("{")) - i32::from(word.is("}"));
                depth >= 0
            });
            let is_tall = is_block && inside.any(|word| word.token.starts_line());
            self.open.push(Bracket {
                indent: if is_block { self.statement_indent } else { self.indent },
                is_block,
                is_tall,
            });
        } else if let Some(block) = self.open.pop_if(|_| word.token.is_closer()).filter(|it| it.is_block) {
            (self.statement_indent, self.was_tall) = (block.indent, block.is_tall);
        }
    }

    /// Writes the comments of the gap between two tokens. `may_part` tells whether a blank line may come first, and last.
    fn end_line(&mut self, gap: &str, indent: usize, may_part: [bool; 2]) {
        let mut lines = gap.split('\n').map(str::trim).collect_vec();
        if !self.text.is_empty() {
            let trailing = lines.remove(0);
            self.text.extend([if trailing.is_empty() { "" } else { " " }, trailing, "\n"]);
        }
        // The next token's own line is no blank one.
        lines.pop_if(|last| last.is_empty());
        let (mut may_be_blank, mut is_blank) = (may_part[0] && !self.text.is_empty(), false);
        for line in lines {
            if !line.is_empty() {
                self.text.extend([if is_blank { "\n" } else { "" }, &INDENT.repeat(indent), line, "\n"]);
                may_be_blank = true;
            }
            is_blank = line.is_empty() && may_be_blank;
        }
        self.text += if is_blank && may_part[1] { "\n" } else { "" };
    }
}
