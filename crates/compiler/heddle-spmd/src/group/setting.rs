//! What the parts of a group function have in common.

use heddle_ir::Kernel;

use crate::Target;
use crate::layout::Layout;
use crate::passes::FieldParam;

/// What all regions of a kernel are compiled for.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub kernel: &'a Kernel,
    /// The parameters that follow the kernel's own.
    pub fields: &'a [FieldParam],
    pub layout: &'a Layout,
    pub target: Target,
}
