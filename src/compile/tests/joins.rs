//! A filter whose items are looked up has the faults of one that tries them all.

use crate::control::{Control, Halt};
use crate::testing;

#[test]
fn a_fault_in_an_item_that_would_not_pass_is_still_reported() {
    for (list, filter, fault) in [
        ("(1..20) + [cell(1, 1)]", "k == c.row", "cannot compare"),
        ("1..20", "k == c", "cannot compare"),
        ("1..20", "100 / (k - 20) == c.row", "division by zero"),
        ("1..20", "k == c.row or k == 100 / (c.col - 5)", "division by zero"),
    ] {
        let text = format!("grid 5 by 5\nrule for c in cells: size([k for k in {list} if {filter}]) < 9");
        let compiled = testing::program(&text).compile(&testing::request(&[], None), &Control::default());
        let Err(Halt::Errors(errors)) = compiled else { panic!("no error in {text}") };
        assert!(errors[0].title.contains(fault), "{errors:?}");
    }
}
