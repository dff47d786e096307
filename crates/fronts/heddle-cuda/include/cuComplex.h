/* Complex numbers as pairs of floats or doubles. */
#pragma once

#ifndef __CUDACC_RTC__
#include <math.h>
#endif

#include "vector_functions.h"

/* `f` is the suffix of the functions' names. Division scales first, to avoid overflow. */
#define __HEDDLE_COMPLEX(Complex, T, f)                                                            \
  typedef T##2 Complex;                                                                            \
  __HEDDLE_BOTH Complex make_##Complex(T x, T y) { return make_##T##2(x, y); }                     \
  __HEDDLE_BOTH T cuCreal##f(Complex a) { return a.x; }                                            \
  __HEDDLE_BOTH T cuCimag##f(Complex a) { return a.y; }                                            \
  __HEDDLE_BOTH T cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }                              \
  __HEDDLE_BOTH Complex cuConj##f(Complex a) { return make_##T##2(a.x, -a.y); }                    \
  __HEDDLE_BOTH Complex cuCadd##f(Complex a, Complex b) {                                          \
    return make_##T##2(a.x + b.x, a.y + b.y);                                                      \
  }                                                                                                \
  __HEDDLE_BOTH Complex cuCsub##f(Complex a, Complex b) {                                          \
    return make_##T##2(a.x - b.x, a.y - b.y);                                                      \
  }                                                                                                \
  __HEDDLE_BOTH Complex cuCmul##f(Complex a, Complex b) {                                          \
    return make_##T##2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                              \
  }                                                                                                \
  __HEDDLE_BOTH Complex cuCfma##f(Complex a, Complex b, Complex c) {                               \
    return cuCadd##f(cuCmul##f(a, b), c);                                                          \
  }                                                                                                \
  __HEDDLE_BOTH Complex cuCdiv##f(Complex a, Complex b) {                                          \
    T size = fabs##f(b.x) + fabs##f(b.y), x = b.x / size, y = b.y / size, square = x * x + y * y;  \
    Complex top = cuCmul##f(make_##T##2(a.x / size, a.y / size), make_##T##2(x, -y));              \
    return make_##T##2(top.x / square, top.y / square);                                            \
  }

__HEDDLE_COMPLEX(cuFloatComplex, float, f)
__HEDDLE_COMPLEX(cuDoubleComplex, double, )

typedef cuFloatComplex cuComplex;
__HEDDLE_BOTH cuComplex make_cuComplex(float x, float y) { return make_float2(x, y); }
__HEDDLE_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return make_double2(a.x, a.y); }
__HEDDLE_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
  return make_float2((float)a.x, (float)a.y);
}
