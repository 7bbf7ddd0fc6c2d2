//! Reads a file, and splices in those that it uses.

use std::sync::Arc;

use ahash::{AHashMap, AHashSet};
use itertools::Itertools;

use super::resolve::Resolver;
use super::{Declaration, Meaning, Mention, Program, Survey, written};
use crate::compile::eval::with_stack;
use crate::compile::{Expectation, Expected, Loader, Request};
use crate::diagnostic::{Diagnostic, Source, Span, error, warning};
use crate::limits;
use crate::model::{Outcome, Status};
use crate::syntax::ast::{Assignment, ExpectedAnswer, Item, ItemKind, Name, Text};
use crate::syntax::{Broken, Tree, parse_file};

struct Splicer<'a> {
    program: Program,
    loader: &'a dyn Loader,
    /// The files being read, outermost first.
    open: Vec<Arc<Source>>,
    seen: Vec<String>,
    /// What each open `use` has yet to bind.
    unbound: Vec<Vec<Assignment>>,
    /// How many files were open at each declaration.
    depths: Vec<usize>,
    moves: AHashMap<Arc<str>, Span>,
    used: AHashSet<usize>,
    expected_params: Vec<Name>,
    errors: Vec<Diagnostic>,
    /// Set when a file could not be read, after which every name may look unknown.
    is_broken: bool,
    /// It goes on even so, for an editor.
    is_lenient: bool,
    mentions: Vec<Mention>,
    comments: Vec<Span>,
    broken: Vec<Broken>,
}

impl Program {
    /// `source` is clean text: no byte-order mark, and lines that end in a bare line feed.
    pub fn load(source: Arc<Source>, loader: &dyn Loader) -> Result<Program, Vec<Diagnostic>> {
        let Survey { program, errors, .. } = Splicer::new(loader, false).read(source);
        if errors.is_empty() { Ok(program) } else { Err(errors) }
    }

    /// The same, but it reads on past what is broken.
    pub fn survey(source: Arc<Source>, loader: &dyn Loader) -> Survey {
        Splicer::new(loader, true).read(source)
    }
}

impl<'a> Splicer<'a> {
    fn new(loader: &'a dyn Loader, is_lenient: bool) -> Self {
        let (program, open, seen, unbound, depths, moves, used) = Default::default();
        let (expected_params, errors, is_broken, mentions, comments, broken) = Default::default();
        Self {
            program,
            loader,
            open,
            seen,
            unbound,
            depths,
            moves,
            used,
            expected_params,
            errors,
            is_broken,
            is_lenient,
            mentions,
            comments,
            broken,
        }
    }

    fn read(mut self, source: Arc<Source>) -> Survey {
        with_stack(|| self.file(source.clone()));
        self.finish(&source);
        let Self { program, errors, mentions, comments, broken, .. } = self;
        Survey { program, errors, mentions, comments, broken: broken.into_iter().map(|broken| broken.span).collect() }
    }

    fn file(&mut self, source: Arc<Source>) {
        let Tree { items, comments, errors, broken } = parse_file(&source);
        let has_broken_use = broken.iter().any(|broken| broken.opening[0] == "use");
        self.is_broken |= has_broken_use || !errors.is_empty() && !self.is_lenient;
        self.errors.extend(errors);
        self.comments.extend(comments);
        self.broken.extend(broken);
        self.seen.push(source.name.clone());
        self.open.push(source);
        let names = items.iter().filter_map(Item::name).cloned().collect_vec();
        let mut declared = 0;
        for item in items {
            if !self.is_broken || self.is_lenient {
                let is_named = item.name().is_some();
                self.item(item, &names[declared..]);
                declared += usize::from(is_named);
            }
        }
        self.open.pop();
    }

    fn item(&mut self, item: Item, ahead: &[Name]) {
        if matches!(item.kind, ItemKind::Expect { .. }) && self.open.len() > 1 {
            return;
        }
        let (bound, domain_varies, start_varies, reads, texts, reads_own_clue) = Default::default();
        let mut declaration = Declaration { item, bound, domain_varies, start_varies, reads, texts, reads_own_clue };
        let mut resolver = Resolver::new(&self.program.declarations, &self.program.scope, ahead);
        resolver.declaration(&mut declaration);
        self.used.extend(&resolver.used);
        (declaration.reads, declaration.texts) = (resolver.used, resolver.texts);
        self.mentions.extend(resolver.mentions);
        self.mentions.extend(declaration.item.own_name().map(|name| Mention::declaring(&name.span)));
        let is_excused = |error: &Diagnostic| {
            let is_blamed = |word: &String| error.labels.first().is_some_and(|label| label.span.text() == word);
            self.is_broken || self.broken.iter().flat_map(|broken| broken.opening.iter().skip(1)).any(is_blamed)
        };
        let errors = resolver.errors.into_iter().filter(|error| !is_excused(error)).collect_vec();
        self.errors.extend(errors);
        if self.program.grid.is_none() && !matches!(declaration.item.kind, ItemKind::Expect { .. }) {
            self.program.early_direction = self.program.early_direction.take().or(resolver.direction);
        }
        match declaration.item.kind {
            ItemKind::Use { path, with } => {
                self.program.passed_on.extend(declaration.reads.iter().map(|&id| (id, declaration.item.span.clone())));
                self.splice(&path, with)
            }
            ItemKind::Expect { answer, with } => self.expect(declaration.item.span, answer, with),
            _ => self.declare(declaration),
        }
    }

    fn declare(&mut self, mut declaration: Declaration) {
        let (id, span) = (self.program.declarations.len(), declaration.item.span.clone());
        match &declaration.item.kind {
            ItemKind::Title(_) => self.stand("puzzle", "titles", &span),
            ItemKind::Query(_) => self.stand("query", "queries", &span),
            ItemKind::Show { .. } => self.stand("show", "`show` lines", &span),
            ItemKind::Annotation(annotation) => {
                let keyword = format!("@{}", annotation.name.text);
                self.stand(&keyword, &format!("`{keyword}` lines"), &span);
            }
            ItemKind::Grid(_) => {
                if let Some(first) = self.program.grid.replace(id) {
                    let first = &self.program.declarations[first].item.span;
                    self.errors.push(twice("the puzzle has two grids", &span, first));
                }
            }
            ItemKind::Start(_) => {
                if let Some(first) = self.program.start.replace(id) {
                    let first = &self.program.declarations[first].item.span;
                    self.errors.push(twice("the puzzle has two starts", &span, first));
                }
            }
            ItemKind::Move(declared) => {
                let Name { text, span, .. } = &declared.name;
                if let Some(first) = self.moves.insert(text.clone(), span.clone()) {
                    self.errors.push(twice(format!("two moves are named `{text}`"), span, &first));
                }
            }
            ItemKind::Param { name, .. } => {
                let given =
                    |with: &mut Vec<Assignment>| with.extract_if(.., |given| given.name.text == name.text).next();
                if let Some(given) = self.unbound.iter_mut().rev().find_map(given) {
                    self.mentions.push(Mention { span: given.name.span, of: Meaning::Declared(name.span.clone()) });
                    declaration.bound = Some(given.value);
                }
            }
            _ => {}
        }
        if let Some(name) = declaration.item.name()
            && let Some(first) = self.program.scope.insert(name.text.clone(), id)
            && let (None, Some(first)) = (&declaration.bound, self.program.declarations[first].item.name())
        {
            let error = twice(format!("`{}` is declared twice", name.text), &name.span, &first.span);
            self.errors.push(match Arc::ptr_eq(&name.span.source, &first.span.source) {
                true => error,
                false => {
                    error.hint("rename one, or give the used file's parameter a value: `use \"...\" with name = ...`")
                }
            });
        }
        self.depths.push(self.open.len());
        self.program.declarations.push(declaration);
    }

    /// A file has one of these, and its own replaces that of a file it uses.
    fn stand(&mut self, keyword: &str, plural: &str, span: &Span) {
        if let Some(&first) = self.program.standing.get(keyword) {
            let first_span = &self.program.declarations[first].item.span;
            if Arc::ptr_eq(&first_span.source, &span.source) {
                self.errors.push(twice(format!("the file has two {plural}"), span, first_span));
            }
            if self.depths[first] < self.open.len() {
                return;
            }
        }
        self.program.standing.insert(keyword.into(), self.program.declarations.len());
    }

    fn splice(&mut self, path: &Text, with: Vec<Assignment>) {
        let fetched = self.fetch(path);
        let file = fetched.iter().map(|source| Meaning::File(Span::whole(source)));
        self.mentions.extend(file.map(|of| Mention { span: path.span.clone(), of }));
        let source = match fetched {
            Ok(source) if with.is_empty() && self.seen.contains(&source.name) => return,
            Ok(source) => source,
            Err(error) => {
                self.errors.push(error);
                self.is_broken = true;
                return;
            }
        };
        let outer = |given: &Assignment| Some((given.name.text.clone(), *self.program.scope.get(&given.name.text)?));
        let (shadowed, first) = (with.iter().filter_map(outer).collect_vec(), self.program.declarations.len());
        self.unbound.push(with);
        self.file(source);
        self.program.scope.extend(shadowed);
        for given in self.unbound.pop().into_iter().flatten().filter(|_| !self.is_broken && self.broken.is_empty()) {
            let params =
                self.program.declarations[first..].iter().filter_map(|declaration| match &declaration.item.kind {
                    ItemKind::Param { name, .. } if declaration.bound.is_none() => Some(&*name.text),
                    _ => None,
                });
            let error = error!("{} has no parameter `{}`", path.text, given.name.text);
            self.errors.push(error.at(&given.name.span).suggest(&given.name.text, params));
        }
    }

    fn fetch(&self, path: &Text) -> Result<Arc<Source>, Diagnostic> {
        limits::USED_FILES.check(self.seen.len(), &path.span)?;
        let source = self.loader.load(&path.span.source, &path.text);
        let source = source.map_err(|why| error!("cannot use {}", path.text).label(&path.span, why))?;
        match self.open.iter().position(|open| open.name == source.name) {
            None => Ok(source),
            Some(first) => {
                let round = self.open[first..].iter().chain([&source]).map(|file| &file.name).join(" uses ");
                Err(Diagnostic::error("a file cannot use itself").label(&path.span, round))
            }
        }
    }

    fn expect(&mut self, span: Span, answer: ExpectedAnswer, with: Vec<Assignment>) {
        let expected = match answer {
            ExpectedAnswer::Number(number) => Expected::Value(number.to_string()),
            ExpectedAnswer::Fraction(above, below) => {
                Expected::Value(Outcome::<()>::ratio(above, below).value_text().unwrap_or_default())
            }
            ExpectedAnswer::Status(word) => match Status::from_name(&word.text) {
                Some(status) => Expected::Status(status),
                None => {
                    let statuses = Status::ALL.map(Status::name);
                    let error = error!("`{}` is not an answer", word.text).at(&word.span);
                    let error = error.hint(format!("expect a number, or one of: {}", statuses.join(", ")));
                    return self.errors.push(error.suggest(&word.text, statuses));
                }
            },
        };
        self.expected_params.extend(with.iter().map(|given| given.name.clone()));
        let request = Request { settings: with.into_iter().map(written).collect(), ..Request::default() };
        self.program.expectations.push(Expectation { span, expected, request });
    }

    fn finish(&mut self, main: &Arc<Source>) {
        for name in &self.expected_params {
            match self.program.param(&name.text) {
                Ok(id) => {
                    let declared =
                        self.program.declarations[id].item.name().map(|it| Meaning::Declared(it.span.clone()));
                    self.mentions.extend(declared.map(|of| Mention { span: name.span.clone(), of }));
                }
                Err(_) if self.is_broken || !self.broken.is_empty() => {}
                Err(mut error) => {
                    error = error.at(&name.span);
                    error.labels.reverse();
                    self.errors.push(error);
                }
            }
        }
        if self.errors.is_empty() && self.program.declarations.is_empty() {
            let error = error!("{} declares nothing", main.name);
            self.errors.push(error.hint("a puzzle needs a `var` or a `piece`"));
        }
        let unused = self.program.kinds().filter(|(id, _)| self.depths[*id] == 1 && !self.used.contains(id));
        let warnings = unused.filter_map(|(id, kind)| {
            let name = self.program.declarations[id].item.name()?;
            let is_helper = matches!(kind, ItemKind::Param { .. } | ItemKind::Let { .. } | ItemKind::Function(_));
            (is_helper && !name.text.starts_with('_')).then(|| warning!("`{}` is never used", name.text).at(&name.span))
        });
        self.program.warnings = warnings.collect();
    }
}

pub(super) fn twice(title: impl Into<String>, second: &Span, first: &Span) -> Diagnostic {
    Diagnostic::error(title).label(second, "the second").label(first, "the first")
}
