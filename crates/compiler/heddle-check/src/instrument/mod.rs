//! Puts calls to the hooks of `watch::hooks` into work-item functions.
//!
//! An access asks its hook for the address to use, so that a bad one goes to a scratch area
//! instead. An operation on an image asks for the image in the same way. Barriers and warp
//! operations have a hook on either side.

mod hook_call;
mod notes;
mod survey;
mod unset;

use heddle_ir::graph::{Graph, reach};
use heddle_ir::image::{Field, ImageOp, MOST_OPERANDS};
use heddle_ir::{
    Access, Args, Block, Builder, CastOp, EntitySet, Flags, FuncId, Function, HostFunction, Inst,
    IntCmp, Kernel, Language, Meeting, Module, Note, Op, Ordering, ParamKind, Query, Space,
    Terminator, Type, Value, WarpOp, source_name,
};

use self::hook_call::call;
use self::notes::{Noted, Notes};
use self::survey::Survey;
use crate::sites::{
    AccessSite, Base, KernelFacts, LocalObject, LocalSize, Manner, Role, Site, Sites,
};

const GRID_SYNC: &str = HostFunction::GridSync.symbol();
const MALLOC: &str = HostFunction::Malloc.symbol();
const FREE: &str = HostFunction::Free.symbol();

pub fn instrument(module: &mut Module) -> Sites {
    let mut sites = Sites { files: module.files.values().cloned().collect(), ..Sites::default() };
    let has = |test: fn(&Op) -> bool| {
        module.functions.values().any(|f| f.values.values().any(|inst| test(&inst.op)))
    };
    let has_fences = has(publishes);
    let has_numbered_barriers = has(|op| matches!(op, Op::NumberedBarrier(_)));
    let survey = |function: &mut Function| {
        let notes = Notes::take(function);
        Survey::new(function, notes)
    };
    let surveys: Vec<Survey> = module.functions.values_mut().map(survey).collect();
    let follows_unset = may_read_unset_parts(module, &surveys);
    let language = module.kernels.first().map_or(Language::OpenCl, |kernel| kernel.language);
    for ((id, function), survey) in module.functions.iter_mut().zip(surveys) {
        let is_kernel = module.kernels.iter().any(|kernel| kernel.function == id);
        if follows_unset {
            unset::follow(function, &survey, is_kernel);
        }
        let graph = function.graph();
        let builder = Builder::new(function, Function::ENTRY);
        Instrumenter {
            builder,
            id,
            is_kernel,
            language,
            has_fences,
            survey,
            graph,
            latest_image: None,
            sites: &mut sites,
        }
        .run(is_kernel && has_numbered_barriers);
    }
    for kernel in module.kernels.clone() {
        announce_groups(module, &kernel, &mut sites);
        sites.kernels.push(KernelFacts {
            name: source_name(&module.functions[kernel.function].name),
            warp_size: kernel.warp_size,
            language: kernel.language,
            was_launched: std::sync::Once::new(),
        });
    }
    sites
}

/// Whether a vector, a struct or a bit-field may be read from local memory.
fn may_read_unset_parts(module: &Module, surveys: &[Survey]) -> bool {
    let mut params = module.kernels.iter().flat_map(|kernel| &kernel.params);
    let has_local_memory = params.any(|param| param.kind == ParamKind::Local)
        || module.globals.values().any(|global| global.space == Space::Local);
    let reads_parts = |(function, survey): (&Function, &Survey)| {
        function.insts().into_iter().any(|value| match function[value].op {
            Op::Load(Access { space: Space::Local | Space::Generic, .. }) => {
                survey.notes.may_be_unset(function[value].args[0])
            }
            Op::MemCopy => survey.notes.may_be_unset(function[value].args[1]),
            _ => false,
        })
    };
    has_local_memory && module.functions.values().zip(surveys).any(reads_parts)
}

/// Whether earlier accesses become visible to whoever sees a later atomic write.
fn publishes(op: &Op) -> bool {
    use Ordering::*;
    match op {
        Op::Fence(ordering) => *ordering != Relaxed,
        Op::CallHost(name) => &**name == GRID_SYNC,
        Op::Load(_) => false,
        _ => matches!(
            op.access().and_then(|a| a.ordering),
            Some(Release | AcquireRelease | Sequential)
        ),
    }
}

/// Makes the first work-item report the group's id and local objects, before any other starts.
fn announce_groups(module: &mut Module, kernel: &Kernel, sites: &mut Sites) {
    let mut variables = local_variables(module, kernel.function);
    variables.sort_by_key(|&global| module.globals[global].size > 0);
    let function = &mut module.functions[kernel.function];
    let params = function.params().to_vec();
    let body = function.add_block();
    function.append(body, Inst::new(Op::Barrier, Type::VOID, &[]));
    let insts = std::mem::take(&mut function[Function::ENTRY].insts);
    function[body].insts.extend(insts);
    function[body].terminator = std::mem::take(&mut function[Function::ENTRY].terminator);
    for &param in &params {
        // Addresses now come from the hooks.
        function[param].flags -= Flags::NO_ALIAS;
    }

    let mut builder = Builder::new(function, Function::ENTRY);
    let item = builder.query(Query::LocalLinearId);
    let is_first = builder.compare_imm(IntCmp::Eq, item, 0);
    builder.continue_if(is_first, body);
    let group = [0, 1, 2].map(|d| builder.query(Query::GroupId(d)));
    call(&mut builder, "group", Type::VOID, &group);
    let mut announce = |builder: &mut Builder, address, description, size| {
        let number = builder.int(Type::I64, sites.local_objects.len() as i64);
        sites.local_objects.push(LocalObject { description, size });
        call(builder, "local", Type::VOID, &[address, number]);
    };
    let arguments = kernel.params.iter().enumerate().filter(|(_, p)| p.kind == ParamKind::Local);
    for (nth, (index, _)) in arguments.enumerate() {
        announce(
            &mut builder,
            params[index],
            format!("local argument {index}"),
            LocalSize::Given(nth + 1),
        );
    }
    for global in variables {
        let (data, address) =
            (&module.globals[global], builder.push(Op::GlobalAddr(global), Type::PTR, &[]));
        let size = if data.size == 0 { LocalSize::Given(0) } else { LocalSize::Fixed(data.size) };
        let name = source_name(&data.name);
        let name = name.rsplit(['.', ':']).next().unwrap_or_default();
        announce(&mut builder, address, format!("`{name}`"), size);
    }
    builder.jump(body, &[]);
}

/// The variables in local memory that a function or its callees name.
fn local_variables(module: &Module, start: FuncId) -> Vec<heddle_ir::Global> {
    let (mut variables, mut visited, mut pending) =
        (EntitySet::new(), EntitySet::new(), vec![start]);
    while let Some(id) = pending.pop() {
        let function = &module.functions[id];
        for value in function.insts() {
            match function[value].op {
                Op::Call(callee) if visited.insert(callee) => pending.push(callee),
                Op::GlobalAddr(global) if module.globals[global].space == Space::Local => {
                    variables.insert(global);
                }
                _ => {}
            }
        }
    }
    variables.iter().collect()
}

struct Instrumenter<'a> {
    builder: Builder<'a>,
    id: FuncId,
    is_kernel: bool,
    language: Language,
    /// Without fences, atomics order nothing, and need not be followed.
    has_fences: bool,
    survey: Survey,
    graph: Graph,
    /// The latest operation on an image, unless an effect or a branch has come since, and the image
    /// that its hook gave. One hook serves all channels of a read, or all fields.
    latest_image: Option<((ImageOp, Args), Value)>,
    sites: &'a mut Sites,
}

impl Instrumenter<'_> {
    fn run(mut self, tells_of_exits: bool) {
        for block in self.graph.order().to_vec() {
            (self.builder.block, self.latest_image) = (block, None);
            for value in std::mem::take(&mut self.builder.function[block].insts) {
                self.builder.location = self.builder.function[value].location;
                self.surround(value);
            }
            let terminator = &self.builder.function[block].terminator;
            if tells_of_exits && matches!(terminator, Terminator::Return(_) | Terminator::Stop) {
                self.hook("exit", Type::VOID, &[]);
            }
        }
    }

    fn keep(&mut self, value: Value) {
        self.builder.function[self.builder.block].insts.push(value);
    }

    fn add_site(&mut self, role: Role) -> Value {
        let site =
            Site { location: self.builder.location, position: (self.id, self.builder.block), role };
        self.sites.all.push(site);
        self.builder.int(Type::I64, self.sites.all.len() as i64 - 1)
    }

    /// Calls a hook whose first operand is the work-item's number within its group.
    fn hook(&mut self, name: &str, result: Type, operands: &[Value]) -> Value {
        let item = self.builder.query(Query::LocalLinearId);
        call(&mut self.builder, name, result, &[&[item], operands].concat())
    }

    fn surround(&mut self, value: Value) {
        let Inst { op, args, .. } = self.builder.function[value].clone();
        if op.has_effect() {
            self.latest_image = None;
        }
        if publishes(&op) {
            self.hook("fence", Type::VOID, &[]);
        }
        if let Some(noted) = self.survey.notes.read_at(value).cloned() {
            self.noted_read(args[0], &noted);
        }
        match &op {
            _ if !self.survey.needed.contains(value) => self.keep(value),
            Op::Load(_) | Op::Store(_) | Op::Atomic(..) | Op::CompareExchange(_) => {
                self.access(value)
            }
            Op::MemCopy | Op::MemFill => self.block_access(value),
            &Op::Image(op) => self.image(value, op),
            Op::Barrier => self.meeting(value, Role::Barrier, None),
            &Op::NumberedBarrier(arrival) => {
                let site = self.add_site(Role::NumberedBarrier(arrival));
                let [number, count] = [args[0], args[1]].map(|arg| self.bits_of(arg));
                self.hook("arrive_at_number", Type::VOID, &[site, number, count]);
                self.keep(value);
                self.hook("depart_from_number", Type::VOID, &[site, count]);
            }
            // A product's lanes meet once, for its first result.
            Op::Warp(WarpOp::Product(_, 1..), _) => self.keep(value),
            &Op::Warp(op, meeting) if meeting != Meeting::Active || op == WarpOp::Sync => {
                let beyond = self.blocks_beyond(self.builder.block);
                self.meeting(value, Role::Warp { op, meeting, beyond }, Some((args[0], meeting)));
            }
            Op::CallHost(name) if &**name == GRID_SYNC => {
                let nowhere = self.builder.int(Type::PTR, 0);
                self.hook("release", Type::VOID, &[nowhere]);
                self.keep(value);
                self.hook("acquire", Type::VOID, &[nowhere]);
            }
            Op::CallHost(name) if &**name == MALLOC => {
                self.keep(value);
                call(&mut self.builder, "malloc", Type::VOID, &[value, args[1]]);
            }
            Op::CallHost(name) if &**name == FREE => {
                call(&mut self.builder, "free", Type::VOID, &[args[1]]);
                self.keep(value);
            }
            _ => self.keep(value),
        }
    }

    fn blocks_beyond(&self, block: Block) -> EntitySet<Block> {
        let before = reach([block], |b| self.graph.predecessors(b).iter().copied());
        let after = reach([block], |b| self.graph.successors(b).iter().copied());
        let mut beyond = EntitySet::new();
        beyond.extend(after.iter().filter(|&b| !before.contains(b)));
        beyond
    }

    fn meeting(&mut self, value: Value, role: Role, warp: Option<(Value, Meeting)>) {
        let site = self.add_site(role);
        let members = match warp {
            Some((members, _)) => self.builder.cast(CastOp::ZExt, members, Type::I64),
            None => self.builder.int(Type::I64, 0),
        };
        self.hook("arrive", Type::VOID, &[site, members]);
        self.keep(value);
        if let Some((members, meeting)) =
            warp.filter(|_| !self.builder.function[value].op.has_effect())
        {
            // The operation itself may be moved or dropped, and the hooks need the lanes to meet.
            self.builder.push(Op::Warp(WarpOp::Sync, meeting), Type::VOID, &[members]);
        }
        self.hook("depart", Type::VOID, &[]);
    }

    /// Checks the whole of a read in the source, if optimization has narrowed or removed its loads,
    /// or if some part of it must have been written.
    fn noted_read(&mut self, pointer: Value, noted: &Noted) {
        let function = &*self.builder.function;
        let needed =
            || noted.accesses.iter().filter(|&&access| self.survey.needed.contains(access));
        let loaded: u64 = needed().map(|&load| u64::from(function[load].ty.bytes())).sum();
        let must_have_a_value = noted.note == Note::WholeRead
            && needed().any(|&access| !self.survey.is_global(function, access));
        if must_have_a_value || function.bits_of(noted.size) != Some(loaded) {
            let (site, base) = self.add_access_site(AccessSite::plain(false), pointer);
            let must_have_a_value = self.builder.int(Type::I64, must_have_a_value.into());
            self.hook("read", Type::VOID, &[site, base, pointer, noted.size, must_have_a_value]);
        }
    }

    fn access(&mut self, value: Value) {
        let Inst { op, ty, args, .. } = self.builder.function[value].clone();
        let Some(access) = op.access() else { return };
        let (reads, writes) = (!matches!(op, Op::Store(_)), !matches!(op, Op::Load(_)));
        let manner = match (reads && writes, access.ordering, access.volatile) {
            (true, ..) => Manner::Update,
            (_, Some(_), _) => Manner::Atomic,
            _ if self.survey.guesses.contains(value) => Manner::Atomic,
            (_, _, true) => Manner::Volatile,
            _ => Manner::Plain,
        };
        let bytes = if reads { ty } else { self.builder.ty(args[1]) }.bytes();
        let size = self.builder.int(Type::I64, bytes.into());
        let stored = if reads { size } else { self.bits_of(args[1]) };
        let site = AccessSite {
            manner,
            space: access.space,
            may_be_unset: self.survey.notes.may_be_unset(args[0]),
            is_tested: self.survey.tested.contains(value),
            ..AccessSite::plain(writes)
        };
        let (number, base) = self.add_access_site(site, args[0]);
        self.builder.function[value].args[0] =
            self.hook("access", Type::PTR, &[number, base, args[0], size, stored]);

        let synchronizes = self.has_fences && manner != Manner::Plain;
        if synchronizes && writes {
            self.hook("release", Type::VOID, &[args[0]]);
        }
        self.keep(value);
        if synchronizes && reads {
            self.hook("acquire", Type::VOID, &[args[0]]);
        }
        if site.is_tested && access.space != Space::Local {
            self.hook("sight", Type::VOID, &[number, args[0]]);
        }
    }

    fn image(&mut self, value: Value, op: ImageOp) {
        let whole = match op {
            ImageOp::Read { axes, lookup, .. } => ImageOp::Read { axes, lookup, channel: 0 },
            ImageOp::Field(_) => ImageOp::Field(Field::Texels),
            ImageOp::Write { .. } => op,
        };
        let key = (whole, self.builder.function[value].args.clone());
        let image = match self.latest_image.take() {
            Some((latest, image)) if latest == key => image,
            _ => self.ask_for_image(value, op, &key.1),
        };
        self.builder.function[value].args[0] = image;
        self.latest_image = Some((key, image));
        self.keep(value);
    }

    fn ask_for_image(&mut self, value: Value, op: ImageOp, args: &[Value]) -> Value {
        let site = self.add_site(Role::Access(AccessSite {
            space: Space::Global,
            base: Base::Inside,
            image: Some(self.survey.notes.image_site(value, op, self.language)),
            ..AccessSite::plain(matches!(op, ImageOp::Write { .. }))
        }));
        let mut operands = vec![site, args[0]];
        operands.extend(args[1..].iter().map(|&arg| match self.builder.ty(arg) {
            Type::I32 => arg,
            _ => self.builder.cast(CastOp::Bitcast, arg, Type::I32),
        }));
        operands.resize(2 + MOST_OPERANDS, self.builder.int(Type::I32, 0));
        self.hook("image", Type::PTR, &operands)
    }

    /// A copy or a fill, which shrinks to nothing if either end is bad.
    fn block_access(&mut self, value: Value) {
        let Inst { op, args, .. } = self.builder.function[value].clone();
        let (nothing, mut size) = (self.builder.int(Type::I64, 0), args[2]);
        let ends = match op {
            Op::MemCopy => vec![(args[1], false), (args[0], true)],
            _ => vec![(args[0], true)],
        };
        // The source's address stands for the value, so two copies from one place do not race.
        let stored = self.bits_of(args[1]);
        for (pointer, writes) in ends {
            let site = AccessSite { may_be_unset: true, ..AccessSite::plain(writes) };
            let (site, base) = self.add_access_site(site, pointer);
            let allowed = self.hook("access", Type::PTR, &[site, base, pointer, args[2], stored]);
            let is_good = self.builder.compare(IntCmp::Eq, allowed, pointer);
            size = self.builder.select(is_good, size, nothing);
        }
        self.builder.function[value].args[2] = size;
        self.keep(value);
    }

    /// Gives the site's number, and the base of the pointer.
    fn add_access_site(&mut self, mut site: AccessSite, pointer: Value) -> (Value, Value) {
        let (function, base) = (&*self.builder.function, self.survey.base(pointer));
        site.base = match function[base].op {
            Op::SlotAddr(slot) => Base::Private(function.slots[slot].size),
            Op::GlobalAddr(_) => Base::Inside,
            _ if self.is_kernel && function.params().contains(&base) => Base::Inside,
            _ => Base::Unknown,
        };
        (self.add_site(Role::Access(site)), base)
    }

    fn bits_of(&mut self, value: Value) -> Value {
        // Work-items that store the same struct agree on its padding too.
        if self.builder.function[value].op == Op::Undef {
            return self.builder.int(Type::I64, 0);
        }
        let ty = self.builder.ty(value);
        let bits = match Type::int(ty.bits()) {
            Some(int) if int != ty => self.builder.cast(CastOp::Bitcast, value, int),
            _ => value,
        };
        self.builder.resize(CastOp::ZExt, bits, Type::I64)
    }
}
