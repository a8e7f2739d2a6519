//! The library's errors, warnings and hints, as Python has them.

use fewest::{Error, Hint};
use itertools::Itertools;
use pyo3::prelude::*;

pyo3::import_exception!(fewest._errors, InputError);
pyo3::import_exception!(fewest._errors, IncompleteError);

/// The keyword or the method for an option that the library suggests.
pub fn spell_hint(hint: &Hint) -> String {
    match (hint.option, &hint.value) {
        ("batch", _) => "solve_batch".into(),
        (option, Some(value)) if value.parse::<u64>().is_ok() && option != "exit" => format!("{option}={value}"),
        (option, Some(value)) => format!("{option}={value:?}"),
        (option @ ("quick" | "hardest" | "all_layouts"), None) => format!("{option}=True"),
        (option, None) => format!("{option}=..."),
    }
}

pub fn with_hints<'a>(message: impl ToString, hints: impl IntoIterator<Item = &'a Hint>) -> String {
    match hints.into_iter().map(spell_hint).join("` or `") {
        hints if hints.is_empty() => message.to_string(),
        hints => format!("{}; try `{hints}`", message.to_string()),
    }
}

pub fn input_error(error: Error) -> PyErr {
    let (origin, text) = (error.origin().map(str::to_owned), error.excerpt().map(|(text, _)| text.to_owned()));
    InputError::new_err((with_hints(&error, error.hints()), error.line(), origin, text))
}

pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    py.import("fewest._errors")?.call_method1("warn", (message,)).map(drop)
}
