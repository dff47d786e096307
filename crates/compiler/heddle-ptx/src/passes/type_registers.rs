//! Finds the registers that are declared as plain bits but hold floats, as LLVM writes them all.
//!
//! Registers that `mov`, `selp`, `ld` or `st` move together form a *class*. A class becomes floats,
//! and so do those instructions, if something computes with it as floats and nothing as integers.
//! That changes no bit. It lets later passes see sums of floats in loops and in memory.

use rustc_hash::FxHashMap;

use crate::syntax::{Action, Function, Instruction, Kind, Opcode, Operand, Type};

#[derive(Clone, Copy)]
struct RegisterClass {
    /// The register that stands for the class, or one that is nearer to it.
    leader: usize,
    bits: u32,
    as_floats: bool,
    as_integers: bool,
}

struct Classes {
    numbers: FxHashMap<String, usize>,
    all: Vec<RegisterClass>,
}

/// Needs `split_vectors` first.
pub fn type_registers(function: &mut Function) {
    let mut classes = Classes { numbers: FxHashMap::default(), all: Vec::new() };
    for register in function.variables().filter(|variable| variable.storage.is_register()) {
        let (leader, bits) = (classes.all.len(), register.ty.bits);
        if bits == 32 || bits == 64 {
            classes.numbers.insert(register.name.clone(), leader);
            classes.all.push(RegisterClass { leader, bits, as_floats: false, as_integers: false });
        }
    }
    function.instructions_mut().for_each(|instruction| classes.learn(instruction));
    for statement in function.body.iter_mut().flatten() {
        match &mut statement.action {
            Action::Declare(variable) if classes.holds_floats(&variable.name) => {
                variable.ty.kind = Kind::Float
            }
            Action::Execute(_, instruction) => classes.retype(instruction),
            _ => {}
        }
    }
}

/// The operands that an instruction only moves, if each is a whole value of its type.
fn moved(i: &mut Instruction) -> Option<(Type, &mut [Operand])> {
    let ([ty], count) = (i.types[..].try_into().ok()?, i.operands.len());
    let operands = match (i.opcode, &mut i.operands[..]) {
        (Opcode::Mov, [Operand::Vector(_), _] | [_, Operand::Vector(_)]) => return None,
        (Opcode::Mov, all) => all,
        (Opcode::Selp, all) if count == 4 => &mut all[..3],
        (Opcode::Ld, [Operand::Vector(all), _]) | (Opcode::St, [_, Operand::Vector(all)]) => all,
        (Opcode::Ld, [one, _]) | (Opcode::St, [_, one]) => std::slice::from_mut(one),
        _ => return None,
    };
    Some((ty, operands))
}

impl Classes {
    fn class(&mut self, name: &str) -> Option<usize> {
        let mut number = *self.numbers.get(name)?;
        while self.all[number].leader != number {
            let above = self.all[self.all[number].leader].leader;
            (self.all[number].leader, number) = (above, above);
        }
        Some(number)
    }

    fn holds_floats(&mut self, name: &str) -> bool {
        self.class(name).is_some_and(|it| self.all[it].as_floats && !self.all[it].as_integers)
    }

    fn learn(&mut self, i: &mut Instruction) {
        let Some((ty, operands)) = moved(i) else { return self.learn_computation(i) };
        let mut first = None;
        for operand in operands {
            let Operand::Name(name) = operand else { continue };
            let Some(class) = self.class(name) else { continue };
            let (leader, own) = (*first.get_or_insert(class), self.all[class]);
            self.all[class].leader = leader;
            self.all[leader].as_floats |= own.as_floats || ty.kind == Kind::Float;
            self.all[leader].as_integers |= own.as_integers || own.bits != ty.bits;
        }
    }

    fn learn_computation(&mut self, i: &mut Instruction) {
        for (index, operand) in i.operands.iter_mut().enumerate() {
            // A conversion names the type of its result first.
            let ty = match i.opcode {
                Opcode::Shfl | Opcode::Call => None,
                _ if index == 0 => i.types.first(),
                Opcode::Mma => i.types.get(index),
                _ => i.types.last(),
            };
            let Some(&ty) = ty.filter(|_| !matches!(operand, Operand::Address(..))) else {
                continue;
            };
            operand.each_name(&mut |name| {
                let Some(class) = self.class(name).map(|it| &mut self.all[it]) else { return };
                let is_float = ty.kind == Kind::Float && ty.bits == class.bits;
                class.as_floats |= is_float;
                class.as_integers |= !is_float;
            });
        }
    }

    fn retype(&mut self, i: &mut Instruction) {
        let Some((ty, operands)) = moved(i).filter(|(ty, _)| ty.is_integer()) else { return };
        let is_literal =
            |it: &Operand| matches!(it, Operand::Integer(_)) || it.float_bits(64).is_some();
        let mut names = operands.iter().filter(|it| !is_literal(it)).peekable();
        let has_register = names.peek().is_some();
        if !has_register || !names.all(|it| matches!(it, Operand::Name(n) if self.holds_floats(n)))
        {
            return;
        }
        for operand in operands {
            if let Operand::Integer(bits) = *operand {
                *operand = match ty.bits {
                    32 => Operand::Single(bits as u32),
                    _ => Operand::Double(f64::from_bits(bits as u64)),
                };
            }
        }
        i.types[0].kind = Kind::Float;
    }
}
