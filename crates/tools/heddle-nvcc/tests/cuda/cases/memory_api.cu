// Every kind of linear memory, and what a wrong pointer gives.
#include <cstring>

#include "check.h"

namespace memory_api {

__global__ void increment(char *start, size_t pitch) { start[blockIdx.x * pitch + threadIdx.x]++; }

CASE(pitched_memory) {
  char rows[3][10], back[3][12] = {}, *device;
  size_t pitch;
  for (int i = 0; i < 30; i++) rows[i / 10][i % 10] = i;
  CHECK(cudaMallocPitch(&device, &pitch, 10, 3));
  CHECK(cudaMemcpy2D(device, pitch, rows, 10, 10, 3, cudaMemcpyHostToDevice));
  CHECK(cudaMemset2D(device + 8, pitch, 50, 2, 2));
  increment<<<3, 10>>>(device, pitch);
  CHECK(cudaMemcpy2D(back, 12, device, pitch, 10, 3, cudaMemcpyDeviceToHost));
  EXPECT(back[0][0] == 1 && back[1][7] == 18 && back[1][9] == 51 && back[2][9] == 30 && !back[1][10]);
  FAILS(cudaMemcpy2D(back, 5, device, pitch, 10, 3, cudaMemcpyDeviceToHost), cudaErrorInvalidPitchValue);

  cudaPitchedPtr box;
  CHECK(cudaMalloc3D(&box, make_cudaExtent(20, 4, 5)));
  CHECK(cudaMemset3D(box, 7, make_cudaExtent(20, 4, 5)));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(rows, 5, 5, 2);
  copy.dstPtr = box;
  copy.dstPos = make_cudaPos(3, 1, 2);
  copy.extent = make_cudaExtent(5, 2, 3);
  copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy));
  std::vector<char> row = download((char *)box.ptr + (4 * 4 + 2) * box.pitch, 20);
  EXPECT(row[2] == 7 && row[3] == 25 && row[7] == 29 && row[8] == 7);
  CHECK(cudaFree(box.ptr));
}

cudaMemoryType type_of(const void *pointer) {
  cudaPointerAttributes attributes;
  CHECK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

CASE(pinned_and_managed_memory) {
  std::vector<char> own(8192);
  char *pinned, *managed, *mapped, *device = zeros<char>(4);
  CHECK(cudaHostAlloc(&pinned, 4, cudaHostAllocMapped));
  CHECK(cudaMallocManaged(&managed, 4));
  EXPECT(type_of(own.data()) == cudaMemoryTypeUnregistered);
  CHECK(cudaHostRegister(own.data(), own.size(), cudaHostRegisterMapped));
  FAILS(cudaHostRegister(own.data(), own.size(), 0), cudaErrorHostMemoryAlreadyRegistered);
  CHECK(cudaHostGetDevicePointer(&mapped, own.data(), 0));
  EXPECT(type_of(pinned + 1) == cudaMemoryTypeHost && type_of(own.data()) == cudaMemoryTypeHost);
  EXPECT(type_of(managed) == cudaMemoryTypeManaged && type_of(device + 3) == cudaMemoryTypeDevice);

  pinned[3] = 10, managed[3] = 20, own[3] = 30;
  CHECK(cudaMemPrefetchAsync(managed, 4, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0));
  for (char *pointer : {pinned, managed, mapped}) increment<<<1, 4>>>(pointer, 0);
  CHECK(cudaDeviceSynchronize());
  EXPECT(pinned[3] == 11 && managed[3] == 21 && own[3] == 31);
  CHECK(cudaMemcpy(device, managed, 4, cudaMemcpyDefault));
  EXPECT(download(device, 4)[3] == 21);
  CHECK(cudaHostUnregister(own.data()));
  FAILS(cudaHostUnregister(own.data()), cudaErrorHostMemoryNotRegistered);
  CHECK(cudaFreeHost(pinned));
  CHECK(cudaFree(managed));
}

CASE(stream_ordered_memory) {
  cudaStream_t stream;
  cudaMemPool_t pool;
  char *pointer, back[4];
  unsigned long long used, threshold = 1 << 20;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  CHECK(cudaMallocAsync(&pointer, 4096, stream));
  CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
  EXPECT(used == 4096);
  CHECK(cudaMemsetAsync(pointer, 4, 4096, stream));
  increment<<<1, 4>>>(pointer, 0);
  CHECK(cudaMemcpyAsync(back, pointer, 4, cudaMemcpyDeviceToHost, stream));
  CHECK(cudaFreeAsync(pointer, stream));
  CHECK(cudaStreamSynchronize(stream));
  CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
  EXPECT(back[3] == 5 && used == 0);
}

__device__ int pair[2];

CASE(wrong_pointers) {
  char host[64], *device = zeros<char>(32), *huge;
  FAILS(cudaMalloc(&huge, size_t(1) << 50), cudaErrorMemoryAllocation);
  FAILS(cudaMalloc((void **)nullptr, 4), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(device, host, 33, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(host, device + 1, 32, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(host, nullptr, 4, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(host, device, 4, cudaMemcpyKind(7)), cudaErrorInvalidMemcpyDirection);
  FAILS(cudaMemset(device, 0, 33), cudaErrorInvalidValue);
  FAILS(cudaMemcpyToSymbol(pair, host, 8, 4), cudaErrorInvalidValue);
  FAILS(cudaMemcpyToSymbol(host, host, 4), cudaErrorInvalidSymbol);
  FAILS(cudaFree(device + 8), cudaErrorInvalidValue);
  FAILS(cudaFree(host), cudaErrorInvalidValue);
  FAILS(cudaFreeHost(device), cudaErrorInvalidValue);
  CHECK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(nullptr));
  CHECK(cudaFree(device));
  FAILS(cudaFree(device), cudaErrorInvalidValue);
}

}
