//! Bytes as text: UTF-8, or UTF-16 with a byte-order mark.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};
use crate::wording::size;

/// The most that is held at once.
const MAX_BYTES: u64 = 256 << 20;

pub struct Text(BufReader<Box<dyn Read>>);

fn unreadable(error: io::Error) -> Error {
    Error::new(format!("cannot be read: {error}"))
}

impl Text {
    pub fn open(source: io::Result<impl Read + 'static>) -> Result<Self> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        let decoded = decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(source.map_err(unreadable)?);
        Ok(Self(BufReader::new(Box::new(decoded))))
    }

    pub fn whole(mut self) -> Result<String> {
        self.lines(u64::MAX)
    }

    /// About so many more `bytes`, up to the end of a line.
    pub fn lines(&mut self, bytes: u64) -> Result<String> {
        let mut text = Vec::new();
        self.0.by_ref().take(bytes.min(MAX_BYTES)).read_to_end(&mut text).map_err(unreadable)?;
        self.0.by_ref().take(MAX_BYTES + 1 - text.len() as u64).read_until(b'\n', &mut text).map_err(unreadable)?;
        if text.len() as u64 > MAX_BYTES {
            return Err(Error::new(format!("is longer than the limit of {}", size(MAX_BYTES))));
        }
        Ok(String::from_utf8(text).expect("it has been decoded"))
    }
}
