//! Types and their layout in memory.

use llvm_sys::core::*;
use llvm_sys::target::*;
use smallvec::SmallVec;

use super::{DataLayout, Type, TypeKind, Value, array, take_message};

impl Type {
    getters! {
        kind -> TypeKind = LLVMGetTypeKind;
        is_sized -> bool = LLVMTypeIsSized;
        int_bits -> u32 = LLVMGetIntTypeWidth;
        address_space -> u32 = LLVMGetPointerAddressSpace;
        /// Of an array or a vector.
        element -> Type = LLVMGetElementType;
        result -> Type = LLVMGetReturnType;
        is_variadic -> bool = LLVMIsFunctionVarArg;
        zero -> Value = LLVMConstNull;
        all_ones -> Value = LLVMConstAllOnes;
        poison -> Value = LLVMGetPoison;
    }

    pub fn text(self) -> String {
        // SAFETY: LLVM allocates the text for the caller.
        unsafe { take_message(LLVMPrintTypeToString(self.0)) }
    }

    pub fn is_vector(self) -> bool {
        self.kind() == TypeKind::LLVMVectorTypeKind
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == TypeKind::LLVMPointerTypeKind
    }

    pub fn is_int(self) -> bool {
        self.kind() == TypeKind::LLVMIntegerTypeKind
    }

    pub fn is_void(self) -> bool {
        self.kind() == TypeKind::LLVMVoidTypeKind
    }

    pub fn is_struct(self) -> bool {
        self.kind() == TypeKind::LLVMStructTypeKind
    }

    pub fn lanes(self) -> u32 {
        if self.is_vector() { llvm!(LLVMGetVectorSize(self.0)) } else { 1 }
    }

    /// The type of one lane.
    pub fn scalar(self) -> Type {
        if self.is_vector() { self.element() } else { self }
    }

    /// A vector of this scalar, or the scalar itself for one lane.
    pub fn with_lanes(self, lanes: u32) -> Type {
        if lanes == 1 { self } else { self.vector(lanes) }
    }

    pub fn vector(self, lanes: u32) -> Type {
        Type(llvm!(LLVMVectorType(self.0, lanes)))
    }

    pub fn array(self, length: u64) -> Type {
        Type(llvm!(LLVMArrayType2(self.0, length)))
    }

    /// How many members a struct, an array or a vector has.
    pub fn member_count(self) -> Option<u64> {
        match self.kind() {
            TypeKind::LLVMStructTypeKind => Some(llvm!(LLVMCountStructElementTypes(self.0)).into()),
            TypeKind::LLVMArrayTypeKind => Some(llvm!(LLVMGetArrayLength2(self.0))),
            TypeKind::LLVMVectorTypeKind => Some(self.lanes().into()),
            _ => None,
        }
    }

    /// Checks the number of a struct's member, which LLVM does not.
    fn field(self, index: u64) -> u32 {
        assert!(Some(index) < self.member_count());
        index as u32
    }

    pub fn member(self, index: u64) -> Type {
        match self.is_struct() {
            true => Type(llvm!(LLVMStructGetTypeAtIndex(self.0, self.field(index)))),
            false => self.element(),
        }
    }

    /// The type of a function that returns this type.
    pub fn function(self, params: &[Type]) -> Type {
        // SAFETY: the array comes with its length, and is only read.
        Type(unsafe { LLVMFunctionType(self.0, array(params), params.len() as u32, 0) })
    }

    pub fn params(self) -> Vec<Type> {
        let mut params = vec![self; llvm!(LLVMCountParamTypes(self.0)) as usize];
        // SAFETY: the vector has room for every parameter, and `Type` is transparent.
        unsafe { LLVMGetParamTypes(self.0, params.as_mut_ptr().cast()) };
        params
    }

    /// These bits, cut or zero-extended, in every lane of an integer type.
    pub fn int(self, bits: u64) -> Value {
        let scalar = self.scalar();
        let fitting = bits & (u64::MAX >> 64u32.saturating_sub(scalar.int_bits()));
        self.splat(Value(llvm!(LLVMConstInt(scalar.0, fitting, 0))))
    }

    pub fn float(self, number: f64) -> Value {
        self.splat(Value(llvm!(LLVMConstReal(self.scalar().0, number))))
    }

    /// A scalar constant in every lane of this type.
    pub fn splat(self, constant: Value) -> Value {
        match self.is_vector() {
            true => Value::vector(&vec![constant; self.lanes() as usize]),
            false => constant,
        }
    }
}

impl DataLayout {
    /// The distance between two values of the type in an array.
    pub fn size(self, ty: Type) -> u64 {
        llvm!(LLVMABISizeOfType(self.0, ty.0))
    }

    pub fn bits(self, ty: Type) -> u32 {
        llvm!(LLVMSizeOfTypeInBits(self.0, ty.0)) as u32
    }

    pub fn align(self, ty: Type) -> u32 {
        llvm!(LLVMABIAlignmentOfType(self.0, ty.0))
    }

    /// The variable indices of a `getelementptr` with their scales, and its constant offset.
    pub fn decompose(self, address: Value) -> (SmallVec<[(Value, i64); 2]>, i64) {
        let (mut indices, mut fixed) = (SmallVec::new(), 0i64);
        let mut ty = address.indexed_type().array(0);
        for index in address.operands().skip(1) {
            let known = index.as_signed();
            match known {
                Some(at) => fixed = fixed.wrapping_add(self.member_offset(ty, at as u64) as i64),
                None => indices.push((index, self.size(ty.member(0)) as i64)),
            }
            ty = ty.member(known.unwrap_or(0) as u64);
        }
        (indices, fixed)
    }

    pub fn member_offset(self, ty: Type, index: u64) -> u64 {
        match ty.is_struct() {
            true => llvm!(LLVMOffsetOfElement(self.0, ty.0, ty.field(index))),
            false => index.wrapping_mul(self.size(ty.element())),
        }
    }
}
