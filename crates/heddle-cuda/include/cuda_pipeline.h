/* A thread's copy to shared memory. It is done at once, so there is nothing to wait for. */
#pragma once

#include "cuda_runtime.h"

#ifdef __CUDA__
__HEDDLE_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size,
                                             size_t zeros = 0) {
  memcpy(to, from, size - zeros);
  memset((char *)to + size - zeros, 0, zeros);
}
__HEDDLE_DEVICE void __pipeline_commit() {}
__HEDDLE_DEVICE void __pipeline_wait_prior(size_t) {}
#endif
