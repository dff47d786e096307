/* bfloat16: the upper half of a float. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#pragma GCC system_header

#include "cuda_fp16.h"

typedef struct __align__(2) __nv_bfloat16_raw { unsigned short x; } __nv_bfloat16_raw;
typedef struct __align__(4) __nv_bfloat162_raw { unsigned short x, y; } __nv_bfloat162_raw;

#ifdef __cplusplus
#define __CUDA_BF16_TYPES_EXIST__

__HEDDLE_BOTH float __heddle_widen_bfloat16(unsigned short __bits) {
  return __heddle_bits<float>((unsigned)__bits << 16);
}
__HEDDLE_BOTH unsigned short __heddle_narrow_bfloat16(float __x) {
  unsigned __wide = __heddle_bits<unsigned>(__x);
  return __x != __x ? 0x7fff : (__wide + 0x7fff + (__wide >> 16 & 1)) >> 16;
}

#define __HEDDLE_NAMED(before, after) before##bfloat16##after
#define __HEDDLE_TYPE(after) __nv_bfloat16##after
#define __HEDDLE_TWICE(after) __bfloat162bfloat16##after
#define __HEDDLE_PRODUCT double
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __HEDDLE_CONVERTS
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __HEDDLE_OPERATES
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __HEDDLE_PAIRS_OPERATE
#endif
#include "heddle/narrow/family.inc"

#ifndef CUDA_NO_BFLOAT16
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#endif
#endif
