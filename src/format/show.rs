//! Writes a puzzle as a file that `file` reads back.

use toml::Value;

use crate::puzzle::{Blocks, Direction, Goal, Kind, Position, Puzzle, Rules, Shuffle};

impl Puzzle {
    /// The puzzle as a file to edit, which [`from_toml`](Self::from_toml) reads back.
    pub fn to_toml(&self) -> String {
        let text = |text: &str| Value::from(text);
        let mut file = toml::Table::new();
        let mut put = |key: &str, value: Option<Value>| file.extend(value.map(|value| (key.to_owned(), value)));
        put("name", self.name.as_deref().map(text));
        put("about", self.about.as_deref().map(text));
        put("kind", Some(text(self.rules.kind())));
        put("metric", Some(text(&self.metric.to_string())));
        if let Rules::Sliding(board) = &self.rules {
            put("fixed", (!board.fixed.is_empty()).then(|| list(board.fixed.iter().map(|label| &**label))));
            match &board.kind {
                Kind::Tiles => {}
                Kind::Graph(links) => put("edges", Some(edges(links))),
                Kind::Blocks(Blocks { lengthwise, alike, .. }) => {
                    put("lengthwise", lengthwise.then_some(true.into()));
                    let groups = alike.iter().map(|group| list(group.iter().map(|label| &**label)));
                    put("alike", (!alike.is_empty()).then(|| Value::Array(groups.collect())));
                }
            }
            put(
                "moves",
                (board.directions != Direction::ALL).then(|| list(board.directions.iter().map(|way| way.letter()))),
            );
        }
        put("start", self.start.as_ref().map(|start| self.drawn(start)));
        match &self.goal {
            Goal::Positions(goals) if goals.len() > 1 => {
                put("goal", Some(Value::Array(goals.iter().map(|goal| text(&goal.to_string())).collect())))
            }
            Goal::Positions(goals) => put("goal", goals.first().map(|goal| self.drawn(goal))),
            Goal::Exit(label) => put("exit", Some(text(label))),
            Goal::Words(words) => put("words", Some(words.name.map_or_else(|| list(words.iter()), text))),
        }
        if let Rules::Permutation(shuffles) = &self.rules {
            let moves = shuffles.allowed().map(|shuffle| (shuffle.name.clone(), new_order(shuffle, &shuffles.sets)));
            put("moves", Some(Value::Table(moves.collect())));
        }
        file.to_string()
    }

    fn drawn(&self, position: &Position) -> Value {
        match self.rules {
            Rules::Sliding(_) if position.rows.len() > 1 && position.rows[0] > 1 => {
                (position.drawing().join("\n") + "\n").into()
            }
            _ => position.to_string().into(),
        }
    }
}

fn list<'a>(items: impl Iterator<Item = &'a str>) -> Value {
    Value::Array(items.map(Value::from).collect())
}

fn edges(links: &[Vec<usize>]) -> Value {
    let ends = links.iter().enumerate().flat_map(|(one, others)| others.iter().map(move |&other| [one, other]));
    let edge = |ends: [usize; 2]| Value::from(ends.map(|cell| cell as i64 + 1).to_vec());
    Value::Array(ends.filter(|[one, other]| one < other).map(edge).collect())
}

fn new_order(shuffle: &Shuffle, sets: &[usize]) -> Value {
    if sets.len() == 1 {
        return Value::Array(shuffle.pull.iter().map(|&place| Value::Integer(place as i64 + 1)).collect());
    }
    let mut first = 0;
    let set = |&places: &usize| {
        let order: Vec<String> =
            shuffle.pull[first..first + places].iter().map(|place| (place - first + 1).to_string()).collect();
        first += places;
        order.join(" ")
    };
    sets.iter().map(set).collect::<Vec<_>>().join("/").into()
}
