//! The manual says what the compiler does.

use itertools::Itertools;

use crate::compile::builtins::BUILTINS;
use crate::limits;

#[test]
fn the_reference_lists_exactly_the_built_ins() {
    let page = include_str!("../../../docs/language.md");
    let section = page.split("\n## ").find(|section| section.starts_with("Built-ins")).unwrap();
    let listed = section.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    assert_eq!(listed.collect_vec(), BUILTINS.iter().map(|builtin| builtin.usage).collect_vec());
}

#[test]
fn the_limits_are_stated() {
    let page = include_str!("../../../docs/limits.md");
    for limit in limits::ALL {
        assert!(page.contains(&format!("| {} |", limit.stated())), "{}", limit.stated());
    }
}
