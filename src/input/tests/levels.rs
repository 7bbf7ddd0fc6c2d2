//! Sokoban collections, as text and as XML.

use super::*;

fn reading() -> Reading {
    Reading::of(Parameter { symbols: Symbols::Chars, ..Parameter::like(example(LEVEL)) }, Wanted::Many)
}

#[test]
fn sokoban_collections_give_their_levels() {
    let text = "; A collection\n:: by ::\nTitle: Both\nComment:\n#####\nComment-End:\n\nLevel #1\n  ####\n###  #  \n#@$ .#\n######\n\
                Title: One\nAuthor: Me\n#2\n\n'Two'\n*###\n#+$#\n****\nSolution/Moves\nrRRd\n\n####/#@*#/####\n####/#*@#/####\n";
    let levels = found(text, &reading());
    let expected = [
        (9, "  ####\n###  #\n#@$ .#\n######"),
        (18, "*###\n#+$#\n****"),
        (24, "####/#@*#/####"),
        (25, "####/#*@#/####"),
    ];
    assert_eq!(levels.iter().map(|level| (level.line, level.text.as_str())).collect_vec(), expected);
    assert_eq!(found("A  b\n  c", &reading())[0].text, "A  b\n  c");
}

#[test]
fn run_lengths_are_expanded() {
    let text = "5#|#@$.#|5#\n2-3#|\n2(#-)@#\n\n4#\n#@*#\n4#\n\n99999(9#)|#\n\n3(#|#";
    let levels = found(text, &reading());
    let texts = levels.iter().map(|level| level.text.replace('\n', "/")).collect_vec();
    assert_eq!(texts, [LEVEL, "--###/#-#-@#", "####/#@*#/####", "", ""]);
    assert!(levels[3..].iter().all(|level| matches!(level.doubt, Some(Doubt::Grave(_)))));
    assert_eq!(found("####\n#12#\n####", &reading())[0].text, "####\n#12#\n####");
}

fn level(random: &mut Random) -> Vec<String> {
    let width = random.random_range(2..7);
    let inside =
        |random: &mut Random| String::from_iter((0..width).map(|_| [' ', '#', '$', '.', '*'].choose(random).unwrap()));
    let mut rows = vec![format!(" {}", "#".repeat(width + 1)), format!("#@{}#", inside(random))];
    rows.extend((0..random.random_range(0..4)).map(|_| format!("# {}#", inside(random))));
    rows.into_iter().chain(["#".repeat(width + 3)]).collect()
}

#[test]
fn random_collections_come_back() {
    let mut random = Random::seed_from_u64(1);
    let titles = ["", "; 1", "No. 2 (#7)", "#3", "Level #4", "\n### Level 5 ###", "Title: #6", "#7 of 9", "'A # B'"];
    for _ in 0..300 {
        let levels = (0..3).map(|_| level(&mut random).join("\n")).collect_vec();
        let is_lettered = random.random();
        let written = |level: &String| {
            if is_lettered { level.replace('@', "p").replace('$', "b").replace('*', "B") } else { level.clone() }
        };
        let text = levels
            .iter()
            .map(|level| format!("{}\n{}\n", titles.choose(&mut random).unwrap(), written(level)))
            .join("");
        assert_eq!(texts(&text, &reading()), levels, "{text}");
    }
}

#[test]
fn random_xml_comes_back_however_it_is_laid_out() {
    let mut random = Random::seed_from_u64(1);
    let rows =
        ["<L>{}</L>", "\n  <L>{}</L>", "<L>\n    {}\n  </L>", "<s:L><![CDATA[{}]]></s:L>", "<!-- ### --><L >{}</L\n>"];
    for _ in 0..200 {
        let (levels, form) = ([level(&mut random), level(&mut random)], rows.choose(&mut random).unwrap());
        let box_ = if form.contains("CDATA") { "$" } else { ["$", "&#36;"].choose(&mut random).unwrap() };
        let level = |rows: &Vec<String>| rows.iter().map(|row| form.replace("{}", &row.replace('$', box_))).join("");
        let body = levels.iter().map(|rows| format!("<Level Id=\"#1\">{}</Level>", level(rows))).join("");
        let text = format!("<?xml version=\"1.0\"?><SokobanLevels><Title>A &amp; B\n###</Title>{body}</SokobanLevels>");
        assert_eq!(texts(&text, &reading()), levels.map(|rows| rows.join("\n")), "{text}");
    }
}

#[test]
fn damaged_or_hostile_xml_is_refused() {
    let top = "<?xml version=\"1.0\"?>\n";
    let cut_off = format!("{top}<a><Level><L>#@#</L></Level>\n<Level><L>#");
    assert_eq!(found(&cut_off, &reading())[0].text, "#@#");
    refuses(&cut_off, &reading(), 3, "ends before");
    refuses(&format!("{top}<a>\n<Level></a>"), &reading(), 3, "not well-formed");
    refuses(
        &format!("{top}<!DOCTYPE a [<!ENTITY a \"##\"><!ENTITY b \"&a;&a;\">]><a>&b;</a>"),
        &reading(),
        2,
        "entities",
    );
    refuses(&format!("{top}{}", "<a>".repeat(10_000)), &reading(), 2, "nested too deeply");
}
