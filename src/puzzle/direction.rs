/// A direction on a grid. Solutions are sorted by the order in which these are declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Up,
    Down,
    Right,
    Left,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Right, Self::Left];

    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// 0 for a vertical direction, and 1 for a horizontal one.
    pub fn axis(self) -> usize {
        self as usize / 2
    }

    /// How a step in this direction changes the row and the column.
    pub fn offset(self) -> [i32; 2] {
        [[-1, 0], [1, 0], [0, 1], [0, -1]][self as usize]
    }

    pub fn letter(self) -> &'static str {
        ["U", "D", "R", "L"][self as usize]
    }

    pub fn word(self) -> &'static str {
        ["up", "down", "right", "left"][self as usize]
    }

    /// Reads a letter or a word, in either case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|way| name.eq_ignore_ascii_case(way.letter()) || name.eq_ignore_ascii_case(way.word()))
    }
}
