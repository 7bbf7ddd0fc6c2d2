//! Tables with a puzzle in each row.

use rand::seq::SliceRandom;

use super::*;

fn with_column(column: &str, mut reading: Reading) -> Reading {
    reading.targets[0].column = Some(column.into());
    reading
}

fn quiz(random: &mut Random) -> String {
    (0..81).map(|_| if random.random_bool(0.3) { char::from(random.random_range(b'1'..=b'9')) } else { '0' }).collect()
}

#[test]
fn random_tables_come_back() {
    let mut random = Random::seed_from_u64(1);
    for _ in 0..400 {
        let quizzes = (0..random.random_range(1..6)).map(|_| quiz(&mut random)).collect_vec();
        let mut columns = vec!["", "rating", "name", "solution", "stamp"];
        columns.shuffle(&mut random);
        columns.truncate(random.random_range(1..=5));
        columns.insert(random.random_range(0..=columns.len()), "grid");
        let cell = |column: &str, at: usize| match column {
            "" => at.to_string(),
            "rating" => format!("{at},5"),
            "name" => "The \"hard\" one; or\nnot".into(),
            "solution" => quizzes[at].replace('0', "5"),
            "stamp" => format!("2026010112000{at}"),
            _ => quizzes[at].clone(),
        };
        let quoting = *[csv::QuoteStyle::Necessary, csv::QuoteStyle::Always].choose(&mut random).unwrap();
        let separator = *b",;\t".choose(&mut random).unwrap();
        let mut writer =
            csv::WriterBuilder::new().delimiter(separator).quote_style(quoting).flexible(true).from_writer(vec![]);
        if random.random() {
            writer.write_record(["Sudokus of the week", ""]).unwrap();
        }
        if random.random() {
            writer.write_record(&columns).unwrap();
        }
        for at in 0..quizzes.len() {
            writer.write_record(columns.iter().map(|column| cell(column, at))).unwrap();
            if random.random_bool(0.2) {
                writer.write_record(columns.iter().map(|_| "")).unwrap();
            }
        }
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        assert_eq!(texts(&text, &pictures(&[SUDOKU], Wanted::Many)), quizzes, "{text}");
    }
}

#[test]
fn the_column_is_chosen_once() {
    let (good, reading) = (quiz(&mut Random::seed_from_u64(1)), pictures(&[SUDOKU], Wanted::Many));
    let solution = good.replace('0', "5");
    for (damaged, cause) in [(&good[4..], "77 symbols"), (&good[60..], "21 symbols"), ("5.3007E+80", "rounds")] {
        for above in ["", "quizzes,solutions\n", &format!("{good},{solution}\n")] {
            refuses(&format!("{above}{damaged},{solution}"), &reading, above.lines().count() + 1, cause);
        }
    }
    refuses(&format!("{good},{solution}\n,{solution}"), &reading, 2, "no value");
    refuses(&format!("{good},{solution}\n#REF!,{solution}"), &reading, 2, "too short");
    refuses(&format!("id,solution\n1,{solution}"), &reading, 1, "--column");
}

#[test]
fn where_several_columns_could_be_the_puzzle_one_has_to_be_chosen() {
    let (text, reading) = ("start;goal\n867254301;123456780", pictures(&[EIGHT], Wanted::Many));
    refuses(text, &reading, 1, "`start`, `goal` could each be the puzzle");
    for column in ["2", "Goal"] {
        assert_eq!(texts(text, &with_column(column, reading.clone())), ["123456780"]);
    }
    assert_eq!(texts(&text.replace(';', "  "), &with_column("2", reading.clone())), ["123456780"]);
    refuses(text, &with_column("3", reading.clone()), 1, "no column 3");
    refuses(text, &with_column("end", reading), 1, "the header has `start`, `goal`");
    assert_eq!(texts(text, &pictures(&[EIGHT, EIGHT], Wanted::Many)), ["867254301 & 123456780"]);
}

#[test]
fn a_quote_that_is_never_closed_spoils_one_row() {
    let found = found("1,867254301\n2,\"86725\n3,123456780\n4,123456708", &pictures(&[EIGHT], Wanted::Many));
    assert_eq!(
        found.iter().map(|found| found.text.as_str()).collect_vec(),
        ["867254301", "", "123456780", "123456708"]
    );
}

#[test]
fn a_picture_may_lie_along_a_row() {
    let expected = ["1 2 3 4 5 6 7 8 .", "1 2 3 4 5 6 7 . 8"];
    let numbered = "1,1,2,3,4,5,6,7,8,\n2,1,2,3,4,5,6,7,,8";
    for text in ["1,2,3,4,5,6,7,8,\n1,2,3,4,5,6,7,,8", numbered, &format!("id,a,b,c,d,e,f,g,h,i\n{numbered}")] {
        assert_eq!(texts(text, &pictures(&[EIGHT], Wanted::Many)), expected);
    }
}

#[test]
fn a_header_may_name_the_parameters() {
    let defaults =
        [("size", Value::Int(1)), ("wraps", Value::Bool(false)), ("word", Value::text("a")), ("start", example(EIGHT))];
    let reading = program(&defaults, 0, Wanted::Many);
    assert_eq!(texts("Runs\nWord,size,wraps,start\nSEND,4.0,TRUE,12/3.", &reading), ["4 & true & SEND & 12/3."]);
    assert_eq!(texts("size\n4\n5", &reading), ["4", "5"]);
    assert!(matches!(&found("size,note\n4,a", &reading)[0].doubt, Some(Doubt::Slight(why)) if why.contains("`note`")));
    refuses("size,wrap\n4,true", &reading, 1, "did you mean `wraps`");
    refuses("size,size\n4,5", &reading, 1, "given twice");
    refuses("size,wraps\n4,", &reading, 2, "no value for `wraps`");
    assert_eq!(texts("4 true\n5 false", &program(&defaults, 2, Wanted::Many)), ["4 & true", "5 & false"]);
}
