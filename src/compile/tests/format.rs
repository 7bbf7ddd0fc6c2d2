//! The formatter keeps what a program means and what its comments say, and has nothing to add the second time.

use itertools::Itertools;

use crate::compile::format;
use crate::diagnostic::Source;
use crate::testing::random::{boards, games, graphs, logic, moves, structured};
use crate::testing::{self, Author, Dice};

fn formatted(text: &str) -> String {
    format(&Source::new("test.puz", text)).unwrap_or_else(|errors| panic!("{errors:#?}\n{text}"))
}

#[test]
fn there_is_one_style() {
    let untidy = "

   // Top.\t
puzzle   \"a  b\"//why
param p : chars=
      | a  \n| b


var x [ i in 1 .. 2 ]:[ - 1 , -2,-i ]=( -2^2 )
rule for(a,b)in links
if a . row>1:
count (x[c]for c in[
// Inside.
a,b

])<=f (1)
move m ( d in dirs )cost 2
{

require(x [1]>0)
      if a { y=1 }
else if b{y=2
z=3 }
 else { y=4 }
  // Last.
}
fn nothing(){  }
@ engine ( dfs )
expect 15 / 8
// End.";
    let tidy = "// Top.
puzzle \"a  b\" //why
param p: chars =
  | a  \n  | b

var x[i in 1..2]: [- 1, -2, -i] = (-2 ^ 2)
rule for (a, b) in links
  if a.row > 1:
  count(x[c] for c in [
    // Inside.
    a, b
  ]) <= f(1)
move m(d in dirs) cost 2 {
  require (x[1] > 0)
  if a { y = 1 }
  else if b {
    y = 2
    z = 3
  } else { y = 4 }
  // Last.
}
fn nothing() {}
@engine(dfs)
expect 15/8
// End.
";
    assert_eq!(formatted(untidy), tidy);
    assert_eq!([formatted(""), formatted("\n// a\n\n")], ["", "// a\n"]);
}

/// Adds spaces, line breaks and comments where they mean nothing.
fn ruffled(text: &str, dice: &mut Dice) -> String {
    let line = |line: &str| {
        if line.trim_start().starts_with('|') {
            return format!("{}{line}", dice.rarely(3, "    "));
        }
        let mut is_quoted = false;
        let mut ruffle = |c: char| {
            is_quoted ^= c == '"';
            let gaps: &[&str] = match c {
                ',' | '(' | '[' | '{' if !is_quoted => &["", "", "", " ", "\n      ", " // why\n\n   // so\n    "],
                ' ' if !is_quoted => &["", "", "", "  ", "\t"],
                _ => &[""],
            };
            format!("{c}{}", dice.pick(gaps))
        };
        line.chars().map(&mut ruffle).join("") + dice.pick(&["", "", " ", "// end "])
    };
    text.lines().map(line).join("\n")
}

#[test]
fn random_programs_keep_their_meaning_and_their_comments() {
    let meaning = |text: &str| {
        let compiled = testing::program(text).compile(&Default::default(), &Default::default());
        compiled.ok().map(|it| it.model).map(|model| {
            let rules = model.constraints.iter().map(|rule| rule.holds).collect_vec();
            let calls = model.dynamics.iter().flat_map(|it| it.calls.iter().map(ToString::to_string)).collect_vec();
            format!("{:?} {:?} {rules:?} {calls:?}", model.variables, model.exprs.nodes().collect_vec())
        })
    };
    let comments = |text: &str| ["// why", "// so", "// end"].map(|comment| text.matches(comment).count());
    let families: [fn(u64) -> String; 8] = [
        |seed| structured::puzzle(seed).0,
        |seed| graphs::puzzle(seed).0,
        |seed| logic::puzzle(seed).0,
        |seed| boards::puzzle(seed).0,
        |seed| Author::new(seed, &[]).arrangement().0,
        |seed| Author::new(seed, &[]).move_puzzle(),
        moves::puzzle,
        games::puzzle,
    ];
    let mut compiled = 0;
    for (seed, family) in testing::seeds(60).cartesian_product(families) {
        let (plain, mut dice) = (family(seed), Dice::new(seed));
        let untidy = ruffled(&plain, &mut dice);
        let tidy = formatted(&untidy);
        assert_eq!(formatted(&tidy), tidy, "{untidy}");
        assert_eq!(comments(&tidy), comments(&untidy), "{untidy}");
        assert_eq!(meaning(&tidy), meaning(&plain), "{untidy}");
        compiled += usize::from(meaning(&tidy).is_some());
    }
    assert!(compiled > 300);
}
