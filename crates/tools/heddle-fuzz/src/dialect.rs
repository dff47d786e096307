//! The forms in which a kernel can be written.

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Dialect {
    Ir,
    Opencl,
    Cuda,
}

impl Dialect {
    pub fn extension(self) -> &'static str {
        match self {
            Dialect::Ir => "ir",
            Dialect::Opencl => "cl",
            Dialect::Cuda => "cu",
        }
    }

    pub fn comment(self) -> &'static str {
        if self == Dialect::Ir { ";" } else { "//" }
    }
}
