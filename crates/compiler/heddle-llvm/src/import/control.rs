//! Imports the instructions that end a block.

use heddle_ir::{self as ir, Edge, IntCmp, Terminator};

use super::body::FunctionImport;
use super::program::Reason;
use super::variables;
use crate::raw::{Block, Opcode, Value};

/// Up to this many cases are tested one after another.
const CHAIN: usize = 3;

impl FunctionImport<'_> {
    pub fn terminate(&mut self, instruction: Value, opcode: Opcode) -> Result<(), Reason> {
        let from = instruction.block();
        let mut edges = Vec::new();
        for to in from.successors() {
            edges.push(self.edge(from, to)?);
        }
        match (opcode, &edges[..]) {
            (Opcode::LLVMRet, _) => self.give_result(instruction.operands().next())?,
            (_, []) => self.b.terminate(Terminator::Stop),
            (_, [only]) => self.b.terminate(Terminator::Jump(only.clone())),
            (Opcode::LLVMBr, [if_true, if_false]) => {
                let condition = self.scalar(instruction.condition())?;
                self.b
                    .terminate(Terminator::Branch(condition, [if_true.clone(), if_false.clone()]));
            }
            (_, [default, targets @ ..]) => {
                let key =
                    |index| variables::number(instruction.case_value(index)).unwrap_or_default();
                let mut cases: Vec<(u128, &Edge)> =
                    (1..).zip(targets).map(|(i, to)| (key(i), to)).collect();
                cases.sort_by_key(|&(key, _)| key);
                let value = self.scalar(instruction.operand(0))?;
                self.search(value, &cases, default);
            }
        }
        Ok(())
    }

    fn edge(&mut self, from: Block, to: Block) -> Result<Edge, Reason> {
        let mut args = ir::Args::new();
        for phi in to.phis() {
            if let Some((_, value)) = phi.incoming().find(|&(block, _)| block == from) {
                args.extend(self.get(value)?);
            }
        }
        Ok(Edge { target: self.numbering.numbers[&to], args })
    }

    /// Ends the block with a binary search through the cases, of which there is at least one.
    fn search(&mut self, value: ir::Value, cases: &[(u128, &Edge)], default: &Edge) {
        let split = if cases.len() <= CHAIN { 0 } else { cases.len() / 2 };
        let key = self.number(self.b.ty(value), cases[split].0);
        let here = self.b.block;
        let test = self.b.compare(if split == 0 { IntCmp::Eq } else { IntCmp::ULt }, value, key);
        let mut among = |cases: &[(u128, &Edge)]| {
            if cases.is_empty() {
                return default.clone();
            }
            let block = self.b.function.add_block();
            self.b.block = block;
            self.search(value, cases, default);
            Edge::new(block, &[])
        };
        let edges = match split {
            0 => [cases[0].1.clone(), among(&cases[1..])],
            _ => [among(&cases[..split]), among(&cases[split..])],
        };
        self.b.function[here].terminator = Terminator::Branch(test, edges);
    }
}
