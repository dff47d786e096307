// What the cases about graphs share.
#pragma once

#include "gate.h"

// Appends a decimal digit, so that a number tells which kernels ran and in what order.
__global__ void append(int *number, int digit) { *number = 10 * *number + digit; }

inline cudaGraph_t new_graph() {
  cudaGraph_t graph;
  CHECK(cudaGraphCreate(&graph, 0));
  return graph;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream;
  CHECK(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

inline cudaEvent_t new_event() {
  cudaEvent_t event;
  CHECK(cudaEventCreate(&event));
  return event;
}

inline cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t exec;
  CHECK(cudaGraphInstantiate(&exec, graph, flags));
  return exec;
}

inline cudaGraphNode_t add_append(cudaGraph_t graph, std::vector<cudaGraphNode_t> after,
                                  int *number, int digit) {
  void *arguments[] = {&number, &digit};
  cudaKernelNodeParams params = {(void *)append, 1, 1, 0, arguments};
  cudaGraphNode_t node;
  CHECK(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &params));
  return node;
}

// What one launch makes of a number that starts as zero.
inline int outcome(cudaGraphExec_t exec, int *number) {
  CHECK(cudaMemset(number, 0, sizeof *number));
  CHECK(cudaGraphLaunch(exec, 0));
  return download(number, 1)[0];
}

inline bool has_size(cudaGraph_t graph, size_t nodes, size_t edges) {
  size_t found[2];
  CHECK(cudaGraphGetNodes(graph, nullptr, &found[0]));
  CHECK(cudaGraphGetEdges(graph, nullptr, nullptr, &found[1]));
  return found[0] == nodes && found[1] == edges;
}
