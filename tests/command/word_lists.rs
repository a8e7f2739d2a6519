//! Word lists as people keep them.

use crate::Desk;

/// Whether the list has the word that is one flip from `start`, which is that word backwards.
#[track_caller]
fn has(list: &str, start: &str) -> bool {
    let pancakes = start.split(' ').count();
    let answer = Desk::new().write("list", list).solve(&format!("pancake:{pancakes} --start '{start}' --words list"));
    answer["length"] == 1
}

#[test]
fn each_kind_of_list_gives_its_words() {
    for list in [
        "act cat\ndog",
        "cat act\n\ndog",
        "act/S\ncat/SM",
        "2\n\tA remark\nact/s\ncat/sm po:noun",
        "2\nact/s\ncat po:noun",
        "the 23135851162\ncat 40",
        "cat\t0.5\nthe\t1e3",
        "rank,word,pos\n1,the,article\n2,\"cat\",noun",
        "Wort;Anzahl\ncat;0,5\n;\nthe;12",
        "Most used\nword;count\ncat;n/a\ndog;1 200\nthe;5",
        "cat\ndog 4\nthe 5",
        "['act', 'cat']",
        "dog/cat",
        "cat:12\ndog:3",
        "cat=12\ndog=3",
        "cat: a pet\ndog: another",
        "CAT\ta small pet [n -S]\nDOG\tto follow [v]",
    ] {
        assert!(has(list, "t a c"), "{list}");
    }
}

#[test]
fn titles_headings_counts_and_other_columns_are_no_words() {
    for (list, start) in [
        ("My own words\n\ncat", "n w o"),
        ("own words:\ncat", "n w o"),
        ("word,count\ncat,12", "d r o w"),
        ("word,pos,count\ncat,noun,12", "n u o n"),
        ("word,definition\ncat,\"a pet, mostly\"", "t e p"),
        ("Most used\nword;count\ncat;1 200\ndog;n/a\nthe;5", "d r o w"),
        ("cat 123\ndog 45", "3 2 1"),
        ("123\ncat/SM", "3 2 1"),
        ("1\ncat/SM", "m s"),
        ("cat:123\ndog:45", "3 2 1"),
        ("CAT\ta small pet [n -S]\nDOG\tto follow [v]", "t e p"),
    ] {
        assert!(!has(list, start), "{list}");
    }
    assert!(has("word\ncat", "d r o w") && has("123\n456", "3 2 1"));
}

#[test]
fn an_accent_is_the_same_composed_or_not() {
    for list in ["thé", "the\u{301}", "THE\u{301}"] {
        assert!(has(list, "é h t") && has(list, "e\u{301} h t") && !has(list, "e h t"), "{list}");
    }
}

#[test]
fn what_cannot_be_read_for_sure_is_refused() {
    let run = |list: &[u8]| Desk::new().write("list", list).run("solve pancake:3 --start 't a c' --words list");
    run(b"cat\n\xe9t\xe9\n").refuses(&["line 2", "UTF-8"]);
    run(b"c\0a\0t\0").refuses(&["UTF-8"]);
    run(b"cat,noun,12\nact,verb,3").refuses(&["heading `word`"]);
    run(b"# K\xe5re's list\ncat").exits(0);
}
