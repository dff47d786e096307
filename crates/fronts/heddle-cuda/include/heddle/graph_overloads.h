/* The C++ overloads for graphs, which are part of cuda_runtime.h. */
#pragma once

/* As in CUDA 11 */

inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                        cudaGraphNode_t *errorNode, char *log, size_t logSize) {
  if (errorNode) *errorNode = 0;
  if (log && logSize) *log = 0;
  return cudaGraphInstantiate(exec, graph, 0ull);
}
inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                       cudaGraphNode_t *errorNode,
                                       cudaGraphExecUpdateResult *result) {
  cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, 0, 0};
  cudaError_t status = cudaGraphExecUpdate(exec, graph, &info);
  if (errorNode) *errorNode = info.errorNode;
  if (result) *result = info.result;
  return status;
}

/* As in CUDA 13, where every edge has data */

inline cudaError_t cudaGraphAddDependencies(__HEDDLE_EDGES, const cudaGraphEdgeData *edges,
                                            size_t count) {
  return cudaGraphAddDependencies_v2(graph, from, to, edges, count);
}
inline cudaError_t cudaGraphRemoveDependencies(__HEDDLE_EDGES, const cudaGraphEdgeData *edges,
                                               size_t count) {
  return cudaGraphRemoveDependencies_v2(graph, from, to, edges, count);
}
inline cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *dependencies,
                                    const cudaGraphEdgeData *edges, size_t count,
                                    cudaGraphNodeParams *params) {
  return cudaGraphAddNode_v2(node, graph, dependencies, edges, count, params);
}

/* Symbols */

#define __HEDDLE_TO_SYMBOL                                                                         \
  const T &symbol, const void *from, size_t size, size_t offset, cudaMemcpyKind kind
#define __HEDDLE_FROM_SYMBOL                                                                       \
  void *to, const T &symbol, size_t size, size_t offset, cudaMemcpyKind kind
template <class T>
cudaError_t cudaGraphAddMemcpyNodeToSymbol(__HEDDLE_NEW_NODE, __HEDDLE_TO_SYMBOL) {
  return cudaGraphAddMemcpyNodeToSymbol(node, graph, dependencies, count, __HEDDLE_SYMBOL, from,
                                        size, offset, kind);
}
template <class T>
cudaError_t cudaGraphAddMemcpyNodeFromSymbol(__HEDDLE_NEW_NODE, __HEDDLE_FROM_SYMBOL) {
  return cudaGraphAddMemcpyNodeFromSymbol(node, graph, dependencies, count, to, __HEDDLE_SYMBOL,
                                          size, offset, kind);
}
template <class T>
cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, __HEDDLE_TO_SYMBOL) {
  return cudaGraphMemcpyNodeSetParamsToSymbol(node, __HEDDLE_SYMBOL, from, size, offset, kind);
}
template <class T>
cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, __HEDDLE_FROM_SYMBOL) {
  return cudaGraphMemcpyNodeSetParamsFromSymbol(node, to, __HEDDLE_SYMBOL, size, offset, kind);
}
template <class T>
cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                     __HEDDLE_TO_SYMBOL) {
  return cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, node, __HEDDLE_SYMBOL, from, size, offset,
                                                  kind);
}
template <class T>
cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                       __HEDDLE_FROM_SYMBOL) {
  return cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, to, __HEDDLE_SYMBOL, size, offset,
                                                    kind);
}

/* User objects */

template <class T> void __heddle_delete(void *object) { delete static_cast<T *>(object); }
template <class T>
cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, T *owned, unsigned references,
                                 unsigned flags) {
  return cudaUserObjectCreate(object, owned, __heddle_delete<T>, references, flags);
}
