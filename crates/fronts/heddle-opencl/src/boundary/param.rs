//! The types of entry points' parameters.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Mutex;

use heddle_runtime::lock;
use opencl_sys::*;

use super::{HandleType, Ref};
use crate::{Result, require};

/// A type that is made from one C argument.
pub trait Param: Sized {
    type Raw;

    /// # Safety
    /// `raw` must be what the specification asks of it, for as long as the result lives.
    unsafe fn from_c(raw: Self::Raw) -> Result<Self>;
}

macro_rules! unchanged {
    ($([$($generic:ident),*] $type:ty),* $(,)?) => {$(
        impl<$($generic),*> Param for $type {
            type Raw = Self;

            unsafe fn from_c(raw: Self) -> Result<Self> {
                Ok(raw)
            }
        }
    )*};
}

unchanged! {
    [] i32, [] u32, [] u64, [] usize, [T] *const T, [T] *mut T,
    [A] Option<unsafe extern "C" fn(A)>,
    [A, B] Option<unsafe extern "C" fn(A, B)>,
    [A, B, C] Option<unsafe extern "C" fn(A, B, C)>,
    [A, B, C, D] Option<unsafe extern "C" fn(A, B, C, D)>,
}

impl Param for bool {
    type Raw = cl_bool;

    unsafe fn from_c(raw: cl_bool) -> Result<Self> {
        Ok(raw != CL_FALSE)
    }
}

impl<T: HandleType> Param for Ref<T> {
    type Raw = *mut c_void;

    unsafe fn from_c(raw: *mut c_void) -> Result<Self> {
        // SAFETY: the caller promises a handle.
        unsafe { Ref::from_handle(raw) }
    }
}

impl<T: HandleType> Param for Option<Ref<T>> {
    type Raw = *mut c_void;

    unsafe fn from_c(raw: *mut c_void) -> Result<Self> {
        // SAFETY: the caller promises a handle.
        (!raw.is_null()).then(|| unsafe { Ref::from_handle(raw) }).transpose()
    }
}

impl Param for Option<&CStr> {
    type Raw = *const c_char;

    unsafe fn from_c(raw: *const c_char) -> Result<Self> {
        // SAFETY: the caller promises a string.
        Ok((!raw.is_null()).then(|| unsafe { CStr::from_ptr(raw) }))
    }
}

/// An origin or a region.
impl Param for [usize; 3] {
    type Raw = *const usize;

    unsafe fn from_c(raw: *const usize) -> Result<Self> {
        // SAFETY: the caller promises three numbers.
        unsafe { raw.cast::<Self>().as_ref() }.copied().ok_or(CL_INVALID_VALUE)
    }
}

/// A place for a result.
impl Param for &mut u64 {
    type Raw = *mut u64;

    unsafe fn from_c(raw: *mut u64) -> Result<Self> {
        // SAFETY: the caller promises a place.
        unsafe { raw.as_mut() }.ok_or(CL_INVALID_VALUE)
    }
}

/// A place for a result that the caller may not want.
impl Param for Option<&mut usize> {
    type Raw = *mut usize;

    unsafe fn from_c(raw: *mut usize) -> Result<Self> {
        // SAFETY: the caller promises a place.
        Ok(unsafe { raw.as_mut() })
    }
}

/// What the host program wants passed back to its callback.
#[derive(Clone, Copy)]
pub struct UserData(*mut c_void);

// SAFETY: the driver never looks behind it, and callbacks must be ready to run on any thread.
unsafe impl Send for UserData {}
// SAFETY: as for `Send`.
unsafe impl Sync for UserData {}

impl UserData {
    pub fn get(self) -> *mut c_void {
        self.0
    }
}

impl Param for UserData {
    type Raw = *mut c_void;

    unsafe fn from_c(raw: *mut c_void) -> Result<Self> {
        Ok(UserData(raw))
    }
}

/// The callbacks that announce an object's end.
#[derive(Default)]
pub struct Destructors(Mutex<Vec<(ObjectCallback, UserData)>>);

/// A callback that is given an object and the host's data.
type ObjectCallback = unsafe extern "C" fn(*mut c_void, *mut c_void);
/// Such a callback as a parameter, which may be null.
pub type Notify = Option<ObjectCallback>;

impl Destructors {
    pub fn add(&self, callback: Notify, data: UserData) -> Result {
        lock(&self.0).push((callback.ok_or(CL_INVALID_VALUE)?, data));
        Ok(())
    }

    /// Calls them, the newest first.
    pub fn run(&mut self, handle: *mut c_void) {
        for (callback, data) in lock(&self.0).drain(..).rev() {
            // SAFETY: the host program asked for this call.
            unsafe { callback(handle, data.get()) };
        }
    }
}

/// A copy of a list of keys and values with its closing zero, or nothing for a null pointer.
#[derive(Default)]
pub struct Properties<T>(pub Vec<T>);

impl<T: Copy + Default + PartialEq> Properties<T> {
    /// Each key with its value, unless a key comes twice.
    pub fn pairs(&self) -> Option<&[[T; 2]]> {
        let (pairs, _) = self.0.as_chunks::<2>();
        let is_first =
            |(index, pair): (usize, &[T; 2])| pairs[..index].iter().all(|p| p[0] != pair[0]);
        pairs.iter().enumerate().all(is_first).then_some(pairs)
    }
}

impl<T: Copy + Default + PartialEq> Param for Properties<T> {
    type Raw = *const T;

    unsafe fn from_c(raw: *const T) -> Result<Self> {
        if raw.is_null() {
            return Ok(Properties(Vec::new()));
        }
        let mut end = 0;
        // SAFETY: the caller promises pairs, up to a key that is zero.
        unsafe {
            while raw.add(end).read() != T::default() {
                end += 2;
            }
            Ok(Properties(std::slice::from_raw_parts(raw, end + 1).to_vec()))
        }
    }
}

/// A count and a pointer to that many values.
pub struct List<T> {
    count: usize,
    items: *const T,
}

impl<T> List<T> {
    /// # Safety
    /// `items` must be null or point to `count` values, for as long as the result lives.
    pub unsafe fn new(count: usize, items: *const T) -> Self {
        List { count, items }
    }

    /// The values, or `error` if only one of the count and the pointer is zero.
    pub fn get(&self, error: cl_int) -> Result<&[T]> {
        require(self.items.is_null() == (self.count == 0), error)?;
        if self.count == 0 {
            return Ok(&[]);
        }
        // SAFETY: `new` was promised these values.
        Ok(unsafe { std::slice::from_raw_parts(self.items, self.count) })
    }

    /// The values, of which there must be some.
    pub fn some(&self, error: cl_int) -> Result<&[T]> {
        require(self.count > 0, error)?;
        self.get(error)
    }
}

/// A count and a pointer to that many handles.
pub struct Handles(List<*mut c_void>);

impl Handles {
    /// # Safety
    /// `items` must be null or point to `count` handles, for as long as the result lives.
    pub unsafe fn new(count: cl_uint, items: *const *mut c_void) -> Self {
        // SAFETY: the caller's promise includes the list's.
        Handles(unsafe { List::new(count as usize, items) })
    }

    /// The objects, or `CL_INVALID_VALUE` if only one of the count and the pointer is zero.
    pub fn get<T: HandleType>(&self) -> Result<Vec<Ref<T>>> {
        let handles = self.0.get(CL_INVALID_VALUE)?;
        // SAFETY: `new` was promised handles.
        handles.iter().map(|&handle| unsafe { Ref::from_handle(handle) }).collect()
    }

    /// The objects, of which there must be some.
    pub fn some<T: HandleType>(&self) -> Result<Vec<Ref<T>>> {
        self.0.some(CL_INVALID_VALUE)?;
        self.get()
    }
}
