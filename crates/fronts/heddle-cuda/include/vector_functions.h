/* make_float4 and its kin. */
#pragma once

#include "vector_types.h"

#define __HEDDLE_MAKER(name, parameters, ...)                                                      \
  __HEDDLE_BOTH name make_##name parameters {                                                      \
    name __v = {__VA_ARGS__};                                                                      \
    return __v;                                                                                    \
  }
#define __HEDDLE_MAKERS(name, T)                                                                   \
  __HEDDLE_MAKER(name##1, (T x), x)                                                                \
  __HEDDLE_MAKER(name##2, (T x, T y), x, y)                                                        \
  __HEDDLE_MAKER(name##3, (T x, T y, T z), x, y, z)                                                \
  __HEDDLE_MAKER(name##4, (T x, T y, T z, T w), x, y, z, w)

__HEDDLE_EACH_VECTOR(__HEDDLE_MAKERS)

#define __HEDDLE_ALIGNED_MAKERS(name, T)                                                           \
  __HEDDLE_MAKER(name##4_16a, (T x, T y, T z, T w), x, y, z, w)                                    \
  __HEDDLE_MAKER(name##4_32a, (T x, T y, T z, T w), x, y, z, w)
__HEDDLE_EACH_LARGE_VECTOR(__HEDDLE_ALIGNED_MAKERS)
