//! Floats of eight bits. They round to nearest, and saturate.

/// The format with this many bits of fraction: E4M3 or E5M2. Only the latter has infinities.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct Fp8<const FRACTION: u32>(u8);

impl<const FRACTION: u32> Fp8<FRACTION> {
    const SIGN: u8 = 0x80;
    const NAN: u8 = 0x7f;
    const LARGEST: u8 = if FRACTION == 3 { 0x7e } else { 0x7b };
    /// The exponent of the least normal number.
    const LEAST: i32 = 2 - (1 << (6 - FRACTION));

    pub fn to_f32(self) -> f32 {
        let size = match self.0 & !Self::SIGN {
            bits if bits <= Self::LARGEST => {
                let binade = (bits >> FRACTION).saturating_sub(1);
                f32::from(bits - (binade << FRACTION)) * Self::step(binade.into())
            }
            bits if bits == Self::LARGEST + 1 && bits != Self::NAN => f32::INFINITY,
            _ => f32::NAN,
        };
        if self.0 & Self::SIGN == 0 { size } else { -size }
    }

    pub fn from_f32(value: f32) -> Self {
        if value.is_nan() {
            return Fp8(Self::NAN);
        }
        let size = value.abs().min(Self(Self::LARGEST).to_f32());
        let binade = ((size.to_bits() >> 23) as i32 - 127 - Self::LEAST).max(0);
        let bits = (binade << FRACTION) as u8 + (size / Self::step(binade)).round_ties_even() as u8;
        Fp8(bits | if value.is_sign_negative() { Self::SIGN } else { 0 })
    }

    /// The distance between neighbours. Subnormal numbers share the first binade.
    fn step(binade: i32) -> f32 {
        f32::from_bits(((127 + Self::LEAST + binade - FRACTION as i32) as u32) << 23)
    }
}

#[cfg(test)]
mod tests {
    use half::f16;

    use super::Fp8;

    fn rounds_to_nearest_even<const FRACTION: u32>(least: f32, largest: f32) {
        let value = |bits| Fp8::<FRACTION>(bits).to_f32();
        let bits = |value| Fp8::<FRACTION>::from_f32(value).0;
        assert_eq!([value(1), value(bits(f32::INFINITY))], [least, largest]);
        for low in 0..Fp8::<FRACTION>::LARGEST {
            let middle = value(low).midpoint(value(low + 1));
            let found = [-value(low), middle.next_down(), middle, middle.next_up()].map(bits);
            assert_eq!(found, [low | 0x80, low, low + low % 2, low + 1]);
        }
        assert!(value(bits(f32::NAN)).is_nan());
    }

    #[test]
    fn both_formats_round_to_nearest_even() {
        rounds_to_nearest_even::<3>(1.0 / 512.0, 448.0);
        rounds_to_nearest_even::<2>(1.0 / 65536.0, 57344.0);
    }

    #[test]
    fn e5m2_is_the_high_byte_of_a_half() {
        for bits in 0..=0x7c {
            assert_eq!(Fp8::<2>(bits).to_f32(), f16::from_bits(u16::from(bits) << 8).to_f32());
        }
    }
}
