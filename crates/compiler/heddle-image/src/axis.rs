//! Finds the texels that one coordinate names.

use heddle_ir::image::{Edge, FLOAT_REACH, Filter};

/// A texel along one axis, with its share of the result.
#[derive(Clone, Copy)]
pub struct Tap {
    /// May lie outside the image.
    pub index: i32,
    pub weight: f32,
}

pub struct Axis {
    pub size: u32,
    pub edge: Edge,
    pub normalized: bool,
}

impl Axis {
    pub fn nearest(&self, coordinate: f32) -> Tap {
        let index = self.near_image(self.in_texels(coordinate)).floor() as i32;
        let wraps = self.edge == Edge::Wrap && index >= self.reach() as i32;
        Tap { index: if wraps { 0 } else { index }, weight: 1.0 }
    }

    pub fn linear(&self, coordinate: f32, filter: Filter) -> [Tap; 2] {
        let mut place = self.near_image(self.in_texels(coordinate) - 0.5);
        if filter == Filter::Coarse {
            place = (place * 256.0 + 0.5).floor() * (1.0 / 256.0);
        }
        let (first, fraction) = (place.floor() as i32, place - place.floor());
        let wrapped = |index: i32| match self.edge {
            Edge::Wrap => index.rem_euclid(self.reach() as i32),
            _ => index,
        };
        [
            Tap { index: wrapped(first), weight: 1.0 - fraction },
            Tap { index: wrapped(first + 1), weight: fraction },
        ]
    }

    fn reach(&self) -> f32 {
        self.size.min(FLOAT_REACH) as f32
    }

    fn in_texels(&self, coordinate: f32) -> f32 {
        let fraction = match self.edge {
            _ if !self.normalized => return coordinate,
            Edge::Wrap => coordinate - coordinate.floor(),
            Edge::Mirror => (coordinate - 2.0 * (0.5 * coordinate).round_ties_even()).abs(),
            _ => coordinate,
        };
        fraction * self.reach()
    }

    /// All that lies further out reads the same. A NaN lies before the image.
    fn near_image(&self, place: f32) -> f32 {
        place.max(-1.0).min(self.reach())
    }
}
