//! The one type of error.

/// What can go wrong.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The source file cannot be read.
    #[error("cannot read {}", .0.display())]
    Read(std::path::PathBuf, #[source] std::io::Error),
    /// The build options are not OpenCL's.
    #[error("{0}")]
    Options(String),
    /// The source does not compile. This is the log, with files, lines and columns.
    #[error("{}", .0.trim_end())]
    Build(String),
    /// The program has no kernel of that name.
    #[error("there is no kernel named '{0}'")]
    NoSuchKernel(String),
    /// An argument does not fit its parameter.
    #[error("{0}")]
    Argument(String),
    /// The range does not fit the kernel, or the memory for it is lacking.
    #[error("{0}")]
    Launch(String),
}
