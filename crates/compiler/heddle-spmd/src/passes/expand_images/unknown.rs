//! Code for an image whose kind is one of several, or is not known at all.

use heddle_ir::image::{HOST_IMAGE, ImageOp, Kind, MOST_OPERANDS};
use heddle_ir::{Access, Builder, CastOp, Flags, IntCmp, Op, SlotData, Space, Type, Value};

use super::emitter::{Channels, Fields};

/// Runs the code that `emit` makes for the image's kind, which is one of `kinds`.
pub fn for_each_kind(
    b: &mut Builder,
    fields: &Fields,
    kinds: &[Kind],
    emit: impl Fn(&mut Builder, Kind) -> Channels,
) -> Channels {
    let [others @ .., last] = kinds else { unreachable!("the host serves where no kind is known") };
    if others.is_empty() {
        return emit(b, *last);
    }
    let join = b.function.add_block();
    for &kind in others {
        let (is_this, next) =
            (b.compare_imm(IntCmp::Eq, fields.kind, kind.code().into()), b.function.add_block());
        b.continue_if(is_this, next);
        let channels = emit(b, kind);
        b.jump(join, &channels);
        b.block = next;
    }
    let channels = emit(b, *last);
    b.jump(join, &channels);
    b.block = join;
    channels.map(|_| b.function.add_param(join, Type::I32))
}

/// Leaves the operation to `HOST_IMAGE`.
pub fn call_host(b: &mut Builder, op: ImageOp, args: &[Value]) -> Channels {
    let slot = b.function.slots.push(SlotData { size: 16, align: 4 });
    let results = b.push(Op::SlotAddr(slot), Type::PTR, &[]);
    let mut operands = vec![args[0], b.int(Type::I32, op.number() as i64)];
    operands.extend(args[1..].iter().map(|&arg| b.cast(CastOp::Bitcast, arg, Type::I32)));
    operands.resize(2 + MOST_OPERANDS, b.int(Type::I32, 0));
    operands.push(results);
    b.push_with(Op::CallHost(HOST_IMAGE.into()), Type::VOID, &operands, Flags::ISOLATED);
    [0, 4, 8, 12].map(|offset| {
        let place = b.offset_imm(results, offset);
        b.load(Type::I32, place, Access::plain(Space::Private, 4))
    })
}
