//! The page on which to draw, play and solve puzzles, as the files that a server hands out.

use crate::report::page::{PLAYER, STYLES, bundle};

/// Each module comes after those that it imports.
const APP: [&str; 23] = [
    include_str!("web/requests.js"),
    include_str!("web/history.js"),
    include_str!("web/address.js"),
    include_str!("web/drawing.js"),
    include_str!("web/store.js"),
    include_str!("web/notice.js"),
    include_str!("web/changes.js"),
    include_str!("web/painting.js"),
    include_str!("web/grid.js"),
    include_str!("web/easel.js"),
    include_str!("web/rules.js"),
    include_str!("web/editor.js"),
    include_str!("web/hand.js"),
    include_str!("web/turner.js"),
    include_str!("web/canvas.js"),
    include_str!("web/painter.js"),
    include_str!("web/hints.js"),
    include_str!("web/adviser.js"),
    include_str!("web/game.js"),
    include_str!("web/solving.js"),
    include_str!("web/gallery.js"),
    include_str!("web/controls.js"),
    include_str!("web/app.js"),
];

/// The one module that stays outside the bundle, so that the static page can have another in its place.
const TRANSPORT_IMPORT: &str = "import { exchange } from \"./transport.js\";\n";

/// A reply that is always the same.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct File {
    /// Where the server has it, such as `/page/app.js`.
    pub path: &'static str,
    /// Its media type, such as `text/html`.
    pub media_type: &'static str,
    /// What it holds.
    pub text: String,
}

/// The files of the page that asks the routes. The first is the page itself.
pub fn files() -> Vec<File> {
    let file = |path, media_type, text| File { path, media_type, text };
    vec![
        file("/", "text/html", include_str!("web/index.html").into()),
        file("/page/style.css", "text/css", STYLES.concat() + include_str!("web/app.css")),
        file("/page/app.js", "text/javascript", TRANSPORT_IMPORT.to_owned() + &bundle(&[&PLAYER[..], &APP].concat())),
        file("/page/transport.js", "text/javascript", include_str!("web/transport.js").into()),
        file("/page/unserved.js", "text/javascript", include_str!("web/unserved.js").into()),
    ]
}
