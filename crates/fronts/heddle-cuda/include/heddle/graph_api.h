/* The functions of graphs, which are part of cuda_runtime_api.h. */
#pragma once

/* Capture */
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *dependencies,
                                          const cudaGraphEdgeData *edges, size_t count,
                                          cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph);
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status);
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v2
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id __HEDDLE_DEFAULT(0),
                                     cudaGraph_t *graph __HEDDLE_DEFAULT(0),
                                     const cudaGraphNode_t **dependencies __HEDDLE_DEFAULT(0),
                                     size_t *count __HEDDLE_DEFAULT(0));
cudaError_t cudaStreamGetCaptureInfo_v3(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                        unsigned long long *id __HEDDLE_DEFAULT(0),
                                        cudaGraph_t *graph __HEDDLE_DEFAULT(0),
                                        const cudaGraphNode_t **dependencies __HEDDLE_DEFAULT(0),
                                        const cudaGraphEdgeData **edges __HEDDLE_DEFAULT(0),
                                        size_t *count __HEDDLE_DEFAULT(0));
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                size_t count, unsigned flags __HEDDLE_DEFAULT(0));
cudaError_t cudaStreamUpdateCaptureDependencies_v2(cudaStream_t stream,
                                                   cudaGraphNode_t *dependencies,
                                                   const cudaGraphEdgeData *edges, size_t count,
                                                   unsigned flags __HEDDLE_DEFAULT(0));
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode);

/* Structure */
cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags);
cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t original);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original,
                                     cudaGraph_t clone);
cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type);
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count);
cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count);
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              size_t *count);
cudaError_t cudaGraphGetEdges_v2(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                 cudaGraphEdgeData *edges, size_t *count);
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         size_t *count);
cudaError_t cudaGraphNodeGetDependencies_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                            cudaGraphEdgeData *edges, size_t *count);
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           size_t *count);
cudaError_t cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                              cudaGraphEdgeData *edges, size_t *count);
#define __HEDDLE_EDGES cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to
cudaError_t cudaGraphAddDependencies(__HEDDLE_EDGES, size_t count);
cudaError_t cudaGraphAddDependencies_v2(__HEDDLE_EDGES, const cudaGraphEdgeData *edges,
                                        size_t count);
cudaError_t cudaGraphRemoveDependencies(__HEDDLE_EDGES, size_t count);
cudaError_t cudaGraphRemoveDependencies_v2(__HEDDLE_EDGES, const cudaGraphEdgeData *edges,
                                           size_t count);
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags);

/* Nodes. Most kinds have three functions with the same parameters: to add a node, to change it,
   and to change it in an executable graph. */
#define __HEDDLE_NEW_NODE                                                                          \
  cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies, size_t count
#define __HEDDLE_NODE(add, set, ...)                                                               \
  cudaError_t cudaGraphAdd##add(__HEDDLE_NEW_NODE, __VA_ARGS__);                                   \
  cudaError_t cudaGraph##set(cudaGraphNode_t node, __VA_ARGS__);                                   \
  cudaError_t cudaGraphExec##set(cudaGraphExec_t exec, cudaGraphNode_t node, __VA_ARGS__)
__HEDDLE_NODE(Node, NodeSetParams, cudaGraphNodeParams *params);
__HEDDLE_NODE(KernelNode, KernelNodeSetParams, const cudaKernelNodeParams *params);
__HEDDLE_NODE(MemcpyNode, MemcpyNodeSetParams, const cudaMemcpy3DParms *params);
__HEDDLE_NODE(MemcpyNode1D, MemcpyNodeSetParams1D, void *to, const void *from, size_t size,
              cudaMemcpyKind kind);
__HEDDLE_NODE(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol, const void *symbol,
              const void *from, size_t size, size_t offset, cudaMemcpyKind kind);
__HEDDLE_NODE(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol, void *to, const void *symbol,
              size_t size, size_t offset, cudaMemcpyKind kind);
__HEDDLE_NODE(MemsetNode, MemsetNodeSetParams, const cudaMemsetParams *params);
__HEDDLE_NODE(HostNode, HostNodeSetParams, const cudaHostNodeParams *params);
__HEDDLE_NODE(EventRecordNode, EventRecordNodeSetEvent, cudaEvent_t event);
__HEDDLE_NODE(EventWaitNode, EventWaitNodeSetEvent, cudaEvent_t event);
cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t *node, cudaGraph_t graph,
                                const cudaGraphNode_t *dependencies, const cudaGraphEdgeData *edges,
                                size_t count, cudaGraphNodeParams *params);
cudaError_t cudaGraphAddEmptyNode(__HEDDLE_NEW_NODE);
cudaError_t cudaGraphAddChildGraphNode(__HEDDLE_NEW_NODE, cudaGraph_t child);
cudaError_t cudaGraphAddMemAllocNode(__HEDDLE_NEW_NODE, cudaMemAllocNodeParams *params);
cudaError_t cudaGraphAddMemFreeNode(__HEDDLE_NEW_NODE, void *pointer);

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams *params);
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms *params);
cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams *params);
cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams *params);
cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event);
cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event);
cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child);
cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams *params);
cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointer);
cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from);
cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue *value);
cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue *value);

/* Executable graphs */
cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                 unsigned long long flags __HEDDLE_DEFAULT(0));
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags __HEDDLE_DEFAULT(0));
cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *exec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *params);
cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec);
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *result);
cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t child);
cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned *enabled);
cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned enabled);
cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream);
cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream);

/* What graphs own */
cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *data, cudaHostFn_t destroy,
                                 unsigned references, unsigned flags);
cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count __HEDDLE_DEFAULT(1));
cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count __HEDDLE_DEFAULT(1));
cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                      unsigned count __HEDDLE_DEFAULT(1),
                                      unsigned flags __HEDDLE_DEFAULT(0));
cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                       unsigned count __HEDDLE_DEFAULT(1));
cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value);
cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value);
cudaError_t cudaDeviceGraphMemTrim(int device);
