//! What a person does in a browser: look, point and type. Pointers go to places on the screen and not to elements, so
//! a control that is covered, or that moves under the finger, fails a test as it would fail a person.

use serde_json::{Value, json};

use super::webdriver::{Browser, Device, wait_for};

pub const BACKSPACE: &str = "\u{e003}";
pub const ENTER: &str = "\u{e007}";
pub const END: &str = "\u{e010}";
pub const HOME: &str = "\u{e011}";
pub const LEFT: &str = "\u{e012}";
pub const RIGHT: &str = "\u{e014}";
pub const DOWN: &str = "\u{e015}";
const CONTROL: &str = "\u{e009}";
const RIGHT_BUTTON: u8 = 2;
/// A finger rests so many milliseconds before it lifts. Else the browser would take a stroke for a fling, and spend the
/// next tap on stopping that.
const REST: u32 = 150;

/// In CSS pixels from the screen's top left corner.
pub type Point = [i64; 2];

/// A script's expression for an element. It is looked up anew at each use, since the page rebuilds its parts.
pub struct Element(pub String);

/// The first visible element that matches `selector` and has this name or text, unless that is empty.
pub fn named(selector: &str, name: &str) -> Element {
    let (selector, name) = (json!(selector), json!(name));
    Element(format!(
        "[...document.querySelectorAll({selector})].find(one => one.checkVisibility() &&
            (!{name} || [one.ariaLabel, one.textContent, one.labels?.[0]?.firstChild.textContent.trim()].includes({name})))"
    ))
}

pub fn button(name: &str) -> Element {
    named("button", name)
}

pub fn field(name: &str) -> Element {
    named("input, textarea, select", name)
}

/// The first visible paragraph that has these words.
pub fn saying(words: &str) -> Element {
    let words = json!(words);
    Element(format!(
        "[...document.querySelectorAll('p')].find(one => one.checkVisibility() && one.textContent.includes({words}))"
    ))
}

/// A script's expression for the pieces within an element, as `[slot, label]` in the order of their slots.
pub fn pieces_in(element: &str) -> String {
    format!(
        "[...{element}.querySelectorAll('.piece')].map(piece => [+piece.dataset.slot, piece.textContent])
            .sort((one, other) => one[0] - other[0])"
    )
}

fn move_to([x, y]: Point) -> Value {
    json!({"type": "pointerMove", "x": x, "y": y, "duration": 0})
}

fn keystrokes(keys: &str) -> Vec<Value> {
    keys.chars().flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}))).collect()
}

impl Browser {
    #[track_caller]
    pub fn until(&self, expression: &str) -> Value {
        match wait_for(|| Some(self.value(expression)).filter(|value| !value.is_null() && *value != false)) {
            Some(value) => value,
            None => panic!("never {expression} in\n{}", self.text()),
        }
    }

    /// Waits for an expression to have this value.
    #[track_caller]
    pub fn becomes(&self, expression: &str, expected: impl Into<Value>) {
        let expected = expected.into();
        wait_for(|| (self.value(expression) == expected).then_some(()));
        assert_eq!(self.value(expression), expected, "{expression} in\n{}", self.text());
    }

    pub fn text(&self) -> String {
        self.value("document.body.innerText").as_str().unwrap().into()
    }

    /// Waits for a paragraph with these words, and gives all of it.
    #[track_caller]
    pub fn shows(&self, words: &str) -> String {
        self.until(&format!("{}?.textContent", saying(words).0)).as_str().unwrap().into()
    }

    #[track_caller]
    pub fn find(&self, element: &Element) -> Value {
        self.until(&element.0)
    }

    pub fn has(&self, element: &Element) -> bool {
        self.value(&format!("!!{}", element.0)) == true
    }

    #[track_caller]
    pub fn value_of(&self, name: &str) -> String {
        self.until(&format!("{}?.value", field(name).0)).as_str().unwrap().into()
    }

    /// Waits for the stage to show these labels, in the order of their cells, each with its twist.
    #[track_caller]
    pub fn stages(&self, labels: &str) {
        let stage = named(".stage", "");
        self.find(&stage);
        self.becomes(&format!("{}.map(piece => piece[1]).join(' ')", pieces_in(&stage.0)), labels);
    }

    #[track_caller]
    pub fn centre(&self, element: &Element) -> Point {
        let centre = "box => box && [box.x + box.width / 2, box.y + box.height / 2].map(Math.round)";
        serde_json::from_value(self.until(&format!("({centre})({}?.getBoundingClientRect())", element.0))).unwrap()
    }

    /// Whether all of it can be seen without scrolling.
    #[track_caller]
    pub fn is_on_screen(&self, element: &Element) -> bool {
        let judge = "box => box && [box.left >= 0 && box.top >= 0 &&
            Math.floor(box.right) <= visualViewport.width && Math.floor(box.bottom) <= visualViewport.height]";
        self.until(&format!("({judge})({}?.getBoundingClientRect())", element.0))[0] == true
    }

    /// Scrolls, if need be, until the element's centre can be pressed, and gives that.
    #[track_caller]
    pub fn reach(&self, element: &Element) -> Point {
        let reach = "one => {
            if (!one) return null;
            const { x, y, width, height } = one.getBoundingClientRect();
            const centre = [x + width / 2, y + height / 2].map(Math.round);
            // A press goes through a piece's label to the piece.
            if ((one.closest('.piece') ?? one).contains(document.elementFromPoint(...centre))) return centre;
            one.scrollIntoView({ block: 'center', inline: 'center' });
        }";
        serde_json::from_value(self.until(&format!("({reach})({})", element.0))).unwrap()
    }

    fn point(&self, actions: Vec<Value>) {
        let kind = if self.device == Device::Phone { "touch" } else { "mouse" };
        self.perform(json!({"type": "pointer", "id": kind, "parameters": {"pointerType": kind}, "actions": actions}));
    }

    /// Presses at the first point, goes through the others, and lets go.
    pub fn stroke(&self, points: &[Point]) {
        let mut actions: Vec<Value> = points.iter().copied().map(move_to).collect();
        actions.insert(1, json!({"type": "pointerDown", "button": 0}));
        if self.device == Device::Phone && points.len() > 1 {
            actions.push(json!({"type": "pause", "duration": REST}));
        }
        actions.push(json!({"type": "pointerUp", "button": 0}));
        self.point(actions);
    }

    /// A straight stroke, in as many small steps as a hand makes.
    pub fn swipe(&self, from: Point, to: Point) {
        const STEPS: i64 = 6;
        let along = |step| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * step / STEPS);
        self.stroke(&(0..=STEPS).map(along).collect::<Vec<_>>());
    }

    #[track_caller]
    pub fn tap(&self, element: &Element) {
        let centre = self.reach(element);
        if self.device != Device::Phone {
            return self.stroke(&[centre]);
        }
        // The browser makes a click of a touch only some time after the finger has lifted.
        self.value("(window.isTapped = false, addEventListener('click', () => isTapped = true, {once: true}))");
        self.stroke(&[centre]);
        self.until("isTapped");
    }

    #[track_caller]
    pub fn click(&self, name: &str) {
        self.tap(&button(name));
    }

    #[track_caller]
    pub fn right_click(&self, element: &Element) {
        let [down, up] = ["pointerDown", "pointerUp"].map(|kind| json!({"type": kind, "button": RIGHT_BUTTON}));
        self.point(vec![move_to(self.reach(element)), down, up]);
    }

    pub fn press(&self, keys: &str) {
        self.perform(json!({"type": "key", "id": "keys", "actions": keystrokes(&keys.replace('\n', ENTER))}));
    }

    pub fn press_with_control(&self, keys: &str) {
        let [down, up] = ["keyDown", "keyUp"].map(|kind| vec![json!({"type": kind, "value": CONTROL})]);
        self.perform(json!({"type": "key", "id": "keys", "actions": ([down, keystrokes(keys), up].concat())}));
    }

    /// Types over all that a field holds.
    #[track_caller]
    pub fn fill(&self, field: &Element, text: &str) {
        self.tap(field);
        self.until(&format!("document.activeElement == {}", field.0));
        self.press_with_control("a");
        self.press(text);
    }

    /// Chooses the option of a list that begins with these words.
    #[track_caller]
    pub fn choose(&self, list: &str, words: &str) {
        let options = format!("[...{}?.options ?? []]", field(list).0);
        self.select(&self.until(&format!("{options}.find(option => option.text.startsWith({}))", json!(words))));
    }
}
