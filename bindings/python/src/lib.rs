//! `fewest._native`, the part of the Python package that calls the library.
//!
//! It takes positions and moves as text, and returns the objects of the command's JSON as dictionaries. The modules in
//! `fewest/` convert what users give and get, and `fewest/_native.pyi` has this module's types.

// A wheel holds either a library or a program, so the command is compiled into the library.
#[expect(dead_code, reason = "`main` belongs to the command's own binary")]
#[path = "../../../src/bin/fewest/main.rs"]
mod command;
mod errors;
mod exit;
mod keywords;
mod puzzle;
mod results;
mod search;
mod solutions;
mod start;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        exit::prepare_exit,
        puzzle::Puzzle,
        results::{Answer, Census},
        search::release_memory,
        solutions::Solutions,
        start::Start,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn catalog() -> Vec<(&'static str, &'static str)> {
        fewest::catalog::ENTRIES.iter().map(|entry| (entry.example, entry.summary)).collect()
    }

    #[pyfunction]
    fn names_file(text: &str) -> PyResult<bool> {
        fewest::Setup::names_file(text).map_err(super::errors::input_error)
    }

    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| super::command::run(arguments))
    }
}
