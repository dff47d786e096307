//! The work-items that run side by side.

use crate::analysis::Scope;

/// A rectangle of work-items, cut into *parts* that each fill one vector.
///
/// A part holds `part_rows` *segments* of `row_width` lanes, one from each of that many rows.
/// Parts stand side by side in `columns`, and under each other in `bands`; they are numbered
/// along the columns first. More than one part is what interleaving means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gang {
    pub row_width: u32,
    pub part_rows: u32,
    pub columns: u32,
    pub bands: u32,
}

/// Lanes that are neighbours along x, by the position of the first within the gang.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub x: u32,
    pub row: u32,
}

impl Gang {
    pub const SINGLE: Gang = Gang { row_width: 1, part_rows: 1, columns: 1, bands: 1 };

    /// The lanes in a vector.
    pub fn width(self) -> u32 {
        self.row_width * self.part_rows
    }

    pub fn parts(self) -> usize {
        (self.columns * self.bands) as usize
    }

    pub fn extent(self) -> [u32; 3] {
        [self.row_width * self.columns, self.part_rows * self.bands, 1]
    }

    pub fn rows(self) -> u32 {
        self.extent()[1]
    }

    /// Whether its rows are fit to be loaded as columns and transposed.
    pub fn transposes(self) -> bool {
        self.row_width > 1 && self.part_rows == 1 && self.bands >= 4 && self.bands.is_power_of_two()
    }

    pub fn scope(self) -> Scope {
        Scope::gang(self.extent())
    }

    pub fn segments(self, part: usize) -> impl Iterator<Item = Segment> {
        let first = self.first_segment(part);
        (0..self.part_rows).map(move |row| Segment { row: first.row + row, ..first })
    }

    pub fn first_segment(self, part: usize) -> Segment {
        let (band, column) = (part as u32 / self.columns, part as u32 % self.columns);
        Segment { x: column * self.row_width, row: band * self.part_rows }
    }

    /// The part that holds a segment, and the segment's first lane there.
    pub fn locate(self, segment: Segment) -> (usize, u32) {
        let part = segment.row / self.part_rows * self.columns + segment.x / self.row_width;
        (part as usize, segment.row % self.part_rows * self.row_width + segment.x % self.row_width)
    }
}
