/* The types of graphs, which end driver_types.h. */
#pragma once

typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUuserObject_st *cudaUserObject_t;
typedef unsigned long long cudaGraphConditionalHandle;

__HEDDLE_ENUM(cudaStreamCaptureMode, cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal,
              cudaStreamCaptureModeRelaxed);
__HEDDLE_ENUM(cudaStreamUpdateCaptureDependenciesFlags, cudaStreamAddCaptureDependencies,
              cudaStreamSetCaptureDependencies);
__HEDDLE_ENUM(cudaUserObjectFlags, cudaUserObjectNoDestructorSync = 1);
__HEDDLE_ENUM(cudaUserObjectRetainFlags, cudaGraphUserObjectMove = 1);
__HEDDLE_ENUM(cudaGraphMemAttributeType, cudaGraphMemAttrUsedMemCurrent,
              cudaGraphMemAttrUsedMemHigh, cudaGraphMemAttrReservedMemCurrent,
              cudaGraphMemAttrReservedMemHigh);
__HEDDLE_ENUM(cudaGraphDebugDotFlags, cudaGraphDebugDotFlagsVerbose = 1,
              cudaGraphDebugDotFlagsKernelNodeParams = 4,
              cudaGraphDebugDotFlagsMemcpyNodeParams = 8,
              cudaGraphDebugDotFlagsMemsetNodeParams = 16,
              cudaGraphDebugDotFlagsHostNodeParams = 32, cudaGraphDebugDotFlagsEventNodeParams = 64,
              cudaGraphDebugDotFlagsExtSemasSignalNodeParams = 128,
              cudaGraphDebugDotFlagsExtSemasWaitNodeParams = 256,
              cudaGraphDebugDotFlagsKernelNodeAttributes = 512,
              cudaGraphDebugDotFlagsHandles = 1024,
              cudaGraphDebugDotFlagsConditionalNodeParams = 32768);

/* Nodes */

__HEDDLE_ENUM(cudaGraphNodeType, cudaGraphNodeTypeKernel, cudaGraphNodeTypeMemcpy,
              cudaGraphNodeTypeMemset, cudaGraphNodeTypeHost, cudaGraphNodeTypeGraph,
              cudaGraphNodeTypeEmpty, cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeEventRecord,
              cudaGraphNodeTypeExtSemaphoreSignal, cudaGraphNodeTypeExtSemaphoreWait,
              cudaGraphNodeTypeMemAlloc, cudaGraphNodeTypeMemFree,
              cudaGraphNodeTypeConditional = 13, cudaGraphNodeTypeCount);
__HEDDLE_ENUM(cudaGraphConditionalNodeType, cudaGraphCondTypeIf, cudaGraphCondTypeWhile,
              cudaGraphCondTypeSwitch);
__HEDDLE_ENUM(cudaGraphConditionalHandleFlags, cudaGraphCondAssignDefault = 1);

/* The second version of each is for cudaGraphNodeParams, and is laid out like the first. */
#define __HEDDLE_NODE_PARAMS(name, ...)                                                            \
  __HEDDLE_STRUCT(name, __VA_ARGS__);                                                              \
  __HEDDLE_STRUCT(name##V2, __VA_ARGS__)
__HEDDLE_NODE_PARAMS(cudaMemsetParams, void *dst; size_t pitch; unsigned value, elementSize;
                     size_t width, height;);
__HEDDLE_NODE_PARAMS(cudaHostNodeParams, cudaHostFn_t fn; void *userData;);
__HEDDLE_NODE_PARAMS(cudaMemAllocNodeParams, cudaMemPoolProps poolProps;
                     const cudaMemAccessDesc *accessDescs; size_t accessDescCount, bytesize;
                     void *dptr;);
__HEDDLE_STRUCT(cudaKernelNodeParams, void *func; dim3 gridDim, blockDim; unsigned sharedMemBytes;
                void **kernelParams, **extra;);
/* Before C++11 a member of a union may have no constructor. */
#if defined(__cplusplus) && __cplusplus < 201103L
#define __HEDDLE_PLAIN_DIM3 uint3
#else
#define __HEDDLE_PLAIN_DIM3 dim3
#endif
__HEDDLE_STRUCT(cudaKernelNodeParamsV2, void *func; __HEDDLE_PLAIN_DIM3 gridDim, blockDim;
                unsigned sharedMemBytes; void **kernelParams, **extra;);
__HEDDLE_STRUCT(cudaMemcpyNodeParams, int flags, reserved[3]; cudaMemcpy3DParms copyParams;);
__HEDDLE_STRUCT(cudaChildGraphNodeParams, cudaGraph_t graph;);
__HEDDLE_STRUCT(cudaEventWaitNodeParams, cudaEvent_t event;);
__HEDDLE_STRUCT(cudaEventRecordNodeParams, cudaEvent_t event;);
__HEDDLE_STRUCT(cudaMemFreeNodeParams, void *dptr;);
__HEDDLE_STRUCT(cudaConditionalNodeParams, cudaGraphConditionalHandle handle;
                cudaGraphConditionalNodeType type; unsigned size; cudaGraph_t *phGraph_out;);
__HEDDLE_STRUCT(cudaGraphNodeParams,
  cudaGraphNodeType type;
  int reserved0[3];
  union {
    long long reserved1[29];
    cudaKernelNodeParamsV2 kernel;
    cudaMemcpyNodeParams memcpy;
    cudaMemsetParamsV2 memset;
    cudaHostNodeParamsV2 host;
    cudaChildGraphNodeParams graph;
    cudaEventWaitNodeParams eventWait;
    cudaEventRecordNodeParams eventRecord;
    cudaMemAllocNodeParamsV2 alloc;
    cudaMemFreeNodeParams free;
    cudaConditionalNodeParams conditional;
  };
  long long reserved2;
);

#define cudaKernelNodeAttrID cudaLaunchAttributeID
#define cudaKernelNodeAttrValue cudaLaunchAttributeValue
#define cudaKernelNodeAttributeAccessPolicyWindow cudaLaunchAttributeAccessPolicyWindow
#define cudaKernelNodeAttributeCooperative cudaLaunchAttributeCooperative
#define cudaKernelNodeAttributePriority cudaLaunchAttributePriority

/* Edges */

#define cudaGraphKernelNodePortDefault 0
#define cudaGraphKernelNodePortProgrammatic 1
#define cudaGraphKernelNodePortLaunchCompletion 2
typedef enum cudaGraphDependencyType_enum {
  cudaGraphDependencyTypeDefault,
  cudaGraphDependencyTypeProgrammatic
} cudaGraphDependencyType;
typedef struct cudaGraphEdgeData_st {
  unsigned char from_port, to_port, type, reserved[5];
} cudaGraphEdgeData;

/* Executable graphs */

__HEDDLE_ENUM(cudaGraphInstantiateFlags, cudaGraphInstantiateFlagAutoFreeOnLaunch = 1,
              cudaGraphInstantiateFlagUpload, cudaGraphInstantiateFlagDeviceLaunch = 4,
              cudaGraphInstantiateFlagUseNodePriority = 8);
__HEDDLE_ENUM(cudaGraphInstantiateResult, cudaGraphInstantiateSuccess, cudaGraphInstantiateError,
              cudaGraphInstantiateInvalidStructure, cudaGraphInstantiateNodeOperationNotSupported,
              cudaGraphInstantiateMultipleDevicesNotSupported,
              cudaGraphInstantiateConditionalHandleUnused);
__HEDDLE_ENUM(cudaGraphExecUpdateResult, cudaGraphExecUpdateSuccess, cudaGraphExecUpdateError,
              cudaGraphExecUpdateErrorTopologyChanged, cudaGraphExecUpdateErrorNodeTypeChanged,
              cudaGraphExecUpdateErrorFunctionChanged, cudaGraphExecUpdateErrorParametersChanged,
              cudaGraphExecUpdateErrorNotSupported,
              cudaGraphExecUpdateErrorUnsupportedFunctionChange,
              cudaGraphExecUpdateErrorAttributesChanged);
typedef struct cudaGraphInstantiateParams_st {
  unsigned long long flags;
  cudaStream_t uploadStream;
  cudaGraphNode_t errNode_out;
  cudaGraphInstantiateResult result_out;
} cudaGraphInstantiateParams;
typedef struct cudaGraphExecUpdateResultInfo_st {
  cudaGraphExecUpdateResult result;
  cudaGraphNode_t errorNode, errorFromNode;
} cudaGraphExecUpdateResultInfo;
