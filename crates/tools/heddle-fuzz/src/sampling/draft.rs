//! A kernel in the making: its parameters, ids, control flow and results.

use fastrand::Rng;
use heddle_ir::BinaryOp::*;
use heddle_ir::abi::Grid;
use heddle_ir::image::{Field, ImageOp};
use heddle_ir::{
    Access, BinaryOp, Builder, CastOp, Edge, Flags, Function, IntCmp, Kernel, KernelParam,
    Language, Module, Op, ParamKind, Query, Space, Terminator, Type, Value,
};

use super::choices::{self, one_in};
use crate::case::{Case, INPUT_WORDS};
use crate::image::CaseImage;

/// The last image is the only one that is written.
pub const SOURCES: usize = 3;
const WORD: Access = Access::plain(Space::Global, 4);

/// Red, green, blue and alpha, each as an `i32`.
pub type Channels = [Value; 4];

pub struct Draft<'a> {
    pub rng: &'a mut Rng,
    pub b: Builder<'a>,
    pub grid: Grid,
    pub extent: [u32; 3],
    /// The second has the kind of the first, and so can be a level of it.
    pub images: [CaseImage; SOURCES + 1],
    /// The global ids, as `i32`s.
    pub ids: [Value; 3],
    /// A different `i64` for each work-item, from zero on.
    item: Value,
    arguments: Vec<i32>,
    results: usize,
}

pub fn generate(rng: &mut Rng, body: fn(&mut Draft)) -> (Case, Module) {
    let (dimensions, is_cuda) = (choices::one_of(rng, &[1, 2, 2, 2, 3]), one_in(rng, 3));
    let extent = choices::extent(rng, dimensions);
    let grid = choices::grid(rng, dimensions, extent, is_cuda);
    let [first, third, last] = [(); 3].map(|()| choices::kind(rng));
    let mut images = [first, first, third, last].map(|kind| choices::image(rng, kind, extent));
    let is_wide = images[0].kind.is_wide && images[1].kind.is_wide;
    images[..2].iter_mut().for_each(|level| level.kind.is_wide = is_wide);

    let mut function = Function::new("k", &[Type::PTR; SOURCES + 3], Type::VOID);
    let mut b = Builder::new(&mut function, Function::ENTRY);
    let ids = [0, 1, 2].map(|d| global_id(&mut b, d, is_cuda));
    let item = linear_id(&mut b, &grid);
    let mut draft =
        Draft { rng, b, grid, extent, images, ids, item, arguments: Vec::new(), results: 0 };
    body(&mut draft);
    draft.b.terminate(Terminator::Return(None));

    let case = Case {
        grid,
        output_words: draft.results * draft.items(),
        images: images.to_vec(),
        hides_images: one_in(draft.rng, 12),
        arguments: draft.arguments,
        dynamic_local_bytes: 0,
        is_scrambled: true,
        zeroed: Vec::new(),
        expected: None,
    };
    let params = (0..).zip(function.params()).map(|(index, &param)| KernelParam {
        kind: ParamKind::Scalar,
        offset: 8 * index,
        size: function[param].ty.bytes(),
    });
    let (params, mut module) = (params.collect(), Module::default());
    let language = if is_cuda { Language::Cuda } else { Language::OpenCl };
    let warp_size = language.usual_warp_size();
    let function = module.functions.push(function);
    module.kernels.push(Kernel { function, params, warp_size, language });
    (case, module)
}

fn global_id(b: &mut Builder, d: u8, is_cuda: bool) -> Value {
    let mut narrow = |query| {
        let wide = b.query(query);
        b.cast(CastOp::Trunc, wide, Type::I32)
    };
    if !is_cuda {
        return narrow(Query::GlobalId(d));
    }
    let [group, size, local] =
        [Query::GroupId(d), Query::EnqueuedLocalSize(d), Query::LocalId(d)].map(narrow);
    let first = b.binary(Mul, group, size);
    b.binary(Add, first, local)
}

fn linear_id(b: &mut Builder, grid: &Grid) -> Value {
    (0..3).rev().fold(b.int(Type::I64, 0), |outer, d| {
        let id = b.query(Query::GlobalId(d as u8));
        let within = b.binary_imm(Sub, id, grid.global_offset[d] as i64);
        let start = b.binary_imm(Mul, outer, grid.global_size[d] as i64);
        b.binary(Add, start, within)
    })
}

impl Draft<'_> {
    fn items(&self) -> usize {
        self.grid.global_size.iter().product::<u64>() as usize
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        one_in(self.rng, count)
    }

    pub fn one_of<T: Copy>(&mut self, all: &[T]) -> T {
        choices::one_of(self.rng, all)
    }

    pub fn handle(&self, image: usize) -> Value {
        self.b.function.params()[2 + image]
    }

    pub fn constant(&mut self, value: i32) -> Value {
        self.b.int(Type::I32, value.into())
    }

    pub fn argument(&mut self, value: i32, ty: Type) -> Value {
        self.arguments.push(value);
        self.b.function.add_param(Function::ENTRY, ty)
    }

    /// A constant, or an argument that has this value.
    pub fn int(&mut self, value: i32) -> Value {
        if self.one_in(4) { self.argument(value, Type::I32) } else { self.constant(value) }
    }

    pub fn float(&mut self, value: f32) -> Value {
        match self.one_in(4) {
            true => self.argument(value.to_bits().cast_signed(), Type::F32),
            false => self.b.function.constant(Type::F32, value.to_bits().into()),
        }
    }

    /// Arithmetic on small numbers, which mostly says that it does not overflow.
    pub fn small(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        let flags = if self.one_in(4) { Flags::empty() } else { Flags::NO_SIGNED_WRAP };
        self.b.push_with(Op::Binary(op), Type::I32, &[a, b], flags)
    }

    pub fn field(&mut self, image: Value, field: Field) -> Value {
        self.b.push(Op::Image(ImageOp::Field(field)), field.ty(), &[image])
    }

    /// An image's size, as it tells it or as the host does.
    pub fn size(&mut self, image: usize, axis: usize) -> Value {
        if self.one_in(3) {
            return self.argument(self.images[image].size[axis].cast_signed(), Type::I32);
        }
        self.field(self.handle(image), [Field::Width, Field::Height, Field::Depth][axis])
    }

    /// Noise that differs between work-items. As a float it is of moderate size.
    pub fn data(&mut self, ty: Type) -> Value {
        let shifted = self.b.binary_imm(Add, self.item, self.rng.i64(0..1000));
        let index = self.b.binary_imm(And, shifted, INPUT_WORDS as i64 - 1);
        let place = self.b.offset(self.b.function.params()[0], index, 4);
        self.b.load(ty, place, WORD)
    }

    /// Holds for some work-items, or for all or none.
    pub fn condition(&mut self) -> Value {
        let (value, bound) = match self.rng.u32(..5) {
            0 => (self.data(Type::I32), 0),
            1 => (self.b.binary_imm(And, self.ids[0], self.rng.i64(1..32)), 1),
            2 => (self.ids[1], 1),
            3 => (self.argument(0, Type::I32), self.rng.i32(0..2)),
            _ => (self.ids[0], self.rng.u32(..=self.extent[0]).cast_signed()),
        };
        let (test, bound) = (self.one_of(&[IntCmp::SLt, IntCmp::SGe]), self.int(bound));
        self.b.compare(test, value, bound)
    }

    /// Stores an `i32` in a word of `out` that is the work-item's own.
    pub fn keep(&mut self, value: Value) {
        let start = self.results * self.items();
        let index = self.b.binary_imm(Add, self.item, start as i64);
        let place = self.b.offset(self.b.function.params()[1], index, 4);
        self.b.store(place, value, WORD);
        self.results += 1;
    }

    /// Gives what `arm` does where the condition holds, and else `otherwise`.
    pub fn under(
        &mut self,
        condition: Value,
        otherwise: Channels,
        arm: impl FnOnce(&mut Self) -> Channels,
    ) -> Channels {
        let [taken, join] = [(); 2].map(|()| self.b.function.add_block());
        let edges = [Edge::new(taken, &[]), Edge::new(join, &otherwise)];
        self.b.terminate(Terminator::Branch(condition, edges));
        self.b.block = taken;
        let channels = arm(self);
        self.b.jump(join, &channels);
        self.b.block = join;
        channels.map(|_| self.b.function.add_param(join, Type::I32))
    }

    /// Runs `trip` for each number from `first` to `last`, and at least once.
    pub fn repeat(
        &mut self,
        [first, last]: [Value; 2],
        start: Channels,
        trip: impl FnOnce(&mut Self, Value, Channels) -> Channels,
    ) -> Channels {
        let [head, after] = [(); 2].map(|()| self.b.function.add_block());
        self.b.jump(head, &[&[first], &start[..]].concat());
        self.b.block = head;
        let [counter, carried @ ..] = [(); 5].map(|()| self.b.function.add_param(head, Type::I32));
        let (channels, one) = (trip(self, counter, carried), self.constant(1));
        let (next, goes_on) =
            (self.small(Add, counter, one), self.b.compare(IntCmp::SLt, counter, last));
        let again = Edge::new(head, &[&[next], &channels[..]].concat());
        self.b.terminate(Terminator::Branch(goes_on, [again, Edge::new(after, &[])]));
        self.b.block = after;
        channels
    }
}
