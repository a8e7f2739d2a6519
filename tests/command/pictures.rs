//! `--svg` and `--html`, as files. `browser` plays the pages.

use crate::{Desk, fewest};

/// Its name and its labels would be markup, if they were not escaped.
pub const MARKUP: &str = r#"name = "</script><i>\u0001"
kind = "permutation"
start = "<b>& \"x' y"
goal = "y <b>& \"x'"
[moves]
"<u>" = "(1 2 3)"
"#;

fn count(svg: &str, class: &str) -> usize {
    let picture = roxmltree::Document::parse(svg).unwrap();
    picture
        .descendants()
        .filter(|node| node.attribute("class").is_some_and(|own| own.split(' ').any(|own| own == class)))
        .count()
}

#[test]
fn a_sheet_has_every_step_with_its_piece_marked() {
    let sheet = fewest("solve klotski --svg -").exits(0).prints("81 moves, the fewest possible.").out;
    assert_eq!(["step", "piece", "moved", "head"].map(|class| count(&sheet, class)), [82, 820, 81, 81]);
    let pushed = fewest("solve '0 1 2' --metric push --svg -").out;
    assert_eq!(["step", "moved"].map(|class| count(&pushed, class)), [2, 2]);
    assert_eq!(count(&fewest("solve '2 1/3 0' --svg -").exits(1).prints("Impossible").out, "piece"), 3);
}

#[test]
fn a_plot_has_a_bar_for_each_layer() {
    let desk = Desk::new();
    desk.run("explore tiles:3x3 --svg plot.svg --html page.html").exits(0).prints("181,440");
    assert_eq!(count(&desk.read("plot.svg"), "bar"), 2 * 32);
    assert_eq!(desk.read("page.html").matches("<figure").count(), 2);
}

#[test]
fn users_text_stays_text() {
    let desk = Desk::new();
    let sheet = desk.write("odd.toml", MARKUP).run("solve odd.toml --svg -").exits(0).out;
    let picture = roxmltree::Document::parse(&sheet).unwrap();
    for text in ["</script><i> ", "<b>&", "1. <u>"] {
        assert!(picture.descendants().any(|node| node.text() == Some(text)), "{text}");
    }
    let page = desk.run("explore odd.toml --html -").exits(0).out;
    assert!(["<i>", "<b>", "</script>"].iter().all(|tag| !page.contains(tag)));
}

#[test]
fn a_picture_that_cannot_be_written_is_refused_before_the_search() {
    let desk = Desk::new();
    desk.write("odd.toml", MARKUP).run("solve odd.toml --html ./odd.toml").refuses(&["reads that file"]);
    desk.write("words", "y").run("solve flamingoes --words words --svg words").refuses(&["reads that file"]);
    desk.run("solve floyd --svg one --html ./one").refuses(&["of their own"]);
    desk.run("solve floyd --svg - --json").refuses(&["needs a file"]);
    desk.run("solve floyd --svg no/where.svg").refuses(&["no such folder"]);
    desk.run("explore tiles:200x200 --svg -").refuses(&["limit of 20,000 cells"]);
    assert_eq!(desk.read("odd.toml"), MARKUP);
}

#[test]
fn the_readme_shows_what_is_drawn() {
    let sheet = fewest("solve rush-hour --start BB.C...DC.AAD.E.FF.E...GG --svg -").out;
    assert!(sheet.lines().eq(include_str!("../../docs/steps.svg").lines()), "draw docs/steps.svg again");
}
