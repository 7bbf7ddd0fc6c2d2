//! What the targets in `fuzz/` call. A fault is a panic.

use std::sync::Arc;

use crate::compile::{Loader, Program, Request};
use crate::control::{Control, Halt};
use crate::diagnostic::{Diagnostic, Source};
use crate::testing::{Author, meaning};
use crate::{report, syntax};

fn draw(diagnostics: &[Diagnostic]) {
    diagnostics.iter().for_each(|diagnostic| assert!(!report::diagnostic(diagnostic, false).is_empty()));
}

fn source(text: &str) -> Arc<Source> {
    Source::new("fuzz.puz", text.replace('\r', ""))
}

/// Any text gives a tree, or errors that can be drawn.
pub fn parser(text: &str) {
    let source = source(text);
    draw(&syntax::parse_file(&source).errors);
    draw(syntax::parse_expression(&source).err().as_slice());
    draw(syntax::parse_query(&source).err().as_slice());
}

/// Any text that parses can be formatted, and has then nothing left to change.
pub fn formatter(text: &str) {
    let Ok(source) = crate::input::typed("fuzz.puz", text) else { return };
    if syntax::parse_file(&source).errors.is_empty() {
        let formatted = syntax::format(&source).unwrap();
        assert_eq!(syntax::format(&Source::new("fuzz.puz", &formatted)).unwrap(), formatted);
    }
}

/// Any text gives a model that the checker can read, or errors that can be drawn.
pub fn compiler(text: &str) {
    struct NoFiles;
    impl Loader for NoFiles {
        fn load(&self, _: &Source, _: &str) -> Result<Arc<Source>, String> {
            Err("there are no files".into())
        }
    }
    let program = match Program::load(source(text), &NoFiles) {
        Ok(program) => program,
        Err(errors) => return draw(&errors),
    };
    match program.compile(&Request::default(), &Control::default()) {
        Ok(compiled) => {
            let model = &compiled.model;
            let state =
                model.dynamics.as_ref().map_or(vec![0; model.variables.len()], |dynamics| dynamics.start.clone());
            model.keeps_rules(&state);
            draw(model.board(&state).err().as_slice());
            draw(&compiled.warnings);
        }
        Err(Halt::Errors(errors)) => {
            assert!(errors.iter().all(|error| error.title != "the puzzle cannot be compiled"));
            draw(&errors);
        }
        Err(Halt::Stopped(stop)) => panic!("nothing asked for {stop:?}"),
    }
}

/// Any bytes give entries that lie in the file, or are refused.
pub fn readers(bytes: &[u8]) {
    crate::input::exercise(bytes);
}

/// The bytes choose a program, on which the compiler and every engine must agree with brute force.
pub fn engines(bytes: &[u8]) {
    let Some((family, choices)) = bytes.split_first() else { return };
    let author = Author::new(0, choices);
    if family % 2 == 0 {
        let (text, measure) = author.arrangement();
        meaning::check_arrangement(&text, &measure);
    } else {
        meaning::check_move_puzzle(&author.move_puzzle());
    }
}
