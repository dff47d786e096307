//! The cases in `rules.txt`, which say what each rule gives and where it must hold back.

use heddle_ir::{Builder, CastOp, Function, Module, Op, Type};

use crate::inputs::Inputs;
use crate::{check_fold, check_ranges, folded, root, show};

/// Enough for every pair of bytes.
const MOST_ROWS: usize = 1 << 16;

fn parse(params: &str, body: &str) -> Function {
    let ty = body.rsplit_once("r: ").and_then(|(_, rest)| rest.split(' ').next()).unwrap();
    let body = body.replace("; ", "\n");
    let text = format!("function @case({params}) -> {ty} {{\nentry:\n{body}\nreturn r\n}}");
    let module: Module = text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"));
    module.functions.values().next().unwrap().clone()
}

#[test]
fn each_rule_gives_its_form_and_keeps_every_value() {
    let (mut params, mut wrong) = ("", Vec::new());
    let lines = include_str!("rules.txt").lines();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let Some((body, expected)) = line.split_once(" => ") else {
            params = line.strip_prefix("given ").unwrap();
            continue;
        };
        let original = parse(params, body);
        let copy = folded(&original);
        let (before, after) = (show(&original, root(&original)), show(&copy, root(&copy)));
        if after != if expected == "stays" { &before } else { expected } {
            wrong.push(format!("{body} => {after}"));
        }
        if !matches!(original[root(&original)].op, Op::Load(_) | Op::Surely) {
            let inputs = Inputs::of(&original, MOST_ROWS);
            assert!(check_fold(&original, &copy, &inputs) > 0, "{line} never has a value");
            check_ranges(&original, &Inputs::of(&original, 256));
        }
    }
    assert!(wrong.is_empty(), "these differ from `rules.txt`:\n{}", wrong.join("\n"));
}

#[test]
fn a_cast_to_the_same_type_is_its_operand() {
    let mut function = Function::new("case", &[Type::I8], Type::I8);
    let (x, mut builder) = (function.params()[0], Builder::folding(&mut function, Function::ENTRY));
    for op in [CastOp::Trunc, CastOp::ZExt, CastOp::SExt, CastOp::Bitcast] {
        assert_eq!(builder.cast(op, x, Type::I8), x);
    }
}

#[test]
fn a_store_loses_a_mask_that_is_all_on() {
    let store = |mask: &str| {
        let body = format!("store.global.4 x, y, {mask}; r: i32 = extract y, 0");
        let copy = folded(&parse("x: ptr, y: i32x4, z: i1x4", &body));
        let mut insts = copy.insts().into_iter().map(|value| &copy[value]);
        insts.rfind(|inst| matches!(inst.op, Op::Store(_))).unwrap().args.len()
    };
    assert_eq!([store("true:i1x4"), store("false:i1x4"), store("z")], [2, 3, 3]);
}
