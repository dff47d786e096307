//! The memory of one group, and the answers to what its work-items ask about themselves.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use heddle_ir::abi::{Launch, MEMORY_ALIGN};
use heddle_ir::{EntityRef, Global, Kernel, ParamKind, PrimaryMap, Query, Space};

use crate::arithmetic::wrap;
use crate::bits::from_bytes;
use crate::history::History;
use crate::object::Object;
use crate::{Bits, Interpreter};

/// What all groups of a launch share.
pub struct Shared<'a> {
    pub interpreter: &'a Interpreter<'a>,
    pub kernel: &'a Kernel,
    pub arguments: &'a [u8],
    pub launch: &'a Launch,
    pub history: RefCell<History>,
    pub steps: Cell<u64>,
}

pub struct Group<'a> {
    pub shared: &'a Shared<'a>,
    id: [u64; 3],
    pub size: [u64; 3],
    arguments: Object,
    local_variables: PrimaryMap<Global, Option<Object>>,
    dynamic_local: Object,
    /// The accesses to these objects, whose addresses a later group may get.
    history: RefCell<History>,
}

impl<'a> Group<'a> {
    pub fn new(shared: &'a Shared<'a>, id: [u64; 3]) -> Group<'a> {
        let Shared { interpreter, launch, arguments, .. } = *shared;
        let (grid, junk) = (&launch.grid, interpreter.junk() as u8);
        let size =
            |d: usize| grid.local_size[d].min(grid.global_size[d] - id[d] * grid.local_size[d]);
        let local_variables = interpreter.module.globals.values().map(|global| {
            let is_own = global.space == Space::Local && global.size > 0;
            is_own.then(|| Object::new(global.size, global.align, junk))
        });
        Group {
            shared,
            history: RefCell::default(),
            id,
            size: std::array::from_fn(size),
            arguments: Object::holding(arguments, MEMORY_ALIGN as u32),
            local_variables: local_variables.collect(),
            dynamic_local: Object::new(launch.dynamic_local_size, MEMORY_ALIGN as u32, junk),
        }
    }

    pub fn local_objects(&self) -> impl Iterator<Item = &Object> {
        self.local_variables.values().flatten().chain([&self.dynamic_local])
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.local_objects().chain([&self.arguments])
    }

    pub fn address_of(&self, global: Global) -> u64 {
        if self.shared.interpreter.module.globals[global].space == Space::Local {
            return self.local_variables[global]
                .as_ref()
                .unwrap_or(&self.dynamic_local)
                .range
                .start;
        }
        // SAFETY: the caller of `Interpreter::run` gives an address for each global.
        unsafe { *self.shared.launch.globals.add(global.index()) as u64 }
    }

    pub fn program_variables(&self) -> impl Iterator<Item = u64> {
        let globals = self.shared.interpreter.module.globals.iter();
        globals.filter(|(_, data)| data.space != Space::Local).map(|(id, _)| self.address_of(id))
    }

    pub fn history_of(&self, address: u64) -> &RefCell<History> {
        let is_own = self.objects().any(|object| object.range.contains(&address));
        if is_own { &self.history } else { &self.shared.history }
    }

    pub fn parameter_values(&self) -> Vec<Bits> {
        let function = &self.shared.interpreter.module.functions[self.shared.kernel.function];
        let params = self.shared.kernel.params.iter().zip(function.params());
        let values = params.map(|(param, &value)| {
            let ty = function[value].ty;
            let passed = || {
                wrap(
                    ty,
                    from_bytes(
                        &self.shared.arguments[param.offset as usize..][..ty.bytes() as usize],
                    ),
                )
            };
            match param.kind {
                ParamKind::Scalar => passed(),
                ParamKind::Bytes => (self.arguments.range.start + u64::from(param.offset)).into(),
                ParamKind::Local => Bits::from(self.dynamic_local.range.start) + passed(),
            }
        });
        values.collect()
    }
}

pub struct WorkItem<'a> {
    pub group: Rc<Group<'a>>,
    pub linear_id: u64,
    /// Differs between all work-items of the launch.
    pub number: u64,
}

impl WorkItem<'_> {
    /// Gives nothing for the queries that only the passes make.
    pub fn answer(&self, query: Query) -> Option<u64> {
        let Group { shared: Shared { launch, kernel, .. }, id, size, .. } = &*self.group;
        let grid = &launch.grid;
        let local_id = |d: usize| self.linear_id / size[..d].iter().product::<u64>() % size[d];
        Some(match query {
            Query::LocalId(d) => local_id(d.into()),
            Query::LocalLinearId => self.linear_id,
            Query::GlobalId(d) => {
                let d = usize::from(d);
                grid.global_offset[d].wrapping_add(id[d] * grid.local_size[d] + local_id(d))
            }
            Query::GroupId(d) => id[usize::from(d)],
            Query::LocalSize(d) => size[usize::from(d)],
            Query::EnqueuedLocalSize(d) => grid.local_size[usize::from(d)],
            Query::GlobalSize(d) => grid.global_size[usize::from(d)],
            Query::GlobalOffset(d) => grid.global_offset[usize::from(d)],
            Query::GroupCount(d) => launch.group_count[usize::from(d)],
            Query::Dimensions => grid.dimensions,
            Query::WarpSize => kernel.warp_size.into(),
            Query::DynamicLocalSize => launch.dynamic_local_size,
            Query::NextGroupDistance => launch.next_group_distance,
            Query::HostContext => launch.host_context as u64,
            Query::DynamicLocalMemory => self.group.dynamic_local.range.start,
            Query::Position(..) | Query::GangLane | Query::Launch | Query::GroupMemory => {
                return None;
            }
        })
    }
}
