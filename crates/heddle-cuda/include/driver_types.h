/* The types and constants of the runtime API. */
#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__

#include <limits.h>
#include <stddef.h>

#include "vector_types.h"

/* Each of these is usable with and without `enum` or `struct` in C too. */
#define __HEDDLE_ENUM(name, ...) typedef enum name { __VA_ARGS__ } name
#define __HEDDLE_STRUCT(name, ...) typedef struct name { __VA_ARGS__ } name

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
#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)

typedef struct CUuuid_st { char bytes[16]; } cudaUUID_t;

/* cudaGetDeviceProperties fills this in the header, so the library does not know its layout. */
__HEDDLE_STRUCT(cudaDeviceProp,
  char name[256];
  cudaUUID_t uuid;
  size_t totalGlobalMem, sharedMemPerBlock, totalConstMem, memPitch, textureAlignment,
      texturePitchAlignment, surfaceAlignment, sharedMemPerMultiprocessor, sharedMemPerBlockOptin,
      reservedSharedMemPerBlock;
  int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], warpSize, regsPerBlock, clockRate,
      deviceOverlap, multiProcessorCount, kernelExecTimeoutEnabled, integrated, canMapHostMemory,
      computeMode, concurrentKernels, ECCEnabled, pciBusID, pciDeviceID, pciDomainID, tccDriver,
      memoryClockRate, memoryBusWidth, l2CacheSize, maxThreadsPerMultiProcessor, asyncEngineCount,
      unifiedAddressing, major, minor, streamPrioritiesSupported, globalL1CacheSupported,
      localL1CacheSupported, regsPerMultiprocessor, managedMemory, isMultiGpuBoard,
      multiGpuBoardGroupID, hostNativeAtomicSupported, singleToDoublePrecisionPerfRatio,
      pageableMemoryAccess, concurrentManagedAccess, computePreemptionSupported,
      canUseHostPointerForRegisteredMem, cooperativeLaunch, cooperativeMultiDeviceLaunch,
      hostRegisterSupported, pageableMemoryAccessUsesHostPageTables,
      directManagedMemAccessFromHost, maxBlocksPerMultiProcessor, persistingL2CacheMaxSize,
      accessPolicyMaxWindowSize, hostRegisterReadOnlySupported, memoryPoolsSupported,
      clusterLaunch;
  unsigned memoryPoolSupportedHandleTypes;
  /* All zero: there are no textures. */
  int maxTexture1D, maxTexture1DLinear, maxTexture2D[2], maxTexture2DLinear[3], maxTexture3D[3],
      maxTexture1DLayered[2], maxTexture2DLayered[3];
);

__HEDDLE_ENUM(cudaComputeMode, cudaComputeModeDefault, cudaComputeModeExclusive,
              cudaComputeModeProhibited, cudaComputeModeExclusiveProcess);
__HEDDLE_ENUM(cudaLimit, cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize,
              cudaLimitDevRuntimeSyncDepth, cudaLimitDevRuntimePendingLaunchCount,
              cudaLimitMaxL2FetchGranularity, cudaLimitPersistingL2CacheSize);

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

__HEDDLE_ENUM(cudaMemcpyKind, cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost,
              cudaMemcpyDeviceToDevice, cudaMemcpyDefault);
__HEDDLE_ENUM(cudaMemoryType, cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice,
              cudaMemoryTypeManaged);
__HEDDLE_ENUM(cudaMemoryAdvise, cudaMemAdviseSetReadMostly = 1, cudaMemAdviseUnsetReadMostly,
              cudaMemAdviseSetPreferredLocation, cudaMemAdviseUnsetPreferredLocation,
              cudaMemAdviseSetAccessedBy, cudaMemAdviseUnsetAccessedBy);
__HEDDLE_STRUCT(cudaPointerAttributes, cudaMemoryType type; int device;
                void *devicePointer, *hostPointer;);
__HEDDLE_STRUCT(cudaPitchedPtr, void *ptr; size_t pitch, xsize, ysize;);
__HEDDLE_STRUCT(cudaExtent, size_t width, height, depth;);
__HEDDLE_STRUCT(cudaPos, size_t x, y, z;);
__HEDDLE_STRUCT(cudaMemcpy3DParms, void *srcArray; cudaPos srcPos; cudaPitchedPtr srcPtr;
                void *dstArray; cudaPos dstPos; cudaPitchedPtr dstPtr; cudaExtent extent;
                cudaMemcpyKind kind;);

__HEDDLE_ENUM(cudaMemLocationType, cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice,
              cudaMemLocationTypeHost, cudaMemLocationTypeHostNuma,
              cudaMemLocationTypeHostNumaCurrent);
__HEDDLE_STRUCT(cudaMemLocation, cudaMemLocationType type; int id;);
__HEDDLE_ENUM(cudaMemAccessFlags, cudaMemAccessFlagsProtNone, cudaMemAccessFlagsProtRead,
              cudaMemAccessFlagsProtReadWrite = 3);
__HEDDLE_STRUCT(cudaMemAccessDesc, cudaMemLocation location; cudaMemAccessFlags flags;);
__HEDDLE_ENUM(cudaMemAllocationType, cudaMemAllocationTypeInvalid, cudaMemAllocationTypePinned);
__HEDDLE_ENUM(cudaMemAllocationHandleType, cudaMemHandleTypeNone,
              cudaMemHandleTypePosixFileDescriptor);
__HEDDLE_STRUCT(cudaMemPoolProps, cudaMemAllocationType allocType;
                cudaMemAllocationHandleType handleTypes; cudaMemLocation location;
                void *win32SecurityAttributes; size_t maxSize;);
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
#define cudaEventRecordDefault 0x00
#define cudaEventWaitDefault 0x00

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
              cudaLaunchAttributeSynchronizationPolicy, cudaLaunchAttributePriority = 8);
typedef union cudaLaunchAttributeValue {
  char pad[64];
  cudaAccessPolicyWindow accessPolicyWindow;
  int cooperative;
  cudaSynchronizationPolicy syncPolicy;
  int priority;
} cudaLaunchAttributeValue;
__HEDDLE_STRUCT(cudaLaunchAttribute, cudaLaunchAttributeID id; cudaLaunchAttributeValue val;);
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

#define cudaOccupancyDefault 0x00
#define cudaOccupancyDisableCachingOverride 0x01

__HEDDLE_STRUCT(cudaFuncAttributes, size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
                int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA,
                maxDynamicSharedSizeBytes, preferredShmemCarveout;);
__HEDDLE_ENUM(cudaFuncAttribute, cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
              cudaFuncAttributePreferredSharedMemoryCarveout);
__HEDDLE_ENUM(cudaFuncCache, cudaFuncCachePreferNone, cudaFuncCachePreferShared,
              cudaFuncCachePreferL1, cudaFuncCachePreferEqual);
__HEDDLE_ENUM(cudaSharedMemConfig, cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte,
              cudaSharedMemBankSizeEightByte);
__HEDDLE_ENUM(cudaSharedCarveout, cudaSharedmemCarveoutDefault = -1, cudaSharedmemCarveoutMaxL1,
              cudaSharedmemCarveoutMaxShared = 100);
__HEDDLE_ENUM(cudaRoundMode, cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf);

#endif
