//! `puz fmt`, and `puz lsp` under Neovim and by its bare protocol.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Command};
use std::{env, fs};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value as Json, json};

use crate::folder::{self, Folder, Ran};

#[test]
fn the_bundled_puzzles_are_formatted() {
    let mut command = folder::with(&[]).command("fmt --check puzzles");
    Ran::from(command.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap()).prints("").exits(0);
}

#[test]
fn fmt_writes_only_what_it_can_read_and_check_writes_nothing() {
    let folder = folder::with_program("var x:1 .. 3\r\ncount\r\n");
    let untouched: [(_, &[u8]); 3] = [
        ("broken.puz", b"var  x: (1..\n"),
        ("latin.puz", b"//  caf\xe9 cr\xe8me\nvar  x: bool\n"),
        ("tidy.puz", b"\xef\xbb\xbfcount\r\n"),
    ];
    folder.puz("fmt --check p.puz").exits(1).says("-var x:1 .. 3\n+var x: 1..3\n");
    assert_eq!(folder.read("p.puz"), "var x:1 .. 3\r\ncount\r\n");
    untouched.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    folder.puz("fmt .").exits(2).prints("").tells("broken.puz:1").tells("latin.puz is not UTF-8");
    assert_eq!(folder.read("p.puz"), "var x: 1..3\r\ncount\r\n");
    assert!(untouched.iter().all(|(name, bytes)| fs::read(folder.path(name)).unwrap() == *bytes));
    assert_eq!(folder.names().len(), 4);
    folder.puz("fmt --check p.puz tidy.puz").exits(0).prints("");
    folder.puz_reading("fmt -", "count  mod 7").exits(0).prints("count mod 7\n");
}

#[test]
fn neovim_gets_every_feature_with_the_manuals_settings() {
    let is_recent =
        Command::new("nvim").args(["--clean", "--headless", "+if !has('nvim-0.11') | cquit | endif", "+quit"]).output();
    if !folder::may_test("Neovim 0.11", is_recent.is_ok_and(|output| output.status.success())) {
        return;
    }
    let folder = folder::with(&[]);
    let settings =
        include_str!("../../editors/README.md").split("```lua\n").nth(1).and_then(|rest| rest.split("```").next());
    folder.write("init.lua", settings.unwrap());
    folder.write("test.lua", include_str!("neovim.lua"));
    folder.write("board.puz", "param größe = 3\ngrid größe by größe\n");
    folder
        .write("main.puz", "use \"board.puz\"\nvar   lamp[ cells ]:bool\nrule \"é😀\": count(lamps) == größe\ncount\n");
    folder.write("closed.puz", "use \"board.puz\" with größe = 2\r\nvar x: bool\r\n");
    let binary = std::path::Path::new(env!("CARGO_BIN_EXE_puz")).parent().unwrap().to_owned();
    let path = env::join_paths([binary].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    let mut neovim = Command::new("nvim");
    neovim
        .args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-c", "luafile test.lua"])
        .current_dir(folder.path(""));
    Ran::from(neovim.env("PATH", path).env("XDG_STATE_HOME", folder.path("state")).output().unwrap()).exits(0);
    assert_eq!(folder.read("closed.puz"), "use \"board.puz\" with side = 2\r\nvar x: bool\r\n");
    folder.puz("run main.puz --set side=2").exits(0).says("6 solutions");
}

struct Server {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn start(folder: &Folder) -> Self {
        let mut child = folder.spawn("lsp");
        let mut server = Self { output: BufReader::new(child.stdout.take().unwrap()), child };
        server.ask("initialize", json!({ "capabilities": {} }));
        server.tell("initialized", json!({}));
        server
    }

    fn send(&mut self, message: Message) {
        let input = self.child.stdin.as_mut().unwrap();
        message.write(input).and_then(|()| input.flush()).unwrap();
    }

    fn tell(&mut self, method: &str, params: Json) {
        self.send(Notification::new(method.into(), params).into());
    }

    fn next(&mut self) -> Json {
        json!(Message::read(&mut self.output).unwrap().unwrap())
    }

    fn ask(&mut self, method: &str, params: Json) -> Json {
        self.send(Request::new(1.into(), method.into(), params).into());
        self.next()
    }
}

#[test]
fn an_edit_cancels_a_heavy_compilation_and_requests_do_not_wait_for_one() {
    let folder = folder::with(&[]);
    let (mut server, uri) = (Server::start(&folder), "untitled:one");
    let heavy = "var x: bool\nrule for a in 1..9999 for b in 1..9999 for c in 1..9999 if a * b % 7 + c == 0: x";
    server.tell(
        "textDocument/didOpen",
        json!({ "textDocument": { "uri": uri, "languageId": "puz", "version": 1, "text": heavy } }),
    );
    let first = server.next()["params"].take();
    assert_eq!(json!([first["version"], first["diagnostics"]]), json!([1, []]));
    let place = |line: u32| json!({ "textDocument": { "uri": uri }, "position": { "line": line, "character": 9999 } });
    assert_eq!(
        server.ask("textDocument/definition", place(1))["result"]["range"]["start"],
        json!({ "line": 0, "character": 4 })
    );
    let change =
        json!({ "textDocument": { "uri": uri, "version": 2 }, "contentChanges": [{ "text": "var x: bool\nrule y" }] });
    server.tell("textDocument/didChange", change);
    let published = server.next()["params"].take();
    assert_eq!(
        json!([published["version"], published["diagnostics"][0]["range"]["end"]]),
        json!([2, { "line": 1, "character": 6 }])
    );

    assert_eq!(server.ask("textDocument/hover", place(77))["result"], Json::Null);
    assert!(server.ask("textDocument/hover", json!({}))["error"]["message"].as_str().unwrap().contains("malformed"));
    assert_eq!(server.ask("no/such", json!({}))["error"]["code"], -32601);
    server.tell("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
    assert_eq!(server.next()["params"]["diagnostics"], json!([]));
    server.ask("shutdown", Json::Null);
    server.tell("exit", Json::Null);
    assert!(server.child.wait().unwrap().success());
}
