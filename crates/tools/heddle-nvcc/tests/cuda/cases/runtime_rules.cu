// Rules of the runtime API's manual that a program on a GPU has to keep, or may rely on.
#include <cstring>

#include "gate.h"

namespace runtime_rules {

CASE(which_transfers_wait) {
  char *device = zeros<char>(2), *pinned, *managed;
  CHECK(cudaMallocHost(&pinned, 2));
  CHECK(cudaMallocManaged(&managed, 1));
  // With the gate closed, a call that waited would never return.
  Gate gate;
  gate.close(0);
  pinned[0] = 0;
  CHECK(cudaMemset(device, 5, 1));
  CHECK(cudaMemcpy(device + 1, device, 1, cudaMemcpyDeviceToDevice));
  CHECK(cudaMemcpyAsync(pinned, device + 1, 1, cudaMemcpyDeviceToHost));
  EXPECT(pinned[0] == 0);
  gate.lift();

  // These are done when they return, however long their stream takes.
  auto dawdle = [] { CHECK(cudaLaunchHostFunc(0, [](void *) { sched_yield(); }, nullptr)); };
  dawdle();
  CHECK(cudaMemcpyAsync(pinned + 1, pinned, 1, cudaMemcpyHostToHost));
  EXPECT(pinned[1] == 5);
  dawdle();
  CHECK(cudaMemset(pinned, 6, 1));
  EXPECT(pinned[0] == 6);
  dawdle();
  CHECK(cudaMemcpy(managed, device, 1, cudaMemcpyDeviceToDevice));
  EXPECT(*managed == 5);
}

__global__ void fail() { __trap(); }
__global__ void mark(int *ran) { *ran = 1; }

CASE(a_failure_reaches_callbacks_and_sticks) {
  static int statuses[2], functions_run;
  int *ran;
  cudaStream_t stream;
  CHECK(cudaMallocHost(&ran, sizeof *ran));
  CHECK(cudaStreamCreate(&stream));
  *ran = 0;
  Gate gate;
  gate.close(stream);
  fail<<<1, 1, 0, stream>>>();
  mark<<<1, 1, 0, stream>>>(ran);
  auto note = [](cudaStream_t, cudaError_t status, void *sum) { *(int *)sum += status; };
  CHECK(cudaStreamAddCallback(0, note, &statuses[0], 0));
  CHECK(cudaStreamAddCallback(stream, note, &statuses[1], 0));
  CHECK(cudaLaunchHostFunc(stream, [](void *) { functions_run++; }, nullptr));
  gate.lift();
  FAILS(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
  EXPECT(statuses[0] == cudaErrorLaunchFailure && statuses[1] == cudaErrorLaunchFailure);
  EXPECT(!*ran && !functions_run);
}

CASE(a_callback_may_not_use_the_device) {
  cudaError_t status = cudaSuccess;
  auto wait = [](void *status) { *(cudaError_t *)status = cudaDeviceSynchronize(); };
  CHECK(cudaLaunchHostFunc(0, wait, &status));
  CHECK(cudaDeviceSynchronize());
  EXPECT(status == cudaErrorNotPermitted);
}

__global__ void __launch_bounds__(96, 2) bounded(int *out) {
#ifdef __CUDA_ARCH__
  *out = __CUDA_ARCH__;
#endif
}

CASE(launch_bounds_and_versions) {
  int *out = zeros<int>(1), grid, block, blocks;
  cudaFuncAttributes attributes;
  memset(&attributes, 1, sizeof attributes);
  CHECK(cudaFuncGetAttributes(&attributes, bounded));
  EXPECT(attributes.maxThreadsPerBlock == 96 && !attributes.nonPortableClusterSizeAllowed);
  CHECK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded));
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 128, 0));
  EXPECT(block == 96 && blocks == 0);
  bounded<<<1, dim3(49, 2)>>>(out);
  FAILS(cudaPeekAtLastError(), cudaErrorInvalidValue);
  bounded<<<1, dim3(48, 2)>>>(out);
  compare("architecture", out, {attributes.ptxVersion * 10});
}

template <int bytes> __global__ void count_with_shared(int *out) {
  __shared__ volatile char fixed[bytes];
  fixed[*out] = 1;
  *out = __syncthreads_count(fixed[0]);
}

CASE(only_the_programs_own_shared_memory_counts) {
  int *out = zeros<int>(1);
  size_t available;
  count_with_shared<4096><<<1, 1, (44 << 10) + 1>>>(out);
  FAILS(cudaPeekAtLastError(), cudaErrorInvalidValue);
  CHECK(cudaOccupancyAvailableDynamicSMemPerBlock(&available, count_with_shared<4096>, 1, 32));
  EXPECT(available == 44 << 10);
  count_with_shared<4096><<<1, 1, available>>>(out);
  compare("votes", out, {1});
  count_with_shared<(48 << 10) + 1><<<1, 1>>>(out);
  FAILS(cudaPeekAtLastError(), cudaErrorLaunchOutOfResources);
}

__managed__ char first[3], second[3];
__global__ void allocate() { free(malloc(first[0] + second[0])); }

CASE(rules_of_memory) {
  EXPECT((size_t)first % 256 == 0 && (size_t)second % 256 == 0);
  char *host = (char *)aligned_alloc(4096, 3 * 4096), *managed;
  CHECK(cudaHostRegister(host + 4096, 4096, 0));
  FAILS(cudaHostRegister(host, 3 * 4096, 0), cudaErrorHostMemoryAlreadyRegistered);
  CHECK(cudaHostUnregister(host + 4096));
  free(host);

  CHECK(cudaMallocManaged(&managed, 64));
  FAILS(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachSingle), cudaErrorInvalidValue);
  FAILS(cudaStreamAttachMemAsync(cudaStreamPerThread, managed, 32), cudaErrorInvalidValue);
  CHECK(cudaStreamAttachMemAsync(cudaStreamPerThread, managed, 64));

  allocate<<<1, 1>>>();
  FAILS(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 24 << 20), cudaErrorInvalidValue);
}

CASE(pools_count_and_have_limits) {
  cudaMemPoolProps properties = {cudaMemAllocationTypePinned};
  properties.location.type = cudaMemLocationTypeDevice;
  properties.maxSize = 32 << 20;
  cudaMemPool_t pool, current;
  CHECK(cudaMemPoolCreate(&pool, &properties));
  CHECK(cudaDeviceSetMemPool(0, pool));
  auto attribute = [&](cudaMemPoolAttr which) {
    unsigned long long value = 1;
    CHECK(cudaMemPoolGetAttribute(pool, which, &value));
    return value;
  };
  char *kept, *freed;
  CHECK(cudaMallocAsync(&kept, 1 << 20, 0));
  FAILS(cudaMallocAsync(&freed, 32 << 20, 0), cudaErrorMemoryAllocation);
  CHECK(cudaMallocAsync(&freed, 2 << 20, 0));
  CHECK(cudaFreeAsync(freed, 0));
  EXPECT(attribute(cudaMemPoolAttrUsedMemCurrent) == 1 << 20);
  EXPECT(attribute(cudaMemPoolAttrUsedMemHigh) == 3 << 20);
  unsigned long long zero = 0;
  CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &zero));
  EXPECT(attribute(cudaMemPoolAttrUsedMemHigh) == 1 << 20);

  // What a pool has given out outlasts it.
  CHECK(cudaMemPoolDestroy(pool));
  CHECK(cudaDeviceGetMemPool(&current, 0));
  CHECK(cudaMemset(kept, 0, 1 << 20));
  CHECK(cudaFree(kept));
  EXPECT(current != pool);
  FAILS(cudaMemPoolDestroy(current), cudaErrorInvalidValue);
}

CASE(attributes_of_launches_and_streams) {
  int *out = zeros<int>(1), least = 1, greatest = 1, has_priorities;
  CHECK(cudaDeviceGetAttribute(&has_priorities, cudaDevAttrStreamPrioritiesSupported, 0));
  CHECK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  EXPECT(least == 0 && (greatest < 0) == has_priorities);

  cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t config = {2, 1, 0, 0, &attribute, 1};
  FAILS(cudaLaunchKernelEx(&config, mark, out), cudaErrorInvalidClusterSize);
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  CHECK(cudaLaunchKernelEx(&config, mark, out));
  compare("mark", out, {1});

  cudaStreamAttrValue given = {}, back = {};
  given.accessPolicyWindow = {out, 4, 0.5f, cudaAccessPropertyPersisting, cudaAccessPropertyNormal};
  CHECK(cudaStreamSetAttribute(cudaStreamPerThread, cudaStreamAttributeAccessPolicyWindow, &given));
  CHECK(cudaStreamGetAttribute(cudaStreamPerThread, cudaStreamAttributeAccessPolicyWindow, &back));
  EXPECT(back.accessPolicyWindow.base_ptr == out && back.accessPolicyWindow.hitRatio == 0.5f);
}

}
