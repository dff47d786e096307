/* A thread's copy to shared memory. It is done at once, so there is nothing to wait for. */
#pragma once
#pragma GCC system_header

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDA__
/* A copy has 4, 8 or 16 bytes, and both ends are aligned to that. */
__HEDDLE_DEVICE void __pipeline_memcpy_async(void *__to, const void *__from, size_t __size,
                                             size_t __zeros = 0) {
  memcpy(__builtin_assume_aligned(__to, 4), __builtin_assume_aligned(__from, 4), __size - __zeros);
  memset((char *)__to + __size - __zeros, 0, __zeros);
}
__HEDDLE_DEVICE void __pipeline_commit() {}
__HEDDLE_DEVICE void __pipeline_wait_prior(size_t) {}
__HEDDLE_DEVICE void __pipeline_arrive_on(__mbarrier_t *) {}
#endif
