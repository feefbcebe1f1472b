//! Writes the JavaScript for a `.wasm` file into `pkg/`. It shares the page's lock file, so unlike an installed
//! `wasm-bindgen`, its version always matches.

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let input = std::env::args_os().nth(1).context("name a .wasm file")?;
    Bindgen::new()
        .input_path(input)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .generate("pkg")
}
