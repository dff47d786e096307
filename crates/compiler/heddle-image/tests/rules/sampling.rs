//! Addressing and filtering.

use heddle_image::{Texels, perform};
use heddle_ir::image::{
    Descriptor, Edge, Encoding, Filter, Format, ImageOp, Lookup, Order, Sampler,
};

const SIZE: [i32; 3] = [5, 4, 3];
const PITCHES: [u64; 2] = [32, 256];
const BORDER: f64 = -40.0;

/// What the texel at this place holds. No three in a row lie on a line.
fn value([x, y, z]: [i32; 3]) -> f64 {
    f64::from(1 + x * x + 7 * y * y * (x + 1) + 50 * z * z)
}

/// Floats from address zero on, with gaps between rows and slices that must not be touched.
#[derive(Default)]
struct Memory {
    written: Vec<([i32; 3], u128)>,
}

fn place_of(address: u64) -> [i32; 3] {
    let place = [address % PITCHES[0] / 4, address % PITCHES[1] / PITCHES[0], address / PITCHES[1]];
    assert!(address.is_multiple_of(4) && (0..3).all(|axis| place[axis] < SIZE[axis] as u64));
    place.map(|index| index as i32)
}

impl Texels for Memory {
    fn load(&mut self, address: u64, _: u32) -> u128 {
        (value(place_of(address)) as f32).to_bits().into()
    }

    fn store(&mut self, address: u64, _: u32, texel: u128) {
        self.written.push((place_of(address), texel));
    }
}

fn image(sampler: Sampler) -> Descriptor {
    let format = Format { order: Order::R, encoding: Encoding::Float };
    let plain = Descriptor::new(format, sampler, 0, SIZE.map(i32::cast_unsigned), PITCHES);
    Descriptor { border: [(BORDER as f32).to_bits(); 4], ..plain }
}

/// `named` is zero for the image's own sampler.
fn read(own: Sampler, named: u32, lookup: Lookup, layer: i32, coordinates: &[u32]) -> f64 {
    let op = ImageOp::Read { axes: coordinates.len() as u8, lookup, channel: 0 };
    let operands = [&[named, layer.cast_unsigned()], coordinates].concat();
    let [red, rest @ ..] = perform(op, &image(own), &operands, &mut Memory::default());
    assert_eq!(rest.map(f32::from_bits), [0.0, 0.0, 1.0]);
    f32::from_bits(red).into()
}

/// The indices along one axis, with their weights.
fn taps(sampler: Sampler, axis: usize, s: f64) -> Vec<(i32, f64)> {
    let (edge, size) = (sampler.edges[axis], SIZE[axis]);
    let u = match edge {
        _ if !sampler.normalized => s,
        Edge::Wrap => (s - s.floor()) * f64::from(size),
        Edge::Mirror => (s - 2.0 * (0.5 * s).round_ties_even()).abs() * f64::from(size),
        _ => s * f64::from(size),
    };
    let (first, exact) = ((u - 0.5).floor() as i32, (u - 0.5).rem_euclid(1.0));
    let a = if sampler.filter == Filter::Coarse { (exact * 256.0).round() / 256.0 } else { exact };
    let addressed = |index: i32| match edge {
        Edge::Wrap => index.rem_euclid(size),
        Edge::Border => index,
        _ => index.clamp(0, size - 1),
    };
    match sampler.filter {
        Filter::Nearest => vec![(addressed(u.floor() as i32), 1.0)],
        _ => vec![(addressed(first), 1.0 - a), (addressed(first + 1), a)],
    }
}

/// The sum over the taps of the axes that `coordinates` has. `place` gives the others.
fn expected(sampler: Sampler, coordinates: &[f64], mut place: [i32; 3]) -> f64 {
    let Some((&last, rest)) = coordinates.split_last() else {
        let border = if sampler.coloured_border { BORDER } else { 0.0 };
        let is_inside = (0..3).all(|axis| (0..SIZE[axis]).contains(&place[axis]));
        return if is_inside { value(place) } else { border };
    };
    let share = |(index, weight): (i32, f64)| {
        place[rest.len()] = index;
        weight * expected(sampler, rest, place)
    };
    taps(sampler, rest.len(), last).into_iter().map(share).sum()
}

/// Points in and around the image, with so few bits that only the blend itself rounds.
fn points(normalized: bool) -> impl Iterator<Item = [f64; 3]> {
    let scale = if normalized { 1.0 / 2048.0 } else { 1.0 / 512.0 };
    let scattered = (0..300).map(|n| [37, 101, 59].map(|step| f64::from(n * step % 9001 - 3000)));
    let round = (-12..=24).map(|n| [n, 8 - n, n / 2].map(|it| f64::from(it * 256)));
    scattered.chain(round).map(move |point| point.map(|it| it * scale))
}

fn agrees(own: Sampler, named: u32, meant: Sampler) {
    for point in points(meant.normalized) {
        for coordinates in [&point[..1], &point[..2], &point] {
            let bits = Vec::from_iter(coordinates.iter().map(|&it| (it as f32).to_bits()));
            let got = read(own, named, Lookup::Float, 1, &bits);
            let want = expected(meant, coordinates, [0, 0, 1]);
            assert!((got - want).abs() < 2e-4, "{meant:?} at {coordinates:?}: {got}, not {want}");
        }
    }
}

#[test]
fn opencl_samplers_follow_the_formulas() {
    // CLK_ADDRESS_*, CLK_FILTER_* and CLK_NORMALIZED_COORDS_TRUE.
    let edges = [(2, Edge::Clamp), (4, Edge::Border), (6, Edge::Wrap), (8, Edge::Mirror)];
    for (addressing, edge) in edges {
        for (filtering, filter) in [(0x10, Filter::Nearest), (0x20, Filter::Linear)] {
            for normalized in [true, false].into_iter().filter(|&it| it || addressing < 6) {
                let meant =
                    Sampler { normalized, filter, edges: [edge; 3], coloured_border: false };
                agrees(Sampler::default(), addressing | filtering | u32::from(normalized), meant);
            }
        }
    }
}

#[test]
fn cuda_has_coarse_weights_an_edge_for_each_axis_and_a_coloured_border() {
    use Edge::*;
    let modes = [
        (false, [Clamp, Border, Clamp]),
        (false, [Border; 3]),
        (true, [Wrap, Border, Mirror]),
        (true, [Mirror, Wrap, Clamp]),
    ];
    for (normalized, edges) in modes {
        for filter in [Filter::Nearest, Filter::Coarse] {
            let own = Sampler { normalized, filter, edges, coloured_border: true };
            agrees(own, 0, own);
        }
    }
}

#[test]
fn corners_are_the_texels_that_a_filter_would_blend() {
    let own = Sampler { edges: [Edge::Clamp; 3], ..Sampler::default() };
    let at = [2.4f32, 3.9].map(f32::to_bits);
    let corners = [0, 1, 2, 3].map(|corner| read(own, 0, Lookup::Corner(corner), 0, &at));
    assert_eq!(corners, [[1, 3, 0], [2, 3, 0], [1, 3, 0], [2, 3, 0]].map(value));
    let at = [0.5f32, 1.6].map(f32::to_bits);
    let corners = [0, 1, 2, 3].map(|corner| read(own, 0, Lookup::Corner(corner), 0, &at));
    assert_eq!(corners, [[0, 1, 0], [1, 1, 0], [0, 2, 0], [1, 2, 0]].map(value));
}

const INDICES: [i32; 9] = [i32::MIN, -1, 0, 2, 3, 4, 5, 1 << 30, i32::MAX];

#[test]
fn integer_coordinates_and_layers_are_clamped() {
    for (x, layer) in INDICES.into_iter().flat_map(|x| INDICES.map(|layer| (x, layer))) {
        let with = |named| read(Sampler::default(), named, Lookup::Integer, layer, &[x as u32, 1]);
        let nearest = value([x.clamp(0, 4), 1, layer.clamp(0, 2)]);
        assert_eq!(
            [0x12, 0x14].map(with),
            [nearest, if (0..5).contains(&x) { nearest } else { 0.0 }]
        );
    }
}

#[test]
fn a_write_outside_does_nothing() {
    for (x, z) in INDICES.into_iter().flat_map(|x| INDICES.map(|z| (x, z))) {
        for (axes, place) in [(2, &[z, x, 3][..]), (3, &[9, x, 3, z])] {
            let operands = Vec::from_iter(place.iter().chain(&[7; 4]).map(|&it| it as u32));
            let mut memory = Memory::default();
            perform(ImageOp::Write { axes }, &image(Sampler::default()), &operands, &mut memory);
            let is_inside = (0..5).contains(&x) && (0..3).contains(&z);
            assert_eq!(memory.written, Vec::from_iter(is_inside.then_some(([x, 3, z], 7))));
        }
    }
}

#[test]
fn no_float_leads_out_of_the_image() {
    let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -3e9, -1e-9, 0.999_999_94];
    for named in (0..10).flat_map(|bits| [bits | 0x10, bits | 0x20]) {
        for coordinate in wild {
            let got = read(Sampler::default(), named, Lookup::Float, 0, &[coordinate.to_bits(); 3]);
            assert!((0.0..=value([4, 3, 2])).contains(&got), "{named:#x} at {coordinate}: {got}");
        }
    }
}
