//! Gathers the edges of a very wide join in steps, as at the end of a long chain of `else if`.
//!
//! LLVM's register allocator treats all edges into a block as one bundle, and takes time quadratic
//! in its size. The steps end as the pieces of `long_blocks` do, so they are not merged away.

use rustc_hash::FxHashMap;

use crate::raw::{Block, Builder, ModuleRef, Value};

/// More than a `switch` on a byte has.
const WIDE: usize = 300;
/// The blocks that lead to one step.
const STEP: usize = 32;

pub fn narrow(module: ModuleRef) {
    let builder = Builder::new(module);
    for function in module.definitions() {
        let blocks = function.blocks();
        let mut sources = FxHashMap::<Block, Vec<Block>>::default();
        for &from in &blocks {
            for to in from.successors() {
                let known = sources.entry(to).or_default();
                if known.last() != Some(&from) {
                    known.push(from);
                }
            }
        }
        for join in blocks {
            if let Some(sources) = sources.get(&join).filter(|sources| sources.len() > WIDE) {
                add_steps(&builder, function, join, sources);
            }
        }
    }
}

fn add_steps(builder: &Builder, function: Value, join: Block, sources: &[Block]) {
    let steps: Vec<Block> = sources.chunks(STEP).map(|_| function.add_block()).collect();
    let step_of: FxHashMap<Block, usize> =
        sources.iter().enumerate().map(|(index, &from)| (from, index / STEP)).collect();
    for &from in sources {
        for (index, _) in (0..).zip(from.successors()).filter(|&(_, to)| to == join) {
            from.set_successor(index, steps[step_of[&from]]);
        }
    }
    for phi in join.phis().collect::<Vec<_>>() {
        builder.insert_before(phi);
        let whole = builder.phi(phi.ty());
        let mut parts = Vec::new();
        for &step in &steps {
            builder.append_to(step);
            let part = builder.phi(phi.ty());
            whole.add_incoming(step, part);
            parts.push(part);
        }
        for (from, value) in phi.incoming() {
            parts[step_of[&from]].add_incoming(from, value);
        }
        phi.replace_uses_with(whole);
        phi.erase();
    }
    for step in steps {
        builder.append_to(step);
        builder.opaque_jump(join);
    }
}
