//! The steps of `build.js` that need a Rust library. `Cargo.lock` keeps wasm-bindgen at the version of its macros.

use std::error::Error;
use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::{env, fs};

use lzma_rust2::{LzipOptions, LzipWriter};
use wasm_bindgen_cli_support::Bindgen;

/// Its dictionary of 8 MiB holds the whole solver, so a higher one would only cost the decoder memory.
const LZMA_PRESET: u32 = 6;

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> Outcome {
    match &env::args_os().skip(1).collect::<Vec<OsString>>()[..] {
        [step, compiled, module, glue] if step == "bind" => bind(compiled.as_ref(), module.as_ref(), glue.as_ref()),
        [step, file, packed] if step == "pack" => pack(file.as_ref(), packed.as_ref()),
        _ => Err("usage: fewest-builder bind COMPILED MODULE GLUE | pack FILE PACKED".into()),
    }
}

/// Turns what Rust has `compiled` into a `module` that JavaScript can load, and the `glue` through which it is called.
fn bind(compiled: &Path, module: &Path, glue: &Path) -> Outcome {
    let mut output =
        Bindgen::new().input_path(compiled).no_modules(true)?.remove_name_section(true).generate_output()?;
    // The glue keeps one instance of the module in its variables. Within a function, each call has variables of its
    // own, so an instance that has trapped or has grown large can be dropped for a new one.
    fs::write(glue, format!("export function newGlue() {{\n{}\nreturn wasm_bindgen;\n}}\n", output.js()))?;
    Ok(fs::write(module, output.wasm_mut().emit_wasm())?)
}

/// Compresses a file for the crate `fewest-unpack`.
fn pack(file: &Path, packed: &Path) -> Outcome {
    let mut writer = LzipWriter::new(Vec::new(), LzipOptions::with_preset(LZMA_PRESET));
    writer.write_all(&fs::read(file)?)?;
    Ok(fs::write(packed, writer.finish()?)?)
}
