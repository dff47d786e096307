//! How functions receive their arguments and give their results.
//!
//! A function takes one parameter for each part. If its result has several parts, it writes them
//! through a pointer that comes last. A kernel takes one parameter for each argument.

use heddle_ir::{self as ir, Access, CastOp, Flags, KernelParam, ParamKind, Space, abi};

use super::body::FunctionImport;
use super::parts::{Part, Values};
use super::program::Reason;
use crate::clean::restrict_params;
use crate::metadata::required_warp_size;
use crate::raw::{AttributeSite, Value};

impl FunctionImport<'_> {
    pub fn receive_arguments(&mut self) -> Result<(), Reason> {
        if self.source.is_kernel() {
            return self.receive_kernel_arguments();
        }
        for param in self.source.params() {
            let values = self.parts(param.ty())?.iter().map(|part| self.param(part.ty)).collect();
            self.values.insert(param, values);
        }
        match self.parts(self.source.value_type().result())?[..] {
            [] => {}
            [only] => self.b.function.result = only.ty,
            _ => self.result_pointer = Some(self.param(ir::Type::PTR)),
        }
        Ok(())
    }

    fn param(&mut self, ty: ir::Type) -> ir::Value {
        self.b.function.add_param(ir::Function::ENTRY, ty)
    }

    fn receive_kernel_arguments(&mut self) -> Result<(), Reason> {
        let (kernel, layout, language) = (self.source, self.program.layout, self.program.language);
        let (mut params, mut end) = (Vec::new(), 0u64);
        for (index, param) in kernel.params().into_iter().enumerate() {
            let pointee = kernel.type_attribute(AttributeSite::param(index), "byval");
            let stated = pointee.and(kernel.number_attribute(AttributeSite::param(index), "align"));
            let ty = pointee.unwrap_or(param.ty());
            let align = stated.unwrap_or(1).max(layout.align(ty).into());
            let (kind, values) = self.receive(param, pointee.is_some(), align as u32)?;
            self.values.insert(param, values);
            let offset = end.next_multiple_of(align);
            end = offset + layout.size(ty);
            if end > u32::MAX.into() || align > abi::MEMORY_ALIGN as u64 {
                return Err(format!("parameter {index} is too large or too strictly aligned"));
            }
            params.push(KernelParam { kind, offset: offset as u32, size: (end - offset) as u32 });
        }
        for index in restrict_params(kernel) {
            let param = self.b.function.params()[index];
            self.b.function[param].flags |= Flags::NO_ALIAS;
        }
        let warp_size = required_warp_size(kernel).unwrap_or(language.usual_warp_size());
        if ![8, 16, 32].contains(&warp_size) {
            return Err(format!(
                "a sub-group size of {warp_size} is not supported; use 8, 16 or 32"
            ));
        }
        let function = self.program.functions[&kernel];
        self.program.module.kernels.push(ir::Kernel { function, params, warp_size, language });
        Ok(())
    }

    fn receive(
        &mut self,
        param: Value,
        by_value: bool,
        align: u32,
    ) -> Result<(ParamKind, Values), Reason> {
        let ty = param.ty();
        if ty.member_count().is_some() {
            let address = self.param(ir::Type::PTR);
            let access = Access::plain(Space::Constant, align);
            return Ok((ParamKind::Bytes, self.load_parts(ty, address, access)?));
        }
        let part = Part::lane(ty)?;
        let received = self.param(if part.bits == 1 { ir::Type::I8 } else { part.ty });
        let value = self.b.resize(CastOp::ZExt, received, part.ty);
        let kind = match by_value {
            true => ParamKind::Bytes,
            false if ty.is_pointer() && ty.address_space() == 3 => ParamKind::Local,
            false => ParamKind::Scalar,
        };
        Ok((kind, Values::from_elem(self.wrap(value, part), 1)))
    }

    pub fn give_result(&mut self, result: Option<Value>) -> Result<(), Reason> {
        let mut given = None;
        if let Some(result) = result {
            let values = self.get(result)?;
            match self.result_pointer {
                Some(pointer) => self.store_parts(result.ty(), &values, pointer, RESULT)?,
                None => given = values.first().copied(),
            }
        }
        self.b.terminate(ir::Terminator::Return(given));
        Ok(())
    }

    pub fn call_defined(&mut self, call: Value, callee: Value) -> Result<Values, Reason> {
        let op = ir::Op::Call(self.program.functions[&callee]);
        let mut args = Values::new();
        for arg in call.args().into_iter().take(callee.params().len()) {
            args.extend(self.get(arg)?);
        }
        if self.parts(call.ty())?.len() <= 1 {
            return self.push_call(op, call, &args);
        }
        let pointer = self.slot(self.program.layout.size(call.ty()), 16);
        args.push(pointer);
        self.b.push(op, ir::Type::VOID, &args);
        self.load_parts(call.ty(), pointer, RESULT)
    }

    /// For a call whose result has at most one part.
    pub fn push_call(
        &mut self,
        op: ir::Op,
        call: Value,
        args: &[ir::Value],
    ) -> Result<Values, Reason> {
        let result = self.parts(call.ty())?.first().map(|part| part.ty);
        let value = self.b.push(op, result.unwrap_or(ir::Type::VOID), args);
        Ok(result.map(|_| value).into_iter().collect())
    }
}

const RESULT: Access = Access::plain(Space::Private, 16);
