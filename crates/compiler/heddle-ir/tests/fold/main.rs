//! Folding must keep every value, and ranges must contain it.
//!
//! An expression is a function of one block that returns its root. It is tried on every input
//! where those are few, as for `i8`, and otherwise on values at the edges of its types.

mod evaluate;
mod generate;
mod inputs;
mod rules;

use heddle_ir::{Builder, Function, Range, SecondaryMap, Terminator, Value, verify_function};

use evaluate::{Rules, evaluate, signed};
use inputs::Inputs;

fn root(function: &Function) -> Value {
    match function[Function::ENTRY].terminator {
        Terminator::Return(Some(root)) => root,
        _ => panic!("{function} returns nothing"),
    }
}

/// Appends a copy of the expression through a folding builder, and returns that instead.
fn folded(original: &Function) -> Function {
    let mut function = original.clone();
    let mut builder = Builder::folding(&mut function, Function::ENTRY);
    let mut copies = SecondaryMap::<Value, Option<Value>>::new();
    for value in original.insts() {
        let inst = &original[value];
        let args: Vec<_> = inst.args.iter().map(|&arg| copies[arg].unwrap_or(arg)).collect();
        // Inputs stay the same values.
        if !args.is_empty() {
            copies[value] = Some(builder.push_with(inst.op.clone(), inst.ty, &args, inst.flags));
        }
    }
    builder.terminate(Terminator::Return(Some(copies[root(original)].unwrap_or(root(original)))));
    verify_function(&function).unwrap_or_else(|error| panic!("{error}\n{original}\n{function}"));
    function
}

/// Such as `add(mul nsw(v0, 2), -1)`.
fn show(function: &Function, value: Value) -> String {
    let inst = &function[value];
    if let Some(number) = function.signed_of(value) {
        return number.to_string();
    }
    if let Some(index) = function.params().iter().position(|&param| param == value) {
        return ["x", "y", "z"].get(index).map_or(value.to_string(), |&name| name.into());
    }
    let args: Vec<_> = inst.args.iter().map(|&arg| show(function, arg)).collect();
    let flags: String = evaluate::PROMISES
        .iter()
        .filter(|(flag, _)| inst.flags.contains(*flag))
        .map(|(_, name)| format!(" {name}"))
        .collect();
    format!("{}{flags}({})", inst.op, args.join(", "))
}

/// Wherever the original is specified and keeps its promises, so must the copy, with the same
/// value. Gives the number of such inputs.
fn check_fold(original: &Function, copy: &Function, inputs: &Inputs) -> usize {
    let expected = &evaluate(original, inputs, Rules::SOURCE)[root(original)];
    let actual = &evaluate(copy, inputs, Rules::FOLDED)[root(copy)];
    for row in (0..inputs.rows).filter(|&row| expected[row].is_some()) {
        assert!(
            expected[row] == actual[row],
            "{:x?} became {:x?} for {}:\n{}\n{}\n{original}",
            expected[row],
            actual[row],
            inputs.show(row),
            show(original, root(original)),
            show(copy, root(copy)),
        );
    }
    expected.iter().flatten().count()
}

/// What is claimed of each integer in the expression must hold for each of its values.
fn check_ranges(function: &Function, inputs: &Inputs) {
    let promised = evaluate(function, inputs, Rules::USERS);
    let any = evaluate(function, inputs, Rules::ANY_ITEM);
    for (value, inst) in function.values.iter().filter(|(_, inst)| inst.ty.is_int()) {
        let check = |claim: &str, column: &[Option<u128>], holds: &dyn Fn(u128) -> bool| {
            if let Some(row) = column.iter().position(|bits| bits.is_some_and(|bits| !holds(bits)))
            {
                let (expression, input) = (show(function, value), inputs.show(row));
                panic!("{expression} is {:x?} for {input}, but {claim}\n{function}", column[row]);
            }
        };
        let check_range = |column, range: Range| {
            let contains = |bits| (range.min..=range.max).contains(&signed(inst.ty, bits));
            check(&format!("has {range:?}"), column, &contains);
        };
        check_range(&promised[value], function.range(value));
        check_range(&any[value], function.range_of_any_item(value));
        let zeros = function.trailing_zeros(value);
        let has_zeros = |bits: u128| bits.trailing_zeros() >= zeros;
        check(&format!("has {zeros} trailing zeros"), &any[value], &has_zeros);
    }
}

#[test]
fn a_comparison_that_ranges_decide_holds_for_all_their_members() {
    let ranges = || (-3..=3).flat_map(|min| (min..=3).map(move |max| Range { min, max }));
    let members = |range: Range| (range.min..=range.max).map(|number| number as u8 as u128);
    for test in generate::TESTS {
        let mut outcomes = Vec::new();
        for (a, b) in ranges().flat_map(|a| ranges().map(move |b| (a, b))) {
            let Some(holds) = a.decide(test, b) else { continue };
            outcomes.push(holds);
            for (x, y) in members(a).flat_map(|x| members(b).map(move |y| (x, y))) {
                let real = evaluate::compare(test, heddle_ir::Type::I8, x, y);
                assert_eq!(real, holds, "{a:?} {test:?} {b:?}");
            }
        }
        assert!(!outcomes.is_empty(), "{test:?} is never decided");
    }
}

fn check_generated(profile: generate::Profile, count: u64) {
    let (mut changed, mut compared) = (0, 0);
    for seed in 0..count {
        let original = generate::expression(profile, seed);
        let copy = folded(&original);
        let inputs = Inputs::of(&original, profile.most_rows());
        if show(&original, root(&original)) != show(&copy, root(&copy)) {
            changed += 1;
            compared += u64::from(check_fold(&original, &copy, &inputs) > 0);
        }
        if seed % 4 == 0 {
            check_ranges(&original, &inputs);
        }
    }
    assert!(changed > count / 2 && compared > changed / 2, "{changed} folded, {compared} compared");
}

#[test]
fn expressions_of_a_byte_keep_their_value_for_every_input() {
    check_generated(generate::Profile::Byte, 3000);
}

#[test]
fn wide_expressions_keep_their_value_at_the_edges() {
    check_generated(generate::Profile::Wide, 6000);
}
