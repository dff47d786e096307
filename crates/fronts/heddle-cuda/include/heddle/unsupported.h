/* The ways into the parts of the runtime API that Heddle lacks, declared so that a use names the
   cause. */
#pragma once

#include "../driver_types.h"

#ifdef __cplusplus
extern "C++" {
__HEDDLE_NO_CALLS("sparse, deferred or planar arrays") cudaError_t cudaArrayGetPlane(...),
    cudaArrayGetMemoryRequirements(...), cudaArrayGetSparseProperties(...),
    cudaMipmappedArrayGetMemoryRequirements(...), cudaMipmappedArrayGetSparseProperties(...);
__HEDDLE_NO_CALLS("sharing memory between processes") cudaError_t cudaIpcGetMemHandle(...),
    cudaIpcOpenMemHandle(...), cudaIpcCloseMemHandle(...), cudaIpcGetEventHandle(...),
    cudaIpcOpenEventHandle(...), cudaMemPoolExportToShareableHandle(...),
    cudaMemPoolImportFromShareableHandle(...), cudaMemPoolExportPointer(...),
    cudaMemPoolImportPointer(...);
__HEDDLE_NO_CALLS("graphics interoperability") cudaError_t cudaGraphicsMapResources(...),
    cudaGraphicsUnmapResources(...), cudaGraphicsUnregisterResource(...),
    cudaGraphicsResourceGetMappedPointer(...), cudaGraphicsResourceSetMapFlags(...),
    cudaGraphicsSubResourceGetMappedArray(...), cudaImportExternalMemory(...),
    cudaImportExternalSemaphore(...), cudaDestroyExternalMemory(...),
    cudaDestroyExternalSemaphore(...), cudaExternalMemoryGetMappedBuffer(...),
    cudaSignalExternalSemaphoresAsync(...), cudaWaitExternalSemaphoresAsync(...);
__HEDDLE_NO_CALLS("conditional nodes in graphs") cudaError_t cudaGraphConditionalHandleCreate(...);
__host__ __device__ __HEDDLE_WITHOUT("conditional nodes in graphs") void cudaGraphSetConditional(
    cudaGraphConditionalHandle, unsigned);
__HEDDLE_NO_CALLS("clusters") cudaError_t cudaOccupancyMaxActiveClusters(...),
    cudaOccupancyMaxPotentialClusterSize(...);
__HEDDLE_NO_CALLS("this function, which is for several devices") cudaError_t
    cudaLaunchCooperativeKernelMultiDevice(...), cudaDeviceFlushGPUDirectRDMAWrites(...);
__HEDDLE_NO_CALLS("notifications from the device") cudaError_t
    cudaDeviceRegisterAsyncNotification(...), cudaDeviceUnregisterAsyncNotification(...);
__HEDDLE_NO_CALLS("batches of boxes to copy") cudaError_t cudaMemcpy3DBatchAsync(...);
}
#endif
