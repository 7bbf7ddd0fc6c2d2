//! Writes the JavaScript and the types for a WebAssembly module. The `wasm-bindgen` command does the same, but its
//! version has to match the library's exactly. Here one lock file holds both.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

#[allow(clippy::disallowed_methods, reason = "it is a command")]
fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: puz-bindgen MODULE.wasm FOLDER".into());
    };
    Ok(Bindgen::new().input_path(module).web(true)?.typescript(true).remove_name_section(true).generate(folder)?)
}
