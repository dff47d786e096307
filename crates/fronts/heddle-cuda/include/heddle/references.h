/* Texture and surface references, as before CUDA 12, and the C++ calls that bind them. */
#pragma once

/* heddle-nvcc's plugin leads `texture` and `surface` here, unless a program has its own. */
namespace __heddle_references {

/* The device has none of a reference's fields, and allows only a constant initializer. */
#ifdef __CUDA_ARCH__
#define __HEDDLE_OWN_CHANNELS cudaChannelFormatDesc()
#else
#define __HEDDLE_OWN_CHANNELS cudaCreateChannelDesc<__T>()
#endif

template <class __T, int __type = cudaTextureType1D,
          cudaTextureReadMode __mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
  constexpr texture(int __normalized = 0, cudaTextureFilterMode __filter = cudaFilterModePoint,
                    cudaTextureAddressMode __edge = cudaAddressModeClamp,
                    cudaChannelFormatDesc __channels = __HEDDLE_OWN_CHANNELS)
      : textureReference{__normalized, __filter, {__edge, __edge, __edge}, __channels} {}
};

template <class __T, int __type = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type)) surface : surfaceReference {
  constexpr surface(cudaChannelFormatDesc __channels = __HEDDLE_OWN_CHANNELS)
      : surfaceReference{__channels} {}
};

/* In device code a reference is only its handle. */
template <class __R> __HEDDLE_DEVICE unsigned long long __handle(const __R &__reference) {
  return *(const unsigned long long *)&__reference;
}

} // namespace __heddle_references

#ifndef __CUDACC_RTC__
inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                   const void *pointer, const cudaChannelFormatDesc &channels,
                                   size_t size = ~0u) {
  return cudaBindTexture(offset, &reference, pointer, &channels, size);
}
inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                   const void *pointer, size_t size = ~0u) {
  return cudaBindTexture(offset, &reference, pointer, &reference.channelDesc, size);
}
inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                     const void *pointer, const cudaChannelFormatDesc &channels,
                                     size_t width, size_t height, size_t pitch) {
  return cudaBindTexture2D(offset, &reference, pointer, &channels, width, height, pitch);
}
inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                     const void *pointer, size_t width, size_t height,
                                     size_t pitch) {
  return cudaBindTexture2D(offset, reference, pointer, reference.channelDesc, width, height, pitch);
}
inline cudaError_t cudaUnbindTexture(const textureReference &reference) {
  return cudaUnbindTexture(&reference);
}
inline cudaError_t cudaGetTextureAlignmentOffset(size_t *offset,
                                                 const textureReference &reference) {
  return cudaGetTextureAlignmentOffset(offset, &reference);
}

/* Without channels, the array's own are taken. */
#define __HEDDLE_BIND(name, Reference, Array)                                                      \
  inline cudaError_t name(const Reference &reference, Array array,                                 \
                          const cudaChannelFormatDesc &channels) {                                 \
    return name(&reference, array, &channels);                                                     \
  }                                                                                                \
  inline cudaError_t name(const Reference &reference, Array array) {                               \
    return name(&reference, array, nullptr);                                                       \
  }
__HEDDLE_BIND(cudaBindTextureToArray, textureReference, cudaArray_const_t)
__HEDDLE_BIND(cudaBindTextureToMipmappedArray, textureReference, cudaMipmappedArray_const_t)
__HEDDLE_BIND(cudaBindSurfaceToArray, surfaceReference, cudaArray_const_t)
#endif
