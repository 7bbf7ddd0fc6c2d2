//! `--shard` and `puz merge`.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::folder::{self, Folder};

/// Writes `1.json` and so on.
fn run_all(folder: &Folder, run: &str, of: u32) {
    for index in 1..=of {
        let ran = folder.puz(&format!("run {run} --shard {index}/{of}")).exits(0);
        assert_eq!(json!([ran.object()["status"], ran.object()["value"]]), json!(["partial", null]));
        folder.write(&format!("{index}.json"), ran.out);
    }
}

#[test]
fn merged_shards_print_what_one_run_does() {
    let runs = [
        "queens.puz --set n=9",
        "queens.puz --set n=9 --query 'count up to symmetry'",
        "queens.puz --set n=9 --query 'count by (cell(1, 1) has queen, count(c has queen for c in corner_cells))'",
        "paths.puz --set n=10",
        "paths.puz --set n=9 --query 'mean count(walked)'",
        "paths.puz --set n=9 --query 'count mod 1000'",
        "queens.puz --each n=1..7",
        "queens.puz --each n=3..5 --query 'solve all'",
    ];
    for run in runs {
        let (folder, run) = (folder::with(&["queens", "paths"]), run.replace("corner_cells", "rows[1][1..3]"));
        run_all(&folder, &run, 4);
        folder.puz("merge .").exits(0).prints(&folder.puz(&format!("run {run}")).out);
        let [merged, whole] = ["merge . --json", &format!("run {run} --json")].map(|line| folder.puz(line).exits(0));
        for field in ["status", "value", "histogram", "params", "solutions"] {
            assert_eq!(merged.column(field), whole.column(field), "{run}");
        }
    }
}

#[test]
fn the_runs_of_a_series_keep_their_verdicts_and_mistakes_for_the_merge() {
    let folder = folder::with(&["queens"]);
    run_all(&folder, "queens.puz --each n=1..3", 5);
    folder.puz("merge . --b-file").exits(0).prints("1 1\n2 0\n3 0\n");
    run_all(&folder, "queens.puz --each n=3..4 --query solve", 5);
    folder.puz("merge .").exits(1).says("3  unsolvable");
    let [bad, good] = [1, 2].map(|index| folder.puz(&format!("run queens.puz --each n=0..1 --shard {index}/2")));
    folder.puz_reading("merge -", &(bad.exits(2).out + &good.out)).exits(2).tells("with n = 0").says("1  counted");
    let slow = folder.puz("run queens.puz --each 'n=[4, 30]' --timeout 0.3 --shard 1/1").exits(3);
    folder.puz_reading("merge -", &slow.out).exits(3).says("counted     2").tells("some runs of 1 shard: 1");
}

#[test]
fn merge_names_each_shard_that_must_be_run_again() {
    let folder = folder::with(&["queens"]);
    run_all(&folder, "queens.puz --set n=9", 9);
    let kept = [2, 3, 4, 5, 6, 8, 9].map(|index| (format!("{index}.json"), folder.read(&format!("{index}.json"))));
    fs::remove_file(folder.path("2.json")).unwrap();
    folder.write("3.json", folder.read("1.json"));
    folder.write("4.json", &kept[2].1[..200]);
    folder.write("5.json", kept[3].1.replace("\"sums\":[{\"0\":\"", "\"sums\":[{\"0\":\"1"));
    folder.write("6.json", folder.puz("run queens.puz --set n=8 --shard 6/9").out);
    folder.write("8.json", folder.puz("run queens.puz --set n=9 --shard 8/8").out);
    folder.write("9.json", "");
    let refused = folder.puz("merge .").exits(2).prints("").tells("7 shards of 9 have no result: 2-6,8-9");
    let refused = refused.tells("shard 1 is there more than once").tells("4.json is cut short");
    let refused = refused.tells("5.json has been changed").tells("its parameters differ");
    refused.tells("it is one of 8, not of 9").tells("9.json is empty");
    kept.iter().for_each(|(name, text)| folder.write(name, text));
    folder.puz("merge .").exits(0).says("352 solutions");

    folder.write("queens.puz", folder.read("queens.puz").replace("<= 1", "<= 2") + "// Relaxed.\n");
    folder.write("other.json", folder.puz("run queens.puz --set n=9 --shard 1/9 --timeout 0.2").out);
    folder.puz("merge .").exits(2).prints("").tells("more than one run").tells("its program differs");
}

#[test]
fn a_stopped_shard_says_so_and_gives_no_count() {
    let folder = folder::with(&["queens"]);
    let stopped = folder.puz("run queens.puz --set n=24 --shard 1/1 --timeout 0.3").exits(3);
    assert_eq!(json!([stopped.object()["status"], stopped.object()["stopped"]]), json!(["unknown", "timeout"]));
    folder.puz_reading("merge -", &stopped.out).exits(2).prints("").tells("was stopped (timeout)");
}

#[test]
fn results_may_be_joined_reformatted_and_mixed_with_a_log() {
    let folder = folder::with(&["queens"]);
    run_all(&folder, "queens.puz", 2);
    let [one, two] = ["1.json", "2.json"].map(|name| folder.read(name));
    let pretty = serde_json::to_string_pretty(&serde_json::from_str::<serde_json::Value>(&two).unwrap()).unwrap();
    let log = format!("\u{feff}starting\n{}{one}{one}done\n{pretty}", &two[..99]).replace('\n', "\r\n");
    folder.puz_reading("merge -", &log).exits(0).says("92 solutions").tells("is cut short");
}

#[test]
fn what_cannot_be_split_says_so() {
    let folder = folder::with(&["queens", "eight", "paths", "districts"]);
    folder.puz("run queens.puz --query solve --shard 1/2").exits(2).tells("`solve` cannot be split");
    folder.puz("run eight.puz --query count --shard 1/2").exits(2).tells("of a move puzzle cannot be split");
    folder.puz("run queens.puz --shard 0/2").exits(2).tells("from 1 to N");
    folder.puz("explain eight.puz").exits(0).says("this query cannot be split");
    folder.puz("explain paths.puz --set n=14").exits(0).says("by moduli; 4 are of use, each with 5.9 MB");
    folder.puz("explain districts.puz").exits(0).says("one is of use");
    folder.puz("explain queens.puz --set n=18").exits(0).says("by subtrees; about ");
}

/// These files are what the first release with shards wrote. They are never written again.
#[test]
fn results_of_format_1_still_merge() {
    let (folder, stored) = (folder::with(&[]), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/shards/1"));
    let paths =
        "31374751050137102720420538137382214513103312193698723653061351991346433379389385793965576992246021316463868";
    let cases = [
        ("paths-21", format!("counted: {paths} solutions\n")),
        ("queens-12-up-to-symmetry", "counted: 1787 solutions up to symmetry\n".into()),
        (
            "queens-8-by-corner",
            "counted: 92 solutions\n\nvalue  solutions\nfalse         88\n true          4\n".into(),
        ),
        ("queens-each", "n  status      answer\n4  counted     2\n5  counted     10\n6  counted     4\n".into()),
    ];
    for (name, answer) in cases {
        let results = fs::read_to_string(stored.join(name).with_extension("jsonl")).unwrap();
        folder.puz_reading("merge -", &results).exits(0).prints(&answer);
    }
}
