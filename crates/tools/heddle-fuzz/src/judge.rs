//! Decides whether a generated kernel is legal, and whether the compiler gets it right.

use anyhow::{Result, ensure};
use heddle_interp::Interpreter;
use heddle_ir::Module;

use crate::isolate::brief;
use crate::lower::lower;
use crate::setup::name;
use crate::tree::KernelTree;
use crate::{Case, Dialect, Setup, Trial, compare, source};

/// The blocks that all work-items of a generated kernel may enter together.
const MAX_LAUNCH_STEPS: u64 = 300_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Agreed,
    /// The interpreter refused the kernel, so it proves nothing.
    Illegal(String),
    Failed(String),
}

impl Verdict {
    /// One line, for a child to pass to its parent.
    pub fn to_line(&self) -> String {
        let (mark, text) = match self {
            Verdict::Agreed => ('+', ""),
            Verdict::Illegal(why) => ('?', &why[..why.floor_char_boundary(200)]),
            Verdict::Failed(why) => ('!', brief(why)),
        };
        format!("{mark}{}\n", text.replace('\n', " "))
    }

    /// Anything that `to_line` did not write tells how the child died.
    pub fn from_line(line: &str) -> Verdict {
        match line.trim_end().split_at_checked(1) {
            Some(("+", _)) => Verdict::Agreed,
            Some(("?", why)) => Verdict::Illegal(why.to_owned()),
            Some(("!", why)) => Verdict::Failed(why.to_owned()),
            _ => Verdict::Failed(line.to_owned()),
        }
    }
}

/// How to check one kernel.
#[derive(Clone, Copy)]
pub struct Judge {
    pub setup: Setup,
    /// Whether to make sure that the kernel has only one right result.
    pub is_thorough: bool,
    /// After how many blocks an interpreted group function is taken to hang.
    pub max_group_steps: u64,
}

impl Judge {
    /// `compiled` is a module that holds the kernel's source already, under the given name.
    pub fn verdict(self, tree: &KernelTree, compiled: Option<(&Module, &str)>) -> Verdict {
        let lowered = lower(tree);
        let expected = match answer(tree, &lowered, self.is_thorough) {
            Ok(expected) => expected,
            Err(error) => return Verdict::Illegal(format!("{error:#}")),
        };
        let check = |module: &Module, name: &str| {
            let mut trial = Trial::of_kernel(&tree.case, module, name)?;
            trial.max_group_steps = self.max_group_steps;
            compare(&trial.run(self.setup, None)?, &expected)
        };
        let outcome = match compiled {
            Some((module, name)) => check(module, name),
            None if tree.dialect == Dialect::Ir => check(&lowered, "k"),
            None => compile(tree.dialect, &[("k", tree)]).and_then(|module| check(&module, "k")),
        };
        outcome.map_or_else(|error| Verdict::Failed(format!("{error:#}")), |()| Verdict::Agreed)
    }
}

/// Takes kernels through one run of clang.
pub fn compile(dialect: Dialect, kernels: &[(&str, &KernelTree)]) -> Result<Module> {
    let module = dialect.compile(&source::write(dialect, kernels))?;
    heddle_ir::verify(&module)?;
    Ok(module)
}

/// What a kernel must give, if it is legal. This path has neither clang nor the passes in it.
fn answer(tree: &KernelTree, lowered: &Module, is_thorough: bool) -> Result<Vec<i32>> {
    let trial = Trial::new(&tree.case, lowered).expect("the generator makes well-formed IR");
    let run = |contrary| {
        trial.interpret(|interpreter: &mut Interpreter| {
            (interpreter.pedantic, interpreter.contrary) = (true, contrary);
            interpreter.max_launch_steps = MAX_LAUNCH_STEPS;
            // No generated kernel counts on lanes to come together by themselves.
            interpreter.patience = 4;
        })
    };
    let expected = run(false)?;
    ensure!(!is_thorough || run(true)? == expected, "the kernel has more than one right result");
    Ok(expected)
}

/// The kernel as a case file. Source carries its answer, since the importer is not to be trusted.
pub fn write_case(tree: &KernelTree) -> String {
    let lowered = lower(tree);
    let (expected, kernel) = match tree.dialect {
        Dialect::Ir => (None, lowered.to_string()),
        dialect => (answer(tree, &lowered, false).ok(), source::write(dialect, &[("k", tree)])),
    };
    let header = Case { expected, ..tree.case.clone() }.header(tree.dialect);
    let features: Vec<String> = tree.features.iter().copied().map(name).collect();
    format!("{} Generated with {}.\n{header}{kernel}", tree.dialect.comment(), features.join(", "))
}
