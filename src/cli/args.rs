//! The commands and their flags.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueHint};

use super::input_args::{InputArgs, assignment};
use super::recurrence::LargeNumber;
use crate::api::{EngineChoice, Inputs, Order, ParamArg};
use crate::model::{EngineName, Shard, Size};
use crate::runtime::Resources;
use crate::technique::{Technique, Techniques};

const EXAMPLES: &str = "\
Examples:
  puz new mine --from queens       Copy a bundled puzzle to mine.puz
  puz run mine.puz --set n=10      Answer it, with a parameter changed
  puz run mine.puz --each n=1..9   Print a table of answers
  puz explain mine.puz             See how it will be solved

Exit status:
  0  an answer
  1  unsolvable, multiple, or a failed test or check
  2  a mistake in the file or the call
  3  unknown: a limit was reached, or ga found nothing";

const RUN_EXAMPLES: &str = "\
Examples:
  puz run ants.puz --set n=4 --query 'solve all' --svg ants.svg
  puz run paths.puz --each n=1..12 --b-file
  puz run sudoku.puz --each given=@many.csv --column quizzes --json
  puz run nonogram.puz --set across,downward=@cat.non
  puz run sokoban.puz --set level=@level.xsb --timeout 60 --memory 4G
  puz run eight.puz --engine idastar --trace";

const TEST_EXAMPLES: &str = "\
Examples:
  puz test puzzles/           Check every .puz file in the folder and below
  puz test mine.puz --bless   Write mine.golden from the present output";

const VERIFY_EXAMPLES: &str = "\
Examples:
  echo 'slide(3, right) slide(2, down)' | puz verify eight.puz -
  puz run sudoku.puz --json > found.json && puz verify sudoku.puz found.json";

const GENERATE_EXAMPLES: &str = "\
Examples:
  puz generate sudoku.puz --count 6 --symmetric --svg sheet.svg
  puz generate slitherlink.puz --size 10x10 --count 100 --seed 7 > many.txt
  puz run slitherlink.puz --each clue=@many.txt";

const STEPS_EXAMPLES: &str = "\
Examples:
  puz steps sudoku.puz --set given=@mine.txt --svg steps.svg";

const RECURRENCE_EXAMPLES: &str = "\
Examples:
  puz recurrence tower.puz n --step 2
  puz recurrence tower.puz n --at 10^10000 --mod 10^8+7

Without --timeout it looks for 60 seconds, and gives one term 10.";

const MERGE_EXAMPLES: &str = "\
Examples:
  for i in 1 2 3; do puz run queens.puz --set n=14 --shard $i/3 > $i.json; done
  puz merge 1.json 2.json 3.json";

const NEW_EXAMPLES: &str = "\
Examples:
  puz new --list
  puz new mine --from ants";

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(puz completions bash)
  puz completions fish > ~/.config/fish/completions/puz.fish";

/// Count, solve and optimise puzzles from a few lines of rules.
#[derive(Parser)]
#[command(name = "puz", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Answer a puzzle's query
    #[command(after_help = RUN_EXAMPLES)]
    Run(RunArgs),
    /// Compile a puzzle and report its mistakes, without solving it
    Check(PuzzleArgs),
    /// Check the `expect` lines and golden files of puzzles
    #[command(after_help = TEST_EXAMPLES)]
    Test(TestArgs),
    /// Show what the compiler made of a puzzle, and how it would be solved
    Explain(EngineAndPuzzleArgs),
    /// Play a move puzzle in the terminal
    Play(EngineAndPuzzleArgs),
    /// Check a solution, and name the first statement or rule that fails
    #[command(after_help = VERIFY_EXAMPLES)]
    Verify(VerifyArgs),
    /// Make puzzles for a file's `clues`, each with one solution and no clue to spare
    #[command(after_help = GENERATE_EXAMPLES)]
    Generate(GenerateArgs),
    /// List the clues that could go, and print the puzzle with none to spare
    Reduce(SetterArgs),
    /// Solve by deductions, simplest first, and rate the difficulty
    #[command(after_help = STEPS_EXAMPLES)]
    Steps(SetterArgs),
    /// Find the linear recurrence of a count as a parameter rises, and a far term of it
    #[command(after_help = RECURRENCE_EXAMPLES)]
    Recurrence(RecurrenceArgs),
    /// Join the results of `run --shard` into the whole answer
    #[command(after_help = MERGE_EXAMPLES)]
    Merge(MergeArgs),
    /// Lay out puzzle files in the one style
    Fmt(FmtArgs),
    /// Serve an editor by the Language Server Protocol, on standard input and output
    Lsp {
        /// Does nothing; some editors always pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Start a puzzle file from a bundled one
    #[command(after_help = NEW_EXAMPLES)]
    New(NewArgs),
    /// Print the script that completes puz's commands in a shell
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct PuzzleArgs {
    /// The .puz file
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: PathBuf,
    #[command(flatten)]
    pub inputs: InputArgs,
    /// Ask this in place of the file's query, such as "count" or "solve all"
    #[arg(long)]
    pub query: Option<String>,
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Args)]
pub struct LimitArgs {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Limits")]
    threads: Option<u16>,
    /// Stop each run after this long, and print what is known
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Limits")]
    timeout: Option<Duration>,
    /// The most memory to use, such as 500M or 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = "Limits")]
    memory: Option<u64>,
}

#[derive(Args)]
pub struct EngineAndPuzzleArgs {
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
    /// Use this engine in place of the file's. Its options may follow, as in 'astar, weight = 2'
    #[arg(long, value_name = "NAME", value_parser = EngineParser)]
    pub engine: Option<EngineChoice>,
    /// Seed the random numbers of ga, `sample` and `solve random` [default: the file's, or 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Switch off these techniques, as `explain` names them, or `all`. No proven answer depends on them
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = technique_names(), hide_possible_values = true)]
    without: Vec<Techniques>,
}

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub job: EngineAndPuzzleArgs,
    /// Run once for each item of a list, or each puzzle in the file @PATH, which may name the parameters itself
    #[arg(long, value_name = "NAME=VALUES", value_parser = assignment)]
    pub each: Vec<ParamArg>,
    /// Answer again, on another engine and without the techniques where that can finish, and compare
    #[arg(long)]
    pub cross_check: bool,
    /// Do the Ith of N independent shares of the work, and print JSON for `puz merge`
    #[arg(long, value_name = "I/N", value_parser = shard, conflicts_with_all = ["cross_check", "b_file", "svg", "svg_search"])]
    pub shard: Option<Shard>,
    /// Print one JSON object on one line for each run
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Print the values of --each as an OEIS b-file
    #[arg(long, requires = "each", conflicts_with = "json", help_heading = "Output")]
    pub b_file: bool,
    /// Draw the solutions, the moves or the histogram in this SVG file
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath, help_heading = "Output")]
    pub svg: Option<PathBuf>,
    /// With --svg, draw the puzzle without its answer
    #[arg(long, requires = "svg", help_heading = "Output")]
    pub unsolved: bool,
    /// Draw the first few hundred states of a move puzzle's search as a tree, in this SVG file
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath, conflicts_with = "each", help_heading = "Output")]
    pub svg_search: Option<PathBuf>,
    /// Show the engine's steps on standard error: at most 200 lines, or LINES, or `all`
    #[arg(long, value_name = "LINES", value_parser = line_count, help_heading = "Output")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "200")]
    pub trace: Option<u64>,
}

#[derive(Args)]
pub struct SetterArgs {
    /// The .puz file
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: PathBuf,
    #[command(flatten)]
    pub inputs: InputArgs,
    /// Print one JSON object on one line for each puzzle
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Draw it in this SVG file
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath, help_heading = "Output")]
    pub svg: Option<PathBuf>,
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Args)]
pub struct GenerateArgs {
    #[command(flatten)]
    pub setter: SetterArgs,
    /// The rows and columns of the clues, such as 10x10 [default: those of the grid]
    #[arg(long, value_name = "RxC", value_parser = Order::read_size, help_heading = None)]
    pub size: Option<Size>,
    /// How many to make
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..), help_heading = None)]
    pub count: u32,
    /// Give clues in pairs of opposite cells
    #[arg(long, help_heading = None)]
    pub symmetric: bool,
    /// Another seed gives other puzzles [default: 1]
    #[arg(long, value_name = "N", help_heading = None)]
    pub seed: Option<u64>,
    /// With --svg, leave out the pages of solutions
    #[arg(long, requires = "svg", help_heading = "Output")]
    pub unsolved: bool,
}

#[derive(Args)]
pub struct TestArgs {
    /// Puzzle files, or folders to search
    #[arg(value_name = "PATH", required = true, value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// Write each puzzle's output to the .golden file beside it
    #[arg(long)]
    pub bless: bool,
    /// Compare golden files byte for byte, and not by what the puzzle determines
    #[arg(long)]
    pub exact: bool,
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Args)]
pub struct VerifyArgs {
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
    /// A file of moves, a board, or the output of `run --json`; - is standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub solution: PathBuf,
}

#[derive(Args)]
pub struct RecurrenceArgs {
    #[command(flatten)]
    pub job: EngineAndPuzzleArgs,
    /// The parameter that rises
    #[arg(help_heading = None)]
    pub name: String,
    /// Its first value [default: the first above 0 that is in step, and has no mistake]
    #[arg(long, value_name = "K", allow_negative_numbers = true, help_heading = None)]
    pub from: Option<i64>,
    /// What it rises by
    #[arg(long, value_name = "S", default_value = "1", value_parser = clap::value_parser!(i64).range(1..), help_heading = None)]
    pub step: i64,
    /// Give the term for this value, which may be as large as 10^10000
    #[arg(long, value_name = "N", value_parser = LargeNumber::read, allow_negative_numbers = true, help_heading = None)]
    pub at: Option<LargeNumber>,
    /// Give that term's remainder [default: the query's modulus]
    #[arg(long = "mod", value_name = "M", requires = "at", value_parser = LargeNumber::read_positive, help_heading = None)]
    pub modulus: Option<LargeNumber>,
    /// Print one JSON object on one line
    #[arg(long, help_heading = "Output")]
    pub json: bool,
}

#[derive(Args)]
pub struct MergeArgs {
    /// Files of results, or folders to search for .json files; - is standard input
    #[arg(value_name = "PATH", required = true, value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// Print one JSON object on one line for each run
    #[arg(long)]
    pub json: bool,
    /// Print the values of --each as an OEIS b-file
    #[arg(long, conflicts_with = "json")]
    pub b_file: bool,
}

#[derive(Args)]
pub struct FmtArgs {
    /// Puzzle files, or folders to search; - goes from standard input to standard output
    #[arg(value_name = "PATH", required = true, value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// Write nothing; show what would change, and exit with 1 if anything would
    #[arg(long)]
    pub check: bool,
}

#[derive(Args)]
pub struct NewArgs {
    /// The file to write; .puz is added if it is missing
    #[arg(required_unless_present = "list", value_hint = ValueHint::FilePath)]
    pub name: Option<PathBuf>,
    /// The bundled puzzle to copy
    #[arg(long, value_name = "PUZZLE", default_value = "queens")]
    pub from: String,
    /// List the bundled puzzles
    #[arg(long, conflicts_with_all = ["name", "from"])]
    pub list: bool,
}

impl LimitArgs {
    pub fn limits(&self) -> Resources {
        let threads = self.threads.map(usize::from);
        Resources { threads, timeout: self.timeout, memory: self.memory, ..Resources::default() }
    }
}

impl EngineAndPuzzleArgs {
    pub fn steer(&self, mut inputs: Inputs) -> Inputs {
        inputs.seed = self.seed;
        inputs.with_engine(self.engine.as_ref())
    }

    pub fn limits(&self) -> Resources {
        let without = self.without.iter().copied().fold(Techniques::default(), Techniques::union);
        Resources { without, ..self.puzzle.limits.limits() }
    }
}

/// The name is checked, listed and completed as any choice is.
#[derive(Clone)]
struct EngineParser;

impl TypedValueParser for EngineParser {
    type Value = EngineChoice;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        text: &OsStr,
    ) -> Result<EngineChoice, clap::Error> {
        let whole = text.to_string_lossy();
        let name = whole.split(',').next().unwrap_or_default().trim();
        PossibleValuesParser::new(EngineName::ALL.map(EngineName::name)).parse_ref(command, arg, name.as_ref())?;
        (|text: &str| EngineChoice::read(text).map_err(|error| error.title)).parse_ref(command, arg, text)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(EngineName::ALL.into_iter().map(|engine| PossibleValue::new(engine.name()))))
    }
}

fn technique_names() -> impl TypedValueParser<Value = Techniques> {
    PossibleValuesParser::new(["all"].into_iter().chain(Techniques::ALL.names()))
        .map(|name| Technique::from_name(&name).map_or(Techniques::ALL, |one| Techniques::from_iter([one])))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let seconds = seconds.ok_or("write a number of seconds above 0, such as 60 or 0.5")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

fn size(text: &str) -> Result<u64, &'static str> {
    const ADVICE: &str = "write a size of 1M or more, such as 500M or 4G";
    let text = text.trim().to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit).ok_or(ADVICE)?;
    let bytes = number.trim().parse::<f64>().map_err(|_| ADVICE)? * 1024f64.powi(power as i32);
    Some(bytes as u64).filter(|&bytes| bytes >= 1 << 20).ok_or(ADVICE)
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    match text.split('/').map(|number| number.trim().parse()).collect::<Result<Vec<u32>, _>>().as_deref() {
        Ok(&[index, of]) if (1..=of).contains(&index) => Ok(Shard { index, of }),
        Ok([_, _]) => Err("shards are numbered from 1 to N, as in 1/8 and 8/8"),
        _ => Err("write which shard of how many, such as 3/8"),
    }
}

fn line_count(text: &str) -> Result<u64, &'static str> {
    if text == "all" { Ok(u64::MAX) } else { text.parse().map_err(|_| "write a number of lines, or `all`") }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_flags_are_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn sizes_take_the_usual_spellings() {
        for text in ["4G", "4g", "4GB", "4 GiB", "4096M", "4294967296"] {
            assert_eq!(size(text), Ok(4 << 30), "{text}");
        }
        assert_eq!(size("1.5G"), Ok(3 << 29));
        for text in ["", "4", "G", "-1G", "4X", "four"] {
            assert!(size(text).is_err(), "{text}");
        }
    }
}
