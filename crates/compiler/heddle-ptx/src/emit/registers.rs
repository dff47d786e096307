//! Registers.
//!
//! A value is passed straight on to the reads that surely come after its write. A register that has
//! any other read gets a stack slot, which LLVM's clean-up turns into values. The slot starts as
//! zero, unless it has just one unguarded write, which LLVM then promotes fastest.
//!
//! A register that outlasts its `asm` statement is a variable until its users have been inlined.

use std::fmt::Write;

use heddle_ir::REGISTER_PREFIX;

use super::state::{Emitter, Frame, Register, Store};
use super::value::{Value, symbol};
use crate::syntax::Type;
use crate::{Error, Result};

/// The name of the carry flag among the registers. No declaration can spell it.
pub const CARRY: &str = "carry flag";

impl Register {
    fn place(&self, number: usize) -> String {
        self.lasting.as_deref().map_or_else(|| format!("%r{number}"), symbol)
    }
}

impl Frame {
    pub fn add_register(&mut self, name: &str, ty: Type) {
        self.add(
            name,
            Register { ty, held: ty, lasting: None, known: None, is_loaded: false, writes: 0 },
        );
    }

    /// Functions may give one name different types, so the variable has room for any.
    pub fn add_lasting_register(&mut self, name: &str, ty: Type) {
        let held = if ty == Type::PRED { Type::U32 } else { Type::unsigned(ty.bits.max(64)) };
        let lasting = Some(format!("{REGISTER_PREFIX}{name}"));
        self.add(name, Register { ty, held, lasting, known: None, is_loaded: true, writes: 0 });
    }

    fn add(&mut self, name: &str, register: Register) {
        self.register_numbers.insert(name.into(), self.registers.len());
        self.registers.push(register);
    }

    /// A register's value, if it is at hand.
    pub(super) fn known(&self, number: usize) -> Option<Value> {
        let (value, stretch) = self.registers[number].known.as_ref()?;
        self.stretches.contains(stretch).then(|| value.clone())
    }

    /// The function's blocks.
    pub fn into_text(self) -> String {
        let (mut text, mut done) = (self.slots, 0);
        for (number, Register { held, lasting, is_loaded, writes, .. }) in
            self.registers.iter().enumerate()
        {
            if *is_loaded && lasting.is_none() {
                _ = writeln!(text, "  %r{number} = alloca {held}");
                if *writes != 1 {
                    _ = writeln!(text, "  store {held} zeroinitializer, ptr %r{number}");
                }
            }
        }
        for Store { at, register: number, value } in self.stores {
            let register = &self.registers[number];
            if register.is_loaded {
                text += &self.body[std::mem::replace(&mut done, at)..at];
                _ = writeln!(text, "  store {value}, ptr {}", register.place(number));
            }
        }
        text + &self.body[done..]
    }
}

impl Emitter {
    pub fn register_type(&self, name: &str) -> Option<Type> {
        Some(self.frame.registers[*self.frame.register_numbers.get(name)?].ty)
    }

    fn register_number(&mut self, name: &str) -> Option<usize> {
        let number = *self.frame.register_numbers.get(name)?;
        if let Some(variable) = self.frame.registers[number].lasting.clone() {
            self.declare(&variable, || {
                format!("{} = linkonce_odr global [2 x i64] undef, align 16", symbol(&variable))
            });
        }
        Some(number)
    }

    pub(super) fn load_register(&mut self, name: &str) -> Option<Value> {
        let number = self.register_number(name)?;
        if let Some(value) = self.frame.known(number) {
            return Some(value);
        }
        let register = &mut self.frame.registers[number];
        register.is_loaded = true;
        let (held, place) = (register.held, register.place(number));
        let value = self.value(held, format_args!("load {held}, ptr {place}"));
        self.remember(number, &value);
        Some(value)
    }

    pub(super) fn remember(&mut self, number: usize, value: &Value) {
        let stretch = self.frame.stretches.last().copied();
        self.frame.registers[number].known = stretch.map(|stretch| (value.clone(), stretch));
    }

    pub fn write_register(&mut self, name: &str, value: &Value) -> Result {
        if name == "_" {
            return Ok(());
        }
        let number = self.register_number(name).ok_or_else(|| Error::Name(name.into()))?;
        let mut value = self.reinterpret(value, self.frame.registers[number].held);
        if let Some(guard) = self.frame.guard.clone() {
            let old = self.load_register(name).expect("it is a register");
            value = self.select(&guard, &value, &old);
        }
        let Frame { registers, stretches, overwritten, guard, .. } = &mut self.frame;
        let register = &mut registers[number];
        register.writes += stretches.len() as u32 + u32::from(guard.is_some());
        if let [outer @ .., _] = &stretches[..]
            && let Some((old, _)) = register.known.take_if(|(_, stretch)| outer.contains(stretch))
        {
            overwritten.push((number, old));
        }
        self.remember(number, &value);
        self.frame.stores.push(Store { at: self.frame.body.len(), register: number, value });
        Ok(())
    }
}
