//! Launching a kernel.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::ptr::null;

use heddle_cuda_core::{Address, Command, Error, Shape};
use smallvec::SmallVec;

use super::status::finish;
use crate::arguments::{Addresses, launch_of};
use crate::attribute::{self, Attribute};
use crate::boundary::{Out, entry_points, given};
use crate::process::PROCESS;
use crate::stream::Stream;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Dim3([u32; 3]);

/// A `cudaLaunchConfig_t`.
#[repr(C)]
pub struct Config {
    shape: Shape,
    stream: Stream,
    attributes: *const Attribute,
    count: u32,
}

/// What stands between `<<<` and `>>>`.
type Configurations = SmallVec<[(Shape, Stream); 4]>;

thread_local! {
    /// A stack, as a kernel's arguments may launch others. It outlasts the thread's destructors,
    /// which may launch too.
    static PUSHED: ManuallyDrop<RefCell<Configurations>> = ManuallyDrop::default();
}

fn shape(Dim3(grid): Dim3, Dim3(block): Dim3, shared: u64) -> Shape {
    Shape { grid, block, shared }
}

entry_points!(
    unsafe fn cudaLaunchKernel(
        kernel: Address,
        grid: Dim3,
        block: Dim3,
        arguments: Addresses,
        shared: u64,
        stream: Stream,
    ) -> Result {
        // SAFETY: the caller vouches for the kernel and its arguments.
        let launch = unsafe { launch_of(kernel, shape(grid, block, shared), arguments, null()) }?;
        PROCESS.context.enqueue(stream.id(), Command::Launch(launch))
    }

    unsafe fn cudaLaunchCooperativeKernel(
        kernel: Address,
        grid: Dim3,
        block: Dim3,
        arguments: Addresses,
        shared: u64,
        stream: Stream,
    ) -> Result {
        // SAFETY: the caller vouches for the kernel and its arguments.
        let mut launch =
            unsafe { launch_of(kernel, shape(grid, block, shared), arguments, null()) }?;
        launch.set_cooperative(true)?;
        PROCESS.context.enqueue(stream.id(), Command::Launch(launch))
    }

    unsafe fn cudaLaunchKernelExC(
        config: Option<&Config>,
        kernel: Address,
        arguments: Addresses,
    ) -> Result {
        let config = given(config)?;
        // SAFETY: the caller vouches for the kernel, its arguments and the attributes.
        unsafe {
            let mut launch = launch_of(kernel, config.shape, arguments, null())?;
            attribute::set_all(&mut launch, config.attributes, config.count)?;
            PROCESS.context.enqueue(config.stream.id(), Command::Launch(launch))
        }
    }

    fn __cudaPushCallConfiguration(grid: Dim3, block: Dim3, shared: u64, stream: Stream) -> Result {
        PUSHED.with(|pushed| pushed.borrow_mut().push((shape(grid, block, shared), stream)));
        Ok(())
    }

    fn __cudaPopCallConfiguration(
        grid: Out<Dim3>,
        block: Out<Dim3>,
        shared: Out<u64>,
        stream: Out<Stream>,
    ) -> Result {
        let popped = PUSHED.with(|pushed| pushed.borrow_mut().pop());
        // The stub launches whatever this gives, so it must be a shape that is refused.
        let (shape, target) = popped.unwrap_or_default();
        grid.offer(Dim3(shape.grid));
        block.offer(Dim3(shape.block));
        shared.offer(shape.shared);
        stream.offer(target);
        Error::MISSING_CONFIGURATION.unless(popped.is_some())
    }
);
