//! `puz lsp`: the Language Server Protocol on standard input and output, over `api::editor`.
//!
//! Requests are answered at once. Compiling may take long, so a `Checker` does that on a thread of its own.

mod checker;
mod requests;
mod workspace;

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use lsp_server::{Connection, ErrorCode, Message, Notification, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument, Notification as _,
};
use lsp_types::{
    CompletionOptions, DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, OneOf,
    RenameOptions, ServerCapabilities, TextDocumentSyncKind, Url,
};
use serde_json::{from_value, json};

use self::checker::Checker;
use self::workspace::Workspace;
use super::exit::Exit;
use crate::control::{Control, Stop};
use crate::diagnostic::{Diagnostic, error};
use crate::runtime::with_ample_stack;

pub fn serve() -> Result<Exit, Diagnostic> {
    let (connection, threads) = Connection::stdio();
    let broke_off = |why: &dyn std::fmt::Display| error!("the editor broke the protocol: {why}");
    let exit = with_ample_stack(move || converse(&connection))?.map_err(|why| broke_off(&why))?;
    threads.join().map_err(|why| broke_off(&why))?;
    Ok(exit)
}

fn converse(connection: &Connection) -> Result<Exit, lsp_server::ProtocolError> {
    let greeting = connection.initialize(json!(capabilities()))?;
    let root = from_value::<Url>(greeting["rootUri"].clone()).ok().and_then(|root| root.to_file_path().ok());
    let (mut workspace, sender) = (Workspace::new(root), connection.sender.clone());
    let mut checker = Checker::start(move |message| drop(sender.send(message)));
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => return Ok(Exit::Answer),
            Message::Request(request) => {
                let response = match requests::answer(&request.method, request.params, &workspace) {
                    Some(Ok(result)) => Response::new_ok(request.id, result),
                    Some(Err(why)) => Response::new_err(request.id, ErrorCode::RequestFailed as i32, why),
                    None => Response::new_err(request.id, ErrorCode::MethodNotFound as i32, request.method),
                };
                connection.sender.send(response.into()).ok();
            }
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) => {
                if let Some(changed) = take_note(notification, &mut workspace) {
                    checker.check(workspace.clone(), changed);
                }
            }
            Message::Response(_) => {}
        }
    }
    // The protocol asks for this status where no `shutdown` came first.
    Ok(Exit::Negative)
}

/// For work that stops itself after so long.
fn within(time: Duration) -> Arc<Control> {
    Arc::new_cyclic(|this: &Weak<Control>| {
        let (this, began) = (this.clone(), Instant::now());
        let poll = move || this.upgrade().filter(|_| began.elapsed() > time).map_or((), |it| it.stop(Stop::Timeout));
        Control::default().polling(poll)
    })
}

fn capabilities() -> ServerCapabilities {
    ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncKind::FULL.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions { trigger_characters: Some(vec![".".into()]), ..<_>::default() }),
        definition_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: <_>::default(),
        })),
        document_formatting_provider: Some(OneOf::Left(true)),
        ..<_>::default()
    }
}

/// Gives the document that has changed, if one has.
fn take_note(Notification { method, params }: Notification, workspace: &mut Workspace) -> Option<Url> {
    let (uri, state) = match method.as_str() {
        DidOpenTextDocument::METHOD => {
            let opened = from_value::<DidOpenTextDocumentParams>(params).ok()?.text_document;
            (opened.uri, Some((opened.version, opened.text)))
        }
        DidChangeTextDocument::METHOD => {
            let mut changed = from_value::<DidChangeTextDocumentParams>(params).ok()?;
            (changed.text_document.uri, Some((changed.text_document.version, changed.content_changes.pop()?.text)))
        }
        DidCloseTextDocument::METHOD => {
            (from_value::<DidCloseTextDocumentParams>(params).ok()?.text_document.uri, None)
        }
        DidSaveTextDocument::METHOD => return from_value(params["textDocument"]["uri"].clone()).ok(),
        _ => return None,
    };
    workspace.update(&uri, state);
    Some(uri)
}
