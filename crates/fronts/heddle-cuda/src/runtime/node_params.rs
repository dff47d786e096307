//! The structs that describe a graph's nodes, and the commands that they stand for.

use heddle_cuda_core::{
    Address, Command, CopyParams, Error, EventId, FillParams, GraphId, HostCall, MemoryCopy,
    MemoryFill, MemoryPool, MemorySide, NodeKind, Operation, Result, Shape, require,
};

use super::pool::{AccessDesc, PoolProperties};
use super::stream::HostFunction;
use crate::arguments::{Addresses, Extra, launch_of};
use crate::boundary::{given, list};
use crate::process::context;

/// A `cudaKernelNodeParams`, and the start of the driver API's form.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KernelParams {
    pub kernel: Address,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared: u32,
    pub arguments: Addresses,
    pub extra: Extra,
}

/// A `cudaHostNodeParams`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HostParams {
    pub function: HostFunction,
    pub data: Address,
}

/// A `cudaMemAllocNodeParams`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AllocationParams {
    pool: PoolProperties,
    rest_of_pool: [u8; 56],
    accesses: *const AccessDesc,
    access_count: usize,
    size: usize,
    /// The node's address, once it is made.
    start: Address,
}

/// A `cudaGraphNodeParams`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AnyParams {
    kind: u32,
    reserved: [u32; 3],
    of_kind: OfKind,
}

#[repr(C)]
#[derive(Clone, Copy)]
union OfKind {
    kernel: KernelParams,
    copy: FlaggedCopy,
    fill: FillParams,
    host: HostParams,
    child: GraphId,
    event: EventId,
    allocation: AllocationParams,
    freed: Address,
}

#[repr(C)]
#[derive(Clone, Copy)]
struct FlaggedCopy {
    /// Flags, of which there are none, and reserved words.
    zeros: [u32; 4],
    params: CopyParams,
}

/// # Safety
/// As for [`launch_of`].
pub unsafe fn kernel(params: &KernelParams) -> Result<Operation> {
    let shape = Shape { grid: params.grid, block: params.block, shared: params.shared.into() };
    // SAFETY: the caller's promise.
    let launch = unsafe { launch_of(params.kernel, shape, params.arguments, params.extra) }?;
    Ok(Command::Launch(launch).into())
}

/// # Safety
/// A box in pageable memory must be valid at each launch.
pub unsafe fn copy(params: CopyParams) -> Result<Operation> {
    let context = context()?;
    // SAFETY: the caller's promise.
    let copy = unsafe { MemoryCopy::new(params, &context.arrays, &context.allocations) }?;
    Ok(Command::Copy(copy).into())
}

pub fn fill(params: &FillParams) -> Result<Operation> {
    let fill = MemoryFill::of_elements(*params)?;
    require(fill.residence(&context()?.allocations)?.is_some())?;
    Ok(Command::Fill(fill).into())
}

pub fn host(params: &HostParams) -> Result<Operation> {
    Ok(Command::Host(HostCall { function: given(params.function)?, data: params.data }).into())
}

pub fn record(event: EventId) -> Result<Operation> {
    Ok(Command::Record(context()?.event(event)?).into())
}

pub fn wait(event: EventId) -> Result<Operation> {
    Ok(Command::Wait(context()?.event(event)?).into())
}

pub fn free(start: Address) -> Result<Operation> {
    Ok(context()?.free_command(start)?.into())
}

impl AllocationParams {
    pub fn of(start: Address, size: usize) -> AllocationParams {
        let (pool, accesses) = (PoolProperties::OF_DEVICE, std::ptr::null());
        AllocationParams { pool, rest_of_pool: [0; _], accesses, access_count: 0, size, start }
    }

    /// Also stores the node's address.
    ///
    /// # Safety
    /// There must be as many accesses as it says.
    pub unsafe fn operation(&mut self) -> Result<Operation> {
        if self.pool.placement.location()? != MemorySide::Device {
            return Err(Error::unsupported("host memory in graphs"));
        }
        let mut pool = MemoryPool::new(MemorySide::Device, None);
        // SAFETY: the caller's promise.
        let accesses = unsafe { list(self.accesses, self.access_count) }?;
        accesses.iter().try_for_each(|access| access.grant_in(&mut pool))?;
        let (command, start) = context()?.allocation_command(self.size)?;
        self.start = start;
        Ok(command.into())
    }
}

impl AnyParams {
    /// # Safety
    /// It must hold the parameters of the kind that it names, with all that those need.
    pub unsafe fn operation(&mut self) -> Result<Operation> {
        require(self.reserved == [0; 3])?;
        let kind = NodeKind::from_code(self.kind)?;
        let params = &mut self.of_kind;
        // SAFETY: the caller's promise.
        unsafe {
            match kind {
                NodeKind::Kernel => kernel(&params.kernel),
                NodeKind::Memcpy => {
                    require(params.copy.zeros == [0; 4]).and(copy(params.copy.params))
                }
                NodeKind::Memset => fill(&params.fill),
                NodeKind::Host => host(&params.host),
                NodeKind::Graph => Ok(Operation::Child(params.child)),
                NodeKind::Empty => Ok(Command::Empty.into()),
                NodeKind::EventWait => wait(params.event),
                NodeKind::EventRecord => record(params.event),
                NodeKind::MemAlloc => params.allocation.operation(),
                NodeKind::MemFree => free(params.freed),
                // Only the driver API has these.
                NodeKind::BatchMemOp => Err(Error::INVALID_VALUE),
            }
        }
    }
}
