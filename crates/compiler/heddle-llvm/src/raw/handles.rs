//! The handles that own nothing. The other files give them their methods.

use llvm_sys::prelude::*;
use llvm_sys::target::LLVMTargetDataRef;

use super::convert::FromRaw;

/// Each handle is laid out as LLVM's pointer, and converts from one. Null converts to `None`.
macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident($raw:ty);)*) => {$(
        $(#[$doc])*
        #[repr(transparent)]
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name(pub(super) $raw);

        impl FromRaw<$raw> for $name {
            fn from_raw(raw: $raw) -> $name {
                $name(raw)
            }
        }

        impl FromRaw<$raw> for Option<$name> {
            fn from_raw(raw: $raw) -> Option<$name> {
                (!raw.is_null()).then_some($name(raw))
            }
        }
    )*};
}

handles! {
    ContextRef(LLVMContextRef);
    ModuleRef(LLVMModuleRef);
    Type(LLVMTypeRef);
    Value(LLVMValueRef);
    Block(LLVMBasicBlockRef);
    /// A node of metadata, such as a file, a scope or a location.
    Metadata(LLVMMetadataRef);
    /// A module's rules for sizes and alignments.
    DataLayout(LLVMTargetDataRef);
}

/// The `LLVMIsA` functions answer with the value itself, or with null.
impl FromRaw<LLVMValueRef> for bool {
    fn from_raw(raw: LLVMValueRef) -> bool {
        !raw.is_null()
    }
}
