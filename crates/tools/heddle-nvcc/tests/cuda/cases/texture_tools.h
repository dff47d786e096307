// What the cases on arrays, textures and surfaces share.
#pragma once

#include "check.h"

template <class T> cudaMemcpy3DParms whole_copy(cudaArray_t array, const T *host, bool is_upload) {
  cudaMemcpy3DParms copy = {};
  CHECK(cudaArrayGetInfo(nullptr, &copy.extent, nullptr, array));
  auto &[width, height, depth] = copy.extent;
  height += !height, depth += !depth;
  (is_upload ? copy.dstArray : copy.srcArray) = array;
  (is_upload ? copy.srcPtr : copy.dstPtr) =
      make_cudaPitchedPtr((void *)host, width * sizeof(T), width, height);
  copy.kind = is_upload ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
  return copy;
}

template <class T> void fill_array(cudaArray_t array, const std::vector<T> &values) {
  cudaMemcpy3DParms copy = whole_copy(array, values.data(), true);
  CHECK(cudaMemcpy3D(&copy));
}

template <class T> std::vector<T> contents(cudaArray_t array, size_t count) {
  std::vector<T> values(count);
  cudaMemcpy3DParms copy = whole_copy(array, values.data(), false);
  CHECK(cudaMemcpy3D(&copy));
  return values;
}

template <class T>
cudaArray_t array_of(const std::vector<T> &values, cudaExtent extent, unsigned flags = 0,
                     cudaChannelFormatDesc channels = cudaCreateChannelDesc<T>()) {
  cudaArray_t array;
  CHECK(cudaMalloc3DArray(&array, &channels, extent, flags));
  fill_array(array, values);
  return array;
}

template <class T> std::vector<T> counting(size_t count, T first = 0) {
  std::vector<T> values(count);
  for (T &value : values) value = first++;
  return values;
}

inline cudaResourceDesc resource_of(cudaArray_t array) {
  cudaResourceDesc resource = {cudaResourceTypeArray};
  resource.res.array.array = array;
  return resource;
}

template <class T> cudaResourceDesc resource_of(T *start, size_t count) {
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {start, cudaCreateChannelDesc<T>(), count * sizeof(T)};
  return resource;
}

inline cudaTextureObject_t texture_of(cudaResourceDesc resource, cudaTextureDesc sampling = {},
                                      const cudaResourceViewDesc *view = nullptr) {
  cudaTextureObject_t object = 0;
  CHECK(cudaCreateTextureObject(&object, &resource, &sampling, view));
  return object;
}

inline cudaSurfaceObject_t surface_of(cudaArray_t array) {
  cudaResourceDesc resource = resource_of(array);
  cudaSurfaceObject_t object = 0;
  CHECK(cudaCreateSurfaceObject(&object, &resource));
  return object;
}
