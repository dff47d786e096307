/* CUDA's qualifiers, with clang's meaning until dialect.h gives them nvcc's. They vanish when a
   host compiler reads the headers. */
#pragma once

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
/* The runtime lets device code use the host's copy of each variable in this section. */
#define __managed__ __attribute__((device, section("heddle_managed"), aligned(256)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

/* These only tune a GPU. */
#define __maxnreg__(count)
#define __grid_constant__
#define __inline_hint__

#define CUDART_CB
#define CUDARTAPI

/* Without debug information of their own, these functions take the line of their caller. */
#define __HEDDLE_INLINE __inline__ __attribute__((always_inline, nodebug))
#define __HEDDLE_DEVICE static __device__ __HEDDLE_INLINE
#ifdef __CUDA__
#define __HEDDLE_METHOD __host__ __device__ __HEDDLE_INLINE
#else
#define __HEDDLE_METHOD __inline__
#endif
#define __HEDDLE_BOTH static __HEDDLE_METHOD

#ifdef __cplusplus
#define __HEDDLE_DEFAULT(value) = value
#else
#define __HEDDLE_DEFAULT(value)
#endif
