// Graphs that are captured from streams, and what spoils a capture.
#include <pthread.h>

#include "graph_tools.h"

namespace graphs_by_capture {

cudaGraph_t end(cudaStream_t stream) {
  cudaGraph_t graph;
  CHECK(cudaStreamEndCapture(stream, &graph));
  return graph;
}

cudaStreamCaptureStatus status_of(cudaStream_t stream) {
  cudaStreamCaptureStatus status;
  CHECK(cudaStreamIsCapturing(stream, &status));
  return status;
}

CASE(capture_forks_and_joins) {
  int *number = zeros<int>(1), *scratch, source = 0, result = 0;
  cudaStream_t origin = new_stream(), side = new_stream();
  cudaEvent_t event = new_event();
  CHECK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  CHECK(cudaMallocAsync(&scratch, 4, origin));
  CHECK(cudaEventRecord(event, origin));
  CHECK(cudaStreamWaitEvent(side, event));
  EXPECT(status_of(side) == cudaStreamCaptureStatusActive);
  CHECK(cudaMemcpyAsync(scratch, &source, 4, cudaMemcpyHostToDevice, side));
  append<<<1, 1, 0, side>>>(scratch, 2);
  CHECK(cudaMemsetAsync(number, 1, 4, origin));
  CHECK(cudaEventRecord(event, side));
  CHECK(cudaStreamWaitEvent(origin, event));
  CHECK(cudaMemcpyAsync(&result, scratch, 4, cudaMemcpyDeviceToHost, origin));
  CHECK(cudaFreeAsync(scratch, origin));
  CHECK(cudaLaunchHostFunc(origin, [](void *result) { *(int *)result *= 2; }, &result));
  cudaGraph_t graph = end(origin);
  EXPECT(has_size(graph, 7, 7) && status_of(side) == cudaStreamCaptureStatusNone);
  compare("before any launch", number, {0});

  // A copy reads its source when the graph runs.
  cudaGraphExec_t exec = instantiate(graph);
  for (source = 3; source < 5; source++) {
    EXPECT(outcome(exec, number) == 0x01010101);
    EXPECT(result == 2 * (10 * source + 2));
  }
}

CASE(capture_reuses_memory_only_after_its_free) {
  int *number = zeros<int>(1), *first, *second, *third;
  cudaStream_t stream = new_stream();
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK(cudaMallocAsync(&first, 64, stream));
  CHECK(cudaFreeAsync(first, stream));
  CHECK(cudaMallocAsync(&second, 64, stream));
  CHECK(cudaMallocAsync(&third, 64, stream));
  EXPECT(second == first && third != first);
  CHECK(cudaMemsetAsync(second, 2, 4, stream));
  CHECK(cudaMemcpyAsync(number, second, 4, cudaMemcpyDeviceToDevice, stream));
  for (int *pointer : {second, third}) CHECK(cudaFreeAsync(pointer, stream));
  FAILS(cudaFreeAsync(first, stream), cudaErrorInvalidValue);
  cudaGraphExec_t exec = instantiate(end(stream));
  EXPECT(outcome(exec, number) == 0x02020202 && outcome(exec, number) == 0x02020202);
}

CASE(capture_is_steered_by_hand) {
  int *number = zeros<int>(1);
  cudaStream_t stream = cudaStreamPerThread;
  cudaGraph_t given = new_graph(), graph;
  cudaGraphNode_t one = add_append(given, {}, number, 1);
  CHECK(cudaStreamBeginCaptureToGraph(stream, given, &one, nullptr, 1, cudaStreamCaptureModeGlobal));
  append<<<1, 1, 0, stream>>>(number, 2);
  cudaStreamCaptureStatus status;
  const cudaGraphNode_t *last;
  size_t count;
  CHECK(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &last, &count));
  EXPECT(graph == given && count == 1);
  cudaGraphNode_t three = add_append(graph, {*last}, number, 3);
  CHECK(cudaStreamUpdateCaptureDependencies(stream, &three, 1, cudaStreamSetCaptureDependencies));
  append<<<1, 1, 0, stream>>>(number, 4);
  cudaEvent_t event = new_event();
  CHECK(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
  EXPECT(end(stream) == given && has_size(given, 5, 4));
  EXPECT(outcome(instantiate(given), number) == 1234);
  float milliseconds;
  CHECK(cudaEventElapsedTime(&milliseconds, event, event));
}

// Each call must fail in a capture of its own, and spoil that.
#define SPOILS(call, error)                                                                        \
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));                              \
  FAILS(call, error);                                                                              \
  EXPECT(status_of(stream) == cudaStreamCaptureStatusInvalidated);                                 \
  FAILS(cudaMemsetAsync(number, 0, 4, stream), cudaErrorStreamCaptureInvalidated);                 \
  FAILS(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);                  \
  EXPECT(!graph && status_of(stream) == cudaStreamCaptureStatusNone)

CASE(capture_refuses_what_a_graph_cannot_hold) {
  int *number = zeros<int>(1), *other;
  cudaStream_t stream = new_stream(cudaStreamDefault), side = new_stream();
  cudaEvent_t event = new_event();
  cudaGraph_t graph;
  FAILS(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal), cudaErrorStreamCaptureUnsupported);
  FAILS(cudaStreamEndCapture(stream, &graph), cudaErrorIllegalState);
  SPOILS(cudaStreamSynchronize(stream), cudaErrorStreamCaptureUnsupported);
  SPOILS(cudaStreamQuery(stream), cudaErrorStreamCaptureUnsupported);
  SPOILS(cudaDeviceSynchronize(), cudaErrorStreamCaptureUnsupported);
  SPOILS(cudaMalloc(&other, 4), cudaErrorStreamCaptureUnsupported);
  SPOILS(cudaMemset(number, 0, 4), cudaErrorStreamCaptureImplicit);
  SPOILS((cudaEventRecord(event, stream), cudaEventQuery(event)), cudaErrorCapturedEvent);
  SPOILS((cudaEventRecord(event, side), cudaStreamWaitEvent(stream, event)),
         cudaErrorStreamCaptureIsolation);

  CHECK(cudaStreamBeginCapture(side, cudaStreamCaptureModeGlobal));
  FAILS(cudaStreamBeginCapture(side, cudaStreamCaptureModeGlobal), cudaErrorIllegalState);
  CHECK(cudaEventRecord(event, side));
  SPOILS(cudaStreamWaitEvent(stream, event), cudaErrorStreamCaptureMerge);
  cudaStreamEndCapture(side, &graph);

  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK(cudaEventRecord(event, stream));
  CHECK(cudaStreamWaitEvent(side, event));
  append<<<1, 1, 0, side>>>(number, 1);
  FAILS(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureUnjoined);
}

// What cudaMalloc gives in another thread that has this mode.
cudaError_t allocate_elsewhere(cudaStreamCaptureMode mode) {
  auto allocate = [](void *mode) {
    void *pointer;
    CHECK(cudaThreadExchangeStreamCaptureMode((cudaStreamCaptureMode *)mode));
    return (void *)(size_t)cudaMalloc(&pointer, 4);
  };
  pthread_t thread;
  void *status;
  pthread_create(&thread, nullptr, allocate, &mode);
  pthread_join(thread, &status);
  return cudaError_t((size_t)status);
}

CASE(capture_modes_say_who_may_allocate) {
  void *pointer;
  cudaStream_t stream = new_stream();
  cudaGraph_t graph;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  CHECK(cudaMalloc(&pointer, 4));
  CHECK(cudaFree(pointer));
  end(stream);
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  CHECK(allocate_elsewhere(cudaStreamCaptureModeGlobal));
  end(stream);
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK(allocate_elsewhere(cudaStreamCaptureModeThreadLocal));
  FAILS(allocate_elsewhere(cudaStreamCaptureModeGlobal), cudaErrorStreamCaptureUnsupported);
  FAILS(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);
}

}
