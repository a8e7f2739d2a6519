//! Permutations as GAP writes them, and moves that are joined by dots.

use crate::{Desk, Run, fewest};

fn show(text: &str) -> Run {
    Desk::new().pipe(text, "show -")
}

/// The lines of the `[moves]` table.
fn moves_of(text: &str) -> Vec<String> {
    let file = show(text).exits(0).out;
    file.split_once("[moves]\n").unwrap().1.lines().map(|line| line.replace('"', "")).collect()
}

#[test]
fn a_cycle_takes_each_piece_to_the_next_point() {
    let desk = Desk::new();
    desk.write("two.g", "p := (1,2,3,4);\nq := (1,2);;\n");
    assert_eq!(desk.run("solve two.g --start '4 1 2 3' --quiet").exits(0).out, "p'\n");
    desk.run("explore two.g").exits(0).prints("24 positions");
}

#[test]
fn products_follow_the_manual() {
    // The manual has (1,2,3) * (2,3,4) = (1,3)(2,4).
    for (one, other) in [
        ("(1,2,3) * (2,3,4)", "(1,3)(2,4)"),
        ("(1,3)(2,4) / (2,3,4)", "(1,2,3)(4)"),
        ("(1,2,3)^(3,4)", "(1,2,4)"),
        ("((1,2,3)(4,5))^-1", "(1,3,2)(4,5)"),
        ("(1,2) * (1,2,3,4)^(2)", "(1,4,2,3)"),
        ("PermList([2,3,1])", "(1,2,3)"),
    ] {
        assert_eq!(moves_of(&format!("p := {one};")), moves_of(&format!("p := {other};")), "{one}");
    }
}

#[test]
fn layout_does_not_matter() {
    let plain = moves_of("a := (1,2,12)(3,4); b := (1,3);");
    for text in [
        "# Two moves; a := (1,2)\r\na := ( 1, 2,\r\n 1\\\r\n2) # more follows\r\n  ( 3,\\\r\n 4);;\r\nb:=(1,3)",
        "gap> a := (1,2,12)\n> (3,4);\n(1,2,12)(3,4)\ngap> b := (1,3);;\ngap> Size(Group(a, b));\n120\n",
        "unused := (5,6); a := (1,2,12)(3,4); b := (1,3); G := Group([a, b], ()); Print(\"a; \\\"b\", G);",
        "b := (1,3); a := (1,2,12)(3,4); Gen := [\na,b\n];\nip := [[1],[3]];",
    ] {
        assert_eq!(moves_of(text), plain, "{text}");
    }
    assert_eq!(moves_of("Group([ (1,2,3), (1,2) ])"), ["g1 = [3, 1, 2]", "g2 = [2, 1, 3]"]);
    assert_eq!(moves_of("g2 := (1,2,3); G := Group(g2, (1,2));"), ["g2 = [3, 1, 2]", "g2_ = [2, 1, 3]"]);
}

#[test]
fn identical_points_share_a_label() {
    show("M_a := (1,2,3,4,5);\nip := [[4,2],[3],[5,6]];").exits(0).prints("goal = \"1 2 3 2 5\"");
}

#[test]
fn what_cannot_be_read_is_refused_with_its_line() {
    for (statement, words) in [
        ("q := (1,2)(2,3);", "twice"),
        ("q := (0,1);", "from 1"),
        ("q := (1,200000);", "100,000"),
        ("q := (1 2);", "`,`"),
        ("q := (1,2", "ends"),
        ("q := (1,2) r := (2,3);", "`;`"),
        ("q := p * r;", "`r`"),
        ("q := PermList([1,1]);", "once"),
        ("G := SymmetricGroup(4);", "`SymmetricGroup`"),
        ("for i in [1..3] do p := p * p; od;", "programs"),
        ("G := Group(p); H := Group(p^2);", "second group"),
        ("ip := [[1,2],[2,3]];", "identical"),
        (&format!("q := {};", "(".repeat(100)), "nested"),
    ] {
        show(&format!("p := (1,2,3);\n{statement}\n")).refuses(&["line 2", words]);
    }
    show("p := ();").refuses(&["no permutation"]);
}

#[test]
fn dots_join_moves_and_a_minus_inverts_one() {
    let desk = Desk::new();
    desk.write("rings.g", "r1 := (1,2,3); r10 := (3,4,5); f2 := (1,5,6,7);");
    desk.run("check rings.g --scramble -f2.r10.r1 --solution -r1.-r10.f2").exits(0).prints("3 moves");
    desk.run(r#"check rings.g --scramble "f2' r10 r1" --solution '-r1. -r10 .f2'"#).exits(0);
    desk.run("check rings.g --scramble -f2 --solution -f2").exits(1);
    desk.run("check rings.g --scramble f2 --solution -f2 --metric listed").exits(1).prints("not legal");
    desk.run("check rings.g --scramble f2 --solution r1.-r12.f2").refuses(&["no move `r12`"]);
    let batch = desk.pipe("ScrambleAlg one\n-f2.r10\nEnd\n", "solve rings.g --batch - --quiet");
    assert_eq!(batch.exits(0).out, "r10' f2\n");
    fewest("check cube:3 --scramble R.U2.-F --solution F.-U2.-R").exits(0);
}

#[test]
fn a_name_with_a_dot_or_a_minus_is_still_that_move() {
    let file = "kind = 'permutation'\ngoal = 'abc'\n[moves]\nt = '(1 2 3)'\n'-t' = '(1 2)'\n't.t' = '(2 3)'";
    Desk::new().pipe(file, "check - --start bac --solution -t").exits(0);
    Desk::new().pipe(file, "check - --start acb --solution t.t").exits(0);
}
