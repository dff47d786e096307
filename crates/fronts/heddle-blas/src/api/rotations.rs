//! Plane rotations.

use std::array;

use super::level1::{for_scalar, for_vectors};
use crate::algebra::rotation::{self, Modified};
use crate::algebra::{Matrix, Pointer, Wide};
use crate::call::{Call, Int};
use crate::compute::{Scalar, Steps, elementwise};
use crate::entry::routines;
use crate::options::DataType;
use crate::status::Result;

fn rotate(call: Call, n: Int, vectors: [(Pointer, Int); 2], c: Scalar, s: Scalar) -> Result {
    elementwise::rotate(call.stream, vectors.map(|vector| call.any_vector(vector, n)), move || {
        let (c, s) = (c.get::<Wide>().re.into(), s.get::<Wide>());
        Some([c, -s.conj(), s, c].map(Scalar::Known))
    })
}

/// Runs code that uses only scalars: in the stream if they are on the device, and else at once.
fn on_scalars(call: Call, body: impl Fn() + Send + Sync + 'static) -> Result {
    if call.on_device {
        return Steps::single().run(call.stream, false, move |_| body());
    }
    body();
    Ok(())
}

/// The flag and the four elements of a modified rotation.
fn parameters(call: Call, start: Pointer) -> Result<[Pointer; 5]> {
    call.place(start).map(|_| array::from_fn(|i| start.plus((i * call.ty.bytes()) as isize)))
}

routines! {
    (i32 "", i64 "_64")

    [S D C Z "rot_v2"]
    fn rot(call, n: Int, x: Pointer, incx: Int, y: Pointer, incy: Int, c: Pointer, s: Pointer) {
        rotate(call, n, [(x, incx), (y, incy)], call.real().scalar(c)?, call.scalar(s)?)
    }

    [Cs Zd "rot_v2"]
    fn rot_by_real(call, n: Int, x: Pointer, incx: Int, y: Pointer, incy: Int, c: Pointer,
        s: Pointer) {
        rotate(call, n, [(x, incx), (y, incy)], call.real().scalar(c)?, call.real().scalar(s)?)
    }

    [Ex "RotEx"]
    fn rot_ex(call, n: Int, x: Pointer, x_type: DataType, incx: Int, y: Pointer, y_type: DataType,
        incy: Int, c: Pointer, s: Pointer, cs_type: DataType, execution: DataType) {
        let call = for_vectors(call, &[x_type, y_type], execution)?;
        let scalars = for_scalar(call, cs_type)?;
        rotate(call, n, [(x, incx), (y, incy)], scalars.real().scalar(c)?, scalars.scalar(s)?)
    }

    [S D "rotm_v2"]
    fn rotm(call, n: Int, x: Pointer, incx: Int, y: Pointer, incy: Int, param: Pointer) {
        let [flag, h @ ..] = parameters(call, param)?.map(|place| call.scalar(place));
        let (flag, h) = (flag?, [h[0]?, h[1]?, h[2]?, h[3]?]);
        let vectors = [(x, incx), (y, incy)].map(|vector| call.any_vector(vector, n));
        elementwise::rotate(call.stream, vectors, move || {
            let flag = Some(flag.get()).filter(|flag| *flag != Modified::IDENTITY)?;
            let implied = Modified::implied(flag);
            Some(array::from_fn(|i| implied[i].map_or(h[i], |value| Scalar::Known(value.into()))))
        })
    }
}

routines! {
    (i32 "")

    [S D C Z "rotg_v2"]
    fn rotg(call, a: Pointer, b: Pointer, c: Pointer, s: Pointer) {
        let [a, b, c, s] = [call.place(a)?, call.place(b)?, call.real().place(c)?, call.place(s)?];
        on_scalars(call, move || {
            if call.ty.is_complex() {
                store([a, c, s], rotation::complex(a.value(), b.value()));
            } else {
                store([a, b, c, s], rotation::real(a.value().re, b.value().re));
            }
        })
    }

    [S D "rotmg_v2"]
    fn rotmg(call, d1: Pointer, d2: Pointer, x1: Pointer, y1: Pointer, param: Pointer) {
        let [d1, d2, x1, y1] = [call.place(d1)?, call.place(d2)?, call.place(x1)?, call.place(y1)?];
        let [flag, h @ ..] = parameters(call, param)?.map(|place| call.any_vector((place, 1), 1));
        on_scalars(call, move || {
            let (mut d, mut x) = ([d1.value().re, d2.value().re], x1.value().re);
            let made = Modified::clearing(&mut d, &mut x, y1.value().re);
            store([d1, d2, x1, flag], [d[0], d[1], x, made.flag]);
            let stored = (0..4).filter(|&i| Modified::implied(made.flag)[i].is_none());
            stored.for_each(|i| h[i].set_value(made.elements[i]));
        })
    }
}

fn store<const N: usize>(places: [Matrix; N], values: [impl Into<Wide>; N]) {
    places.into_iter().zip(values).for_each(|(place, value)| place.set_value(value));
}
