/* The types and constants of the runtime API. */
#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__

#ifndef __CUDACC_RTC__
#include <limits.h>
#include <stddef.h>
#endif

#include "heddle/declarations.h"
#include "vector_types.h"

#pragma push_macro("X")
#undef X
#define X(name, code, detail) name = code,
typedef enum cudaError {
#include "heddle/errors.def"
  cudaErrorApiFailureBase = 10000
} cudaError_t;

typedef enum cudaDeviceAttr {
#include "heddle/attributes.def"
  cudaDevAttrMax
} cudaDeviceAttr;
#undef X
#pragma pop_macro("X")

typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUmemPoolHandle_st *cudaMemPool_t;
typedef struct CUfunc_st *cudaFunction_t;
typedef struct CUkern_st *cudaKernel_t;
typedef struct CUlib_st *cudaLibrary_t;
typedef struct CUgraphDeviceUpdatableNode_st *cudaGraphDeviceNode_t;
typedef struct cudaGraphicsResource *cudaGraphicsResource_t;
typedef void (*cudaHostFn_t)(void *userData);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void *userData);

/* Devices */

#define cudaDeviceScheduleAuto 0x00
#define cudaDeviceScheduleSpin 0x01
#define cudaDeviceScheduleYield 0x02
#define cudaDeviceScheduleBlockingSync 0x04
#define cudaDeviceBlockingSync 0x04
#define cudaDeviceScheduleMask 0x07
#define cudaDeviceMapHost 0x08
#define cudaDeviceLmemResizeToMax 0x10
#define cudaDeviceSyncMemops 0x80
#define cudaDeviceMask 0xff
#define cudaInitDeviceFlagsAreValid 0x01
#define cudaPeerAccessDefault 0x00
#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)

typedef struct CUuuid_st cudaUUID_t;

__HEDDLE_STRUCT(cudaDeviceProp,
  char name[256];
  cudaUUID_t uuid;
  char luid[8];
  unsigned luidDeviceNodeMask;
  size_t totalGlobalMem, sharedMemPerBlock;
  int regsPerBlock, warpSize;
  size_t memPitch;
  int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], clockRate;
  size_t totalConstMem;
  int major, minor;
  size_t textureAlignment, texturePitchAlignment;
  int deviceOverlap, multiProcessorCount, kernelExecTimeoutEnabled, integrated, canMapHostMemory,
      computeMode;
  int maxTexture1D, maxTexture1DMipmap, maxTexture1DLinear, maxTexture2D[2], maxTexture2DMipmap[2],
      maxTexture2DLinear[3], maxTexture2DGather[2], maxTexture3D[3], maxTexture3DAlt[3],
      maxTextureCubemap, maxTexture1DLayered[2], maxTexture2DLayered[3],
      maxTextureCubemapLayered[2], maxSurface1D, maxSurface2D[2], maxSurface3D[3],
      maxSurface1DLayered[2], maxSurface2DLayered[3], maxSurfaceCubemap,
      maxSurfaceCubemapLayered[2];
  size_t surfaceAlignment;
  int concurrentKernels, ECCEnabled, pciBusID, pciDeviceID, pciDomainID, tccDriver,
      asyncEngineCount, unifiedAddressing, memoryClockRate, memoryBusWidth, l2CacheSize,
      persistingL2CacheMaxSize, maxThreadsPerMultiProcessor, streamPrioritiesSupported,
      globalL1CacheSupported, localL1CacheSupported;
  size_t sharedMemPerMultiprocessor;
  int regsPerMultiprocessor, managedMemory, isMultiGpuBoard, multiGpuBoardGroupID,
      hostNativeAtomicSupported, singleToDoublePrecisionPerfRatio, pageableMemoryAccess,
      concurrentManagedAccess, computePreemptionSupported, canUseHostPointerForRegisteredMem,
      cooperativeLaunch, cooperativeMultiDeviceLaunch;
  size_t sharedMemPerBlockOptin;
  int pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost,
      maxBlocksPerMultiProcessor, accessPolicyMaxWindowSize;
  size_t reservedSharedMemPerBlock;
  int hostRegisterSupported, sparseCudaArraySupported, hostRegisterReadOnlySupported,
      timelineSemaphoreInteropSupported, memoryPoolsSupported, gpuDirectRDMASupported;
  unsigned gpuDirectRDMAFlushWritesOptions;
  int gpuDirectRDMAWritesOrdering;
  unsigned memoryPoolSupportedHandleTypes;
  int deferredMappingCudaArraySupported, ipcEventSupported, clusterLaunch, unifiedFunctionPointers,
      reserved[63];
);

__HEDDLE_ENUM(cudaDeviceNumaConfig, cudaDeviceNumaConfigNone, cudaDeviceNumaConfigNumaNode);
__HEDDLE_ENUM(cudaDeviceP2PAttr, cudaDevP2PAttrPerformanceRank = 1, cudaDevP2PAttrAccessSupported,
              cudaDevP2PAttrNativeAtomicSupported, cudaDevP2PAttrCudaArrayAccessSupported);
__HEDDLE_ENUM(cudaFlushGPUDirectRDMAWritesOptions, cudaFlushGPUDirectRDMAWritesOptionHost = 1,
              cudaFlushGPUDirectRDMAWritesOptionMemOps);
__HEDDLE_ENUM(cudaGPUDirectRDMAWritesOrdering, cudaGPUDirectRDMAWritesOrderingNone,
              cudaGPUDirectRDMAWritesOrderingOwner = 100,
              cudaGPUDirectRDMAWritesOrderingAllDevices = 200);
__HEDDLE_ENUM(cudaGetDriverEntryPointFlags, cudaEnableDefault, cudaEnableLegacyStream,
              cudaEnablePerThreadDefaultStream);
__HEDDLE_ENUM(cudaDriverEntryPointQueryResult, cudaDriverEntryPointSuccess,
              cudaDriverEntryPointSymbolNotFound, cudaDriverEntryPointVersionNotSufficent);
__HEDDLE_ENUM(cudaComputeMode, cudaComputeModeDefault, cudaComputeModeExclusive,
              cudaComputeModeProhibited, cudaComputeModeExclusiveProcess);
__HEDDLE_ENUM(cudaLimit, cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize,
              cudaLimitDevRuntimeSyncDepth, cudaLimitDevRuntimePendingLaunchCount,
              cudaLimitMaxL2FetchGranularity, cudaLimitPersistingL2CacheSize);

/* Arrays */

#define cudaArrayDefault 0x00
#define cudaArrayLayered 0x01
#define cudaArraySurfaceLoadStore 0x02
#define cudaArrayCubemap 0x04
#define cudaArrayTextureGather 0x08
#define cudaArrayColorAttachment 0x20
#define cudaArraySparse 0x40
#define cudaArrayDeferredMapping 0x80

typedef struct cudaArray *cudaArray_t;
typedef const struct cudaArray *cudaArray_const_t;
typedef struct cudaMipmappedArray *cudaMipmappedArray_t;
typedef const struct cudaMipmappedArray *cudaMipmappedArray_const_t;
__HEDDLE_ENUM(cudaChannelFormatKind, cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned,
              cudaChannelFormatKindFloat, cudaChannelFormatKindNone, cudaChannelFormatKindNV12,
              cudaChannelFormatKindUnsignedNormalized8X1,
              cudaChannelFormatKindUnsignedNormalized8X2,
              cudaChannelFormatKindUnsignedNormalized8X4,
              cudaChannelFormatKindUnsignedNormalized16X1,
              cudaChannelFormatKindUnsignedNormalized16X2,
              cudaChannelFormatKindUnsignedNormalized16X4, cudaChannelFormatKindSignedNormalized8X1,
              cudaChannelFormatKindSignedNormalized8X2, cudaChannelFormatKindSignedNormalized8X4,
              cudaChannelFormatKindSignedNormalized16X1, cudaChannelFormatKindSignedNormalized16X2,
              cudaChannelFormatKindSignedNormalized16X4,
              cudaChannelFormatKindUnsignedBlockCompressed1,
              cudaChannelFormatKindUnsignedBlockCompressed1SRGB,
              cudaChannelFormatKindUnsignedBlockCompressed2,
              cudaChannelFormatKindUnsignedBlockCompressed2SRGB,
              cudaChannelFormatKindUnsignedBlockCompressed3,
              cudaChannelFormatKindUnsignedBlockCompressed3SRGB,
              cudaChannelFormatKindUnsignedBlockCompressed4,
              cudaChannelFormatKindSignedBlockCompressed4,
              cudaChannelFormatKindUnsignedBlockCompressed5,
              cudaChannelFormatKindSignedBlockCompressed5,
              cudaChannelFormatKindUnsignedBlockCompressed6H,
              cudaChannelFormatKindSignedBlockCompressed6H,
              cudaChannelFormatKindUnsignedBlockCompressed7,
              cudaChannelFormatKindUnsignedBlockCompressed7SRGB,
              cudaChannelFormatKindUnsignedNormalized1010102);
__HEDDLE_STRUCT(cudaChannelFormatDesc, int x, y, z, w; cudaChannelFormatKind f;);

/* Memory */

#define cudaHostAllocDefault 0x00
#define cudaHostAllocPortable 0x01
#define cudaHostAllocMapped 0x02
#define cudaHostAllocWriteCombined 0x04
#define cudaHostRegisterDefault 0x00
#define cudaHostRegisterPortable 0x01
#define cudaHostRegisterMapped 0x02
#define cudaHostRegisterIoMemory 0x04
#define cudaHostRegisterReadOnly 0x08
#define cudaMemAttachGlobal 0x01
#define cudaMemAttachHost 0x02
#define cudaMemAttachSingle 0x04
#define cudaIpcMemLazyEnablePeerAccess 0x01
#define CUDA_IPC_HANDLE_SIZE 64

__HEDDLE_ENUM(cudaMemcpyKind, cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost,
              cudaMemcpyDeviceToDevice, cudaMemcpyDefault);
__HEDDLE_ENUM(cudaMemoryType, cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice,
              cudaMemoryTypeManaged);
__HEDDLE_ENUM(cudaMemoryAdvise, cudaMemAdviseSetReadMostly = 1, cudaMemAdviseUnsetReadMostly,
              cudaMemAdviseSetPreferredLocation, cudaMemAdviseUnsetPreferredLocation,
              cudaMemAdviseSetAccessedBy, cudaMemAdviseUnsetAccessedBy);
__HEDDLE_ENUM(cudaMemRangeAttribute, cudaMemRangeAttributeReadMostly = 1,
              cudaMemRangeAttributePreferredLocation, cudaMemRangeAttributeAccessedBy,
              cudaMemRangeAttributeLastPrefetchLocation, cudaMemRangeAttributePreferredLocationType,
              cudaMemRangeAttributePreferredLocationId,
              cudaMemRangeAttributeLastPrefetchLocationType,
              cudaMemRangeAttributeLastPrefetchLocationId);
__HEDDLE_STRUCT(cudaPointerAttributes, cudaMemoryType type; int device;
                void *devicePointer, *hostPointer;);
__HEDDLE_STRUCT(cudaPitchedPtr, void *ptr; size_t pitch, xsize, ysize;);
__HEDDLE_STRUCT(cudaExtent, size_t width, height, depth;);
__HEDDLE_STRUCT(cudaPos, size_t x, y, z;);
__HEDDLE_STRUCT(cudaMemcpy3DParms, cudaArray_t srcArray; cudaPos srcPos; cudaPitchedPtr srcPtr;
                cudaArray_t dstArray; cudaPos dstPos; cudaPitchedPtr dstPtr; cudaExtent extent;
                cudaMemcpyKind kind;);
__HEDDLE_STRUCT(cudaMemcpy3DPeerParms, cudaArray_t srcArray; cudaPos srcPos; cudaPitchedPtr srcPtr;
                int srcDevice; cudaArray_t dstArray; cudaPos dstPos; cudaPitchedPtr dstPtr;
                int dstDevice; cudaExtent extent;);
typedef struct cudaIpcMemHandle_st { char reserved[64]; } cudaIpcMemHandle_t;
typedef struct cudaIpcEventHandle_st { char reserved[64]; } cudaIpcEventHandle_t;

__HEDDLE_ENUM(cudaMemLocationType, cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice,
              cudaMemLocationTypeHost, cudaMemLocationTypeHostNuma,
              cudaMemLocationTypeHostNumaCurrent);
__HEDDLE_STRUCT(cudaMemLocation, cudaMemLocationType type; int id;);
__HEDDLE_ENUM(cudaMemcpyFlags, cudaMemcpyFlagDefault, cudaMemcpyFlagPreferOverlapWithCompute);
__HEDDLE_ENUM(cudaMemcpySrcAccessOrder, cudaMemcpySrcAccessOrderInvalid,
              cudaMemcpySrcAccessOrderStream, cudaMemcpySrcAccessOrderDuringApiCall,
              cudaMemcpySrcAccessOrderAny, cudaMemcpySrcAccessOrderMax = 0x7fffffff);
__HEDDLE_STRUCT(cudaMemcpyAttributes, cudaMemcpySrcAccessOrder srcAccessOrder;
                cudaMemLocation srcLocHint, dstLocHint; unsigned flags;);
__HEDDLE_ENUM(cudaMemAccessFlags, cudaMemAccessFlagsProtNone, cudaMemAccessFlagsProtRead,
              cudaMemAccessFlagsProtReadWrite = 3);
__HEDDLE_STRUCT(cudaMemAccessDesc, cudaMemLocation location; cudaMemAccessFlags flags;);
__HEDDLE_ENUM(cudaMemAllocationType, cudaMemAllocationTypeInvalid, cudaMemAllocationTypePinned,
              cudaMemAllocationTypeMax = 0x7fffffff);
__HEDDLE_ENUM(cudaMemAllocationHandleType, cudaMemHandleTypeNone,
              cudaMemHandleTypePosixFileDescriptor, cudaMemHandleTypeWin32,
              cudaMemHandleTypeWin32Kmt = 4, cudaMemHandleTypeFabric = 8);
__HEDDLE_STRUCT(cudaMemPoolProps, cudaMemAllocationType allocType;
                cudaMemAllocationHandleType handleTypes; cudaMemLocation location;
                void *win32SecurityAttributes; size_t maxSize; unsigned short usage;
                unsigned char reserved[54];);
__HEDDLE_ENUM(cudaMemPoolAttr, cudaMemPoolReuseFollowEventDependencies = 1,
              cudaMemPoolReuseAllowOpportunistic, cudaMemPoolReuseAllowInternalDependencies,
              cudaMemPoolAttrReleaseThreshold, cudaMemPoolAttrReservedMemCurrent,
              cudaMemPoolAttrReservedMemHigh, cudaMemPoolAttrUsedMemCurrent,
              cudaMemPoolAttrUsedMemHigh);

/* Streams and events */

#define cudaStreamDefault 0x00
#define cudaStreamNonBlocking 0x01
#define cudaStreamLegacy ((cudaStream_t)0x1)
#define cudaStreamPerThread ((cudaStream_t)0x2)
#define cudaEventDefault 0x00
#define cudaEventBlockingSync 0x01
#define cudaEventDisableTiming 0x02
#define cudaEventInterprocess 0x04
#define cudaEventRecordDefault 0x00
#define cudaEventRecordExternal 0x01
#define cudaEventWaitDefault 0x00
#define cudaEventWaitExternal 0x01

__HEDDLE_ENUM(cudaStreamCaptureStatus, cudaStreamCaptureStatusNone, cudaStreamCaptureStatusActive,
              cudaStreamCaptureStatusInvalidated);
__HEDDLE_ENUM(cudaAccessProperty, cudaAccessPropertyNormal, cudaAccessPropertyStreaming,
              cudaAccessPropertyPersisting);
__HEDDLE_STRUCT(cudaAccessPolicyWindow, void *base_ptr; size_t num_bytes; float hitRatio;
                cudaAccessProperty hitProp, missProp;);
__HEDDLE_ENUM(cudaSynchronizationPolicy, cudaSyncPolicyAuto = 1, cudaSyncPolicySpin,
              cudaSyncPolicyYield, cudaSyncPolicyBlockingSync);

/* Kernels */

__HEDDLE_ENUM(cudaLaunchAttributeID, cudaLaunchAttributeIgnore,
              cudaLaunchAttributeAccessPolicyWindow, cudaLaunchAttributeCooperative,
              cudaLaunchAttributeSynchronizationPolicy, cudaLaunchAttributeClusterDimension,
              cudaLaunchAttributeClusterSchedulingPolicyPreference,
              cudaLaunchAttributeProgrammaticStreamSerialization,
              cudaLaunchAttributeProgrammaticEvent, cudaLaunchAttributePriority,
              cudaLaunchAttributeMemSyncDomainMap, cudaLaunchAttributeMemSyncDomain,
              cudaLaunchAttributePreferredClusterDimension,
              cudaLaunchAttributeLaunchCompletionEvent,
              cudaLaunchAttributeDeviceUpdatableKernelNode,
              cudaLaunchAttributePreferredSharedMemoryCarveout);
__HEDDLE_ENUM(cudaClusterSchedulingPolicy, cudaClusterSchedulingPolicyDefault,
              cudaClusterSchedulingPolicySpread, cudaClusterSchedulingPolicyLoadBalancing);
__HEDDLE_ENUM(cudaLaunchMemSyncDomain, cudaLaunchMemSyncDomainDefault,
              cudaLaunchMemSyncDomainRemote);
typedef struct cudaLaunchMemSyncDomainMap_st {
  unsigned char default_, remote;
} cudaLaunchMemSyncDomainMap;
typedef union cudaLaunchAttributeValue {
  char pad[64];
  cudaAccessPolicyWindow accessPolicyWindow;
  int cooperative, programmaticStreamSerializationAllowed, priority;
  cudaSynchronizationPolicy syncPolicy;
  struct { unsigned x, y, z; } clusterDim, preferredClusterDim;
  cudaClusterSchedulingPolicy clusterSchedulingPolicyPreference;
  struct { cudaEvent_t event; int flags, triggerAtBlockStart; } programmaticEvent;
  cudaLaunchMemSyncDomainMap memSyncDomainMap;
  cudaLaunchMemSyncDomain memSyncDomain;
  struct { cudaEvent_t event; int flags; } launchCompletionEvent;
  struct { int deviceUpdatable; cudaGraphDeviceNode_t devNode; } deviceUpdatableKernelNode;
  unsigned sharedMemCarveout;
} cudaLaunchAttributeValue;
__HEDDLE_STRUCT(cudaLaunchAttribute, cudaLaunchAttributeID id; char pad[4];
                cudaLaunchAttributeValue val;);
typedef struct cudaLaunchConfig_st {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute *attrs;
  unsigned numAttrs;
} cudaLaunchConfig_t;

#define cudaStreamAttrID cudaLaunchAttributeID
#define cudaStreamAttrValue cudaLaunchAttributeValue
#define cudaStreamAttributeAccessPolicyWindow cudaLaunchAttributeAccessPolicyWindow
#define cudaStreamAttributeSynchronizationPolicy cudaLaunchAttributeSynchronizationPolicy
#define cudaStreamAttributePriority cudaLaunchAttributePriority

#define cudaOccupancyDefault 0x00
#define cudaOccupancyDisableCachingOverride 0x01

__HEDDLE_STRUCT(cudaFuncAttributes, size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
                int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA,
                maxDynamicSharedSizeBytes, preferredShmemCarveout, clusterDimMustBeSet,
                requiredClusterWidth, requiredClusterHeight, requiredClusterDepth,
                clusterSchedulingPolicyPreference, nonPortableClusterSizeAllowed, reserved[16];);
__HEDDLE_ENUM(cudaFuncAttribute, cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
              cudaFuncAttributePreferredSharedMemoryCarveout, cudaFuncAttributeClusterDimMustBeSet,
              cudaFuncAttributeRequiredClusterWidth, cudaFuncAttributeRequiredClusterHeight,
              cudaFuncAttributeRequiredClusterDepth, cudaFuncAttributeNonPortableClusterSizeAllowed,
              cudaFuncAttributeClusterSchedulingPolicyPreference, cudaFuncAttributeMax);
__HEDDLE_ENUM(cudaFuncCache, cudaFuncCachePreferNone, cudaFuncCachePreferShared,
              cudaFuncCachePreferL1, cudaFuncCachePreferEqual);
__HEDDLE_ENUM(cudaSharedMemConfig, cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte,
              cudaSharedMemBankSizeEightByte);
__HEDDLE_ENUM(cudaSharedCarveout, cudaSharedmemCarveoutDefault = -1, cudaSharedmemCarveoutMaxL1,
              cudaSharedmemCarveoutMaxShared = 100);
__HEDDLE_ENUM(cudaRoundMode, cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf);

#include "heddle/graph_types.h"

#endif
