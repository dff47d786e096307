/* Graphs in the driver API. cuda.h includes this among its functions. */
#pragma once

typedef struct CUuserObject_st *CUuserObject;
typedef cuuint64_t CUgraphConditionalHandle;

__HEDDLE_CU_ENUM(CUstreamCaptureMode, CU_STREAM_CAPTURE_MODE_GLOBAL,
    CU_STREAM_CAPTURE_MODE_THREAD_LOCAL, CU_STREAM_CAPTURE_MODE_RELAXED);
__HEDDLE_CU_ENUM(CUstreamCaptureStatus, CU_STREAM_CAPTURE_STATUS_NONE,
    CU_STREAM_CAPTURE_STATUS_ACTIVE, CU_STREAM_CAPTURE_STATUS_INVALIDATED);
__HEDDLE_CU_ENUM(CUstreamUpdateCaptureDependencies_flags, CU_STREAM_ADD_CAPTURE_DEPENDENCIES,
    CU_STREAM_SET_CAPTURE_DEPENDENCIES);
__HEDDLE_CU_ENUM(CUgraphDependencyType, CU_GRAPH_DEPENDENCY_TYPE_DEFAULT,
    CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC);
__HEDDLE_CU_ENUM(CUgraphInstantiate_flags, CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH = 1,
    CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD, CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH = 4,
    CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY = 8);
__HEDDLE_CU_ENUM(CUgraphInstantiateResult, CUDA_GRAPH_INSTANTIATE_SUCCESS,
    CUDA_GRAPH_INSTANTIATE_ERROR, CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE,
    CUDA_GRAPH_INSTANTIATE_NODE_OPERATION_NOT_SUPPORTED,
    CUDA_GRAPH_INSTANTIATE_MULTIPLE_CTXS_NOT_SUPPORTED,
    CUDA_GRAPH_INSTANTIATE_CONDITIONAL_HANDLE_UNUSED);
__HEDDLE_CU_ENUM(CUgraphExecUpdateResult, CU_GRAPH_EXEC_UPDATE_SUCCESS, CU_GRAPH_EXEC_UPDATE_ERROR,
    CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED,
    CU_GRAPH_EXEC_UPDATE_ERROR_FUNCTION_CHANGED, CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED,
    CU_GRAPH_EXEC_UPDATE_ERROR_NOT_SUPPORTED, CU_GRAPH_EXEC_UPDATE_ERROR_UNSUPPORTED_FUNCTION_CHANGE,
    CU_GRAPH_EXEC_UPDATE_ERROR_ATTRIBUTES_CHANGED);
__HEDDLE_CU_ENUM(CUgraphMem_attribute, CU_GRAPH_MEM_ATTR_USED_MEM_CURRENT,
    CU_GRAPH_MEM_ATTR_USED_MEM_HIGH, CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT,
    CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH);
__HEDDLE_CU_ENUM(CUgraphDebugDot_flags, CU_GRAPH_DEBUG_DOT_FLAGS_VERBOSE = 1,
    CU_GRAPH_DEBUG_DOT_FLAGS_RUNTIME_TYPES, CU_GRAPH_DEBUG_DOT_FLAGS_KERNEL_NODE_PARAMS = 1 << 2,
    CU_GRAPH_DEBUG_DOT_FLAGS_MEMCPY_NODE_PARAMS = 1 << 3,
    CU_GRAPH_DEBUG_DOT_FLAGS_MEMSET_NODE_PARAMS = 1 << 4,
    CU_GRAPH_DEBUG_DOT_FLAGS_HOST_NODE_PARAMS = 1 << 5,
    CU_GRAPH_DEBUG_DOT_FLAGS_EVENT_NODE_PARAMS = 1 << 6,
    CU_GRAPH_DEBUG_DOT_FLAGS_EXT_SEMAS_SIGNAL_NODE_PARAMS = 1 << 7,
    CU_GRAPH_DEBUG_DOT_FLAGS_EXT_SEMAS_WAIT_NODE_PARAMS = 1 << 8,
    CU_GRAPH_DEBUG_DOT_FLAGS_KERNEL_NODE_ATTRIBUTES = 1 << 9,
    CU_GRAPH_DEBUG_DOT_FLAGS_HANDLES = 1 << 10,
    CU_GRAPH_DEBUG_DOT_FLAGS_MEM_ALLOC_NODE_PARAMS = 1 << 11,
    CU_GRAPH_DEBUG_DOT_FLAGS_MEM_FREE_NODE_PARAMS = 1 << 12,
    CU_GRAPH_DEBUG_DOT_FLAGS_BATCH_MEM_OP_NODE_PARAMS = 1 << 13,
    CU_GRAPH_DEBUG_DOT_FLAGS_EXTRA_TOPO_INFO = 1 << 14,
    CU_GRAPH_DEBUG_DOT_FLAGS_CONDITIONAL_NODE_PARAMS = 1 << 15);
__HEDDLE_CU_ENUM(CUuserObject_flags, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC = 1);
__HEDDLE_CU_ENUM(CUuserObjectRetain_flags, CU_GRAPH_USER_OBJECT_MOVE = 1);

__HEDDLE_CU_STRUCT(CUgraphEdgeData, unsigned char from_port, to_port, type, reserved[5];);
__HEDDLE_CU_STRUCT(CUDA_GRAPH_INSTANTIATE_PARAMS, cuuint64_t flags; CUstream hUploadStream;
                   CUgraphNode hErrNode_out; CUgraphInstantiateResult result_out;);
__HEDDLE_CU_STRUCT(CUgraphExecUpdateResultInfo, CUgraphExecUpdateResult result;
                   CUgraphNode errorNode, errorFromNode;);

#define __HEDDLE_CU_FILL CUdeviceptr dst; size_t pitch; unsigned value, elementSize; size_t width, height
__HEDDLE_CU_STRUCT(CUDA_MEMSET_NODE_PARAMS, __HEDDLE_CU_FILL;);
__HEDDLE_CU_STRUCT(CUDA_MEMSET_NODE_PARAMS_v2, __HEDDLE_CU_FILL; CUcontext ctx;);
__HEDDLE_CU_STRUCT(CUDA_MEMCPY_NODE_PARAMS, int flags, reserved; CUcontext copyCtx;
                   CUDA_MEMCPY3D copyParams;);
__HEDDLE_CU_STRUCT(CUDA_HOST_NODE_PARAMS, CUhostFn fn; void *userData;);
__HEDDLE_CU_STRUCT(CUDA_CHILD_GRAPH_NODE_PARAMS, CUgraph graph;);
__HEDDLE_CU_STRUCT(CUDA_EVENT_RECORD_NODE_PARAMS, CUevent event;);
__HEDDLE_CU_STRUCT(CUDA_EVENT_WAIT_NODE_PARAMS, CUevent event;);
__HEDDLE_CU_STRUCT(CUDA_MEM_ALLOC_NODE_PARAMS, CUmemPoolProps poolProps;
                   const CUmemAccessDesc *accessDescs; size_t accessDescCount, bytesize;
                   CUdeviceptr dptr;);
__HEDDLE_CU_STRUCT(CUDA_MEM_FREE_NODE_PARAMS, CUdeviceptr dptr;);
__HEDDLE_CU_STRUCT(CUDA_BATCH_MEM_OP_NODE_PARAMS, CUcontext ctx; unsigned count;
                   CUstreamBatchMemOpParams *paramArray; unsigned flags;);
typedef CUDA_KERNEL_NODE_PARAMS CUDA_KERNEL_NODE_PARAMS_v3;
typedef CUDA_HOST_NODE_PARAMS CUDA_HOST_NODE_PARAMS_v2;
typedef CUDA_MEM_ALLOC_NODE_PARAMS CUDA_MEM_ALLOC_NODE_PARAMS_v2;
typedef CUDA_BATCH_MEM_OP_NODE_PARAMS CUDA_BATCH_MEM_OP_NODE_PARAMS_v2;
__HEDDLE_CU_STRUCT(CUgraphNodeParams,
  CUgraphNodeType type;
  int reserved0[3];
  union {
    long long reserved1[29];
    CUDA_KERNEL_NODE_PARAMS_v3 kernel;
    CUDA_MEMCPY_NODE_PARAMS memcpy;
    CUDA_MEMSET_NODE_PARAMS_v2 memset;
    CUDA_HOST_NODE_PARAMS_v2 host;
    CUDA_CHILD_GRAPH_NODE_PARAMS graph;
    CUDA_EVENT_WAIT_NODE_PARAMS eventWait;
    CUDA_EVENT_RECORD_NODE_PARAMS eventRecord;
    CUDA_MEM_ALLOC_NODE_PARAMS_v2 alloc;
    CUDA_MEM_FREE_NODE_PARAMS free;
    CUDA_BATCH_MEM_OP_NODE_PARAMS_v2 memOp;
  };
  long long reserved2;
);

#define cuStreamBeginCapture cuStreamBeginCapture_v2
#define cuStreamGetCaptureInfo cuStreamGetCaptureInfo_v2
#define cuGraphInstantiate cuGraphInstantiateWithFlags
#define cuGraphExecUpdate cuGraphExecUpdate_v2
#define cuGraphAddKernelNode cuGraphAddKernelNode_v2
#define cuGraphKernelNodeGetParams cuGraphKernelNodeGetParams_v2
#define cuGraphKernelNodeSetParams cuGraphKernelNodeSetParams_v2
#define cuGraphExecKernelNodeSetParams cuGraphExecKernelNodeSetParams_v2

/* Capture */
CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode);
CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph, const CUgraphNode *after,
                                     const CUgraphEdgeData *edges, size_t count,
                                     CUstreamCaptureMode mode);
CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph);
CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status);
CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                CUgraph *graph, const CUgraphNode **after, size_t *count);
CUresult cuStreamGetCaptureInfo_v3(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                   CUgraph *graph, const CUgraphNode **after,
                                   const CUgraphEdgeData **edges, size_t *count);
CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *nodes, size_t count,
                                           unsigned flags);
CUresult cuStreamUpdateCaptureDependencies_v2(CUstream stream, CUgraphNode *nodes,
                                              const CUgraphEdgeData *edges, size_t count,
                                              unsigned flags);
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode);

/* Structure */
CUresult cuGraphCreate(CUgraph *graph, unsigned flags);
CUresult cuGraphClone(CUgraph *clone, CUgraph original);
CUresult cuGraphDestroy(CUgraph graph);
CUresult cuGraphDestroyNode(CUgraphNode node);
CUresult cuGraphDebugDotPrint(CUgraph graph, const char *file, unsigned flags);
CUresult cuGraphNodeFindInClone(CUgraphNode *node, CUgraphNode original, CUgraph clone);
CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type);
CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count);
CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode *nodes, size_t *count);
CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count);
CUresult cuGraphGetEdges_v2(CUgraph graph, CUgraphNode *from, CUgraphNode *to,
                            CUgraphEdgeData *edges, size_t *count);
CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *nodes, size_t *count);
CUresult cuGraphNodeGetDependencies_v2(CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *edges,
                                       size_t *count);
CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *nodes, size_t *count);
CUresult cuGraphNodeGetDependentNodes_v2(CUgraphNode node, CUgraphNode *nodes,
                                         CUgraphEdgeData *edges, size_t *count);
#define __HEDDLE_CU_PAIRS CUgraph graph, const CUgraphNode *from, const CUgraphNode *to
CUresult cuGraphAddDependencies(__HEDDLE_CU_PAIRS, size_t count);
CUresult cuGraphAddDependencies_v2(__HEDDLE_CU_PAIRS, const CUgraphEdgeData *edges, size_t count);
CUresult cuGraphRemoveDependencies(__HEDDLE_CU_PAIRS, size_t count);
CUresult cuGraphRemoveDependencies_v2(__HEDDLE_CU_PAIRS, const CUgraphEdgeData *edges,
                                      size_t count);

/* Adding nodes */
#define __HEDDLE_CU_NEW CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count
CUresult cuGraphAddNode(__HEDDLE_CU_NEW, CUgraphNodeParams *params);
CUresult cuGraphAddNode_v2(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                           const CUgraphEdgeData *edges, size_t count, CUgraphNodeParams *params);
CUresult cuGraphAddEmptyNode(__HEDDLE_CU_NEW);
CUresult cuGraphAddKernelNode(__HEDDLE_CU_NEW, const CUDA_KERNEL_NODE_PARAMS *params);
CUresult cuGraphAddMemcpyNode(__HEDDLE_CU_NEW, const CUDA_MEMCPY3D *params, CUcontext context);
CUresult cuGraphAddMemsetNode(__HEDDLE_CU_NEW, const CUDA_MEMSET_NODE_PARAMS *params,
                              CUcontext context);
CUresult cuGraphAddHostNode(__HEDDLE_CU_NEW, const CUDA_HOST_NODE_PARAMS *params);
CUresult cuGraphAddChildGraphNode(__HEDDLE_CU_NEW, CUgraph child);
CUresult cuGraphAddEventRecordNode(__HEDDLE_CU_NEW, CUevent event);
CUresult cuGraphAddEventWaitNode(__HEDDLE_CU_NEW, CUevent event);
CUresult cuGraphAddBatchMemOpNode(__HEDDLE_CU_NEW, const CUDA_BATCH_MEM_OP_NODE_PARAMS *params);
CUresult cuGraphAddMemAllocNode(__HEDDLE_CU_NEW, CUDA_MEM_ALLOC_NODE_PARAMS *params);
CUresult cuGraphAddMemFreeNode(__HEDDLE_CU_NEW, CUdeviceptr pointer);

/* Reading and changing nodes */
CUresult cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams *params);
CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *params);
CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS *params);
CUresult cuGraphKernelNodeGetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                       CUkernelNodeAttrValue *value);
CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                       const CUkernelNodeAttrValue *value);
CUresult cuGraphKernelNodeCopyAttributes(CUgraphNode to, CUgraphNode from);
CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D *params);
CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D *params);
CUresult cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS *params);
CUresult cuGraphMemsetNodeSetParams(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS *params);
CUresult cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS *params);
CUresult cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS *params);
CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph *child);
CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent *event);
CUresult cuGraphEventRecordNodeSetEvent(CUgraphNode node, CUevent event);
CUresult cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent *event);
CUresult cuGraphEventWaitNodeSetEvent(CUgraphNode node, CUevent event);
CUresult cuGraphBatchMemOpNodeGetParams(CUgraphNode node, CUDA_BATCH_MEM_OP_NODE_PARAMS *params);
CUresult cuGraphBatchMemOpNodeSetParams(CUgraphNode node,
                                        const CUDA_BATCH_MEM_OP_NODE_PARAMS *params);
CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS *params);
CUresult cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr *pointer);

/* Executable graphs */
CUresult cuGraphInstantiate(CUgraphExec *exec, CUgraph graph, unsigned long long flags);
CUresult cuGraphInstantiateWithParams(CUgraphExec *exec, CUgraph graph,
                                      CUDA_GRAPH_INSTANTIATE_PARAMS *params);
CUresult cuGraphExecGetFlags(CUgraphExec exec, cuuint64_t *flags);
CUresult cuGraphExecUpdate(CUgraphExec exec, CUgraph graph, CUgraphExecUpdateResultInfo *info);
CUresult cuGraphExecDestroy(CUgraphExec exec);
CUresult cuGraphUpload(CUgraphExec exec, CUstream stream);
CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream);
#define __HEDDLE_CU_STEP CUgraphExec exec, CUgraphNode node
CUresult cuGraphNodeGetEnabled(__HEDDLE_CU_STEP, unsigned *enabled);
CUresult cuGraphNodeSetEnabled(__HEDDLE_CU_STEP, unsigned enabled);
CUresult cuGraphExecNodeSetParams(__HEDDLE_CU_STEP, CUgraphNodeParams *params);
CUresult cuGraphExecKernelNodeSetParams(__HEDDLE_CU_STEP, const CUDA_KERNEL_NODE_PARAMS *params);
CUresult cuGraphExecMemcpyNodeSetParams(__HEDDLE_CU_STEP, const CUDA_MEMCPY3D *params,
                                        CUcontext context);
CUresult cuGraphExecMemsetNodeSetParams(__HEDDLE_CU_STEP, const CUDA_MEMSET_NODE_PARAMS *params,
                                        CUcontext context);
CUresult cuGraphExecHostNodeSetParams(__HEDDLE_CU_STEP, const CUDA_HOST_NODE_PARAMS *params);
CUresult cuGraphExecChildGraphNodeSetParams(__HEDDLE_CU_STEP, CUgraph child);
CUresult cuGraphExecEventRecordNodeSetEvent(__HEDDLE_CU_STEP, CUevent event);
CUresult cuGraphExecEventWaitNodeSetEvent(__HEDDLE_CU_STEP, CUevent event);
CUresult cuGraphExecBatchMemOpNodeSetParams(__HEDDLE_CU_STEP,
                                            const CUDA_BATCH_MEM_OP_NODE_PARAMS *params);

/* What graphs own */
CUresult cuUserObjectCreate(CUuserObject *object, void *data, CUhostFn destructor, unsigned count,
                            unsigned flags);
CUresult cuUserObjectRetain(CUuserObject object, unsigned count);
CUresult cuUserObjectRelease(CUuserObject object, unsigned count);
CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count,
                                 unsigned flags);
CUresult cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned count);
CUresult cuDeviceGetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute, void *value);
CUresult cuDeviceSetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute, void *value);
CUresult cuDeviceGraphMemTrim(CUdevice device);
