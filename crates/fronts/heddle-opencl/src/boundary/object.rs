//! Handles: each points to a header that the loader reads, followed by the object.

use std::any::TypeId;
use std::ffi::c_void;
use std::ops::Deref;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::cl_int;

use crate::{Result, require};

/// The table of entry points, whose address starts every object of this driver.
static TABLE: OnceLock<&'static cl_icd_dispatch> = OnceLock::new();

/// Must be called before any object is made or any handle is checked.
pub fn set_table(table: &'static cl_icd_dispatch) {
    TABLE.get_or_init(|| table);
}

fn table() -> &'static cl_icd_dispatch {
    TABLE.get().expect("each exported symbol sets the table")
}

/// A type that has handles.
pub trait HandleType: Send + Sync + Sized + 'static {
    /// The error for a handle that is not of this kind.
    const INVALID: cl_int;

    /// Is called when the last reference has gone, with the handle that the object had.
    fn destroy(&mut self, _handle: *mut c_void) {}
}

#[repr(C)]
struct Header {
    dispatch: &'static cl_icd_dispatch,
    kind: TypeId,
}

#[repr(C)]
struct Object<T: HandleType> {
    header: Header,
    /// The references that the host program holds. Each is also counted by the `Arc`.
    retained: AtomicU32,
    data: T,
}

impl<T: HandleType> Drop for Object<T> {
    fn drop(&mut self) {
        // SAFETY: the place is valid. The write is volatile so that a stale handle is refused for
        // as long as the memory is not reused.
        unsafe { (&raw mut self.header.kind).write_volatile(TypeId::of::<()>()) };
        let handle = (&raw mut *self).cast();
        self.data.destroy(handle);
    }
}

/// Keeps an object alive. The host program's reference count does not show it.
pub struct Ref<T: HandleType>(Arc<Object<T>>);

pub struct WeakRef<T: HandleType>(Weak<Object<T>>);

impl<T: HandleType> Ref<T> {
    pub fn new(data: T) -> Self {
        let header = Header { dispatch: table(), kind: TypeId::of::<T>() };
        Ref(Arc::new(Object { header, retained: AtomicU32::new(0), data }))
    }

    /// # Safety
    /// The handle must be null, or belong to a live object of any kind from any driver.
    pub unsafe fn from_handle(handle: *mut c_void) -> Result<Self> {
        let header = handle.cast::<Header>();
        require(!header.is_null() && header.is_aligned(), T::INVALID)?;
        // SAFETY: every driver's objects start with a dispatch pointer. The rest of the header is
        // read only if that is ours, and the object only if the header names its type.
        unsafe {
            let is_ours = std::ptr::eq(header.cast::<*const cl_icd_dispatch>().read(), table());
            require(is_ours && (*header).kind == TypeId::of::<T>(), T::INVALID)?;
            Arc::increment_strong_count(handle.cast::<Object<T>>());
            Ok(Ref(Arc::from_raw(handle.cast())))
        }
    }

    /// The handle, with no reference for the host program.
    pub fn handle(&self) -> *mut c_void {
        Arc::as_ptr(&self.0).cast_mut().cast()
    }

    /// The handle, with one more reference for the host program.
    pub fn hand_over(self) -> *mut c_void {
        self.0.retained.fetch_add(1, Relaxed);
        Arc::into_raw(self.0).cast_mut().cast()
    }

    pub fn reference_count(&self) -> u32 {
        self.0.retained.load(Relaxed)
    }

    pub fn downgrade(&self) -> WeakRef<T> {
        WeakRef(Arc::downgrade(&self.0))
    }
}

impl<T: HandleType> WeakRef<T> {
    pub fn upgrade(&self) -> Option<Ref<T>> {
        self.0.upgrade().map(Ref)
    }
}

pub fn retain<T: HandleType>(object: Ref<T>) -> Result {
    object.hand_over();
    Ok(())
}

pub fn release<T: HandleType>(object: Ref<T>) -> Result {
    let counted = object.0.retained.fetch_update(Relaxed, Relaxed, |count| count.checked_sub(1));
    require(counted.is_ok(), T::INVALID)?;
    // SAFETY: each unit of `retained` stands for one count that `hand_over` leaked.
    unsafe { Arc::decrement_strong_count(Arc::as_ptr(&object.0)) };
    Ok(())
}

impl<T: HandleType> Deref for Ref<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.data
    }
}

impl<T: HandleType> Clone for Ref<T> {
    fn clone(&self) -> Self {
        Ref(self.0.clone())
    }
}

impl<T: HandleType> Clone for WeakRef<T> {
    fn clone(&self) -> Self {
        WeakRef(self.0.clone())
    }
}

impl<T: HandleType> PartialEq for Ref<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
