// The order among streams, held still by a host function that waits for a gate.
#include "gate.h"

namespace stream_api {

CASE(default_stream_rules) {
  cudaStream_t first, second, free_stream;
  CHECK(cudaStreamCreate(&first));
  CHECK(cudaStreamCreate(&second));
  CHECK(cudaStreamCreateWithFlags(&free_stream, cudaStreamNonBlocking));
  char *cells = zeros<char>(3), source = 9;
  CHECK(cudaDeviceSynchronize());

  Gate gate;
  gate.close(first);
  CHECK(cudaMemsetAsync(cells, 1, 1, first));
  CHECK(cudaStreamDestroy(first));
  // The default stream waits for the first, and the second for the default stream.
  CHECK(cudaMemcpyAsync(cells + 1, cells, 1, cudaMemcpyDeviceToDevice, 0));
  CHECK(cudaMemcpyAsync(cells + 2, cells + 1, 1, cudaMemcpyDeviceToDevice, second));
  // Pageable memory is read before the call returns.
  CHECK(cudaMemcpyAsync(cells, &source, 1, cudaMemcpyHostToDevice, second));
  source = 0;
  EXPECT(cudaStreamQuery(second) == cudaErrorNotReady && cudaStreamQuery(0) == cudaErrorNotReady);
  CHECK(cudaPeekAtLastError());
  CHECK(cudaStreamSynchronize(free_stream));
  gate.lift();
  compare("cells", cells, {9, 1, 1});
}

CASE(events_and_callbacks) {
  cudaEvent_t start, end, untimed;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&end));
  CHECK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  float milliseconds = 0;
  CHECK(cudaEventQuery(start));
  FAILS(cudaEventElapsedTime(&milliseconds, start, end), cudaErrorInvalidResourceHandle);

  Gate gate;
  int seen = -1;
  auto note = [](cudaStream_t, cudaError_t status, void *seen) { *(int *)seen = status; };
  CHECK(cudaEventRecord(start, cudaStreamPerThread));
  gate.close(cudaStreamPerThread);
  CHECK(cudaStreamAddCallback(cudaStreamPerThread, note, &seen, 0));
  CHECK(cudaEventRecord(untimed, cudaStreamPerThread));
  CHECK(cudaEventRecord(end, cudaStreamPerThread));
  EXPECT(cudaEventQuery(end) == cudaErrorNotReady && seen == -1);
  FAILS(cudaEventElapsedTime(&milliseconds, start, end), cudaErrorNotReady);
  gate.lift();
  CHECK(cudaEventSynchronize(end));
  CHECK(cudaEventElapsedTime(&milliseconds, start, end));
  EXPECT(milliseconds > 0 && seen == cudaSuccess);
  FAILS(cudaEventElapsedTime(&milliseconds, start, untimed), cudaErrorInvalidResourceHandle);
}

}
