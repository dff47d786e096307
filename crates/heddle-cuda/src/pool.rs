//! Stream-ordered allocation. A pool only counts: the system's allocator does the reusing.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::{LazyLock, Mutex};

use heddle_runtime::{Work, lock};

use crate::allocation::{self, Kind};
use crate::boundary::{Address, Out, in_context, new_handle, require};
use crate::context::{self, StreamId, Turn};
use crate::device::check_device;
use crate::error::{Code, Error, Result};

/// A `cudaMemPool_t`.
pub type PoolId = usize;

const DEFAULT_POOL: PoolId = 0x10;
/// A `cudaMemLocation` that names the device.
const THE_DEVICE: [i32; 2] = [1, 0];

// The attributes after the three that say when memory may be reused.
const RELEASE_THRESHOLD: usize = 4;
const RESERVED: usize = 5;
const MOST_RESERVED: usize = 6;
const USED: usize = 7;
const MOST_USED: usize = 8;

/// The value of each attribute, by its number.
type Pool = [u64; MOST_USED + 1];
const NEW_POOL: Pool = [0, 1, 1, 1, 0, 0, 0, 0, 0];

struct Pools {
    all: BTreeMap<PoolId, Pool>,
    current: PoolId,
}

impl Default for Pools {
    fn default() -> Self {
        Pools { all: BTreeMap::from([(DEFAULT_POOL, NEW_POOL)]), current: DEFAULT_POOL }
    }
}

static POOLS: LazyLock<Mutex<Pools>> = LazyLock::new(Mutex::default);

#[repr(C)]
struct Properties {
    allocation_type: u32,
    handle_types: u32,
    location: [i32; 2],
}

#[repr(C)]
struct Access {
    location: [i32; 2],
    flags: u32,
}

fn with_pool<T>(pool: PoolId, body: impl FnOnce(&mut Pool) -> Result<T>) -> Result<T> {
    body(lock(&POOLS).all.get_mut(&pool).ok_or(Error::InvalidValue)?)
}

fn set_used(pool: &mut Pool, bytes: u64) {
    for (now, most) in [(USED, MOST_USED), (RESERVED, MOST_RESERVED)] {
        (pool[now], pool[most]) = (bytes, pool[most].max(bytes));
    }
}

pub fn note_freed(kind: Kind, size: usize) {
    if let Kind::Pooled(id) = kind
        && let Some(pool) = lock(&POOLS).all.get_mut(&id)
    {
        set_used(pool, pool[USED] - size as u64);
    }
}

pub fn reset() {
    *lock(&POOLS) = Pools::default();
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocAsync(pointer: Out<Address>, size: usize, stream: StreamId) -> Code {
    let pool = lock(&POOLS).current;
    cudaMallocFromPoolAsync(pointer, size, pool, stream)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocFromPoolAsync(
    pointer: Out<Address>,
    size: usize,
    id: PoolId,
    stream: StreamId,
) -> Code {
    in_context(|| {
        context::stream_options(stream)?;
        with_pool(id, |pool| {
            pointer.put_with(|| allocation::allocate(size, Kind::Pooled(id)))?;
            set_used(pool, pool[USED] + size as u64);
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaFreeAsync(pointer: Address, stream: StreamId) -> Code {
    in_context(|| {
        let turn = Turn::next_in(stream)?;
        if pointer != 0 {
            let fits = |kind| matches!(kind, Kind::Device | Kind::Pooled(_));
            let (kind, memory) = allocation::remove(pointer, fits).ok_or(Error::InvalidValue)?;
            note_freed(kind, memory.size());
            turn.submit(Work::none().keeping(memory));
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetDefaultMemPool(pool: Out<PoolId>, device: i32) -> Code {
    in_context(|| check_device(device).and_then(|()| pool.put(DEFAULT_POOL)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetMemPool(pool: Out<PoolId>, device: i32) -> Code {
    in_context(|| check_device(device).and_then(|()| pool.put(lock(&POOLS).current)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceSetMemPool(device: i32, pool: PoolId) -> Code {
    in_context(|| {
        check_device(device)?;
        let mut pools = lock(&POOLS);
        require(pools.all.contains_key(&pool)).map(|()| pools.current = pool)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPoolCreate(pool: Out<PoolId>, properties: Option<&Properties>) -> Code {
    in_context(|| {
        let properties = properties.ok_or(Error::InvalidValue)?;
        require(properties.allocation_type == 1)?;
        if properties.handle_types != 0 || properties.location != THE_DEVICE {
            return Err(Error::NotSupported);
        }
        let id = new_handle();
        pool.put(id)?;
        lock(&POOLS).all.insert(id, NEW_POOL);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPoolDestroy(pool: PoolId) -> Code {
    in_context(|| {
        let mut pools = lock(&POOLS);
        require(pool != DEFAULT_POOL && pools.all.remove(&pool).is_some())?;
        if pools.current == pool {
            pools.current = DEFAULT_POOL;
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemPoolGetAttribute(
    pool: PoolId,
    attribute: u32,
    value: *mut c_void,
) -> Code {
    let attribute = attribute as usize;
    in_context(|| {
        require(!value.is_null() && (1..=MOST_USED).contains(&attribute))?;
        let found = with_pool(pool, |pool| Ok(pool[attribute]))?;
        // SAFETY: the caller gives a place of the attribute's type.
        unsafe {
            match attribute {
                ..RELEASE_THRESHOLD => value.cast::<i32>().write(found as i32),
                _ => value.cast::<u64>().write(found),
            }
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemPoolSetAttribute(
    pool: PoolId,
    attribute: u32,
    value: *const c_void,
) -> Code {
    let attribute = attribute as usize;
    in_context(|| {
        require(!value.is_null())?;
        // SAFETY: the caller gives a value of the attribute's type.
        let value = unsafe {
            match attribute {
                1..RELEASE_THRESHOLD => value.cast::<i32>().read() as u64,
                RELEASE_THRESHOLD => value.cast::<u64>().read(),
                MOST_RESERVED | MOST_USED if value.cast::<u64>().read() == 0 => 0,
                _ => return Err(Error::InvalidValue),
            }
        };
        with_pool(pool, |pool| {
            pool[attribute] = value;
            Ok(())
        })
    })
}

/// The device always has full access to its pools, and there is no other.
#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemPoolSetAccess(pool: PoolId, list: *const Access, count: usize) -> Code {
    in_context(|| {
        with_pool(pool, |_| require(!list.is_null()))?;
        // SAFETY: the caller gives this many.
        let list = unsafe { std::slice::from_raw_parts(list, count) };
        let changes = list.iter().any(|access| access.location != THE_DEVICE || access.flags != 3);
        if changes { Err(Error::InvalidDevice) } else { Ok(()) }
    })
}

/// A pool holds nothing beyond what is in use.
#[unsafe(no_mangle)]
extern "C" fn cudaMemPoolTrimTo(pool: PoolId, _keep: usize) -> Code {
    in_context(|| with_pool(pool, |_| Ok(())))
}
