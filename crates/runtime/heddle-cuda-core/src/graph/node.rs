//! A node of a graph.

use crate::address::Address;
use crate::command::Command;
use crate::error::{Error, Result};
use crate::handle::{FunctionId, GraphId, NodeId};

#[derive(Clone)]
pub enum Operation {
    Command(Command),
    /// The node has a copy of its own of the graph that it was given.
    Child(GraphId),
}

/// A `cudaGraphNodeType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    Kernel = 0,
    Memcpy = 1,
    Memset = 2,
    Host = 3,
    Graph = 4,
    Empty = 5,
    EventWait = 6,
    EventRecord = 7,
    MemAlloc = 10,
    MemFree = 11,
    BatchMemOp = 12,
}

impl NodeKind {
    pub fn from_code(code: u32) -> Result<NodeKind> {
        use NodeKind::*;
        let all = [
            Kernel,
            Memcpy,
            Memset,
            Host,
            Graph,
            Empty,
            EventWait,
            EventRecord,
            MemAlloc,
            MemFree,
            BatchMemOp,
        ];
        match code {
            8 | 9 => Err(Error::unsupported("external semaphores")),
            13 => Err(Error::unsupported("conditional nodes in graphs")),
            _ => all.into_iter().find(|kind| *kind as u32 == code).ok_or(Error::INVALID_VALUE),
        }
    }

    pub(super) fn of(command: &Command) -> NodeKind {
        match command {
            Command::Empty => NodeKind::Empty,
            Command::Launch(_) | Command::Routine(_) => NodeKind::Kernel,
            Command::Copy(_) => NodeKind::Memcpy,
            Command::Fill(_) => NodeKind::Memset,
            Command::Host(_) => NodeKind::Host,
            Command::Words(_) => NodeKind::BatchMemOp,
            Command::Record(_) => NodeKind::EventRecord,
            Command::Wait(_) => NodeKind::EventWait,
            Command::Allocate(_) => NodeKind::MemAlloc,
            Command::Free(_) => NodeKind::MemFree,
        }
    }

    pub(super) fn is_of_memory(self) -> bool {
        matches!(self, NodeKind::MemAlloc | NodeKind::MemFree)
    }
}

impl From<Command> for Operation {
    fn from(command: Command) -> Self {
        Operation::Command(command)
    }
}

impl Operation {
    pub fn kind(&self) -> NodeKind {
        match self {
            Operation::Command(command) => NodeKind::of(command),
            Operation::Child(_) => NodeKind::Graph,
        }
    }
}

pub(super) struct Node {
    pub operation: Operation,
    /// The nodes that it depends on.
    pub after: Vec<NodeId>,
    /// The node that it is a clone of.
    pub original: Option<NodeId>,
    shown: Option<ShownArguments>,
}

/// A copy of a kernel's arguments that the program may read and write, with the address of each.
/// Programs hand it back again and again, so it stays in place while the kernel is the same.
struct ShownArguments {
    function: FunctionId,
    values: Vec<u128>,
    addresses: Vec<Address>,
}

impl Node {
    pub fn new(operation: Operation, after: Vec<NodeId>) -> Node {
        Node { operation, after, original: None, shown: None }
    }

    /// The address of an array with the address of each argument.
    pub fn show_arguments(&mut self) -> Result<Address> {
        let Operation::Command(Command::Launch(launch)) = &self.operation else {
            return Err(Error::INVALID_VALUE);
        };
        let function = launch.function();
        self.shown.take_if(|shown| shown.function != function.id);
        let ShownArguments { values, addresses, .. } = self.shown.get_or_insert(ShownArguments {
            function: function.id,
            values: Vec::new(),
            addresses: Vec::new(),
        });
        let word = |bytes: &[u8]| {
            u128::from_ne_bytes(std::array::from_fn(|i| bytes.get(i).copied().unwrap_or(0)))
        };
        values.clear();
        values.extend(launch.arguments().chunks(size_of::<u128>()).map(word));
        let start = values.as_mut_ptr() as Address;
        addresses.clear();
        addresses.extend(function.params().iter().map(|param| start + param.offset as usize));
        Ok(addresses.as_mut_ptr() as Address)
    }
}
