//! Making plane rotations, by the conventions of the reference BLAS.

use super::number::Wide;

/// Gives `r`, `z`, the cosine and the sine. From `z` alone the rotation can be made again.
pub fn real(a: f64, b: f64) -> [f64; 4] {
    if b == 0.0 {
        return [a, 0.0, 1.0, 0.0];
    }
    let a_leads = a.abs() > b.abs();
    let r = a.hypot(b).copysign(if a_leads { a } else { b });
    let (cosine, sine) = (a / r, b / r);
    let z = match cosine {
        _ if a_leads => sine,
        0.0 => 1.0,
        _ => cosine.recip(),
    };
    [r, z, cosine, sine]
}

/// Gives `r`, the cosine and the sine.
pub fn complex(a: Wide, b: Wide) -> [Wide; 3] {
    if a.norm() == 0.0 {
        return [b, 0f64.into(), 1f64.into()];
    }
    let (length, phase) = (a.norm().hypot(b.norm()), a.unscale(a.norm()));
    [phase * length, (a.norm() / length).into(), phase * b.conj().unscale(length)]
}

/// A modified rotation. Its flag says which elements are implied.
pub struct Modified {
    pub flag: f64,
    /// By columns.
    pub elements: [f64; 4],
}

impl Modified {
    const FULL: f64 = -1.0;
    const UNIT_DIAGONAL: f64 = 0.0;
    const UNIT_CORNERS: f64 = 1.0;
    pub const IDENTITY: f64 = -2.0;

    /// The elements that a flag stands for.
    pub fn implied(flag: f64) -> [Option<f64>; 4] {
        match flag {
            Modified::IDENTITY => [1.0, 0.0, 0.0, 1.0].map(Some),
            Modified::UNIT_DIAGONAL => [Some(1.0), None, None, Some(1.0)],
            _ if flag < 0.0 => [None; 4],
            _ => [None, Some(-1.0), Some(1.0), None],
        }
    }

    /// The rotation that clears `y`, where `x` and `y` have the weights `d`. Updates `d` and `x`.
    pub fn clearing(d: &mut [f64; 2], x: &mut f64, y: f64) -> Modified {
        let (p, q) = ([d[0] * *x, d[1] * y], [d[0] * *x * *x, d[1] * y * y]);
        let x_leads = q[0].abs() > q[1].abs();
        let (mut flag, mut h);
        if d[0] >= 0.0 && p[1] == 0.0 {
            return Modified { flag: Modified::IDENTITY, elements: [1.0, 0.0, 0.0, 1.0] };
        } else if d[0] >= 0.0 && x_leads {
            (flag, h) = (Modified::UNIT_DIAGONAL, [1.0, -y / *x, p[1] / p[0], 1.0]);
            let growth = 1.0 - h[1] * h[2];
            (*d, *x) = (d.map(|weight| weight / growth), *x * growth);
        } else if d[0] >= 0.0 && q[1] >= 0.0 {
            (flag, h) = (Modified::UNIT_CORNERS, [p[0] / p[1], -1.0, 1.0, *x / y]);
            let growth = 1.0 + h[0] * h[3];
            (*d, *x) = ([d[1] / growth, d[0] / growth], y * growth);
        } else {
            (flag, h, *d, *x) = (Modified::FULL, [0.0; 4], [0.0; 2], 0.0);
        }
        // The weights are kept near one, at the cost of the implied elements.
        const STEP: f64 = 4096.0;
        for (row, weight) in d.iter_mut().enumerate() {
            while weight.is_finite() && *weight != 0.0 && weight.abs().log2().abs() >= 24.0 {
                let factor = if weight.abs() < 1.0 { STEP.recip() } else { STEP };
                (flag, *weight) = (Modified::FULL, *weight / (factor * factor));
                (h[row], h[row + 2]) = (h[row] * factor, h[row + 2] * factor);
                *x *= if row == 0 { factor } else { 1.0 };
            }
        }
        Modified { flag, elements: h }
    }
}
