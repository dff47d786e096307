//! Writes the function that takes the place of one call of an intrinsic.

use std::fmt::Display;

use heddle_llvm::CallSite;

/// A function in LLVM's text form, whose parameters are `%a0`, `%a1` and so on.
pub struct Site<'a> {
    pub call: &'a CallSite,
    body: String,
    values: u32,
}

impl<'a> Site<'a> {
    pub fn new(call: &'a CallSite) -> Self {
        Site { call, body: String::new(), values: 0 }
    }

    /// The types of a struct's members, of the one result, or of none.
    pub fn outputs(&self) -> Vec<&'a str> {
        let members = self.call.result.trim_matches(['{', '}', ' ']).split(", ");
        members.filter(|&ty| ty != "void").collect()
    }

    pub fn constant(&self, argument: usize) -> Option<i64> {
        self.call.args.get(argument)?.integer
    }

    pub fn line(&mut self, instruction: impl Display) {
        self.body += &format!("  {instruction}\n");
    }

    /// Gives the name of the instruction's result.
    pub fn value(&mut self, instruction: impl Display) -> String {
        self.values += 1;
        let name = format!("%v{}", self.values);
        self.line(format_args!("{name} = {instruction}"));
        name
    }

    /// A parameter with its type, which is one that a register of PTX can hold.
    pub fn register(&mut self, argument: usize) -> Option<String> {
        let ty = &self.call.args.get(argument)?.ty;
        let (held_as, name) = (register_type(ty), format!("%a{argument}"));
        Some(format!("{held_as} {}", self.convert(name, ty, held_as)))
    }

    fn convert(&mut self, value: String, from: &str, to: &str) -> String {
        let cast = if to.starts_with("ptr") { "addrspacecast" } else { "bitcast" };
        if from == to { value } else { self.value(format_args!("{cast} {from} {value} to {to}")) }
    }

    /// Runs PTX whose operands are the outputs and then the inputs, which come with their types.
    pub fn asm(&mut self, text: &str, outputs: &[&str], inputs: &[String]) -> Vec<String> {
        let held_as = Vec::from_iter(outputs.iter().map(|ty| register_type(ty)));
        let written = held_as.iter().map(|ty| format!("={}", constraint(ty)));
        let read = inputs.iter().map(|it| constraint(it.split(' ').next().unwrap_or(it)).into());
        let constraints = Vec::from_iter(written.chain(read)).join(",");
        let rest = format!("asm \"{text}\", \"{constraints}\"({}) convergent", inputs.join(", "));
        let results = match held_as[..] {
            [] => {
                self.line(format_args!("call void {rest}"));
                Vec::new()
            }
            [only] => vec![self.value(format_args!("call {only} {rest}"))],
            _ => {
                let ty = format!("{{ {} }}", held_as.join(", "));
                let all = self.value(format_args!("call {ty} {rest}"));
                let member = |index| self.value(format_args!("extractvalue {ty} {all}, {index}"));
                (0..held_as.len()).map(member).collect()
            }
        };
        let results = results.into_iter().zip(held_as).zip(outputs);
        results.map(|((value, from), to)| self.convert(value, from, to)).collect()
    }

    /// The module that defines the function, given the values of its outputs.
    pub fn finish(mut self, results: &[String]) -> String {
        let (ty, symbol) = (&self.call.result, &self.call.symbol);
        let mut result = results.first().cloned().unwrap_or_default();
        if ty.starts_with('{') {
            result = "poison".into();
            for (index, (member, value)) in self.outputs().iter().zip(results).enumerate() {
                result = self
                    .value(format_args!("insertvalue {ty} {result}, {member} {value}, {index}"));
            }
        }
        let params =
            self.call.args.iter().enumerate().map(|(at, arg)| format!("{} %a{at}", arg.ty));
        let (params, body) = (Vec::from_iter(params).join(", "), self.body);
        format!(
            "define {ty} @\"{symbol}\"({params}) convergent {{\n{body}  ret {ty} {result}\n}}\n"
        )
    }
}

/// The operands of PTX with these numbers, as a list.
pub fn operands(numbers: impl IntoIterator<Item = usize>) -> String {
    Vec::from_iter(numbers.into_iter().map(|number| format!("${number}"))).join(", ")
}

fn register_type(ty: &str) -> &str {
    match ty {
        "<2 x half>" | "<2 x bfloat>" => "i32",
        "bfloat" => "i16",
        _ if ty.starts_with("ptr") => "ptr",
        _ => ty,
    }
}

fn constraint(register_type: &str) -> &'static str {
    match register_type {
        "i1" => "b",
        "i16" | "half" => "h",
        "i32" => "r",
        "float" => "f",
        "double" => "d",
        _ => "l",
    }
}
