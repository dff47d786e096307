/* The runtime API with its C++ overloads. In a .cu file, which includes it unasked, also the
   device library. NVRTC has that built in, and no use for the rest. */
#if !defined(__CUDA_RUNTIME_H__) && !defined(__CUDACC_RTC__)
#define __CUDA_RUNTIME_H__
#pragma GCC system_header

#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "library_types.h"
#include "vector_functions.h"

#ifdef __CUDA__
#include "heddle/device.h"
#include "heddle/surfaces.h"
#include "heddle/textures.h"
#endif

static __inline__ cudaPitchedPtr make_cudaPitchedPtr(void *ptr, size_t pitch, size_t xsize,
                                                     size_t ysize) {
  cudaPitchedPtr made = {ptr, pitch, xsize, ysize};
  return made;
}
static __inline__ cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  cudaExtent made = {width, height, depth};
  return made;
}
static __inline__ cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
  cudaPos made = {x, y, z};
  return made;
}

#ifdef __cplusplus

inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}

/* Memory */

template <class T> cudaError_t cudaMalloc(T **pointer, size_t size) {
  return cudaMalloc((void **)pointer, size);
}
template <class T>
cudaError_t cudaMallocManaged(T **pointer, size_t size, unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void **)pointer, size, flags);
}
template <class T>
cudaError_t cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height) {
  return cudaMallocPitch((void **)pointer, pitch, width, height);
}
template <class T> cudaError_t cudaHostAlloc(T **pointer, size_t size, unsigned flags) {
  return cudaHostAlloc((void **)pointer, size, flags);
}
template <class T> cudaError_t cudaMallocHost(T **pointer, size_t size, unsigned flags = 0) {
  return cudaHostAlloc((void **)pointer, size, flags);
}
template <class T> cudaError_t cudaHostGetDevicePointer(T **device, void *host, unsigned flags) {
  return cudaHostGetDevicePointer((void **)device, host, flags);
}
template <class T> cudaError_t cudaMallocAsync(T **pointer, size_t size, cudaStream_t stream) {
  return cudaMallocAsync((void **)pointer, size, stream);
}
template <class T>
cudaError_t cudaMallocFromPoolAsync(T **pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return cudaMallocFromPoolAsync((void **)pointer, size, pool, stream);
}
template <class T>
cudaError_t cudaMallocAsync(T **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return cudaMallocFromPoolAsync((void **)pointer, size, pool, stream);
}

/* CUDA 13 names a location where earlier versions name a device. */
inline int __heddle_device_of(cudaMemLocation location) {
  if (location.type == cudaMemLocationTypeInvalid) return cudaInvalidDeviceId;
  return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}
inline cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, cudaMemLocation location,
                                        unsigned, cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(pointer, size, __heddle_device_of(location), stream);
}
inline cudaError_t cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise advice,
                                 cudaMemLocation location) {
  return cudaMemAdvise(pointer, size, advice, __heddle_device_of(location));
}

/* Symbols */

/* Before CUDA 5, a string could name a symbol. */
template <class T> const void *__heddle_symbol(const T &symbol) {
  return (const void *)__builtin_addressof(symbol);
}
template <size_t size> const void *__heddle_symbol(const char (&symbol)[size]) {
  return __heddleFindSymbol(symbol, size);
}
#define __HEDDLE_SYMBOL __heddle_symbol(symbol)

template <size_t size>
cudaError_t cudaGetTextureReference(const textureReference **reference,
                                    const char (&symbol)[size]) {
  return cudaGetTextureReference(reference, __HEDDLE_SYMBOL);
}
template <class T> cudaError_t cudaGetSymbolAddress(void **pointer, const T &symbol) {
  return cudaGetSymbolAddress(pointer, __HEDDLE_SYMBOL);
}
template <class T> cudaError_t cudaGetSymbolSize(size_t *size, const T &symbol) {
  return cudaGetSymbolSize(size, __HEDDLE_SYMBOL);
}
template <class T>
cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t size, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol(__HEDDLE_SYMBOL, from, size, offset, kind);
}
template <class T>
cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t size, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, __HEDDLE_SYMBOL, size, offset, kind);
}
template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t size,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = 0) {
  return cudaMemcpyToSymbolAsync(__HEDDLE_SYMBOL, from, size, offset, kind, stream);
}
template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t size, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = 0) {
  return cudaMemcpyFromSymbolAsync(to, __HEDDLE_SYMBOL, size, offset, kind, stream);
}

#include "heddle/graph_overloads.h"

/* Kernels */

template <class T>
cudaError_t cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t sharedBytes = 0, cudaStream_t stream = 0) {
  return cudaLaunchKernel((const void *)kernel, grid, block, arguments, sharedBytes, stream);
}
template <class T>
cudaError_t cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t sharedBytes = 0, cudaStream_t stream = 0) {
  return cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, sharedBytes,
                                     stream);
}
#if __cplusplus >= 201103L
template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               Arguments &&...arguments) {
  return [&](Parameters... converted) {
    void *addresses[] = {(void *)__builtin_addressof(converted)..., nullptr};
    return cudaLaunchKernelExC(config, (const void *)kernel, addresses);
  }(static_cast<Arguments &&>(arguments)...);
}
#endif
/* Static, so that no object that was built with a shorter cudaFuncAttributes links to this. */
template <class T>
static inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel) {
  return cudaFuncGetAttributes(attributes, (const void *)kernel);
}
template <class T> cudaError_t cudaFuncGetName(const char **name, T *kernel) {
  return cudaFuncGetName(name, (const void *)kernel);
}
template <class T> cudaError_t cudaGetKernel(cudaKernel_t *handle, T *kernel) {
  return cudaGetKernel(handle, (const void *)kernel);
}
template <class T>
cudaError_t cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}
template <class T> cudaError_t cudaFuncSetCacheConfig(T *kernel, cudaFuncCache config) {
  return cudaFuncSetCacheConfig((const void *)kernel, config);
}
template <class T> cudaError_t cudaFuncSetSharedMemConfig(T *kernel, cudaSharedMemConfig config) {
  return cudaFuncSetSharedMemConfig((const void *)kernel, config);
}

/* Occupancy */

template <class T>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel, int blockSize,
                                                          size_t sharedBytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize,
                                                       sharedBytes);
}
template <class T>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel,
                                                                   int blockSize,
                                                                   size_t sharedBytes,
                                                                   unsigned flags) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                blockSize, sharedBytes, flags);
}

template <class T>
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, T *kernel, int blocks,
                                                      int blockSize) {
  return cudaOccupancyAvailableDynamicSMemPerBlock(sharedBytes, (const void *)kernel, blocks,
                                                   blockSize);
}

/* The best block is the largest that fits. */
template <class SharedBytes, class T>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *minGridSize, int *blockSize,
                                                           T kernel, SharedBytes sharedBytes,
                                                           int blockSizeLimit = 0) {
  if (!minGridSize || !blockSize) return cudaErrorInvalidValue;
  cudaFuncAttributes attributes;
  cudaError_t found = cudaFuncGetAttributes(&attributes, (const void *)kernel);
  if (found != cudaSuccess) return found;
  int cores = 0, blocks = 0, size = attributes.maxThreadsPerBlock;
  cudaDeviceGetAttribute(&cores, cudaDevAttrMultiProcessorCount, 0);
  if (blockSizeLimit > 0 && blockSizeLimit < size) size = blockSizeLimit;
  for (; size > 0; size = (size - 1) / 32 * 32) {
    cudaError_t status =
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, size, sharedBytes(size));
    if (status != cudaSuccess) return status;
    if (blocks) break;
  }
  *minGridSize = blocks * cores;
  *blockSize = size;
  return cudaSuccess;
}

struct __heddle_fixed_bytes {
  size_t bytes;
  size_t operator()(int) const { return bytes; }
};
template <class T>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, T kernel,
                                               size_t sharedBytes = 0, int blockSizeLimit = 0) {
  __heddle_fixed_bytes fixed = {sharedBytes};
  return cudaOccupancyMaxPotentialBlockSizeVariableSMem(minGridSize, blockSize, kernel, fixed,
                                                        blockSizeLimit);
}
template <class T>
cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int *minGridSize, int *blockSize, T kernel,
                                                        size_t sharedBytes = 0,
                                                        int blockSizeLimit = 0, unsigned = 0) {
  return cudaOccupancyMaxPotentialBlockSize(minGridSize, blockSize, kernel, sharedBytes,
                                            blockSizeLimit);
}

#endif
#endif
