//! Runs a kernel in the interpreter, before and after the passes.

use std::ops::Range;

use heddle_interp::Interpreter;
use heddle_ir::Module;
use heddle_ir::abi::{Grid, Launch, MEMORY_ALIGN, MEMORY_MARGIN};
use heddle_ir::image::{Descriptor, Encoding, Format, Order, Sampler};
use heddle_spmd::GroupProgram;

const WORDS: u32 = 4096;
const DYNAMIC_LOCAL_BYTES: u64 = 256;
/// The blocks that may be entered before a kernel is taken to hang.
const MAX_STEPS: u64 = 500_000;

fn addresses<T>(slice: &mut [T]) -> Range<u64> {
    let range = slice.as_mut_ptr_range();
    range.start as u64..range.end as u64
}

pub fn image(texels: u64) -> Descriptor {
    let format = Format { order: Order::Rgba, encoding: Encoding::Unorm8 };
    Descriptor::new(format, Sampler::default(), texels, [64, 4, 1], [256, 1024])
}

/// Gives `run` a launch, its arguments and the memory that it may touch, and returns the output.
fn launch(
    module: &Module,
    grid: Grid,
    run: impl FnOnce(&mut Launch, &mut [u64], Vec<Range<u64>>),
) -> Vec<u32> {
    let mut input: Vec<u32> = (0..WORDS).map(|index| (index * 37 + 11) % 101).collect();
    let mut output = vec![0; WORDS as usize];
    let mut variables: Vec<Vec<u64>> =
        module.globals.values().map(|global| vec![0; global.size as usize]).collect();
    let mut table: Vec<*mut u8> =
        variables.iter_mut().map(|words| words.as_mut_ptr().cast()).collect();
    let mut accessible = vec![addresses(&mut input), addresses(&mut output), addresses(&mut table)];
    accessible.extend(variables.iter_mut().map(|words| addresses(words)));
    let mut image = [image(accessible[0].start)];
    let handle = accessible.push_mut(addresses(&mut image)).start;
    let mut launch = Launch {
        grid,
        group_count: grid.group_count(),
        dynamic_local_size: DYNAMIC_LOCAL_BYTES,
        next_group_distance: 1,
        globals: table.as_ptr(),
        host_context: std::ptr::null_mut(),
    };
    run(&mut launch, &mut [accessible[0].start, accessible[1].start, handle], accessible);
    output
}

pub fn work_items(module: &Module, grid: Grid) -> Vec<u32> {
    launch(module, grid, |launch, arguments, accessible| {
        let mut interpreter = Interpreter::new(module);
        (interpreter.accessible, interpreter.max_steps) = (Some(accessible), MAX_STEPS);
        let bytes: Vec<u8> = arguments.iter().flat_map(|pointer| pointer.to_ne_bytes()).collect();
        // SAFETY: the interpreter is confined to memory that `launch` owns.
        unsafe { interpreter.run(&module.kernels[0], &bytes, launch) }.unwrap();
    })
}

pub fn groups(program: &GroupProgram, source: &Module, grid: Grid, calls: [u64; 3]) -> Vec<u32> {
    launch(source, grid, |launch, arguments, mut accessible| {
        let mut room = vec![0xa5u8; program.memory_size as usize + 2 * MEMORY_ALIGN];
        let margin = MEMORY_MARGIN as u64;
        let memory = (addresses(&mut room).start + margin).next_multiple_of(MEMORY_ALIGN as u64);
        let (arguments, launch) = (addresses(arguments), addresses(std::slice::from_mut(launch)));
        let fixed = [arguments.start, launch.start, memory];
        accessible.extend([
            arguments,
            launch,
            memory - margin..memory + program.memory_size + DYNAMIC_LOCAL_BYTES + margin,
        ]);
        let mut interpreter = Interpreter::new(&program.module);
        (interpreter.accessible, interpreter.max_steps) = (Some(accessible), MAX_STEPS);
        for call in 0..calls.iter().product() {
            let group = [call % calls[0], call / calls[0] % calls[1], call / calls[0] / calls[1]];
            // SAFETY: the interpreter is confined to memory that this function and `launch` own.
            unsafe { interpreter.call(program.entry, &[fixed, group].concat()) }.unwrap();
        }
    })
}
