/* The short vectors, and dim3. */
#pragma once

#include "heddle/qualifiers.h"

#define __HEDDLE_VECTOR(name, alignment, fields)                                                   \
  typedef struct __align__(alignment) name { fields; } name;
#define __HEDDLE_FIELDS_2 x, y
#define __HEDDLE_FIELDS_3 x, y, z
#define __HEDDLE_FIELDS_4 x, y, z, w
#define __HEDDLE_VECTORS(name, T)                                                                  \
  __HEDDLE_VECTOR(name##1, sizeof(T), T x)                                                         \
  __HEDDLE_VECTOR(name##2, 2 * sizeof(T), T __HEDDLE_FIELDS_2)                                     \
  __HEDDLE_VECTOR(name##3, sizeof(T), T __HEDDLE_FIELDS_3)                                         \
  __HEDDLE_VECTOR(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T __HEDDLE_FIELDS_4)

#define __HEDDLE_EACH_VECTOR(X)                                                                    \
  X(char, signed char) X(uchar, unsigned char) X(short, short) X(ushort, unsigned short)           \
  X(int, int) X(uint, unsigned) X(long, long) X(ulong, unsigned long) X(longlong, long long)       \
  X(ulonglong, unsigned long long) X(float, float) X(double, double)

__HEDDLE_EACH_VECTOR(__HEDDLE_VECTORS)

/* CUDA 13 has the alignment in the names of the largest. */
#define __HEDDLE_ALIGNED_VECTORS(name, T)                                                          \
  __HEDDLE_VECTOR(name##4_16a, 16, T __HEDDLE_FIELDS_4)                                            \
  __HEDDLE_VECTOR(name##4_32a, 32, T __HEDDLE_FIELDS_4)
#define __HEDDLE_EACH_LARGE_VECTOR(X)                                                              \
  X(long, long) X(ulong, unsigned long) X(longlong, long long) X(ulonglong, unsigned long long)    \
  X(double, double)
__HEDDLE_EACH_LARGE_VECTOR(__HEDDLE_ALIGNED_VECTORS)

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
#if __cplusplus >= 201103L
#define __HEDDLE_CONSTEXPR constexpr
#else
#define __HEDDLE_CONSTEXPR
#endif
  __HEDDLE_METHOD __HEDDLE_CONSTEXPR dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1)
      : x(__x), y(__y), z(__z) {}
  __HEDDLE_METHOD __HEDDLE_CONSTEXPR dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
  __HEDDLE_METHOD operator uint3() const {
    uint3 __v = {x, y, z};
    return __v;
  }
#endif
} dim3;
