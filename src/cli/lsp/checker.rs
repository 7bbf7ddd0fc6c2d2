//! Compiles the open files after each edit, and publishes their diagnostics. The next edit cancels what is under way.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use itertools::Itertools;
use lsp_server::{Message, Notification};
use lsp_types::notification::{Notification as _, PublishDiagnostics};
use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location, PublishDiagnosticsParams, Range, Url};

use super::within;
use super::workspace::{OpenFile, View, Workspace};
use crate::api::editor::{self, Document};
use crate::control::{Control, MemoryLimit, Stop};
use crate::diagnostic::{Diagnostic, Label, Severity, warning};
use crate::report::verdict;
use crate::runtime::{memory, with_ample_stack};

/// A compilation that takes longer than this is not waited for.
const PROMPT: Duration = Duration::from_millis(35);

pub struct Checker {
    rounds: mpsc::Sender<Round>,
    latest: Arc<Control>,
    memory: Option<MemoryLimit>,
}

struct Round {
    workspace: Workspace,
    changed: Url,
    control: Arc<Control>,
}

impl Checker {
    pub fn start(send: impl Fn(Message) + Send + 'static) -> Self {
        let (rounds, received) = mpsc::channel::<Round>();
        let publish = move |params: PublishDiagnosticsParams| {
            send(Notification::new(PublishDiagnostics::METHOD.into(), params).into())
        };
        thread::spawn(move || with_ample_stack(|| received.iter().for_each(|round| round.run(&publish))));
        let memory = memory::limit(None, 1).map(|bytes| MemoryLimit { bytes, in_use: memory::in_use });
        Self { rounds, latest: Arc::default(), memory }
    }

    pub fn check(&mut self, workspace: Workspace, changed: Url) {
        let control = Arc::new(Control::new(self.memory, None));
        std::mem::replace(&mut self.latest, control.clone()).stop(Stop::Interrupted);
        self.rounds.send(Round { workspace, changed, control }).ok();
    }
}

impl Drop for Checker {
    fn drop(&mut self) {
        self.latest.stop(Stop::Interrupted);
    }
}

impl Round {
    /// The file that changed goes first. The others may use it, or may have been waiting in a round that was cancelled.
    fn run(&self, publish: &impl Fn(PublishDiagnosticsParams)) {
        let (open, view) = (&self.workspace.open, self.workspace.view());
        if !open.values().any(|open| open.uri == self.changed) {
            publish(PublishDiagnosticsParams::new(self.changed.clone(), Vec::new(), None));
        }
        for OpenFile { uri, version, file } in open.values().sorted_by_key(|open| open.uri != self.changed) {
            let tell = |found: Vec<Diagnostic>| {
                let diagnostics = found.iter().map(|diagnostic| translated(diagnostic, uri, &view)).collect();
                publish(PublishDiagnosticsParams::new(uri.clone(), diagnostics, Some(*version)));
            };
            let found = self.control.check().and_then(|()| match file {
                Ok(file) => self.compile(&view.document(file), Some(&tell).filter(|_| *uri == self.changed)),
                Err(error) => Ok(vec![error.clone()]),
            });
            match found {
                Ok(found) => tell(found),
                Err(Stop::Interrupted) => return,
                Err(stop) => tell(vec![warning!("it was not compiled: {}", verdict::why_stopped(stop))]),
            }
        }
    }

    /// If it takes long, `meanwhile` gets what is known, so that mistakes which have been mended do not linger.
    fn compile(
        &self,
        document: &Document,
        meanwhile: Option<&impl Fn(Vec<Diagnostic>)>,
    ) -> Result<Vec<Diagnostic>, Stop> {
        if let Some(tell) = meanwhile {
            match document.diagnostics(&within(PROMPT)) {
                Err(_) => self.control.check().map(|()| tell(document.first_diagnostics()))?,
                found => return found,
            }
        }
        document.diagnostics(&self.control)
    }
}

/// It stands at its first label in this file; one that has none there stands at the top.
fn translated(diagnostic: &Diagnostic, uri: &Url, view: &View) -> lsp_types::Diagnostic {
    let Diagnostic { severity, title, labels, .. } = diagnostic;
    let mut places: Vec<(&Label, Location)> =
        labels.iter().filter_map(|it| Some((it, view.location(&it.span)?))).collect();
    let own = places.iter().position(|(_, place)| place.uri == *uri).map(|at| places.remove(at));
    let message = editor::message(diagnostic, own.as_ref().map(|(label, _)| *label));
    let related = |(label, location): (&Label, Location)| {
        let message = if label.text.is_empty() { title } else { &label.text }.clone();
        DiagnosticRelatedInformation { location, message }
    };
    lsp_types::Diagnostic {
        range: own.map_or(Range::default(), |(_, place)| place.range),
        severity: Some(if *severity == Severity::Error {
            DiagnosticSeverity::ERROR
        } else {
            DiagnosticSeverity::WARNING
        }),
        source: Some("puz".into()),
        message,
        related_information: Some(places.into_iter().map(related).collect()),
        ..<_>::default()
    }
}
