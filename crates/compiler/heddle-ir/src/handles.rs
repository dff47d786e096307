//! The typed numbers by which the parts of a module name each other.

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident = $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name(pub(crate) u32);
        cranelift_entity::entity_impl!($name, $prefix);
    )*};
}

pub(crate) use handles;

handles! {
    /// An instruction, and the value that it gives.
    Value = "v";
    Block = "b";
    /// A private object: memory of one work-item in one call.
    Slot = "slot";
    /// A mutable variable; see `Op::Get`.
    Var = "var";
}

handles! {
    FuncId = "fn";
    /// A program variable, or a variable in local memory.
    Global = "global";
    SourceFile = "file";
}
