// The functions for which LLVM has no intrinsic, under C's names. clang calls them for
// `__builtin_cbrt` and its kin, of which the C++ libraries make their math functions.
#pragma once

#include "math.h"

#define C_NAME(Result, name, parameters, ...)                                                      \
  namespace for_double {                                                                           \
  Result c_##name parameters asm(#name);                                                           \
  Result c_##name parameters { return __nv_##name(__VA_ARGS__); }                                  \
  }                                                                                                \
  namespace for_float {                                                                            \
  Result c_##name parameters asm(#name "f");                                                       \
  Result c_##name parameters { return __nv_##name##f(__VA_ARGS__); }                               \
  }
#define C_UNARY(name) C_NAME(T, name, (T x), x)
#define C_BINARY(name) C_NAME(T, name, (T x, T y), x, y)

namespace cuda {

BOTH(T, scalbln, (T x, long count),
     Exact<T>::ldexp(x, within(count, lowest<int>(), highest<int>())))

C_UNARY(acosh)
C_UNARY(asinh)
C_UNARY(atanh)
C_UNARY(cbrt)
C_UNARY(erf)
C_UNARY(erfc)
C_UNARY(expm1)
C_UNARY(lgamma)
C_UNARY(log1p)
C_UNARY(logb)
C_UNARY(tgamma)
C_BINARY(fdim)
C_BINARY(hypot)
C_BINARY(nextafter)
C_BINARY(remainder)
C_NAME(int, ilogb, (T x), x)
C_NAME(T, remquo, (T x, T y, int *quotient), x, y, quotient)
C_NAME(T, scalbln, (T x, long count), x, count)
C_NAME(T, scalbn, (T x, int count), x, count)

} // namespace cuda
