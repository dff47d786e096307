/* Floats of 4 bits, two to a byte. They have no infinity and no NaN. */
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__
#pragma GCC system_header

#include "cuda_fp6.h"

typedef unsigned char __nv_fp4_storage_t, __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;
typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP4_TYPES_EXIST__

typedef __heddle_minifloat<2, 1, 7> __heddle_e2m1;
__HEDDLE_MINI_TYPES(fp4, e2m1)

__HEDDLE_BOTH unsigned __heddle_to_fp4(float __x, __nv_fp4_interpretation_t, cudaRoundMode __mode) {
  return __heddle_e2m1::__encode(__x, true, __mode);
}
__HEDDLE_BOTH float __heddle_from_fp4(unsigned __code, __nv_fp4_interpretation_t) {
  return __heddle_e2m1::__decode(__code);
}
__HEDDLE_MINI_FUNCTIONS(fp4, __nv_fp4_interpretation_t, cudaRoundMode)

#endif
#endif
