//! Decompresses the solver for the static page.
//!
//! With LZMA the solver is about two thirds of what gzip leaves, and many hosts would not compress it at all. Browsers
//! have no decoder for LZMA, so the page loads this small module first.

use std::io::Read;

use lzma_rust2::LzipReader;
use wasm_bindgen::prelude::*;

/// Takes a file in the lzip format, and fails if its checksum is wrong.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut bytes = Vec::new();
    LzipReader::new(packed).read_to_end(&mut bytes)?;
    Ok(bytes)
}
