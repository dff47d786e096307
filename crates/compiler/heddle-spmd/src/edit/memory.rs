//! Keeps values of any type in memory, where a condition takes a byte.

use heddle_ir::{Access, Builder, CastOp, IntCmp, Type, Value};

pub fn store_value(builder: &mut Builder, address: Value, mut value: Value, access: Access) {
    if builder.ty(value).element() == Type::I1 {
        value = builder.cast(CastOp::ZExt, value, Type::I8);
    }
    builder.store(address, value, access);
}

pub fn load_value(builder: &mut Builder, ty: Type, address: Value, access: Access) -> Value {
    if ty.element() != Type::I1 {
        return builder.load(ty, address, access);
    }
    let bytes = builder.load(Type::I8.with_lanes(ty.lanes), address, access);
    builder.compare_imm(IntCmp::Ne, bytes, 0)
}
