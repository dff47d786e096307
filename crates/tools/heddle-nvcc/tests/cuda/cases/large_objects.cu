// An unsigned index past 2^31, into each kind of large object that is not simply an argument.
#include <heddle/arrays.h>
#include <sys/mman.h>

#include <thread>

#include "check.h"

namespace large_objects {

constexpr unsigned start = 0x80000010u;
constexpr size_t bytes = start + 0xfff0ul;

__device__ void mark(unsigned char *object, unsigned from) {
  object[from + threadIdx.x] = threadIdx.x + 1;
}

// Takes no memory until it is touched. An index that wraps around lands in the unused half.
struct Array {
  unsigned char *mapping = (unsigned char *)mmap(nullptr, 2 * bytes, PROT_READ | PROT_WRITE,
                                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  unsigned char *data = mapping + bytes;

  ~Array() {
    for (size_t i = 0; i < 64; i++) expect<int>("mark", i, data[start + i], i + 1);
    munmap(mapping, 2 * bytes);
  }
};

__global__ void allocate(unsigned char **slot, size_t size) { *slot = (unsigned char *)malloc(size); }

__global__ void mark_through(unsigned char **slot, unsigned from) { mark(*slot, from); }

__global__ void read_marks(unsigned char **slot, size_t from) {
  Verdict verdict;
  REQUIRE((*slot)[from + threadIdx.x] == threadIdx.x + 1);
}

CASE(a_large_block_of_the_device_heap) {
  // A heap that has been used keeps its size.
  CHECK(cudaDeviceReset());
  unsigned char **slot = zeros<unsigned char *>(1);
  CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes + (64 << 20)));
  allocate<<<1, 1>>>(slot, bytes);
  mark_through<<<1, 64>>>(slot, start);
  read_marks<<<1, 64>>>(slot, start);
  PASSED();
  CHECK(cudaDeviceReset());
}

__global__ void mark_argument(unsigned char *object, unsigned from) { mark(object, from); }

CASE(a_large_array_of_the_host_that_is_declared) {
  Array array;
  CHECK(heddleDeclareArray(array.data, bytes));
  mark_argument<<<1, 64>>>(array.data, start);
  CHECK(heddleForgetArray(array.data, bytes));
  CHECK(cudaDeviceSynchronize());
}

CASE(a_large_array_registered_in_pieces) {
  Array array;
  const size_t half = 1 << 30;
  CHECK(cudaHostRegister(array.data, half, cudaHostRegisterMapped));
  CHECK(cudaHostRegister(array.data + half, bytes - half, cudaHostRegisterMapped));
  mark_argument<<<1, 64>>>(array.data, start);
  CHECK(cudaHostUnregister(array.data));
  CHECK(cudaHostUnregister(array.data + half));
}

void wait_until_set(void *slot) {
  while (!__atomic_load_n((void **)slot, __ATOMIC_SEQ_CST)) std::this_thread::yield();
}

void hand_over_large_array(unsigned char **slot) {
  Array array;
  CHECK(cudaHostRegister(array.data, bytes, cudaHostRegisterMapped));
  __atomic_store_n(slot, array.data, __ATOMIC_SEQ_CST);
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaHostUnregister(array.data));
}

unsigned char **host_slots() {
  unsigned char **slots;
  CHECK(cudaHostAlloc(&slots, 2 * sizeof *slots, cudaHostAllocMapped));
  slots[0] = slots[1] = nullptr;
  return slots;
}

CASE(a_large_object_made_while_a_launch_is_queued) {
  unsigned char **slot = host_slots();
  CHECK(cudaLaunchHostFunc(0, wait_until_set, slot));
  mark_through<<<1, 64>>>(slot, start);
  hand_over_large_array(slot);
}

__global__ void mark_when_told(unsigned char *volatile *slots, unsigned from) {
  slots[1] = (unsigned char *)slots;
  while (!slots[0]) {
  }
  mark(slots[0], from);
}

CASE(a_large_object_made_while_a_launch_runs) {
  unsigned char **slots = host_slots();
  mark_when_told<<<1, 64>>>(slots, start);
  wait_until_set(&slots[1]);
  hand_over_large_array(slots);
}

} // namespace large_objects
