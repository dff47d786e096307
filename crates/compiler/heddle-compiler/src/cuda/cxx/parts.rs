//! Cuts a source into the texts that clang is handed.

use super::options::SourceOptions;
use crate::Source;

/// Stands for the source's name in its prefix, which sources of any name share.
pub const PREFIX_NAME: &str = "<leading directives>";

/// The variable with this name and a number holds the address that a name expression gives.
pub const NAME_HOLDER: &str = "__heddle_name_";

pub struct Parts {
    pub prefix: Vec<u8>,
    pub rest: Vec<u8>,
}

impl Parts {
    pub fn of(source: &Source, name_expressions: &[&str], options: &SourceOptions) -> Self {
        let text = source.text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source.text);
        let (directives, body) = text.split_at(prefix_length(text));

        let mut head = format!("#line 1 \"<options>\"\n{}", options.macros);
        for file in &options.pre_includes {
            head += &format!("#include \"{file}\"\n");
        }
        head += &format!("#line 1 \"{PREFIX_NAME}\"\n");

        let line = 1 + directives.iter().filter(|&&byte| byte == b'\n').count();
        let place = format!("#line {line} \"{}\"\n", escaped(source.name));
        let mut tail = String::from("\n\n");
        for (index, expression) in name_expressions.iter().enumerate() {
            tail += &format!(
                "#line 1 \"<name expression>\"\n\
                 extern \"C\" {{ __device__ auto *{NAME_HOLDER}{index} = ({expression}\n); }}\n"
            );
        }
        Parts {
            prefix: [head.as_bytes(), directives].concat(),
            rest: [place.as_bytes(), body, tail.as_bytes()].concat(),
        }
    }
}

fn escaped(name: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' | '?' | '\0'..' ' => format!("\\{:03o}", character as u32),
        _ => character.into(),
    };
    name.chars().map(escape).collect()
}

/// The bytes up to the last leading `#include`, and the end of the conditionals around it.
///
/// clang may pause between any two lines outside comments, strings and conditionals. The search
/// ends at whatever could blur those, or tell the parts apart.
fn prefix_length(text: &[u8]) -> usize {
    let (mut length, mut position, mut depth) = (0, 0, 0u32);
    let (mut has_include, mut in_comment) = (false, false);
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        position += line.len();
        let Some(code) = code_of(line, &mut in_comment) else { break };
        if code.is_empty() {
            continue;
        }
        let Some(directive) = code.strip_prefix('#').map(str::trim_start) else { break };
        let is_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
        match directive.split(|character| !is_name(character)).next() {
            Some("if" | "ifdef" | "ifndef") => depth += 1,
            Some("endif") if depth > 0 => depth -= 1,
            Some("include") => has_include = true,
            Some("define" | "undef" | "elif" | "else" | "error") => {}
            _ => break,
        }
        if depth == 0 && std::mem::take(&mut has_include) {
            length = position;
        }
    }
    length
}

/// A line without its comments. Gives nothing if it takes more of a lexer to tell.
fn code_of<'a>(line: &'a [u8], in_comment: &mut bool) -> Option<&'a str> {
    let mut rest = str::from_utf8(line).ok()?.strip_suffix('\n')?.trim();
    if rest.contains('\r') || rest.ends_with('\\') || rest.contains("??") {
        return None;
    }
    loop {
        if *in_comment {
            let Some((_, after)) = rest.split_once("*/") else { return Some("") };
            (*in_comment, rest) = (false, after.trim_start());
        }
        let Some(inside) = rest.strip_prefix("/*") else { break };
        (*in_comment, rest) = (true, inside);
    }
    if rest.starts_with("//") {
        return Some("");
    }
    (!rest.contains("/*") && !rest.contains("R\"")).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_ends_where_clang_may_pause() {
        for text in [
            "|int x;\n#include <a>\n",
            "// a\r\n/* b\n c */ \n#define A\n # include <a> // d\r\n|#define N 3\nint x;",
            "#ifdef A\n#include <a>\n#else\n#endif\n|",
            "#include <a>\n|#if A\n#include <b>\nint x;\n#endif\n",
            "#include <a>\n|#include <b> /* open\n*/\n",
            "#include <a>\n|// joined \\\n#include <b>\n",
            "|#define A R\"(\n#include <b>\n)\"\n",
            "|/*\n#include <a>\n*/",
            "|#line 7\n#include <a>\n",
            "|#include <a>",
        ] {
            let length = prefix_length(text.replace('|', "").as_bytes());
            assert_eq!(Some(length), text.find('|'), "{text}");
        }
    }
}
