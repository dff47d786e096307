//! What each instruction means. This file says which of the others lowers it.

mod address;
mod asynchronous;
mod bits;
mod byte_floats;
mod calls;
mod compare;
mod control;
mod convert;
mod fields;
mod float;
mod fragments;
mod hints;
mod images;
mod integer;
mod matrix;
mod memory;
mod rounding;
mod surfaces;
mod textures;
mod video;
mod warp;

use crate::Result;
use crate::emit::Emitter;
use crate::syntax::Opcode::*;
use crate::syntax::{Instruction, Operand, Type};
pub use calls::{Passing, result_type};

/// Under a guard, cheap arithmetic selects its result, and anything else is branched around.
pub fn execute(e: &mut Emitter, guard: Option<&Operand>, i: &mut Instruction) -> Result {
    let Some(guard) = guard else { return lower(e, i) };
    let condition = e.read(guard, Type::PRED)?;
    if !heeds_guard(i) {
        return e.only_if(&condition, |e| lower(e, i));
    }
    e.frame.guard = Some(condition);
    lower(e, i).map(|()| e.frame.guard = None)
}

fn lower(e: &mut Emitter, i: &mut Instruction) -> Result {
    address::resolve_elements(e, i)?;
    let is_float = i.last_type().is_some_and(Type::is_float);
    match i.opcode {
        Add | Sub | Mul | Mad | Div | Abs | Neg | Min | Max if is_float => float::arithmetic(e, i),
        Fma | Rcp | Sqrt | Rsqrt | Sin | Cos | Lg2 | Ex2 | Tanh | Copysign => {
            float::arithmetic(e, i)
        }
        Add | Sub | Addc | Subc => integer::add(e, i),
        Mul | Mad | Madc | Mul24 | Mad24 => integer::multiply(e, i),
        Div | Rem | Abs | Neg | Min | Max | Sad => integer::arithmetic(e, i),
        Dp2a | Dp4a => integer::dot(e, i),
        And | Or | Xor | Not | Cnot => bits::logic(e, i),
        Lop3 => bits::table_logic(e, i),
        Shl | Shr => bits::shift(e, i),
        Shf => bits::funnel_shift(e, i),
        Popc | Clz | Brev | Bfind => bits::count(e, i),
        Fns => bits::find_nth(e, i),
        Bfe | Bfi => fields::field(e, i),
        Bmsk | Szext => fields::mask_or_extend(e, i),
        Prmt => fields::permute(e, i),
        Mov => convert::copy(e, i),
        Cvt if byte_floats::are_in(i) => byte_floats::convert(e, i),
        Cvt => convert::convert(e, i),
        Setp | Set => compare::compare(e, i),
        Testp => compare::classify(e, i),
        Selp | Slct => compare::select(e, i),
        Vadd | Vsub | Vabsdiff | Vmin | Vmax | Vset | Vshl | Vshr => video::scalar(e, i),
        Vadd2 | Vsub2 | Vabsdiff2 | Vmin2 | Vmax2 | Vset2 | Vavrg2 => video::lanewise(e, i, 2),
        Vadd4 | Vsub4 | Vabsdiff4 | Vmin4 | Vmax4 | Vset4 | Vavrg4 => video::lanewise(e, i, 4),
        Vmad => video::multiply_add(e, i),
        Cvta => address::convert(e, i),
        Isspacep => address::test_space(e, i),
        Ld | Ldu | St => memory::access(e, i),
        Atom | Red => memory::atomic(e, i),
        Membar | Fence => memory::fence(e, i),
        Nanosleep => memory::sleep(e, i),
        Cp => asynchronous::copy(e, i),
        Mbarrier => asynchronous::barrier(e, i),
        Prefetch | Prefetchu | Applypriority | Discard => hints::advise(e, i),
        Createpolicy => hints::create_policy(e, i),
        Shfl => warp::shuffle(e, i),
        Vote | Activemask => warp::vote(e, i),
        Match | Redux => warp::combine(e, i),
        Tex => textures::fetch(e, i),
        Tld4 => textures::gather(e, i),
        Txq | Suq => textures::query(e, i),
        Suld | Sust => surfaces::access(e, i),
        Mma => matrix::multiply(e, i),
        Ldmatrix => matrix::load(e, i),
        Movmatrix => matrix::transpose(e, i),
        Bar | Barrier => warp::barrier(e, i),
        Ret | Exit | Trap | Brkpt => control::leave(e, i),
        Bra => control::branch(e, i),
        Brx => control::branch_by_index(e, i),
        Call => calls::call(e, i),
        Pmevent => hints::count_event(i),
    }?;
    i.check_all_taken()
}

/// Whether the instruction is a branch, or is cheap and has no effect but on its destinations.
fn heeds_guard(i: &Instruction) -> bool {
    matches!(i.opcode, Add | Addc | Sub | Subc | Mul | Mad | Madc | Fma | Neg | Min | Max)
        || matches!(i.opcode, And | Or | Xor | Not | Shl | Shr | Mov | Setp | Selp | Bra)
}
