//! A loaded program, and what can be asked of it.

use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::{Answer, Error, Options, Solution};
use crate::compile::Program;
use crate::control::Halt;
use crate::diagnostic::Diagnostic;
use crate::runtime::{Warn, files, with_ample_stack};
use crate::solve::PdbCache;

/// A parsed `.puz` program. It can be run many times, with different parameters, from several threads.
pub struct Puzzle {
    pub(super) program: Program,
    pub(super) tables: PdbCache,
    /// Its own file, and those that it uses.
    pub(crate) files: Vec<PathBuf>,
}

type TakeSolution<'a> = &'a mut (dyn FnMut(Solution) -> ControlFlow<()> + Send);

impl Puzzle {
    /// Reads a file, and the files that it uses.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        with_ample_stack(|| Self::load(path.as_ref(), &drop)).map_err(Error::new)?.map_err(Error::new)
    }

    /// Reads a program from its text. A `use` finds files from the working directory.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let loaded = with_ample_stack(|| files::load_text("puzzle", text, &drop)).map_err(Error::new)?;
        loaded.map(Self::new).map_err(Error::new)
    }

    /// A program that is in no file, and whose `use` is served by `loader`.
    #[cfg(feature = "playground")]
    pub(crate) fn parse_with(name: &str, text: &str, loader: &dyn crate::compile::Loader) -> Result<Self, Error> {
        let source = crate::input::typed(name, text).map_err(Error::new)?;
        with_ample_stack(|| Program::load(source, loader)).map_err(Error::new)?.map(Self::new).map_err(Error::new)
    }

    pub(crate) fn load(path: &Path, warn: Warn) -> Result<Self, Halt> {
        let (program, files) = files::load_program(path, warn)?;
        Ok(Self { files, ..Self::new(program) })
    }

    pub(super) fn new(program: Program) -> Self {
        Self { program, tables: PdbCache::default(), files: Vec::new() }
    }

    pub(crate) fn warnings(&self) -> &[Diagnostic] {
        &self.program.warnings
    }

    /// Answers the query. A limit that is reached is no error: the answer says what is known.
    ///
    /// The solutions of `solve all` and `sample` are all kept in the answer.
    pub fn run(&self, options: &Options) -> Result<Answer, Error> {
        self.answer(options, None)
    }

    /// As [`run`](Self::run), but the solutions of `solve all` and `sample` go to `take` as they are found, and are
    /// not kept. Their order does not depend on the threads. A `Break` cancels the run.
    pub fn stream(
        &self,
        options: &Options,
        mut take: impl FnMut(Solution) -> ControlFlow<()> + Send,
    ) -> Result<Answer, Error> {
        self.answer(options, Some(&mut take))
    }

    fn answer(&self, options: &Options, mut take: Option<TakeSolution>) -> Result<Answer, Error> {
        options.supervise(self, |inputs, watch| {
            let run = watch.start(None);
            let instance = match self.instance(inputs, &run.control) {
                Err(Halt::Stopped(stop)) => return Ok(Answer::new(None, &inputs.uncompiled(stop), inputs, &run)?),
                compiled => compiled?,
            };
            let mut kept = Vec::new();
            let mut answer = instance.solve(&run.control, |found| {
                let Some(take) = &mut take else {
                    kept.push(found);
                    return Ok(ControlFlow::Continue(()));
                };
                Solution::new(instance.model(), &found, None).map(take)
            })?;
            answer.outcome.solutions.extend(kept);
            Ok(Answer::new(Some(&instance.compiled), &answer, inputs, &run)?)
        })
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Puzzle").finish_non_exhaustive()
    }
}
