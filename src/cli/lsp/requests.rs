//! Each request of the protocol, put to `api::editor`.

use std::collections::HashMap;
use std::time::Duration;

use lsp_types::request::{Completion, Formatting, GotoDefinition, HoverRequest, PrepareRenameRequest, Rename, Request};
use lsp_types::{
    CompletionItem, CompletionItemKind, DocumentFormattingParams, Documentation, Hover, HoverContents, Location,
    MarkupContent, MarkupKind, RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};
use serde_json::{Value as Json, json};

use super::within;
use super::workspace::{View, Workspace};
use crate::api::editor::{self, Document, NameKind};

/// For the value of a name. The editor waits meanwhile.
const HOVER_TIME: Duration = Duration::from_millis(200);

/// `None` for a method that the server does not have. An error is shown to the user.
pub fn answer(method: &str, params: Json, workspace: &Workspace) -> Option<Result<Json, String>> {
    let view = &workspace.view();
    let at_a_place = |answer: fn(&Document, usize, &View) -> Json| {
        let (document, at) = open(&read(params.clone())?, view)?;
        Ok(answer(&document, at, view))
    };
    Some(match method {
        HoverRequest::METHOD => at_a_place(|document, at, view| json!(hover(document, at, view))),
        Completion::METHOD => {
            at_a_place(|document, at, _| document.completions(at).into_iter().map(|it| json!(item(it))).collect())
        }
        GotoDefinition::METHOD => {
            at_a_place(|document, at, view| json!(document.definition(at).and_then(|it| view.location(&it))))
        }
        PrepareRenameRequest::METHOD => at_a_place(|document, at, view| {
            json!(document.renamable(at).and_then(|it| view.location(&it)).map(|it| it.range))
        }),
        Rename::METHOD => read(params).and_then(|params| rename(params, view)).map(|edit| json!(edit)),
        Formatting::METHOD => read(params).and_then(|params| format(params, view)).map(|edits| json!(edits)),
        _ => return None,
    })
}

fn read<T: serde::de::DeserializeOwned>(params: Json) -> Result<T, String> {
    serde_json::from_value(params).map_err(|error| format!("the request is malformed: {error}"))
}

fn open(place: &TextDocumentPositionParams, view: &View) -> Result<(Document, usize), String> {
    let file = view.file(&place.text_document.uri)?;
    Ok((view.document(&file), file.offset(place.position)))
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

fn hover(document: &Document, at: usize, view: &View) -> Option<Hover> {
    let (name, text) = document.hover(at, &within(HOVER_TIME))?;
    Some(Hover { contents: HoverContents::Markup(markdown(text)), range: view.location(&name).map(|it| it.range) })
}

fn item(editor::Completion { word, kind, detail, about }: editor::Completion) -> CompletionItem {
    let kind = Some(match kind {
        NameKind::Constant => CompletionItemKind::CONSTANT,
        NameKind::Variable => CompletionItemKind::VARIABLE,
        NameKind::Function => CompletionItemKind::FUNCTION,
        NameKind::Piece => CompletionItemKind::CLASS,
        NameKind::Keyword => CompletionItemKind::KEYWORD,
        NameKind::Field => CompletionItemKind::FIELD,
    });
    let documentation = about.map(markdown).map(Documentation::MarkupContent);
    CompletionItem { label: word, kind, detail, documentation, ..<_>::default() }
}

fn rename(params: RenameParams, view: &View) -> Result<WorkspaceEdit, String> {
    let (document, at) = open(&params.text_document_position, view)?;
    let declared_in = document.definition(at).and_then(|name| view.location(&name));
    let users = declared_in.map_or(Vec::new(), |place| view.users(&place.uri));
    let mut changes = HashMap::<_, Vec<_>>::new();
    for edit in editor::rename(&document, at, &params.new_name, &users, view).map_err(|error| error.title)? {
        let Location { uri, range } = view.location(&edit.span).ok_or("a file has gone")?;
        changes.entry(uri).or_default().push(TextEdit::new(range, edit.text));
    }
    Ok(WorkspaceEdit::new(changes))
}

/// A file that does not parse stays as it is. Its diagnostics say why.
fn format(params: DocumentFormattingParams, view: &View) -> Result<Vec<TextEdit>, String> {
    let file = view.file(&params.text_document.uri)?;
    let (old, formatted) = (&file.buffer.text, editor::format(&file.buffer.source).ok());
    let changed = formatted.map(|text| editor::with_line_ends_of(old.as_bytes(), text)).filter(|new| new != old);
    Ok(Vec::from_iter(changed.map(|new| TextEdit::new(file.range_of_text(0..old.len()), new))))
}
