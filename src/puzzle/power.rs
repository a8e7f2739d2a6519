//! A power of a named move, and how it is written: `R`, `R2`, `R'` or `R2'`.

/// The apostrophe that marks an inverse, and the characters that keyboards and word processors put in its place.
pub const PRIMES: [char; 7] = ['\'', '’', '′', '‘', '´', '`', 'ʼ'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Power {
    /// The index of the listed move or alias.
    pub base: usize,
    /// The exponent. A negative one repeats the inverse.
    pub times: i64,
}

impl Power {
    pub fn once(base: usize) -> Self {
        Self { base, times: 1 }
    }

    pub fn inverse(self) -> Self {
        Self { times: -self.times, ..self }
    }

    /// Parses a power, given a function that finds a move by its name. Names may end in digits too, so the longest name
    /// that fits is taken: if `R2` is a name, then `R2` is that move and not `R` twice.
    pub fn read(text: &str, find: &dyn Fn(&str) -> Option<usize>) -> Option<Self> {
        const MOST_DIGITS: usize = 40;
        if let Some(base) = find(text) {
            return Some(Self::once(base));
        }
        let (body, sign) = text.strip_suffix(PRIMES).map_or((text, 1), |body| (body, -1));
        let first_digit = body.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        (first_digit..=body.len()).rev().take(MOST_DIGITS).find_map(|end| {
            let times = sign * if end == body.len() { 1 } else { i64::from(body[end..].parse::<i32>().ok()?) };
            let named = find(&body[..end]).map(|base| Self { base, times });
            // The prime may also come before the exponent, as in `R'2`.
            named.or_else(|| Some(Self { base: find(body[..end].strip_suffix(PRIMES)?)?, times: -times }))
        })
    }

    /// The shortest text that [`read`](Self::read) parses as this power. If `R'` is the name of another move, the
    /// inverse of `R` is written `R1'`.
    pub fn spell(self, name: &str, find: &dyn Fn(&str) -> Option<usize>) -> String {
        let (times, prime) = (self.times.abs(), if self.times < 0 { "'" } else { "" });
        let padded = (1..).map(|digits| format!("{name}{times:0digits$}{prime}"));
        let mut spellings = (times == 1).then(|| format!("{name}{prime}")).into_iter().chain(padded);
        spellings.by_ref().take(30).find(|text| Self::read(text, find) == Some(self)).unwrap_or_else(|| name.into())
    }
}
