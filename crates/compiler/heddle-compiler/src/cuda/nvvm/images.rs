//! The instructions for the intrinsics on textures and surfaces.

use super::site::{Site, operands};

/// What a name such as `2d.array` says.
struct Geometry {
    name: String,
    axes: usize,
    is_layered: bool,
}

impl Geometry {
    /// Also gives the words that follow.
    fn take<'a>(words: &'a [&'a str]) -> Option<(Geometry, &'a [&'a str])> {
        let (shape, rest) = words.split_first()?;
        let axes = 1 + ["1d", "2d", "3d", "cube"].iter().position(|it| it == shape)?.min(2);
        let (is_layered, rest) =
            (rest.first() == Some(&"array"), rest.strip_prefix(&["array"]).unwrap_or(rest));
        let name = format!("{}{shape}", if is_layered { "a" } else { "" });
        Some((Geometry { name, axes, is_layered }, rest))
    }

    /// The address that starts with this operand, and the number of the operand after it.
    fn address(&self, handle: usize) -> (String, usize) {
        let count = self.axes + usize::from(self.is_layered);
        (format!("[${handle}, {}]", vector(handle + 1, count)), handle + 1 + count)
    }
}

/// PTX has no vectors of three, and ignores a fourth element.
fn vector(first: usize, count: usize) -> String {
    let padding = (count == 3).then_some(first + 2);
    format!("{{{}}}", operands((first..first + count).chain(padding)))
}

pub fn instruction(site: &Site, words: &[&str]) -> Option<String> {
    let outputs = site.outputs().len();
    let results = vector(0, outputs);
    let texel_and_place =
        |texel: &str, place| Some(format!("v4.{}.{place}", texel.strip_prefix("v4")?));
    Some(match *words {
        ["tex", "unified", ref rest @ ..] => {
            let (geometry, rest) = Geometry::take(rest)?;
            let [ref mode @ .., texel, place] = *rest else { return None };
            let ((address, next), axes) = (geometry.address(outputs), geometry.axes);
            let (mode, more) = match mode {
                [] => ("", String::new()),
                ["level"] => (".level", format!(", ${next}")),
                ["grad"] => {
                    (".grad", format!(", {}, {}", vector(next, axes), vector(next + axes, axes)))
                }
                _ => return None,
            };
            let types = texel_and_place(texel, place)?;
            format!("tex{mode}.{}.{types} {results}, {address}{more}", geometry.name)
        }
        ["tld4", "unified", channel, "2d", texel, place] => {
            let types = texel_and_place(texel, place)?;
            format!("tld4.{channel}.2d.{types} {results}, [$4, {{$5, $6}}]")
        }
        ["suld", ref rest @ ..] => {
            let (geometry, &[element, mode]) = Geometry::take(rest)? else { return None };
            let (ty, (address, _)) = (surface_type(element)?, geometry.address(outputs));
            format!("suld.b.{}.{ty}.{mode} {results}, {address}", geometry.name)
        }
        ["sust", form, ref rest @ ..] => {
            let (geometry, &[element, mode]) = Geometry::take(rest)? else { return None };
            let (ty, (address, next)) = (surface_type(element)?, geometry.address(0));
            let values = vector(next, site.call.args.len().checked_sub(next)?);
            format!("sust.{form}.{}.{ty}.{mode} {address}, {values}", geometry.name)
        }
        [opcode @ ("txq" | "suq"), ref field @ ..] => {
            format!("{opcode}.{}.b32 $0, [$1]", field.join("_"))
        }
        _ => return None,
    })
}

/// `v2i8` is `v2.b8`.
fn surface_type(name: &str) -> Option<String> {
    let (length, bits) = name.split_once('i')?;
    Some(if length.is_empty() { format!("b{bits}") } else { format!("{length}.b{bits}") })
}
