//! Lets the built-in libraries supply what a module calls but does not define.
//!
//! Types are given as LLVM writes them, such as `<4 x float>` or `ptr addrspace(1)`, ready for
//! the text that defines the function.

use llvm_sys::LLVMLinkage::LLVMExternalLinkage;

use crate::raw::{Builder, Opcode, Value, ValueKind};
use crate::{Error, Module, Position};

/// How the names of the functions start that are made for single calls.
pub(crate) const SITE: &str = "__heddle_site";

/// A function that is used but has no body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub name: String,
    pub result: String,
    pub params: Vec<String>,
    pub variadic: bool,
    /// Where one of its calls stands.
    pub position: Option<Position>,
}

/// One call, to be replaced by a call of a function made for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallSite {
    /// The name that the new function must have. Its parameters are the `args`.
    pub symbol: String,
    pub result: String,
    pub args: Vec<Operand>,
    pub position: Option<Position>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operand {
    pub ty: String,
    /// Its value, if it is an integer constant.
    pub integer: Option<i64>,
    /// The bytes before the NUL, if it is a string literal.
    pub string: Option<Vec<u8>>,
}

/// An `asm` statement as clang passes it on: operands are written `$0`, and `%` stands for itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlineAsm {
    pub text: String,
    pub constraints: String,
    pub is_volatile: bool,
}

impl Module<'_> {
    /// The functions that are used and not defined, apart from LLVM's intrinsics.
    pub fn undefined_functions(&self) -> Vec<Declaration> {
        let is_missing = |function: &Value| {
            function.is_declaration()
                && !function.is_intrinsic()
                && function.users().next().is_some()
        };
        let describe = |function: Value| {
            let ty = function.value_type();
            Declaration {
                name: function.name(),
                result: ty.result().text(),
                params: ty.params().iter().map(|param| param.text()).collect(),
                variadic: ty.is_variadic(),
                position: function.users().filter(|u| u.is_instruction()).find_map(Value::position),
            }
        };
        self.raw.functions().filter(is_missing).map(describe).collect()
    }

    /// Replaces each call of an undefined function, such as the variadic `printf`.
    ///
    /// `define` gives a module in LLVM's text form that defines the site's symbol, or a message
    /// that becomes an error at the site.
    pub fn replace_calls(
        &mut self,
        name: &str,
        mut define: impl FnMut(&CallSite) -> Result<String, String>,
    ) -> Result<(), Error> {
        let function = self.raw.function(name).filter(|function| function.is_declaration());
        let calls = function.map(Value::calls).unwrap_or_default();
        self.replace(calls, |_, site| define(site))
    }

    fn asm_statements(&self) -> Vec<Value> {
        let is_asm = |call: &Value| {
            call.is(Opcode::LLVMCall) && call.callee().kind() == ValueKind::LLVMInlineAsmValueKind
        };
        self.raw.functions().flat_map(Value::instructions).filter(is_asm).collect()
    }

    /// The text of each `asm` statement.
    pub fn inline_asm_texts(&self) -> Vec<String> {
        self.asm_statements().iter().map(|call| call.callee().assembly().0).collect()
    }

    /// Replaces each `asm` statement; see `replace_calls`.
    pub fn replace_inline_asm(
        &mut self,
        mut define: impl FnMut(&InlineAsm, &CallSite) -> Result<String, String>,
    ) -> Result<(), Error> {
        self.replace(self.asm_statements(), |call, site| {
            let (text, constraints) = call.callee().assembly();
            let is_volatile = call.callee().has_side_effects();
            define(&InlineAsm { text, constraints, is_volatile }, site)
        })
    }

    fn replace(
        &mut self,
        calls: Vec<Value>,
        mut define: impl FnMut(Value, &CallSite) -> Result<String, String>,
    ) -> Result<(), Error> {
        if calls.is_empty() {
            return Ok(());
        }
        // Linking costs time for the size of the destination, so the pieces are gathered first.
        let mut definitions = self.context.empty_module();
        let builder = Builder::new(self.raw);
        for call in calls {
            let args = call.args();
            let params: Vec<_> = args.iter().map(|arg| arg.ty()).collect();
            let function = self.raw.add_function(SITE, call.ty().function(&params));
            let describe = |arg: &Value| Operand {
                ty: arg.ty().text(),
                integer: arg.as_signed(),
                string: arg.as_c_string(),
            };
            let site = CallSite {
                symbol: function.name(),
                result: call.ty().text(),
                args: args.iter().map(describe).collect(),
                position: call.position(),
            };
            let text = define(call, &site).map_err(|why| Error::at(call.position(), why))?;
            let piece = self.context.parse_text(&text)?;
            // Nothing among the pieces refers to it, so a weaker linkage would drop it.
            piece.raw.function(&site.symbol).inspect(|it| it.set_linkage(LLVMExternalLinkage));
            definitions.link(piece)?;
            builder.insert_before(call);
            call.replace_uses_with(builder.call(function, &args));
            call.erase();
        }
        self.link_needed(definitions)
    }
}
