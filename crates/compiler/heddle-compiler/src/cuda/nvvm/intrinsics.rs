//! Says which instruction of PTX each intrinsic stands for, so that `heddle-ptx` alone knows what
//! those mean. Besides those of NVVM IR's specification, these are LLVM's own for NVPTX.

use heddle_llvm::{CallSite, CodeOptions};

use super::site::{Site, operands};
use super::{images, matrices};

/// The types that end the names of arithmetic, and those on either side of a conversion's `2`.
#[rustfmt::skip]
const TYPES: &[(&str, &str)] = &[
    ("f", "f32"), ("d", "f64"), ("s", "s16"), ("us", "u16"), ("i", "s32"), ("ui", "u32"),
    ("ll", "s64"), ("ull", "u64"), ("h", "f16"), ("f16", "f16"), ("f16x2", "f16x2"),
    ("bf16", "bf16"), ("bf16x2", "bf16x2"), ("tf32", "tf32"), ("ff", "f32"),
    // The suffixes of overloaded intrinsics.
    ("f32", "f32"), ("f64", "f64"), ("v2f16", "f16x2"), ("v2bf16", "bf16x2"),
];

/// The arithmetic whose instruction has another name.
#[rustfmt::skip]
const RENAMED: &[(&str, &str)] = &[
    ("fabs", "abs"), ("fmin", "min"), ("fmax", "max"), ("mulhi", "mul.hi"), ("mul24", "mul24.lo"),
];
const ARITHMETIC: &str = "add mul div fma neg rcp sqrt rsqrt sin cos ex2 lg2 sad";

/// The modifiers of a conversion that keeps the type.
const ROUNDINGS: &[(&str, &str)] =
    &[("floor", "rmi"), ("ceil", "rpi"), ("trunc", "rzi"), ("round", "rni"), ("saturate", "sat")];

/// Whether it is a function that only NVVM gives a meaning to, or another meaning than LLVM.
pub fn needs_definition(name: &str) -> bool {
    let starts = ["llvm.nvvm.", "llvm.convert.", "llvm.trap", "llvm.debugtrap", "__nvvm_reflect"];
    starts.iter().any(|start| name.starts_with(start))
}

/// A module in LLVM's text form that defines the site's function.
pub fn define(name: &str, call: &CallSite, options: &CodeOptions) -> Result<String, String> {
    let stem = name.strip_prefix("llvm.nvvm.").or(name.strip_prefix("llvm.")).unwrap_or(name);
    let words = Vec::from_iter(stem.split('.'));
    let mut site = Site::new(call);
    let results = match words[..] {
        ["__nvvm_reflect" | "reflect"] => reflect(call, options).map(|it| vec![it.to_string()]),
        ["hmma", ref rest @ ..] => matrices::write(&mut site, rest),
        ["vote", "sync"] => old_vote(&mut site),
        _ => instruction(&site, &words).and_then(|text| run(&mut site, &text)),
    };
    let refusal =
        || format!("Heddle does not support the intrinsic '{name}', or not with these operands");
    results.map(|results| site.finish(&results)).ok_or_else(refusal)
}

fn run(site: &mut Site, text: &str) -> Option<Vec<String>> {
    let inputs = (0..site.call.args.len()).map(|index| site.register(index));
    let inputs = inputs.collect::<Option<Vec<_>>>()?;
    Some(site.asm(&format!("{text};"), &site.outputs(), &inputs))
}

/// Answers a library's question about the options. What is not known is zero.
fn reflect(call: &CallSite, options: &CodeOptions) -> Option<u32> {
    Some(match &call.args.first()?.string.as_ref()?[..] {
        b"__CUDA_ARCH" => options.architecture * 10,
        b"__CUDA_FTZ" => options.flush_denormals.into(),
        b"__CUDA_PREC_DIV" => options.precise_division.into(),
        b"__CUDA_PREC_SQRT" => options.precise_root.into(),
        _ => 0,
    })
}

fn chosen<'a>(site: &Site, argument: usize, choices: &[&'a str]) -> Option<&'a str> {
    choices.get(usize::try_from(site.constant(argument)?).ok()?).copied()
}

/// Clients read the ballot in every mode, though only one defines it.
fn old_vote(site: &mut Site) -> Option<Vec<String>> {
    let mode = chosen(site, 1, &["all", "any", "uni", "any"])?;
    run(site, &format!("vote.sync.ballot.b32 $0, $4, $2; vote.sync.{mode}.pred $1, $4, $2"))
}

/// The operands are the outputs, and then the arguments.
fn instruction(site: &Site, words: &[&str]) -> Option<String> {
    let (outputs, arguments) = (site.outputs().len(), site.call.args.len());
    let all = operands(0..outputs + arguments);
    let name = words.join(".");
    Some(match *words {
        ["shfl" | "vote" | "match" | "redux", ..] => among_lanes(site, words)?,
        ["tex" | "tld4" | "txq" | "suld" | "sust" | "suq", ..] => images::instruction(site, words)?,
        ["mma", ..] => matrices::product(site, words)?,
        ["atomic" | "cp" | "mbarrier" | "ldu" | "ldmatrix", ..] => on_memory(site, words)?,
        ["bar", "warp", "sync"] | ["trap"] => format!("{name} {all}"),
        ["debugtrap"] => "brkpt".into(),
        ["activemask"] | ["fns"] => format!("{name}.b32 {all}"),
        ["nanosleep"] => format!("nanosleep.u32 {all}"),
        ["membar"] => format!("membar.{}", chosen(site, 0, &["gl", "cta", "sys"])?),
        ["isspacep", _] => format!("{name} {all}"),
        ["read", "ptx", "sreg", ref register @ ..] => {
            let is_vector = matches!(register, [_, "x" | "y" | "z" | "w"]);
            let bits = site.call.result.strip_prefix('i')?;
            format!("mov.u{bits} $0, %{}", register.join(if is_vector { "." } else { "_" }))
        }
        ["convert", "from", "fp16", ty] => format!("cvt.{ty}.f16 {all}"),
        ["convert", "to", "fp16", ty] => format!("cvt.rn.f16.{ty} {all}"),
        ["prmt"] => format!("prmt.b32 {all}"),
        ["prmt", mode] if arguments == 3 => format!("prmt.b32.{mode} {all}"),
        ["prmt", mode] => format!("prmt.b32.{mode} $0, $1, 0, $2"),
        ["bmsk", mode] => format!("bmsk.{mode}.b32 {all}"),
        ["sext", mode] => format!("szext.{mode}.s32 {all}"),
        ["zext", mode] => format!("szext.{mode}.u32 {all}"),
        ["fshl", "clamp", "i32"] => "shf.l.clamp.b32 $0, $2, $1, $3".into(),
        ["fshr", "clamp", "i32"] => "shf.r.clamp.b32 $0, $2, $1, $3".into(),
        ["flo", sign, ty] => {
            let form = if site.constant(1)? == 0 { "" } else { ".shiftamt" };
            format!("bfind{form}.{sign}{} $0, $1", ty.strip_prefix('i')?)
        }
        ["idp4a", a, b] => format!("dp4a.{a}32.{b}32 {all}"),
        ["idp2a", a, b] => {
            let half = if site.constant(2)? == 0 { "lo" } else { "hi" };
            format!("dp2a.{half}.{a}32.{b}32 $0, $1, $2, $4")
        }
        ["d2i", "lo"] => "mov.b64 {$0, _}, $1".into(),
        ["d2i", "hi"] => "mov.b64 {_, $0}, $1".into(),
        ["lohi", "i2d"] => "mov.b64 $0, {$1, $2}".into(),
        ["div", "full", ..] => format!("{name}.f32 {all}"),
        ["sqrt", "f"] => format!("sqrt.rn.f32 {all}"),
        _ => format!("{} {all}", arithmetic(words).or_else(|| conversion(words))?),
    })
}

fn lookup(table: &[(&str, &'static str)], key: &str) -> Option<&'static str> {
    table.iter().find(|(found, _)| *found == key).map(|&(_, value)| value)
}

/// Such as `add.rz.ftz.f`.
fn arithmetic(words: &[&str]) -> Option<String> {
    let [operation, modifiers @ .., ty] = words else { return None };
    let ty = lookup(TYPES, ty)?;
    let modifiers: String =
        modifiers.iter().map(|it| format!(".{}", it.replace("nan", "NaN"))).collect();
    if let Some(rounding) = lookup(ROUNDINGS, operation) {
        return Some(format!("cvt.{rounding}{modifiers}.{ty}.{ty}"));
    }
    let opcode = lookup(RENAMED, operation).or(ARITHMETIC.split(' ').find(|it| it == operation))?;
    Some(format!("{opcode}{modifiers}.{ty}"))
}

/// Such as `f2ull.rn.ftz`.
fn conversion(words: &[&str]) -> Option<String> {
    let [types, rounding, modifiers @ ..] = words else { return None };
    let (from, to) = types.split_once('2')?;
    let (from, to) = (lookup(TYPES, from)?, lookup(TYPES, to)?);
    let whole = if to.starts_with(['s', 'u']) { "i" } else { "" };
    let modifiers: String = modifiers.iter().map(|it| format!(".{it}")).collect();
    Some(format!("cvt.{rounding}{whole}{modifiers}.{to}.{from}"))
}

/// An intrinsic takes the mask of the members first, and an instruction last.
fn among_lanes(site: &Site, words: &[&str]) -> Option<String> {
    let (outputs, arguments) = (site.outputs().len(), site.call.args.len());
    let (mask, is_named) = (outputs, words.contains(&"sync"));
    let sources = match is_named {
        true => operands((mask + 1..outputs + arguments).chain([mask])),
        false => operands(outputs..outputs + arguments),
    };
    let sync = if is_named { ".sync" } else { "" };
    let opcode = match *words {
        ["shfl", "sync", "i32"] => {
            let mode = chosen(site, 1, &["idx", "up", "down", "bfly"])?;
            return Some(format!("shfl.sync.{mode}.b32 $0|$1, $4, $5, $6, $2"));
        }
        ["shfl", .., mode, _] => format!("shfl{sync}.{mode}.b32"),
        ["vote", "ballot", ..] => format!("vote{sync}.ballot.b32"),
        ["vote", mode, ..] => format!("vote{sync}.{mode}.pred"),
        ["match", mode, "sync", ty] => {
            format!("match.{mode}.sync.b{}", ty.trim_matches(['i', 'p']))
        }
        ["redux", "sync", operation] => {
            let operation = match operation {
                "and" | "or" | "xor" => format!("{operation}.b32"),
                "add" | "min" | "max" => format!("{operation}.s32"),
                _ => format!("{}.u32", operation.strip_prefix('u')?),
            };
            return Some(format!("redux.sync.{operation} $0, $1, $2"));
        }
        _ => return None,
    };
    Some(format!("{opcode} {}, {sources}", if outputs == 2 { "$0|$1" } else { "$0" }))
}

/// Pointers have been made generic.
fn on_memory(site: &Site, words: &[&str]) -> Option<String> {
    let outputs = site.outputs();
    let is_address = |index: usize| {
        index.checked_sub(outputs.len()).is_some_and(|at| site.call.args[at].ty.starts_with("ptr"))
    };
    let operand =
        |index| if is_address(index) { format!("[${index}]") } else { format!("${index}") };
    let all = Vec::from_iter((0..outputs.len() + site.call.args.len()).map(operand)).join(", ");
    let bits = || {
        lookup(
            &[
                ("i16", "16"),
                ("i32", "32"),
                ("float", "32"),
                ("i64", "64"),
                ("double", "64"),
                ("ptr", "64"),
            ],
            outputs.first()?,
        )
    };
    Some(match *words {
        ["atomic", operation, "gen", kind, scope, ..] => {
            let letter = match (operation, kind) {
                (_, "f") => 'f',
                ("add" | "min" | "max", _) => 's',
                ("inc" | "dec", _) => 'u',
                _ => 'b',
            };
            format!("atom.{scope}.{operation}.{letter}{} {all}", bits()?)
        }
        ["ldu", "global", ..] => format!("ld.b{} $0, [$1]", bits()?),
        ["cp", "async", level, "shared", "global", size, ref limit @ ..] => {
            let limit = if limit.is_empty() { "" } else { ", $2" };
            format!("cp.async.{level}.shared.global [$0], [$1], {size}{limit}")
        }
        ["cp", "async", "commit", "group"] => "cp.async.commit_group".into(),
        ["cp", "async", "wait", "all"] => "cp.async.wait_all".into(),
        ["cp", "async", "wait", "group"] => format!("cp.async.wait_group {}", site.constant(0)?),
        ["cp", "async", "mbarrier", ..] | ["mbarrier", ..] => {
            let name = words.join(".").replace(".shared", "");
            let name = [".drop", ".wait", ".count"]
                .iter()
                .fold(name, |name, word| name.replace(word, &word.replace('.', "_")));
            format!("{name}.b64 {all}")
        }
        ["ldmatrix", ref form @ .., "b16", _] => {
            let (results, address) = (operands(0..outputs.len()), outputs.len());
            format!("ldmatrix.{}.b16 {{{results}}}, [${address}]", form.join("."))
        }
        _ => return None,
    })
}
