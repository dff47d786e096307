// Arrays and their copies, in both APIs.
#include <cuda.h>

#include <cstring>

#include "texture_tools.h"

namespace arrays {

cudaError_t allocation(cudaExtent extent, unsigned flags = 0,
                       cudaChannelFormatDesc channels = cudaCreateChannelDesc<char>()) {
  cudaArray_t array;
  cudaError_t status = cudaMalloc3DArray(&array, &channels, extent, flags);
  return status == cudaSuccess ? cudaFreeArray(array) : status;
}

CASE(arrays_keep_to_the_stated_limits) {
  cudaDeviceProp device;
  CHECK(cudaGetDeviceProperties(&device, 0));
  struct {
    int most;
    int axis;
    cudaExtent rest;
    unsigned flags;
  } limits[] = {{device.maxTexture1D, 0, {}},
                {device.maxTexture2D[1], 1, {1}},
                {device.maxTexture3D[0], 0, {0, 1, 1}},
                {device.maxTexture3DAlt[2], 2, {1, 1}},
                {device.maxSurface3D[2], 2, {1, 1}, cudaArraySurfaceLoadStore},
                {device.maxSurface1D, 0, {}, cudaArraySurfaceLoadStore},
                {device.maxTexture1DLayered[1], 2, {1}, cudaArrayLayered},
                {device.maxTexture2DGather[0], 0, {0, 1}, cudaArrayTextureGather}};
  for (auto [most, axis, extent, flags] : limits) {
    size_t &length = axis == 0 ? extent.width : axis == 1 ? extent.height : extent.depth;
    length = most;
    CHECK(allocation(extent, flags));
    length++;
    FAILS(allocation(extent, flags), cudaErrorInvalidValue);
  }
  for (cudaExtent extent : {cudaExtent{0, 1}, {1, 0, 1}, {~size_t(0), ~size_t(0), 2}})
    FAILS(allocation(extent), cudaErrorInvalidValue);
  for (cudaExtent extent : {cudaExtent{2, 3, 6}, {2, 2, 12}, {2, 2}})
    FAILS(allocation(extent, cudaArrayCubemap), cudaErrorInvalidValue);
  FAILS(allocation({2, 2, 2}, cudaArrayTextureGather), cudaErrorInvalidValue);
  FAILS(allocation({2, 2}, cudaArraySparse), cudaErrorNotSupported);
  FAILS(allocation({16384, 16384, 16384}, 0, cudaCreateChannelDesc<float4>()),
        cudaErrorMemoryAllocation);
  FAILS(allocation({2}, 0, {8, 8, 8, 0, cudaChannelFormatKindSigned}),
        cudaErrorInvalidChannelDescriptor);
  FAILS(allocation({2}, 0, {8, 0, 0, 0, cudaChannelFormatKindFloat}),
        cudaErrorInvalidChannelDescriptor);
  FAILS(allocation({4, 4}, 0, {8, 8, 8, 8, cudaChannelFormatKindUnsignedBlockCompressed1}),
        cudaErrorNotSupported);
  CHECK(allocation({2}, 0, cudaCreateChannelDesc<cudaChannelFormatKindSignedNormalized16X2>()));
}

CASE(array_copies_move_boxes_and_spans) {
  cudaArray_t a = array_of(counting<short>(12), {4, 3}),
              b = array_of(std::vector<short>(12), {4, 3});
  const short in[] = {20, 21, 22, 23, 24, 25};
  short out[6] = {};
  CHECK(cudaMemcpy2DToArray(b, 2, 1, in, 6, 4, 2, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy2DArrayToArray(b, 0, 0, a, 6, 1, 2, 2));
  CHECK(cudaMemcpyToArrayAsync(b, 6, 0, in + 5, 2, cudaMemcpyDefault));
  CHECK(cudaMemcpyArrayToArray(b, 6, 1, a, 6, 0, 4));
  EXPECT((contents<short>(b, 12) == std::vector<short>{7, 0, 0, 25, 11, 20, 21, 3, 4, 23, 24, 0}));
  CHECK(cudaMemcpy2DFromArrayAsync(out, 4, a, 4, 1, 2, 2, cudaMemcpyDeviceToHost));
  CHECK(cudaMemcpyFromArray(out + 3, a, 4, 0, 6, cudaMemcpyDeviceToHost));
  EXPECT((std::vector(out, out + 6) == std::vector<short>{6, 0, 10, 2, 3, 4}));

  auto up = cudaMemcpyHostToDevice;
  FAILS(cudaMemcpy2DToArray(b, 6, 0, in, 6, 4, 1, up), cudaErrorInvalidValue);
  FAILS(cudaMemcpy2DToArray(b, 0, ~size_t(0), in, 6, 4, 2, up), cudaErrorInvalidValue);
  FAILS(cudaMemcpy2DToArray(b, 0, 0, in, 2, 4, 2, up), cudaErrorInvalidPitchValue);
  FAILS(cudaMemcpyToArray(b, 6, 2, in, 4, up), cudaErrorInvalidValue);
  FAILS(cudaMemcpyFromArray(out, b, 0, 0, 4, up), cudaErrorInvalidMemcpyDirection);
  FAILS(cudaMemcpy2DToArray(nullptr, 0, 0, in, 6, 4, 1, up), cudaErrorInvalidResourceHandle);
}

CASE(graphs_copy_arrays) {
  cudaArray_t a = array_of(counting<int>(8), {2, 2, 2}),
              b = array_of(std::vector<int>(8), {2, 2, 2});
  int *from = upload<int>({50, 51});
  cudaMemcpy3DParms copy = {a,         {1, 0, 0}, {},        b,
                            {0, 1, 0}, {},        {1, 1, 2}, cudaMemcpyDeviceToDevice},
                    found;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t executable;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK(cudaMemcpy2DToArrayAsync(b, 0, 0, from, 8, 8, 1, cudaMemcpyDeviceToDevice, stream));
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphAddMemcpyNode(&node, graph, nullptr, 0, &copy));
  CHECK(cudaGraphMemcpyNodeGetParams(node, &found));
  EXPECT(found.srcArray == a && found.srcPos.x == 1 && found.extent.width == 1);
  CHECK(cudaGraphInstantiate(&executable, graph));
  EXPECT(contents<int>(b, 8) == std::vector<int>(8));
  CHECK(cudaGraphLaunch(executable, stream));
  EXPECT((contents<int>(b, 8) == std::vector{50, 51, 1, 0, 0, 0, 5, 0}));

  copy.extent.width = (size_t(1) << 62) + 1;
  FAILS(cudaMemcpy3D(&copy), cudaErrorInvalidValue);
  CHECK(cudaFreeArray(a));
  FAILS(cudaGraphLaunch(executable, stream), cudaErrorInvalidValue);
}

__global__ void read_and_write(cudaTextureObject_t from, cudaSurfaceObject_t to) {
  surf1Dwrite(tex3D<float2>(from, 0.75f, 0.25f, 0.75f).y, to, 4);
}

CASE(the_driver_has_arrays_and_objects) {
  CHECK(cudaSetDevice(0));
  CUarray solid, row;
  CUDA_ARRAY3D_DESCRIPTOR shape = {2, 2, 2, CU_AD_FORMAT_UNSIGNED_INT8, 2}, found;
  CUDA_ARRAY_DESCRIPTOR row_shape = {3, 0, CU_AD_FORMAT_FLOAT, 1};
  EXPECT(!cuArray3DCreate(&solid, &shape) && !cuArrayCreate(&row, &row_shape));
  EXPECT(!cuArray3DGetDescriptor(&found, solid) && found.Depth == 2 && found.NumChannels == 2);
  std::vector<unsigned char> bytes = counting<unsigned char>(24);
  CUDA_MEMCPY3D up = {};
  up.srcMemoryType = CU_MEMORYTYPE_HOST, up.srcHost = bytes.data(), up.srcPitch = 6,
  up.srcHeight = 2;
  up.dstMemoryType = CU_MEMORYTYPE_ARRAY, up.dstArray = solid;
  up.srcXInBytes = 1, up.WidthInBytes = 4, up.Height = up.Depth = 2;
  float values[] = {1, 2, 3};
  EXPECT(!cuMemcpy3D(&up) && !cuMemcpyHtoA(row, 0, values, sizeof values));

  CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY};
  CUDA_TEXTURE_DESC sampling = {{}, CU_TR_FILTER_MODE_POINT, CU_TRSF_NORMALIZED_COORDINATES},
                    sampled;
  CUtexObject from;
  CUsurfObject to;
  resource.res.array.hArray = solid;
  EXPECT(!cuTexObjectCreate(&from, &resource, &sampling, nullptr));
  resource.res.array.hArray = row;
  EXPECT(!cuSurfObjectCreate(&to, &resource));
  read_and_write<<<1, 1>>>(from, to);
  CUDA_MEMCPY2D down = {4, 0, CU_MEMORYTYPE_ARRAY, nullptr, 0, row};
  down.dstMemoryType = CU_MEMORYTYPE_HOST, down.dstHost = values, down.WidthInBytes = 8,
  down.Height = 1;
  EXPECT(!cuMemcpy2D(&down) && values[0] == 16 / 255.0f && values[1] == 3);

  EXPECT(!cuTexObjectGetTextureDesc(&sampled, from) &&
         !memcmp(&sampled, &sampling, sizeof sampled));
  EXPECT(!cuTexObjectGetResourceDesc(&resource, from) && resource.res.array.hArray == solid);
  shape.NumChannels = 3;
  EXPECT(cuArray3DCreate(&solid, &shape) == CUDA_ERROR_INVALID_VALUE);
  EXPECT(!cuTexObjectDestroy(from) && !cuSurfObjectDestroy(to) && !cuArrayDestroy(row));
  EXPECT(cuArrayDestroy(row) == CUDA_ERROR_INVALID_HANDLE);
}

} // namespace arrays
