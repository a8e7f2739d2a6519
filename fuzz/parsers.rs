//! Fuzzes the parser that `FEWEST_PARSER` names.
#![no_main]

use std::sync::LazyLock;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("FEWEST_PARSER").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|text: &str| fewest::fuzz::parse(&PARSER, text));
