// Work forks from one stream into two and joins again through events, with
// asynchronous copies from pinned memory and a host function that runs in stream order.
#include "check.h"

namespace streams_and_events {

constexpr int kBlocks = 4, kThreads = 64, kCount = kBlocks * kThreads;

__global__ void churn(const unsigned *in, unsigned *out, unsigned factor, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned v = in[i];
  for (int round = 0; round < rounds; round++) v = v * factor + (v >> 13);
  out[i] += v;
}

struct Tally {
  const unsigned *values;
  unsigned sum;
};

static void CUDART_CB add_up(void *argument) {
  Tally *tally = static_cast<Tally *>(argument);
  for (int i = 0; i < kCount; i++) tally->sum += tally->values[i];
}

CASE(streams_and_events) {
  const size_t bytes = kCount * sizeof(unsigned);
  std::vector<unsigned> in = scrambled(kCount), want(kCount);
  unsigned *pinned, *d_in, *d_left, *d_right, want_sum = 0;
  CHECK(cudaMallocHost(&pinned, bytes));
  for (unsigned **buffer : {&d_in, &d_left, &d_right}) CHECK(cudaMalloc(buffer, bytes));
  for (int i = 0; i < kCount; i++) {
    unsigned left = pinned[i] = in[i], right = in[i];
    for (int round = 0; round < 10; round++) left = left * 3 + (left >> 13);
    for (int round = 0; round < 20000; round++) right = right * 5 + (right >> 13);
    want_sum += want[i] = left + 0x01010101u + right * 7 + (right >> 13);
  }

  cudaStream_t trunk, branch;
  cudaEvent_t start, loaded, joined, stop;
  CHECK(cudaStreamCreate(&trunk));
  CHECK(cudaStreamCreateWithFlags(&branch, cudaStreamNonBlocking));
  for (cudaEvent_t *event : {&start, &stop}) CHECK(cudaEventCreate(event));
  for (cudaEvent_t *event : {&loaded, &joined})
    CHECK(cudaEventCreateWithFlags(event, cudaEventDisableTiming));

  Tally tally = {pinned, 0};
  CHECK(cudaEventRecord(start, trunk));
  CHECK(cudaMemcpyAsync(d_in, pinned, bytes, cudaMemcpyHostToDevice, trunk));
  CHECK(cudaEventRecord(loaded, trunk));
  CHECK(cudaMemsetAsync(d_right, 0, bytes, branch));
  CHECK(cudaStreamWaitEvent(branch, loaded, 0));
  churn<<<kBlocks, kThreads, 0, branch>>>(d_in, d_right, 5, 20000);
  CHECK(cudaEventRecord(joined, branch));
  CHECK(cudaMemsetAsync(d_left, 1, bytes, trunk));
  churn<<<kBlocks, kThreads, 0, trunk>>>(d_in, d_left, 3, 10);
  CHECK(cudaStreamWaitEvent(trunk, joined, 0));
  churn<<<kBlocks, kThreads, 0, trunk>>>(d_right, d_left, 7, 1);
  CHECK(cudaMemcpyAsync(pinned, d_left, bytes, cudaMemcpyDeviceToHost, trunk));
  CHECK(cudaLaunchHostFunc(trunk, add_up, &tally));
  CHECK(cudaEventRecord(stop, trunk));
  CHECK(cudaGetLastError());

  CHECK(cudaEventSynchronize(stop));
  for (int i = 0; i < kCount; i++) expect("result", i, pinned[i], want[i]);
  expect("host function sum", 0, tally.sum, want_sum);
  CHECK(cudaEventQuery(joined));
  CHECK(cudaStreamSynchronize(branch));
  CHECK(cudaStreamQuery(branch));
  float milliseconds = -1;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  expect("elapsed time is not negative", 0, milliseconds >= 0, true);

  for (cudaEvent_t event : {start, loaded, joined, stop}) CHECK(cudaEventDestroy(event));
  for (cudaStream_t stream : {trunk, branch}) CHECK(cudaStreamDestroy(stream));
  for (unsigned *buffer : {d_in, d_left, d_right}) CHECK(cudaFree(buffer));
  CHECK(cudaFreeHost(pinned));
}

}
