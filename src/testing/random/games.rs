//! More families of random move puzzles: the forms that are found in first wordings of real ones.

use itertools::Itertools;

use super::{Dice, boards};

const FAMILIES: [fn(&mut Dice) -> String; 6] = [twists, tubes, warehouse, terrain, crowd, pairs];

/// The families take turns.
pub fn puzzle(seed: u64) -> String {
    boards::retiled(FAMILIES[seed as usize % FAMILIES.len()](&mut Dice::new(seed)), seed)
}

/// Pieces in one array and their twists in another, scrambled by `start`.
fn twists(dice: &mut Dice) -> String {
    let (n, turns) = dice.pick(&[(3, 3), (4, 2), (3, 2), (4, 3)]);
    let moves = (0..dice.between(2, 3)).map(|name| {
        let length = dice.between(2, 3);
        let slots = dice.several(length, n);
        let cycle = || slots.iter().zip(slots.iter().cycle().skip(1));
        let pieces = cycle().map(|(to, from)| (format!("piece_at[{to}]"), format!("piece_at[{from}]")));
        let twists =
            cycle().map(|(to, from)| (format!("twist[{to}]"), format!("(twist[{from}] + {}) % {turns}", dice.upto(2))));
        let (left, right): (Vec<_>, Vec<_>) = pieces.chain(twists).unzip();
        format!(
            "move m{name}(times in 1..2) {{\nfor _ in 1..times {{ {} = {} }}\n}}",
            left.join(", "),
            right.join(", ")
        )
    });
    let moves = moves.collect_vec().join("\n");
    let scramble = (0..dice.between(2, 7)).map(|_| format!("m{}({})", dice.upto(1), dice.between(1, 2))).join("\n");
    let (spoil, watched) = (dice.rarely(4, "twist[1] = 1"), dice.pick(&[n, n, n - 1]));
    format!(
        "var piece_at[i in 1..{n}]: 1..{n} = i\nvar twist[1..{n}]: 0..{turns} - 1 = 0\n{moves}\nstart {{\n{scramble}\n{spoil}\n}}
goal all(piece_at[i] == i and twist[i] == 0 for i in 1..{watched})"
    )
}

/// Balls are sorted into tubes, which can be exchanged unless the goal or a move names one.
fn tubes(dice: &mut Dice) -> String {
    let (count, balls) = dice.pick(&[(3, "1122"), (4, "1122"), (4, "112233"), (4, "112")]);
    let mut balls = dice.shuffled(balls.chars()).into_iter();
    let start = (0..2 * count).map(|_| balls.next().unwrap_or('0')).join(", ");
    let pass = "let from_top = height(a)\nball[b, height(b) + 1], ball[a, from_top] = ball[a, from_top], 0";
    let pour = |unless: &str| {
        let goes_on = "height(a) > 0 and height(b) < 2 and ball[a, height(a)] == colour";
        format!("let colour = ball[a, height(a)]\nwhile {goes_on} {unless} {{\n{pass}\n}}")
    };
    format!(
        "var ball[t in 1..{count}, h in 1..2]: 0..3 = [{start}][2 * t + h - 2]
fn height(t) = count(ball[t, h] != 0 for h in 1..2)
move lift(a in 1..{count}, b in 1..{count}) {} {{\nrequire a != b {}
{}\n}}
goal all(ball[t, 2] in [0, ball[t, 1]] for t in 1..{count}) and count(height(t) == 1 for t in 1..{count}) <= 1 {}",
        dice.pick(&["", "", "", "cost 2", "cost a"]),
        dice.rarely(2, "and (height(b) == 0 or ball[b, 1] == ball[a, height(a)])"),
        dice.pick(&[pass.into(), pour(""), pour(""), pour("and (a != 2 or height(b) < 1)")]),
        dice.rarely(5, "and ball[1, 1] == 0"),
    )
}

/// Things are carried between floors, in pairs that can be exchanged.
fn pairs(dice: &mut Dice) -> String {
    let (floors, count) = dice.pick(&[(2, 3), (2, 4), (3, 2)]);
    let mut places = || (0..count).map(|_| dice.pick(&[1, 1, 1, 2])).collect_vec();
    let (locks, keys) = (places(), places());
    format!(
        "var lift: 1..{floors} = 1\nvar lock[1..{count}]: 1..{floors} = {locks:?}\nvar fob[1..{count}]: 1..{floors} = {keys:?}
move locks(i in 1..{count}, j in i..{count}, d in [-1, 1]) {{\nrequire lock[i] == lift and lock[j] == lift
lift = lift + d\nlock[i] = lift\nlock[j] = lift\n}}
move fobs(i in 1..{count}, j in i..{count}, d in [-1, 1]) {} {{\nrequire fob[i] == lift and fob[j] == lift
lift = lift + d\nfob[i] = lift\nfob[j] = lift\n}}\n{}
goal all(lock[i] == {floors} and fob[i] == {floors} for i in 1..{})",
        dice.cost(),
        dice.rarely(2, &format!("rule for i in 1..{count}: lock[i] <= fob[i] + 1 or lift == fob[i]")),
        dice.pick(&[count, count, count - 1]),
    )
}

/// Rooms in which boxes can freeze, and shut the walker out.
pub fn warehouse(dice: &mut Dice) -> String {
    let rooms = [
        "#--##/-ooo-/-o#o-/##---",
        "--#--/-ooo-/#-o-#",
        "---#/-oo-/-oo-/#---",
        "##--#/-ooo-/--#--",
        "-----/-ooo-/--#--",
    ];
    let (mut level, boxes) = (dice.pick(&rooms).chars().collect_vec(), dice.pick(&[2, 2, 2, 3]));
    let mut some = |symbols: &str, count| {
        dice.shuffled(level.iter().positions(|&symbol| symbols.contains(symbol))).into_iter().take(count).collect_vec()
    };
    let (crates, mut targets, walkers) = (some("o", boxes), some("o-", boxes), some("o-", boxes + 1));
    let walker = walkers.into_iter().find(|place| !crates.contains(place)).unwrap();
    if dice.chance(0.5) {
        targets = pushed_about(&level, crates.clone(), walker, dice);
    }
    for (place, symbol) in level.iter_mut().enumerate().filter(|(_, symbol)| "o-".contains(**symbol)) {
        let thing = if walker == place { 2 } else { usize::from(crates.contains(&place)) };
        *symbol = [['-', '.'], ['$', '*'], ['@', '+']][thing][usize::from(targets.contains(&place))];
    }
    format!("use \"sokoban.puz\" with level = \"{}\", walk_cost = {}", String::from_iter(level), dice.pick(&[0, 0, 1]))
}

/// Where the crates stand after a random walk, which is a goal that can be reached.
fn pushed_about(level: &[char], mut crates: Vec<usize>, mut walker: usize, dice: &mut Dice) -> Vec<usize> {
    let pitch = level.iter().position(|&symbol| symbol == '/').unwrap() as isize + 1;
    for _ in 0..60 {
        let way = dice.pick(&[1, -1, pitch, -pitch]);
        let next = |place: usize| {
            place.checked_add_signed(way).filter(|&next| level.get(next).is_some_and(|&symbol| "o-".contains(symbol)))
        };
        let Some(ahead) = next(walker) else { continue };
        match (crates.iter().position(|&place| place == ahead), next(ahead).filter(|place| !crates.contains(place))) {
            (Some(pushed), Some(beyond)) => (crates[pushed], walker) = (beyond, ahead),
            (Some(_), None) => {}
            (None, _) => walker = ahead,
        }
    }
    crates
}

/// One walker, whose moves and rules look its place up in a picture.
fn terrain(dice: &mut Dice) -> String {
    let size = dice.pick(&[(3, 4), (4, 4), (4, 5)]);
    let (heights, land) = (dice.picture(size, "2222333", '1'), dice.picture(size, "SE##", '.'));
    let (walker, place, step) = dice.pick(&[
        ("piece me: at find(land, \"S\")", "me.cell", "shift me by d"),
        ("var pos: cells = first(find(land, \"S\"))", "pos", "pos = pos + d"),
    ]);
    let guard = dice.pick(&[
        "",
        "require height[P + d] <= height[P] + 1",
        "require (height[P + d] + tick) % 3 != 0",
        "if height[P] == 3 { require d != up }",
    ]);
    let text = format!(
        "param height =\n|{}\nparam land =\n|{}\ngrid like land, without \"#\"{}\n{walker}\nvar tick: 0..2 = 0
move go(d in {}) {} {{\n{guard}\n{step}\n{}\n}}\n{}\ngoal land[P] == \"E\" {}",
        heights.replace('/', "\n|"),
        land.replace('/', "\n|"),
        dice.rarely(5, ", wrap cols"),
        dice.pick(&["dirs", "dirs", "dirs8"]),
        dice.pick(&["", "cost height[P + d]", "cost abs(height[P + d] - height[P])"]),
        dice.pick(&["", "tick = (tick + 1) % 3", "tick = height[P] - 1"]),
        dice.rarely(3, "rule height[cell(P.row, (P.col + tick) % size(cols) + 1)] != 3 or tick == 0"),
        dice.rarely(4, "and tick == height[P] - 1"),
    );
    text.replace('P', place)
}

/// Rules and goals that loop over pairs of pieces.
fn crowd(dice: &mut Dice) -> String {
    let start = dice.picture((3, 3), "abc", '.');
    let claim = |dice: &mut Dice| {
        let relation = dice.pick(&[
            "distance(p.cell, q.cell) >= 2",
            "p.cell.row != q.cell.row",
            "p.cell.col <= q.cell.col + 1",
            "q.cell not in neighbors(p.cell)",
            "free(p.cell + right) or p.cell.row < q.cell.row",
        ]);
        let forms = [
            "all(R for p in guest for q in guest if p != q)",
            "all(any(R for q in guest if p != q) for p in guest)",
            "any(R for p in guest for q in guest if p != q)",
        ];
        dice.pick(&forms).replace('R', relation)
    };
    let (rule, goal) = (format!("rule {}", claim(dice)), claim(dice));
    format!(
        "grid 3 by 3\npiece guest: from \"{start}\"\nmove go(g in guest, d in dirs) {{ shift g by d }}\n{}\n{}\ngoal {goal}",
        dice.rarely(4, "move leave(g in guest) cost 3 { remove g }"),
        dice.rarely(3, &rule),
    )
}

/// A game for a score, and what to minimize or maximize. Some scores only ever grow, and some games end when stuck.
pub fn scored(seed: u64) -> (String, String) {
    let dice = &mut Dice::new(seed);
    let heaps = (0..3).map(|_| dice.between(1, 3)).collect_vec();
    let gain = dice.pick(&["k * k", "i", "heap[i]", "1", "k - 2", "(if i == 1 then -1 else 2)"]);
    let text = format!(
        "var heap[1..3]: 0..3 = {heaps:?}\nvar score: -4..20 = 0
move take(i in 1..3, k in {}..2) {} {{\nscore = score + {gain}\nheap[i] = heap[i] - k\n}}\n{}\n{}\ngoal {}",
        dice.between(1, 2),
        dice.cost(),
        dice.rarely(3, "move pass(i in 1..2) { heap[i], heap[i + 1] = heap[i] - 1, heap[i + 1] + 1 }"),
        dice.rarely(4, "rule heap[1] + heap[2] != 1"),
        dice.pick(&[
            "stuck",
            "stuck",
            "stuck and heap[2] == 0",
            "heap[1] == 0",
            "not stuck and heap[3] < 2",
            "stuck or score == 5"
        ]),
    );
    (text, dice.pick(&["score", "score", "-score", "score + 2 * sum(heap)", "2 * score + 1"]).into())
}
