//! How large arrays, textures and surfaces may be: as on a GPU of compute capability 8.0.

/// A texture over linear memory starts on a multiple of this.
pub const TEXTURE_ALIGN: usize = 256;
pub const TEXTURE_PITCH_ALIGN: usize = 32;
pub const MAX_TEXTURE_PITCH: usize = (2 << 20) - TEXTURE_PITCH_ALIGN;

/// The greatest width, height, and depth or number of layers. A cubemap's faces count as layers.
pub type Limits = [usize; 3];

pub const LINEAR: Limits = [1 << 28, 1, 1];
pub const PITCHED: Limits = [1 << 17, 65000, 1];
pub(crate) const FLAT: Limits = [1 << 17, 1 << 16, 1];
pub(crate) const SOLID: Limits = [1 << 14; 3];
pub(crate) const ELONGATED: Limits = [1 << 13, 1 << 13, 1 << 15];
/// Also for mipmaps, for gathers, and for surfaces of one dimension.
pub(crate) const LAYERED: Limits = [1 << 15, 1 << 15, 2048];
pub(crate) const CUBES: Limits = [1 << 15, 1 << 15, 2046];

pub(crate) fn fits(size: [usize; 3], limits: Limits) -> bool {
    size.into_iter().zip(limits).all(|(length, most)| (1..=most).contains(&length))
}

/// The value of an attribute such as `MaxTexture2DLayeredWidth`, if it is one of these.
pub(crate) fn attribute(name: &str) -> Option<usize> {
    if name == "MaxTexture2DLinearPitch" {
        return Some(MAX_TEXTURE_PITCH);
    }
    let axes = [("Width", 0), ("Height", 1), ("Depth", 2), ("Layers", 2)];
    let (axis, (before, after)) =
        axes.into_iter().find_map(|(word, axis)| Some((axis, name.split_once(word)?)))?;
    let of_any = || before.strip_prefix("MaxTexture").or(before.strip_prefix("MaxSurface"));
    let limits = match of_any()? {
        _ if before == "MaxSurface1D" => LAYERED,
        "1D" | "2D" => FLAT,
        "3D" if after == "Alt" => ELONGATED,
        "3D" => SOLID,
        "1DLinear" => LINEAR,
        "2DLinear" => PITCHED,
        "Cubemap" | "CubemapLayered" => CUBES,
        _ => LAYERED,
    };
    Some(limits[axis])
}
