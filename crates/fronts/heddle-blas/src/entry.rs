//! How a function gets its many names.

use crate::algebra::{Pointer, Type};
use crate::status::{Result, require};

/// Defines functions that take a `Call`, and exports each for the integer types that come first.
/// The brackets before a function list its letters and what follows them: `[S D "dot_v2"]` gives
/// `cublasSdot_v2` and `cublasDdot_v2`. `Ex` stands for no letter.
macro_rules! routines {
    (@define $function:ident ($call:ident $(, $name:ident: $ty:ty)*) $body:block) => {
        #[allow(clippy::too_many_arguments)]
        fn $function($call: $crate::call::Call, $($name: $ty),*) -> $crate::status::Result $body
    };
    (@widths ($($int:ident $suffix:literal),+) $named:tt $function:ident $params:tt) => {
        $(routines!(@export $int $suffix $named $function $params);)+
    };
    (@export $int:ident $suffix:literal ($letter:ident $stem:literal)
        $function:ident ($call:ident $(, $name:ident: $ty:ty)*)) => {
        #[allow(clippy::useless_conversion)]
        const _: () = {
            use $crate::call::{Call, Handle};
            type Int = $int;
            heddle_cuda_library::export!(
                concat!("cublas", routines!(@prefix $letter), $stem, $suffix),
                (handle: Option<&Handle>, $($name: $ty),*) -> $crate::status::Status {
                    let form = ($crate::entry::type_of(stringify!($letter)), size_of::<Int>());
                    Call::run(handle, form, &|call| $function(call, $($name.into()),*))
                }
            );
        };
    };
    (@prefix Ex) => { "" };
    (@prefix $letter:ident) => { stringify!($letter) };
    ($widths:tt
        $([$($($letter:ident)+ $stem:literal),+] fn $function:ident $params:tt $body:block)*) => {$(
        routines!(@define $function $params $body);
        $($(routines!(@widths $widths ($letter $stem) $function $params);)+)+
    )*};
}

/// Exports functions that give a `Result`, under their own names. Their bodies are unsafe code.
macro_rules! functions {
    ($($(#[$meta:meta])* fn $function:ident $params:tt $body:block)*) => {$(
        heddle_cuda_library::export!(stringify!($function), $params -> $crate::status::Status {
            $crate::status::Status::of(&|| $body)
        });
    )*};
}

pub(crate) use {functions, routines};

/// The type of the vectors and matrices of a function with these letters.
pub const fn type_of(letters: &str) -> Type {
    match letters.as_bytes() {
        b"H" => Type::F16,
        b"D" | b"Id" => Type::F64,
        b"C" | b"Ic" | b"Sc" | b"Cs" => Type::C32,
        b"Z" | b"Iz" | b"Dz" | b"Zd" => Type::C64,
        _ => Type::F32,
    }
}

/// Where a C caller wants a result: null, or room for a `T`.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub fn at(place: Pointer) -> Self {
        Out(place.cast())
    }

    pub fn check(&self) -> Result {
        require(!self.0.is_null())
    }

    pub fn put(&self, value: T) -> Result {
        // SAFETY: see the type.
        self.check().map(|()| unsafe { self.0.write(value) })
    }
}

impl<T> Out<*mut T> {
    /// Gives the caller an object that it must destroy.
    pub fn create(&self, object: T) -> Result {
        self.check()?;
        self.put(Box::into_raw(Box::new(object)))
    }
}
