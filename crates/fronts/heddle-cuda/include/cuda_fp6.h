/* Floats of 6 bits, each in a byte of its own. They have no infinity and no NaN. */
#ifndef __CUDA_FP6_H__
#define __CUDA_FP6_H__
#pragma GCC system_header

#include "cuda_fp8.h"

typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned __nv_fp6x4_storage_t;
typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP6_TYPES_EXIST__

typedef __heddle_minifloat<2, 3, 0x1f> __heddle_e2m3;
typedef __heddle_minifloat<3, 2, 0x1f> __heddle_e3m2;
__HEDDLE_MINI_TYPES(fp6, e2m3)
__HEDDLE_MINI_TYPES(fp6, e3m2)

__HEDDLE_BOTH unsigned __heddle_to_fp6(float __x, __nv_fp6_interpretation_t __kind, cudaRoundMode __mode) {
  return __kind == __NV_E2M3 ? __heddle_e2m3::__encode(__x, true, __mode)
                             : __heddle_e3m2::__encode(__x, true, __mode);
}
__HEDDLE_BOTH float __heddle_from_fp6(unsigned __code, __nv_fp6_interpretation_t __kind) {
  return __kind == __NV_E2M3 ? __heddle_e2m3::__decode(__code) : __heddle_e3m2::__decode(__code);
}
__HEDDLE_MINI_FUNCTIONS(fp6, __nv_fp6_interpretation_t, cudaRoundMode)

#endif
#endif
