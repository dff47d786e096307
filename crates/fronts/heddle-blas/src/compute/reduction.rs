//! Making one number of vectors. The pieces are fixed, so a result never depends on the threads.

use std::sync::{Arc, Mutex, PoisonError};

use heddle_cuda_library::Stream;

use super::steps::Steps;
use crate::algebra::{Matrix, Number, Wide, with_number};
use crate::status::Result;

const PIECE: usize = 16384;

#[derive(Clone, Copy)]
pub enum Reduction {
    /// With this other vector.
    Dot(Matrix),
    Norm,
    /// These three take `|re| + |im|` as the size of an element.
    SumOfSizes,
    Largest,
    Smallest,
}

#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub value: Wide,
    /// Where the first extreme element lies, counted from one.
    pub position: usize,
}

impl Reduction {
    /// Gives the outcome to `deliver`, either in the stream's order or before this returns.
    pub fn run(
        self,
        (stream, in_stream): (Stream, bool),
        x: Matrix,
        deliver: impl Fn(Outcome) + Send + Sync + 'static,
    ) -> Result {
        let outcome = self.enqueue(stream, x)?;
        if in_stream {
            return Steps::single().run(stream, false, move |_| deliver(outcome()));
        }
        stream.synchronize()?;
        deliver(outcome());
        Ok(())
    }

    /// Gives what joins the pieces, once they have run.
    fn enqueue(self, stream: Stream, x: Matrix) -> Result<impl Fn() -> Outcome + use<>> {
        let steps = Steps::new(1, x.shape(), 0.05 * x.ty.bytes() as f64).at_most([PIECE, 1]);
        let pieces = Arc::new(Mutex::new(vec![Outcome::default(); steps.len()]));
        let (found, y) = (Arc::clone(&pieces), if let Reduction::Dot(y) = self { y } else { x });
        steps.run(stream, x.is_missing() || y.is_missing(), move |tile| {
            let (x, y) = (tile.of(x), tile.of(y));
            let outcome = with_number!(x.ty, T => self.of_piece::<T>(tile.rows.start, x, y));
            found.lock().unwrap_or_else(PoisonError::into_inner)[tile.rows.start / PIECE] = outcome;
        })?;
        Ok(move || {
            let pieces = pieces.lock().unwrap_or_else(PoisonError::into_inner);
            pieces.iter().copied().reduce(|a, b| self.join(a, b)).unwrap_or_default()
        })
    }

    /// `start` elements come before this piece.
    fn of_piece<T: Number>(self, start: usize, x: Matrix, y: Matrix) -> Outcome {
        let sum = |value: Wide| Outcome { value, position: 0 };
        let size = |element: T| element.widen().l1_norm();
        x.read_as::<T, _>(|x| match self {
            Reduction::Dot(_) => sum(y.read_as::<T, _>(|y| x.dot::<T>(y)).widen()),
            Reduction::Norm => sum(x.norm::<T>().into()),
            Reduction::SumOfSizes => sum(Matrix::sum([x], |[element]| size(element)).into()),
            Reduction::Largest | Reduction::Smallest => (0..x.rows)
                .map(|row| Outcome { value: size(x.get(row, 0)).into(), position: start + row + 1 })
                .reduce(|a, b| self.join(a, b))
                .unwrap_or_default(),
        })
    }

    fn join(self, a: Outcome, b: Outcome) -> Outcome {
        match self {
            Reduction::Dot(_) | Reduction::SumOfSizes => Outcome { value: a.value + b.value, ..a },
            Reduction::Norm => Outcome { value: a.value.re.hypot(b.value.re).into(), ..a },
            // As in the reference BLAS, a NaN is passed over unless the vector starts with it.
            Reduction::Largest | Reduction::Smallest if a.value.re.is_nan() && a.position > 1 => b,
            Reduction::Largest if b.value.re > a.value.re => b,
            Reduction::Smallest if b.value.re < a.value.re => b,
            Reduction::Largest | Reduction::Smallest => a,
        }
    }
}
