/* Floats of 8 bits: e4m3, e5m2, and the scale factors e8m0. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__
#pragma GCC system_header

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP8_TYPES_EXIST__
#include "heddle/minifloat.h"

typedef __heddle_minifloat<4, 3, 0x7e> __heddle_e4m3;
typedef __heddle_minifloat<5, 2, 0x7b> __heddle_e5m2;

/* The powers of two from -127 to 127, and NaN. A sign is ignored. */
struct __heddle_e8m0 {
  __HEDDLE_BOTH unsigned __encode(float __x, bool __saturate = true,
                                  cudaRoundMode __mode = cudaRoundPosInf) {
    unsigned __size = __heddle_bits<unsigned>(__x) & 0x7fffffff;
    unsigned __code = (__size + (__mode == cudaRoundPosInf ? 0x7fffff : 0)) >> 23;
    return __x != __x ? 255 : __code > 254 ? 255 - __saturate : __size <= 0x400000 ? 0 : __code;
  }
  __HEDDLE_BOTH float __decode(unsigned char __code) {
    return __heddle_bits<float>(__code == 255 ? 0x7fffffff : __code ? __code << 23 : 0x400000);
  }
};

__HEDDLE_MINI_TYPES(fp8, e4m3)
__HEDDLE_MINI_TYPES(fp8, e5m2)
__HEDDLE_MINI_TYPES(fp8, e8m0)

__HEDDLE_BOTH unsigned __heddle_to_fp8(float __x, __nv_saturation_t __saturate,
                                       __nv_fp8_interpretation_t __kind) {
  return __kind == __NV_E4M3 ? __heddle_e4m3::__encode(__x, __saturate)
                             : __heddle_e5m2::__encode(__x, __saturate);
}
__HEDDLE_BOTH float __heddle_from_fp8(unsigned __code, __nv_fp8_interpretation_t __kind) {
  return __kind == __NV_E4M3 ? __heddle_e4m3::__decode(__code) : __heddle_e5m2::__decode(__code);
}
__HEDDLE_MINI_FUNCTIONS(fp8, __nv_saturation_t, __nv_fp8_interpretation_t)

/* A double beyond the floats must overflow even when it is rounded towards zero. */
__HEDDLE_BOTH unsigned __heddle_to_e8m0(double __x, __nv_saturation_t __saturate, cudaRoundMode __mode) {
  bool __beyond = __builtin_fabs(__x) / 2 >= __heddle_e8m0::__decode(254);
  return __heddle_e8m0::__encode(__beyond ? __builtin_inff() : __heddle_odd(__x), __saturate, __mode);
}
__HEDDLE_BOTH unsigned __heddle_to_e8m0(float __x, __nv_saturation_t __saturate, cudaRoundMode __mode) {
  return __heddle_e8m0::__encode(__x, __saturate, __mode);
}
#define __HEDDLE_SCALES(name, pair_name, One, Two, one, low, high)                                 \
  __HEDDLE_BOTH __nv_fp8_storage_t __nv_cvt_##name##_to_e8m0(One __v, __nv_saturation_t __saturate, \
                                                             cudaRoundMode __mode) {               \
    return __heddle_to_e8m0(one, __saturate, __mode);                                              \
  }                                                                                                \
  __HEDDLE_BOTH __nv_fp8x2_storage_t __nv_cvt_##pair_name##_to_e8m0x2(                             \
      Two __v, __nv_saturation_t __saturate, cudaRoundMode __mode) {                               \
    return __heddle_to_e8m0(low, __saturate, __mode) | __heddle_to_e8m0(high, __saturate, __mode) << 8; \
  }
__HEDDLE_SCALES(float, float2, float, float2, __v, __v.x, __v.y)
__HEDDLE_SCALES(double, double2, double, double2, __v, __v.x, __v.y)
__HEDDLE_SCALES(bfloat16raw, bfloat162raw, __nv_bfloat16_raw, __nv_bfloat162_raw,
                __bfloat162float(__v), __low2float(__nv_bfloat162(__v)),
                __high2float(__nv_bfloat162(__v)))
#undef __HEDDLE_SCALES

__HEDDLE_BOTH __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t __x) {
  return __float2bfloat16(__heddle_e8m0::__decode(__x));
}
__HEDDLE_BOTH __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t __x) {
  return __floats2bfloat162_rn(__heddle_e8m0::__decode(__x), __heddle_e8m0::__decode(__x >> 8));
}

#endif
#endif
