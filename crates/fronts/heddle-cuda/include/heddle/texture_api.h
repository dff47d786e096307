/* Arrays, textures and surfaces. cuda_runtime_api.h includes this among its functions. */
#pragma once

#define __HEDDLE_CHANNEL_DESC const cudaChannelFormatDesc *channels
#define __HEDDLE_WITHIN_DEVICE cudaMemcpyKind kind __HEDDLE_DEFAULT(cudaMemcpyDeviceToDevice)

/* Arrays */
cudaError_t cudaMallocArray(cudaArray_t *array, __HEDDLE_CHANNEL_DESC, size_t width,
                            size_t height __HEDDLE_DEFAULT(0), unsigned flags __HEDDLE_DEFAULT(0));
cudaError_t cudaMalloc3DArray(cudaArray_t *array, __HEDDLE_CHANNEL_DESC, cudaExtent extent,
                              unsigned flags __HEDDLE_DEFAULT(0));
cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap, __HEDDLE_CHANNEL_DESC,
                                     cudaExtent extent, unsigned levels,
                                     unsigned flags __HEDDLE_DEFAULT(0));
cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array, cudaMipmappedArray_const_t mipmap,
                                       unsigned level);
cudaError_t cudaFreeArray(cudaArray_t array);
cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap);
cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *channels, cudaExtent *extent, unsigned *flags,
                             cudaArray_t array);
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *channels, cudaArray_const_t array);

/* Their copies. Each x, width and size is in bytes. */
cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     __HEDDLE_STREAM);
cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       __HEDDLE_STREAM);
cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                     size_t fromX, size_t fromY, size_t width, size_t height,
                                     __HEDDLE_WITHIN_DEVICE);
cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t size,
                              cudaMemcpyKind kind);
cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                   size_t size, cudaMemcpyKind kind, __HEDDLE_STREAM);
cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t size,
                                cudaMemcpyKind kind);
cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t size, cudaMemcpyKind kind, __HEDDLE_STREAM);
cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                   size_t fromX, size_t fromY, size_t size, __HEDDLE_WITHIN_DEVICE);

/* Objects */
cudaError_t cudaCreateTextureObject(cudaTextureObject_t *object, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *sampling,
                                    const cudaResourceViewDesc *view);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object);
cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaTextureObject_t object);
cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *sampling, cudaTextureObject_t object);
cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc *view,
                                                 cudaTextureObject_t object);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *object, const cudaResourceDesc *resource);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object);
cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaSurfaceObject_t object);
cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *width, __HEDDLE_CHANNEL_DESC, int device);

/* References, as before CUDA 12 */
cudaError_t cudaBindTexture(size_t *offset, const textureReference *reference, const void *pointer,
                            __HEDDLE_CHANNEL_DESC, size_t size __HEDDLE_DEFAULT(~0u));
cudaError_t cudaBindTexture2D(size_t *offset, const textureReference *reference,
                              const void *pointer, __HEDDLE_CHANNEL_DESC, size_t width,
                              size_t height, size_t pitch);
cudaError_t cudaBindTextureToArray(const textureReference *reference, cudaArray_const_t array,
                                   __HEDDLE_CHANNEL_DESC);
cudaError_t cudaBindTextureToMipmappedArray(const textureReference *reference,
                                            cudaMipmappedArray_const_t mipmap,
                                            __HEDDLE_CHANNEL_DESC);
cudaError_t cudaUnbindTexture(const textureReference *reference);
cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const textureReference *reference);
cudaError_t cudaGetTextureReference(const textureReference **reference, const void *symbol);
cudaError_t cudaBindSurfaceToArray(const surfaceReference *reference, cudaArray_const_t array,
                                   __HEDDLE_CHANNEL_DESC);
cudaError_t cudaGetSurfaceReference(const surfaceReference **reference, const void *symbol);
