// Heddle's own calls, for an allocator that cuts arrays from a pool, or for memory of the host's.
#pragma once

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

// Launches that are submitted between these two calls take the bytes as one array.
cudaError_t heddleDeclareArray(const void *start, size_t size);
cudaError_t heddleForgetArray(const void *start, size_t size);

#ifdef __cplusplus
}
#endif
