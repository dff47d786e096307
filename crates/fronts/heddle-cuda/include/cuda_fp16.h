/* IEEE half precision. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#pragma GCC system_header

#include "heddle/qualifiers.h"

typedef struct __align__(2) __half_raw { unsigned short x; } __half_raw, __nv_half_raw;
typedef struct __align__(4) __half2_raw { unsigned short x, y; } __half2_raw, __nv_half2_raw;

#ifdef __cplusplus
#define __CUDA_FP16_TYPES_EXIST__
#include "heddle/rounding.h"

#ifdef __CUDA_ARCH__
__HEDDLE_BOTH float __heddle_widen_half(unsigned short __bits) {
  return __heddle_bits<_Float16>(__bits);
}
__HEDDLE_BOTH unsigned short __heddle_narrow_half(float __x) {
  return __x != __x ? 0x7fff : __heddle_bits<unsigned short>((_Float16)__x);
}
#else
/* Not every host compiler has _Float16. */
__HEDDLE_BOTH float __heddle_widen_half(unsigned short __bits) {
  unsigned __size = __bits & 0x7fff, __wide = (__size << 13) + (__size < 0x7c00 ? 112u << 23 : 224u << 23);
  float __x = __size < 0x400 ? __size / 16777216.0f : __heddle_bits<float>(__wide);
  return __bits >> 15 ? -__x : __x;
}
__HEDDLE_BOTH unsigned short __heddle_narrow_half(float __x) {
  unsigned __sign = __heddle_bits<unsigned>(__x) >> 16 & 0x8000;
  float __size = __builtin_fabsf(__x);
  if (!(__size < 65520)) return __x != __x ? 0x7fff : __sign | 0x7c00;
  /* Below the normal numbers, adding 1/2 rounds to their spacing. */
  if (__size < 1 / 16384.0f) return __sign | (__heddle_bits<unsigned>(__size + 0.5f) & 0x7ff);
  unsigned __wide = __heddle_bits<unsigned>(__size) - (112u << 23);
  return __sign | (__wide + 0xfff + (__wide >> 13 & 1)) >> 13;
}
#endif

#define __HEDDLE_NAMED(before, after) before##half##after
#define __HEDDLE_TYPE(after) __half##after
#define __HEDDLE_TWICE(after) __half2half##after
#define __HEDDLE_PRODUCT float
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define __HEDDLE_CONVERTS
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define __HEDDLE_OPERATES
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define __HEDDLE_PAIRS_OPERATE
#endif
#include "heddle/narrow/family.inc"

typedef __half __nv_half;
typedef __half2 __nv_half2;
#ifndef CUDA_NO_HALF
typedef __half half, nv_half;
typedef __half2 half2, nv_half2;
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#endif
#endif
