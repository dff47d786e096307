//! What can be wrong with PTX.

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("Heddle does not support the PTX instruction `{0}`")]
    Instruction(String),
    #[error("Heddle does not support the PTX directive `{0}`")]
    Directive(String),
    #[error("Heddle does not support version {0} of PTX")]
    Version(String),
    #[error("the operands do not fit the PTX instruction `{0}`")]
    Operands(String),
    #[error("the PTX operand `{0}` cannot stand here")]
    Misplaced(String),
    #[error("Heddle knows no PTX register, variable or label `{0}` here")]
    Name(String),
    #[error("`{0}` is defined twice")]
    Duplicate(String),
    #[error("the declaration of `{name}` {fault}")]
    Declaration { name: String, fault: &'static str },
    #[error("Heddle does not support the `asm` operand `{0}`")]
    Operand(String),
    #[error("cannot read the PTX at `{0}`")]
    Syntax(String),
    #[error("the PTX exceeds Heddle's limit of {0} {1}")]
    Limit(u64, &'static str),
}

impl Error {
    pub(crate) fn at(self, line: u32) -> ModuleError {
        ModuleError { line, cause: self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ModuleError {
    /// Of the PTX itself, from 1.
    pub line: u32,
    pub cause: Error,
}
