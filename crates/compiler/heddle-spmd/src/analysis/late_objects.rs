//! Finds kernels that may reach an object which did not exist when they started.
//!
//! Without a race, a running kernel can only learn of one by observing another thread, and then
//! taking its address from memory. Nothing is known of such an object's size.

use heddle_ir::{
    CastOp, FuncId, Function, Inst, Kernel, Module, Op, ParamKind, Space, Type, Value,
};

use super::observations;

/// `own` holds the kernel's function, which is `entry`, and all that it calls.
pub fn may_reach_late_objects(own: &Module, entry: FuncId, kernel: &Kernel) -> bool {
    let observes = |function: &Function| {
        let observations = observations(function, &function.graph());
        observations.iter().any(|inst| observes_other_groups(&function[inst].op))
    };
    own.functions.values().any(observes) && makes_new_pointer(own, entry, kernel)
}

/// Whether it may reach an object that is not an argument's, a variable or a host call's result.
pub fn finds_pointers(own: &Module, entry: FuncId, kernel: &Kernel) -> bool {
    let is_address = |inst: &Inst| inst.ty == Type::PTR && matches!(inst.op, Op::Const(1..));
    own.functions.values().any(|function| function.values.values().any(is_address))
        || makes_new_pointer(own, entry, kernel)
}

fn makes_new_pointer(own: &Module, entry: FuncId, kernel: &Kernel) -> bool {
    own.functions.iter().any(|(id, function)| {
        let origins = Origins { function, kernel: (id == entry).then_some(kernel) };
        function.insts().into_iter().any(|inst| origins.may_be_new_pointer(inst))
    })
}

fn observes_other_groups(op: &Op) -> bool {
    let Some(access) = op.access() else { return matches!(op, Op::Fence(_)) };
    access.space != Space::Local
}

struct Origins<'a> {
    function: &'a Function,
    /// Set if the function is the kernel's own.
    kernel: Option<&'a Kernel>,
}

impl Origins<'_> {
    fn may_be_new_pointer(&self, value: Value) -> bool {
        let inst = &self.function[value];
        match inst.op {
            _ if inst.ty != Type::PTR => false,
            Op::Offset(_) => self.function.bits_of(inst.args[0]).is_some(),
            // These pass on a pointer that is judged where it was made.
            Op::Select | Op::Call(_) | Op::Warp(..) | Op::Get(_) => false,
            Op::SlotAddr(_) | Op::GlobalAddr(_) | Op::Query(_) => false,
            // The runtime counts the blocks that it may yet give out.
            Op::CallHost(_) => false,
            _ => !self.is_argument(value),
        }
    }

    /// Whether the launch passed this very value, alone or in a struct.
    fn is_argument(&self, value: Value) -> bool {
        let inst = &self.function[value];
        match inst.op {
            Op::Cast(CastOp::Bitcast) => self.is_argument(inst.args[0]),
            Op::Load(_) => {
                self.parameter_kind(self.base_of(inst.args[0])) == Some(ParamKind::Bytes)
            }
            _ => self.parameter_kind(value).is_some(),
        }
    }

    fn base_of(&self, mut pointer: Value) -> Value {
        while let Op::Offset(_) = self.function[pointer].op {
            pointer = self.function[pointer].args[0];
        }
        pointer
    }

    fn parameter_kind(&self, value: Value) -> Option<ParamKind> {
        let index = self.function[Function::ENTRY].params.iter().position(|&p| p == value)?;
        Some(self.kernel?.params[index].kind)
    }
}
