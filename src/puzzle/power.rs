//! A named move made several times, and its spelling: `R`, `R2`, `R'`, `R2'`.

/// What keyboards and word processors make of `'`.
pub const PRIMES: [char; 7] = ['\'', '’', '′', '‘', '´', '`', 'ʼ'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Power {
    /// The move's place among the names.
    pub base: usize,
    /// Backwards if negative.
    pub times: i64,
}

impl Power {
    pub fn once(base: usize) -> Self {
        Self { base, times: 1 }
    }

    pub fn inverse(self) -> Self {
        Self { times: -self.times, ..self }
    }

    /// A name wins over a power's spelling, and a longer name over a shorter: names may end in digits too.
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
            // `R'2`
            named.or_else(|| Some(Self { base: find(body[..end].strip_suffix(PRIMES)?)?, times: -times }))
        })
    }

    /// The shortest text that [`read`](Self::read) takes back. Where `R'` is a name, `R1'` is still the power.
    pub fn spell(self, name: &str, find: &dyn Fn(&str) -> Option<usize>) -> String {
        let (times, prime) = (self.times.abs(), if self.times < 0 { "'" } else { "" });
        let padded = (1..).map(|digits| format!("{name}{times:0digits$}{prime}"));
        let mut spellings = (times == 1).then(|| format!("{name}{prime}")).into_iter().chain(padded);
        spellings.by_ref().take(30).find(|text| Self::read(text, find) == Some(self)).unwrap_or_else(|| name.into())
    }
}
