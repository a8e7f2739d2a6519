//! Decodes input as text, from UTF-8, or from UTF-16 with a byte-order mark.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};
use crate::sources::Source;
use crate::wording::size;

/// The limit on the text that is held in memory at once.
const MAX_BYTES: u64 = 256 << 20;

/// How much is read at once. In a batch, that is enough starts to judge which tables are worth building.
pub const STRETCH_BYTES: usize = 1 << 17;

pub struct Text(BufReader<Box<dyn Read>>);

fn unreadable(error: io::Error) -> Error {
    Error::new(format!("cannot be read: {error}"))
}

impl Text {
    pub fn open(source: io::Result<impl Source>) -> Result<Self> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        let decoded = decoder
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build_with_buffer(source.map_err(unreadable)?.noted(), vec![0; STRETCH_BYTES])
            .map_err(unreadable)?;
        Ok(Self(BufReader::with_capacity(STRETCH_BYTES, Box::new(decoded))))
    }

    pub fn rest(&mut self) -> Result<String> {
        let mut text = Vec::new();
        self.0.by_ref().take(MAX_BYTES + 1).read_to_end(&mut text).map_err(unreadable)?;
        within_limit(text)
    }

    /// Reads the next line, and any further whole lines that are already buffered. The result is empty only at the end
    /// of the input.
    pub fn stretch(&mut self) -> Result<String> {
        let mut text = Vec::new();
        self.0.by_ref().take(MAX_BYTES + 1).read_until(b'\n', &mut text).map_err(unreadable)?;
        let arrived = self.0.buffer().iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        text.extend(&self.0.buffer()[..arrived]);
        self.0.consume(arrived);
        within_limit(text)
    }
}

fn within_limit(text: Vec<u8>) -> Result<String> {
    if text.len() as u64 > MAX_BYTES {
        return Err(Error::new(format!("is longer than the limit of {}", size(MAX_BYTES))));
    }
    Ok(String::from_utf8(text).expect("it has been decoded"))
}
