//! Word lists, for puzzles whose goal is to spell a word.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// A word list, as the goal of a puzzle whose pieces are letters. Case does not matter.
#[derive(Clone, Debug)]
pub struct Words {
    /// The list's name, if it is built in.
    pub(crate) name: Option<&'static str>,
    /// The words in lower case, each followed by a newline, sorted by their length in bytes.
    text: Cow<'static, str>,
}

impl Words {
    /// The built-in list of English words.
    pub fn english() -> Self {
        Self { name: Some("english"), text: Cow::Borrowed(include_str!("english/words.txt")) }
    }

    /// A list of these words.
    pub fn new<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let mut words: Vec<String> = words.into_iter().map(|word| fold(word) + "\n").collect();
        words.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        words.dedup();
        Self { name: None, text: Cow::Owned(words.concat()) }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.text.lines()
    }

    /// The words that are exactly `bytes` bytes long.
    pub(crate) fn of_length(&self, bytes: usize) -> impl Iterator<Item = &str> {
        let run = &self.text[self.first_of_at_least(bytes)..self.first_of_at_least(bytes + 1)];
        (0..run.len()).step_by(bytes + 1).map(move |start| &run[start..start + bytes])
    }

    /// The offset of the first word of at least `bytes` bytes. This is a binary search of the text itself, so the
    /// built-in list needs no index and costs nothing to open.
    fn first_of_at_least(&self, bytes: usize) -> usize {
        let text = self.text.as_bytes();
        let (mut low, mut high) = (0, text.len());
        while low < high {
            let middle = (low + high) / 2;
            let start = text[..middle].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
            let length = text[start..].iter().take_while(|&&byte| byte != b'\n').count();
            if length < bytes {
                low = start + length + 1;
            } else {
                high = start;
            }
        }
        low
    }
}

/// Converts text to the form in which words are compared. Unlike `str::to_lowercase`, which treats a final Σ specially,
/// it gives a letter the same lower case anywhere in a word. Accents are composed, so that `é` is one letter whether it
/// was typed as one character or as two.
pub fn fold(text: &str) -> String {
    text.chars().flat_map(char::to_lowercase).map(|letter| if letter == 'ς' { 'σ' } else { letter }).nfc().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bisection_finds_what_a_scan_finds() {
        for words in [Words::english(), Words::new(["Été", "a", "TWO", "one", "one"]), Words::new([])] {
            for length in 1..30 {
                let scanned: Vec<&str> = words.iter().filter(|word| word.len() == length).collect();
                assert_eq!(words.of_length(length).collect::<Vec<_>>(), scanned);
            }
        }
    }

    #[test]
    fn english_has_plain_lower_case_words_only() {
        let words = Words::english();
        assert_eq!(words.iter().count(), 63_875);
        assert!(words.iter().all(|word| word.bytes().all(|letter| letter.is_ascii_lowercase())));
    }
}
