//! Decodes input as text, from UTF-8, or from UTF-16 with a byte-order mark.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};
use crate::platform::files::fs::File;
use crate::wording::size;

/// The limit on the text that is held in memory at once.
const MAX_BYTES: u64 = 256 << 20;

/// How much is read at once. In a batch, that is enough starts to judge which tables are worth building.
pub const STRETCH_BYTES: usize = 1 << 17;

/// Text that comes from a file or a pipe, with a name for its errors. It is UTF-8, or UTF-16 with a byte-order mark.
///
/// ```
/// let utf16: &[u8] = b"\xff\xfe1\0 \x000\0";
/// assert_eq!(fewest::Source::new("the board", utf16).text()?, "1 0");
/// # Ok::<(), fewest::Error>(())
/// ```
pub struct Source<'a> {
    name: String,
    decoded: BufReader<Box<dyn Read + 'a>>,
}

impl<'a> Source<'a> {
    /// The text that `reader` brings.
    pub fn new(name: impl fmt::Display, reader: impl Read + 'a) -> Self {
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build_with_buffer(reader, vec![0; STRETCH_BYTES])
            .expect("the buffer is long enough for any character");
        Self { name: name.to_string(), decoded: BufReader::with_capacity(STRETCH_BYTES, Box::new(decoded)) }
    }

    /// The text of a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (name, file) = (path.as_ref().display(), File::open(&path));
        Ok(Self::new(&name, file.map_err(|error| unreadable(&name, &error))?))
    }

    /// The name by which its errors refer to it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Reads all that is left, which may be up to 256 MiB.
    pub fn text(&mut self) -> Result<String> {
        let mut text = Vec::new();
        let read = self.decoded.by_ref().take(MAX_BYTES + 1).read_to_end(&mut text);
        self.checked(read, text)
    }

    /// The next line, and those that have arrived with it. It is empty only at the end.
    pub(crate) fn stretch(&mut self) -> Result<String> {
        let mut text = Vec::new();
        let read = self.decoded.by_ref().take(MAX_BYTES + 1).read_until(b'\n', &mut text);
        let arrived = self.decoded.buffer().iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        text.extend(&self.decoded.buffer()[..arrived]);
        self.decoded.consume(arrived);
        self.checked(read, text)
    }

    fn checked(&self, read: io::Result<usize>, text: Vec<u8>) -> Result<String> {
        read.map_err(|error| unreadable(&self.name, &error))?;
        if text.len() as u64 > MAX_BYTES {
            return Err(Error::new(format!("{} is longer than the limit of {}", self.name, size(MAX_BYTES))));
        }
        Ok(String::from_utf8(text).expect("it has been decoded"))
    }
}

/// Where a puzzle's text came from, and how to open the files that it names.
#[derive(Clone, Copy)]
pub(crate) struct Location<'a> {
    pub path: &'a Path,
    pub open: &'a dyn Fn(&Path) -> Result<Source<'static>>,
}

fn unreadable(name: &dyn fmt::Display, error: &io::Error) -> Error {
    Error::new(format!("{name} cannot be read: {error}"))
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}
