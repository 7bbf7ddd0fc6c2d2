//! The direction of imports between the top-level modules of `src/`.

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// What every module in `LAYERS` may import.
const SHARED: &[&str] = &["control", "diagnostic", "limits", "technique", "util"];

/// Each module, and what else it may import. Only a module above it in the table will do, so there is no cycle.
const LAYERS: &[(&str, &[&str])] = &[
    ("util", &[]),
    ("diagnostic", &[]),
    ("technique", &[]),
    ("limits", &[]),
    ("control", &[]),
    ("syntax", &[]),
    ("model", &[]),
    ("compile", &["syntax", "model"]),
    ("analysis", &["model"]),
    ("encode", &["model", "analysis"]),
    ("engine", &["model", "analysis", "encode"]),
    ("solve", &["model", "analysis", "encode", "engine"]),
    ("input", &["model", "compile"]),
    ("report", &["model"]),
    ("runtime", &["compile", "input"]),
    ("api", &["model", "compile", "solve", "input", "report", "runtime"]),
    ("cli", &["model", "report", "runtime", "api"]),
    ("playground", &["model", "report", "runtime", "api"]),
];

/// The crate's roots, and code that only tests and fuzzing compile.
const EXEMPT: &[&str] = &["lib", "main", "fuzz", "testing", "tests"];

fn may_import(module: &str, imported: &str) -> bool {
    let row = |name| LAYERS.iter().position(|&(module, _)| module == name);
    let (Some(own), Some(other)) = (row(module), row(imported)) else { return false };
    other == own || other < own && (SHARED.contains(&imported) || LAYERS[own].1.contains(&imported))
}

/// What a file imports and may not. `module` is its path from the crate's root.
fn forbidden_imports(module: &[&str], text: &str) -> Vec<String> {
    let mut imported = Vec::new();
    scan(text.parse().unwrap(), module.len(), &mut imported);
    imported.retain(|imported| !may_import(module[0], imported));
    imported
}

/// Collects the names that paths take from the crate's root, in code that lies `depth` modules below it.
fn scan(code: TokenStream, depth: usize, found: &mut Vec<String>) {
    let tokens = Vec::from_iter(code);
    let mut rest = &tokens[..];
    while let [first, after @ ..] = rest {
        rest = match (first, after) {
            (_, [TokenTree::Group(attribute), item @ ..]) if is(first, "#") && is_for_tests(attribute.stream()) => {
                let ends = |token: &TokenTree| match token {
                    TokenTree::Group(body) => body.delimiter() == Delimiter::Brace,
                    _ => is(token, ";") || is(token, ","),
                };
                item.iter().position(ends).map_or(&[], |end| &item[end + 1..])
            }
            (_, [_, TokenTree::Group(body), after @ ..])
                if is(first, "mod") && body.delimiter() == Delimiter::Brace =>
            {
                scan(body.stream(), depth + 1, found);
                after
            }
            (TokenTree::Group(group), _) => {
                scan(group.stream(), depth, found);
                after
            }
            (_, [next, ..]) if (is(first, "crate") || is(first, "super")) && (is(next, ":") || is(next, "as")) => {
                follow(rest, depth, found)
            }
            _ => after,
        };
    }
}

/// Follows a path from `depth` modules below the root, for as long as it climbs. Returns the tokens after that.
fn follow<'a>(path: &'a [TokenTree], depth: usize, found: &mut Vec<String>) -> &'a [TokenTree] {
    match path {
        [first, rest @ ..] if is(first, "crate") => follow(rest, 0, found),
        [first, rest @ ..] if is(first, "super") => follow(rest, depth.saturating_sub(1), found),
        [first, rest @ ..] if is(first, ":") => follow(rest, depth, found),
        [TokenTree::Group(branches), rest @ ..] => {
            for branch in Vec::from_iter(branches.stream()).split(|token| is(token, ",")) {
                follow(branch, depth, found);
            }
            rest
        }
        [first, rest @ ..] => {
            found.extend((depth == 0).then(|| first.to_string()));
            rest
        }
        [] => path,
    }
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

fn is_for_tests(attribute: TokenStream) -> bool {
    ["cfg(test)", "cfg(any(test,fuzzing))"].contains(&attribute.to_string().replace(' ', "").as_str())
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

#[test]
fn imports_go_one_way() {
    let (root, mut faults) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new());
    for file in files_below(&root).iter().filter(|file| file.extension().is_some_and(|extension| extension == "rs")) {
        let name = file.strip_prefix(&root).unwrap().with_extension("");
        let module = Vec::from_iter(name.iter().map(|part| part.to_str().unwrap()).filter(|&part| part != "mod"));
        if !EXEMPT.contains(&module[0]) && !module.contains(&"tests") {
            assert!(may_import(module[0], module[0]), "`{}` needs a row in LAYERS", module[0]);
            let imports = forbidden_imports(&module, &fs::read_to_string(file).unwrap());
            faults.extend(imports.iter().map(|imported| format!("{} imports `{imported}`", file.display())));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_forbidden_import_is_found_however_it_is_written() {
    let forbidden = |text| forbidden_imports(&["engine", "search"], text).join(" ");
    for text in [
        "use crate::runtime::clock;",
        "use crate::{model::{Model, State}, runtime};",
        "use super::super::runtime::clock;",
        "use super::{table, super::{model, runtime}};",
        "mod inner { use super::super::super::runtime; }",
        "fn f() { println!(\"{}\", crate::runtime::memory::in_use()); }",
        "#[cfg(test)] use crate::testing; #[cfg(not(test))] use crate::runtime;",
    ] {
        assert_eq!(forbidden(text), "runtime", "{text}");
    }
    assert_eq!(forbidden("use crate::*; use crate::Puzzle;"), "* Puzzle");
    for text in [
        "use crate::{control::Control, encode, engine::ga}; pub(crate) use super::runtime;",
        "mod inner { use super::super::runtime; }",
        "#[cfg(test)] mod tests { use crate::runtime; }",
        "/// crate::runtime\nconst TEXT: &str = \"crate::runtime\";",
    ] {
        assert_eq!(forbidden(text), "", "{text}");
    }
}
