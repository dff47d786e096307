//! The places where a query's result goes.

use std::ffi::c_void;

use opencl_sys::*;

use super::{HandleType, Ref};
use crate::{Result, require};

/// The last three parameters of every `clGet...Info`.
pub struct Answer {
    capacity: usize,
    value: *mut c_void,
    size: *mut usize,
}

impl Answer {
    /// # Safety
    /// `value` must be null or have room for `capacity` bytes, and `size` null or valid.
    pub unsafe fn new(capacity: usize, value: *mut c_void, size: *mut usize) -> Self {
        Answer { capacity, value, size }
    }

    /// The bytes that the caller has room for, unless it asks only for the size.
    pub fn capacity(&self) -> Option<usize> {
        (!self.value.is_null()).then_some(self.capacity)
    }

    /// Gives the size of the result, and returns where it goes if the caller wants it.
    pub fn reserve(self, size: usize) -> Result<Option<*mut c_void>> {
        require(self.capacity().is_none_or(|capacity| capacity >= size), CL_INVALID_VALUE)?;
        if !self.size.is_null() {
            // SAFETY: `new` was promised that it is valid.
            unsafe { self.size.write(size) };
        }
        Ok(self.capacity().map(|_| self.value))
    }

    pub fn list<T: Copy>(self, values: &[T]) -> Result {
        let size = size_of_val(values);
        if let Some(place) = self.reserve(size)? {
            // SAFETY: `reserve` found room for this many bytes.
            unsafe { place.copy_from(values.as_ptr().cast(), size) };
        }
        Ok(())
    }

    pub fn int(self, value: cl_int) -> Result {
        self.list(&[value])
    }

    pub fn uint(self, value: cl_uint) -> Result {
        self.list(&[value])
    }

    pub fn ulong(self, value: cl_ulong) -> Result {
        self.list(&[value])
    }

    pub fn size(self, value: usize) -> Result {
        self.list(&[value])
    }

    pub fn flag(self, value: bool) -> Result {
        self.uint(value.into())
    }

    pub fn text(self, text: impl AsRef<[u8]>) -> Result {
        self.list(&[text.as_ref(), &[0]].concat())
    }

    pub fn nothing(self) -> Result {
        self.list::<u8>(&[])
    }

    pub fn null(self) -> Result {
        self.size(0)
    }

    pub fn object<T: HandleType>(self, object: &Ref<T>) -> Result {
        self.list(&[object.handle()])
    }

    pub fn optional<T: HandleType>(self, object: Option<&Ref<T>>) -> Result {
        self.list(&[object.map_or(std::ptr::null_mut(), Ref::handle)])
    }

    pub fn objects<T: HandleType>(self, objects: &[Ref<T>]) -> Result {
        self.list(&objects.iter().map(Ref::handle).collect::<Vec<_>>())
    }

    /// Names, each with its major, minor and patch number.
    pub fn versioned<'a>(self, items: impl Iterator<Item = (&'a str, [u32; 3])>) -> Result {
        let entry = |(text, [major, minor, patch]): (&str, [u32; 3])| {
            let mut name = [0; CL_NAME_VERSION_MAX_NAME_SIZE];
            name[..text.len()].copy_from_slice(text.as_bytes());
            cl_name_version { version: make_version(major, minor, patch), name }
        };
        self.list(&items.map(entry).collect::<Vec<_>>())
    }
}

/// Room for some handles, and a place for how many there are.
pub struct Listing {
    capacity: usize,
    handles: *mut *mut c_void,
    count: *mut cl_uint,
}

impl Listing {
    /// # Safety
    /// `handles` must be null or have room for `capacity`, and `count` null or valid.
    pub unsafe fn new(capacity: cl_uint, handles: *mut *mut c_void, count: *mut cl_uint) -> Self {
        Listing { capacity: capacity as usize, handles, count }
    }

    /// Refuses a listing that has no room for its handles or asks for nothing.
    pub fn check(&self) -> Result {
        let is_useful =
            if self.handles.is_null() { !self.count.is_null() } else { self.capacity > 0 };
        require(is_useful, CL_INVALID_VALUE)
    }

    /// Gives the count, and takes handles from the iterator only if the caller wants them.
    pub fn give(self, handles: impl ExactSizeIterator<Item = *mut c_void>) -> Result {
        require(self.handles.is_null() || self.capacity >= handles.len(), CL_INVALID_VALUE)?;
        // SAFETY: `new` was promised both places, and there is room.
        unsafe {
            if !self.count.is_null() {
                self.count.write(handles.len() as cl_uint);
            }
            if !self.handles.is_null() {
                handles.enumerate().for_each(|(index, item)| self.handles.add(index).write(item));
            }
        }
        Ok(())
    }
}
