//! The intrinsics for matrix products.
//!
//! The fragments of `llvm.nvvm.hmma.*` are opaque, and here hold the operands of two of PTX's
//! `mma.m16n8k16`. A product with only 8 rows is made as its transpose. In each fragment, the
//! *groups* of four lanes lie along one axis of the matrix, and a group's lanes along the other,
//! with two neighbouring elements each.

use super::site::{Site, operands};

const PRODUCT: &str = "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32";
const SYNC: &str = "bar.warp.sync -1;";

/// The instruction for one of LLVM's `llvm.nvvm.mma.*`.
pub fn product(site: &Site, words: &[&str]) -> Option<String> {
    let ["mma", shape, first_layout, second_layout, ref rest @ ..] = *words else { return None };
    let (saturation, rest) =
        rest.strip_prefix(&["satfinite"]).map_or(("", rest), |it| (".satfinite", it));
    let types = match *rest {
        [d @ ("f16" | "f32"), c] => [d, "f16", "f16", c],
        [factor @ ("bf16" | "tf32")] => ["f32", factor, factor, "f32"],
        ["f64"] => ["f64"; 4],
        [factor] => ["s32", factor, factor, "s32"],
        [a, b] => ["s32", a, b, "s32"],
        _ => return None,
    };
    let (outputs, end) = (site.outputs().len(), site.outputs().len() + site.call.args.len());
    let sums = if types[0] == types[3] { outputs } else { outputs / 2 };
    let factors = end.checked_sub(outputs + sums)?;
    let second = outputs + if shape.starts_with("m16") { factors * 2 / 3 } else { factors / 2 };
    let parts = [0..outputs, outputs..second, second..end - sums, end - sums..end];
    let parts = parts.map(|part| format!("{{{}}}", operands(part))).join(", ");
    let types = types.join(".");
    Some(format!(
        "mma.sync.aligned.{shape}.{first_layout}.{second_layout}{saturation}.{types} {parts}"
    ))
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Square,
    Tall,
    Wide,
}

/// Where the pairs of elements lie that a lane holds, from its first: along the groups, and across.
fn pairs(shape: Shape, matrix: &str) -> Vec<(u32, u32)> {
    let long_factor = |start| [(start, 0), (start + 8, 0), (start, 8), (start + 8, 8)];
    match (matrix, shape) {
        ("a", Shape::Square) => long_factor(0).to_vec(),
        ("a", Shape::Tall) | ("b", Shape::Wide) => [long_factor(0), long_factor(16)].concat(),
        ("b", Shape::Square) => vec![(0, 0), (0, 8), (8, 0), (8, 8)],
        ("a" | "b", _) => vec![(0, 0), (0, 8)],
        (_, Shape::Square) => long_factor(0).to_vec(),
        _ => vec![(0, 0), (8, 0), (16, 0), (24, 0)],
    }
}

/// Writes the body for `llvm.nvvm.hmma.*`, and gives its results.
pub fn write(site: &mut Site, words: &[&str]) -> Option<Vec<String>> {
    let shape = match *words.first()? {
        "m16n16k16" => Shape::Square,
        "m32n8k16" => Shape::Tall,
        "m8n32k16" => Shape::Wide,
        _ => return None,
    };
    match words[1..] {
        ["ld", matrix @ ("a" | "b"), ..] => load(site, shape, matrix, "half"),
        ["ld", "c", ty, ..] => load(site, shape, "c", element(ty)?),
        ["st", "c", ty, ..] => store(site, shape, element(ty)?),
        ["mma", d, c] if site.constant(1)? == 0 => multiply(site, shape, element(d)?, element(c)?),
        _ => None,
    }
}

fn element(name: &str) -> Option<&'static str> {
    [("f16", "half"), ("f32", "float")].iter().find(|it| it.0 == name).map(|it| it.1)
}

/// Of each element in turn. The arguments are the start, the leading dimension and the layout.
fn addresses(site: &mut Site, shape: Shape, matrix: &str, ty: &str) -> Option<Vec<String>> {
    let start = site.register(0)?;
    let groups_are_rows = matrix == "a" || matrix == "c" && shape != Shape::Wide;
    let is_by_rows = site.constant(2)? == 0;
    let leading = site.value("zext i32 %a1 to i64");
    let (group_step, pair_step) =
        if groups_are_rows == is_by_rows { (&*leading, "1") } else { ("1", &*leading) };
    let lane = site.asm("mov.u32 $0, %laneid;", &["i32"], &[]).pop()?;
    let lane = site.value(format_args!("zext i32 {lane} to i64"));
    let group = site.value(format_args!("lshr i64 {lane}, 2"));
    let member = site.value(format_args!("and i64 {lane}, 3"));
    let pair = site.value(format_args!("shl i64 {member}, 1"));
    let address = |(along, across)| {
        let [a, b] =
            [(&group, along, group_step), (&pair, across, pair_step)].map(|(own, more, step)| {
                let index = site.value(format_args!("add i64 {own}, {more}"));
                site.value(format_args!("mul i64 {index}, {step}"))
            });
        let index = site.value(format_args!("add i64 {a}, {b}"));
        site.value(format_args!("getelementptr {ty}, {start}, i64 {index}"))
    };
    let elements = pairs(shape, matrix).into_iter().flat_map(|(a, b)| [(a, b), (a, b + 1)]);
    Some(elements.map(address).collect())
}

/// The registers that hold these elements.
fn pack(site: &mut Site, ty: &str, elements: Vec<String>) -> Vec<String> {
    if ty == "float" {
        return elements;
    }
    let word = |pair: &[String]| {
        let halves = Vec::from_iter(pair.iter().map(|half| format!("half {half}")));
        site.asm("mov.b32 $0, {$1, $2};", &["i32"], &halves)
    };
    elements.chunks(2).flat_map(word).collect()
}

/// The eight sums that the arguments from `first` on hold.
fn unpack(site: &mut Site, ty: &str, first: usize) -> Vec<String> {
    if ty == "float" {
        return (first..first + 8).map(|at| format!("%a{at}")).collect();
    }
    let halves = |at| site.asm("mov.b32 {$0, $1}, $2;", &["half"; 2], &[format!("i32 %a{at}")]);
    (first..first + 4).flat_map(halves).collect()
}

fn load(site: &mut Site, shape: Shape, matrix: &str, ty: &str) -> Option<Vec<String>> {
    let addresses = addresses(site, shape, matrix, ty)?;
    site.asm(SYNC, &[], &[]);
    let elements =
        addresses.iter().map(|at| site.value(format_args!("load {ty}, ptr {at}"))).collect();
    site.asm(SYNC, &[], &[]);
    // A factor has room for more than it needs.
    Some(pack(site, ty, elements).into_iter().cycle().take(site.outputs().len()).collect())
}

fn store(site: &mut Site, shape: Shape, ty: &str) -> Option<Vec<String>> {
    let addresses = addresses(site, shape, "c", ty)?;
    site.asm(SYNC, &[], &[]);
    for (value, address) in unpack(site, ty, 3).iter().zip(addresses) {
        site.line(format_args!("store {ty} {value}, ptr {address}"));
    }
    Some(site.asm(SYNC, &[], &[]))
}

/// After two constants, the arguments are eight registers for each factor, and then the sums.
fn multiply(site: &mut Site, shape: Shape, d: &str, c: &str) -> Option<Vec<String>> {
    let (long, short) = if shape == Shape::Wide { (10, 2) } else { (2, 10) };
    let (long_step, short_step) = if shape == Shape::Square { (0, 2) } else { (4, 0) };
    let mut sums = unpack(site, c, 18);
    if c == "half" {
        sums =
            sums.iter().map(|sum| site.value(format_args!("fpext half {sum} to float"))).collect();
    }
    let text = format!("{PRODUCT} {{{}}};", [0..4, 4..8, 8..10, 10..14].map(operands).join("}, {"));
    let mut results = Vec::new();
    for (tile, sums) in sums.chunks(4).enumerate() {
        let factors =
            (long + tile * long_step..).take(4).chain((short + tile * short_step..).take(2));
        let inputs = factors.map(|at| format!("i32 %a{at}"));
        let inputs = Vec::from_iter(inputs.chain(sums.iter().map(|sum| format!("float {sum}"))));
        results.extend(site.asm(&text, &["float"; 4], &inputs));
    }
    if d == "half" {
        results = results
            .iter()
            .map(|sum| site.value(format_args!("fptrunc float {sum} to half")))
            .collect();
    }
    Some(pack(site, d, results))
}
