//! The numbers by which an access is remembered.

/// An index into `Sites::all`.
pub type SiteId = u32;

/// A work-item's number in its launch: its group's number times the size of a full group, plus
/// its own.
pub type Who = u32;
