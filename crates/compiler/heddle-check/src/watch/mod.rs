//! Follows one launch. The `hooks` pass each event to a `worker`, which asks the other files.

mod bounds;
mod hooks;
mod ids;
mod launch;
mod meetings;
mod numbered;
mod order;
mod sampling;
mod shadow;
mod sightings;
mod texels;
mod unset;
mod worker;

pub use self::hooks::{Observer, host_function};
use self::ids::{SiteId, Who};
pub use self::launch::Watch;
