/* What every .cu file can use without including anything. */
#pragma once

#include "primitives.h"

/* Ids and sizes. heddle-nvcc turns each use into calls of the primitives. */

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
constexpr int warpSize = 32;

/* The C library. The device's overloads precede the host's headers, which bring them into std. */

extern "C" __device__ int printf(const char *format, ...);

__HEDDLE_DEVICE void *malloc(size_t __size) {
  return __heddle_host_malloc(__heddle_host_context(), __size);
}
__HEDDLE_DEVICE void free(void *__pointer) { __heddle_host_free(__heddle_host_context(), __pointer); }
__HEDDLE_DEVICE void *memcpy(void *__to, const void *__from, size_t __size) {
  return __builtin_memcpy(__to, __from, __size);
}
__HEDDLE_DEVICE void *memset(void *__to, int __value, size_t __size) {
  return __builtin_memset(__to, __value, __size);
}
__HEDDLE_DEVICE long long clock64() { return __heddle_host_clock(__heddle_host_context()); }
__HEDDLE_DEVICE long clock() { return clock64(); }

__attribute__((noreturn)) __HEDDLE_DEVICE void __trap() {
  __heddle_host_trap(__heddle_host_context());
  __heddle_stop();
}
__attribute__((noreturn)) __HEDDLE_DEVICE void __brkpt() { __trap(); }
/* Programs declare this again as the C library does, whose <assert.h> hides it under NDEBUG. */
__attribute__((noreturn)) __HEDDLE_DEVICE void __assert_fail(const char *__condition,
                                                             const char *__file, unsigned __line,
                                                             const char *__function) noexcept {
  __heddle_host_assert(__heddle_host_context(), __condition, __file, __line, __function, blockIdx.x,
                       blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z);
  __heddle_stop();
}
extern "C" __attribute__((noreturn)) void __assert_fail(const char *, const char *, unsigned,
                                                        const char *) noexcept;
#ifdef __CUDA_ARCH__
/* PTX's system call, which programs declare themselves, each with its own types of pointers. */
__device__ __attribute__((weak, nodebug)) void
__heddle_assertfail(const char *, const char *, unsigned, const char *, size_t) __asm__("__assertfail");
__device__ void __heddle_assertfail(const char *__condition, const char *__file, unsigned __line,
                                    const char *__function, size_t) {
  __assert_fail(__condition, __file, __line, __function);
}
/* By itself this would only end the thread. Host code is read in this pass too. */
__attribute__((noreturn)) __HEDDLE_BOTH void __heddle_trap() { __trap(); }
#define __builtin_trap() __heddle_trap()
/* The virtual tables of abstract classes name this. */
extern "C" __device__ __attribute__((weak, nodebug)) void __cxa_pure_virtual() { __trap(); }
#endif

#include "absent_device.h"
#include "atomic_builtins.h"
#include "atomics.h"
#include "dpx.h"
#include "intrinsics.h"
#include "device_math.h"
#include "complex_arithmetic.h"
#include "memory.h"
#include "packed.h"
#include "warp.h"

/* Programs rely on getting these with nvcc. */
#ifndef __CUDACC_RTC__
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

#include "host_math.h"
#endif

/* Barriers and fences. __syncthreads is built into clang. */

/* The threads may come to these by different calls. */
__HEDDLE_DEVICE void __barrier_sync(unsigned __number) { __nvvm_barrier_sync(__number); }
__HEDDLE_DEVICE void __barrier_sync_count(unsigned __number, unsigned __count) {
  __nvvm_barrier_sync_cnt(__number, __count);
}

__HEDDLE_DEVICE int __syncthreads_count(int __predicate) {
  __shared__ int __votes;
  __atomic_store_n(&__votes, 0, __ATOMIC_RELAXED);
  __syncthreads();
  atomicAdd(&__votes, __predicate != 0);
  __syncthreads();
  int __count = __votes;
  __syncthreads();
  return __count;
}
__HEDDLE_DEVICE int __syncthreads_or(int __predicate) { return __syncthreads_count(__predicate) != 0; }
__HEDDLE_DEVICE int __syncthreads_and(int __predicate) { return !__syncthreads_count(!__predicate); }

__HEDDLE_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__HEDDLE_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__HEDDLE_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

/* It counts an event for a profiler, and none is attached. */
__HEDDLE_DEVICE void __prof_trigger(int) {}

/* A sleep may be as short as zero, but others can write meanwhile. */
__HEDDLE_DEVICE void __nanosleep(unsigned) { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

/* What clang's launches and registration call */

#pragma GCC visibility push(default)
extern "C" {
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0,
                                     cudaStream_t stream = 0);
void __heddleRegisterManaged(const char *start, const char *end);
}
#pragma GCC visibility pop

#ifndef __CUDA_ARCH__
extern "C" __attribute__((weak, visibility("hidden"))) char __start_heddle_managed[],
    __stop_heddle_managed[];
#ifdef __CUDACC_RDC__
/* The device link defines this, so that leaving that step out fails when linking. */
extern "C" __attribute__((visibility("hidden"))) void __heddle_device_link_needed();
#endif

__attribute__((constructor(101), nodebug)) static void __heddle_announce_file() {
  __heddleRegisterManaged(__start_heddle_managed, __stop_heddle_managed);
#ifdef __CUDACC_RDC__
  __heddle_device_link_needed();
#endif
}
#endif
