//! Every program in the manual runs without a warning, and gives the answer that it expects.

use crate::folder;

#[test]
fn the_examples_keep_their_expect_lines() {
    let pages = [
        include_str!("../../README.md"),
        include_str!("../../docs/tutorial.md"),
        include_str!("../../docs/language.md"),
    ];
    for page in pages {
        let examples: Vec<&str> = page.split("```puz\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        assert!(!examples.is_empty());
        for example in examples {
            assert!(example.contains("\nexpect "), "{example}");
            let folder = folder::with_program(example);
            folder.puz("test p.puz").exits(0);
            assert_eq!(folder.puz("check p.puz").exits(0).err, "", "{example}");
        }
    }
}
