//! The documented functions that Heddle lacks.

use super::status::finish_unstarted as finish;
use crate::boundary::absent;

absent! {
    "sharing memory between processes":
        cuIpcGetEventHandle, cuIpcOpenEventHandle, cuIpcGetMemHandle, cuIpcOpenMemHandle,
        cuIpcOpenMemHandle_v2, cuIpcCloseMemHandle, cuMemExportToShareableHandle,
        cuMemImportFromShareableHandle, cuMemGetHandleForAddressRange,
        cuMemPoolExportToShareableHandle, cuMemPoolImportFromShareableHandle,
        cuMemPoolExportPointer, cuMemPoolImportPointer;
    "graphics interoperability":
        cuDeviceGetLuid, cuGraphicsMapResources, cuGraphicsUnmapResources,
        cuGraphicsUnregisterResource, cuGraphicsResourceGetMappedPointer_v2,
        cuGraphicsResourceGetMappedMipmappedArray, cuGraphicsResourceSetMapFlags_v2,
        cuGraphicsSubResourceGetMappedArray, cuGraphicsGLRegisterBuffer, cuGraphicsGLRegisterImage,
        cuGLCtxCreate_v2, cuGLGetDevices_v2, cuGLInit, cuGLMapBufferObject_v2,
        cuGLMapBufferObjectAsync_v2, cuGLRegisterBufferObject, cuGLSetBufferObjectMapFlags,
        cuGLUnmapBufferObject, cuGLUnmapBufferObjectAsync, cuGLUnregisterBufferObject,
        cuGraphicsEGLRegisterImage, cuGraphicsResourceGetMappedEglFrame, cuEventCreateFromEGLSync,
        cuEGLStreamConsumerAcquireFrame, cuEGLStreamConsumerConnect,
        cuEGLStreamConsumerConnectWithFlags, cuEGLStreamConsumerDisconnect,
        cuEGLStreamConsumerReleaseFrame, cuEGLStreamProducerConnect, cuEGLStreamProducerDisconnect,
        cuEGLStreamProducerPresentFrame, cuEGLStreamProducerReturnFrame,
        cuGraphicsVDPAURegisterOutputSurface, cuGraphicsVDPAURegisterVideoSurface,
        cuVDPAUCtxCreate_v2, cuVDPAUGetDevice;
    "external memory and semaphores":
        cuImportExternalMemory, cuExternalMemoryGetMappedBuffer,
        cuExternalMemoryGetMappedMipmappedArray, cuDestroyExternalMemory, cuImportExternalSemaphore,
        cuSignalExternalSemaphoresAsync, cuWaitExternalSemaphoresAsync, cuDestroyExternalSemaphore,
        cuDeviceGetNvSciSyncAttributes, cuGraphAddExternalSemaphoresSignalNode,
        cuGraphAddExternalSemaphoresWaitNode, cuGraphExternalSemaphoresSignalNodeGetParams,
        cuGraphExternalSemaphoresSignalNodeSetParams, cuGraphExternalSemaphoresWaitNodeGetParams,
        cuGraphExternalSemaphoresWaitNodeSetParams,
        cuGraphExecExternalSemaphoresSignalNodeSetParams,
        cuGraphExecExternalSemaphoresWaitNodeSetParams;
    "sparse, deferred or planar arrays":
        cuArrayGetMemoryRequirements, cuArrayGetPlane, cuArrayGetSparseProperties,
        cuMipmappedArrayGetMemoryRequirements, cuMipmappedArrayGetSparseProperties,
        cuMemMapArrayAsync;
    "this function, which is for several devices":
        cuLaunchCooperativeKernelMultiDevice, cuFlushGPUDirectRDMAWrites, cuMulticastAddDevice,
        cuMulticastBindAddr, cuMulticastBindMem, cuMulticastCreate, cuMulticastGetGranularity,
        cuMulticastUnbind;
    "green contexts":
        cuGreenCtxCreate, cuGreenCtxDestroy, cuGreenCtxGetDevResource, cuGreenCtxRecordEvent,
        cuGreenCtxStreamCreate, cuGreenCtxWaitEvent, cuCtxFromGreenCtx, cuCtxGetDevResource,
        cuDeviceGetDevResource, cuDevSmResourceSplitByCount, cuDevResourceGenerateDesc;
    "events of a whole context": cuCtxRecordEvent, cuCtxWaitEvent;
    "texture references outside a module": cuTexRefCreate, cuTexRefDestroy;
    "attaching to a context": cuCtxAttach;
    "clusters": cuOccupancyMaxActiveClusters, cuOccupancyMaxPotentialClusterSize;
    "tensor maps":
        cuTensorMapEncodeIm2col, cuTensorMapEncodeIm2colWide, cuTensorMapEncodeTiled,
        cuTensorMapReplaceAddress;
    "conditional nodes in graphs": cuGraphConditionalHandleCreate;
    "unified function pointers": cuLibraryGetUnifiedFunction;
    "notifications from the device":
        cuDeviceRegisterAsyncNotification, cuDeviceUnregisterAsyncNotification;
    "batches of boxes to copy": cuMemcpy3DBatchAsync;
    "decompression": cuMemBatchDecompressAsync;
    "checkpoints":
        cuCheckpointProcessCheckpoint, cuCheckpointProcessGetRestoreThreadId,
        cuCheckpointProcessGetState, cuCheckpointProcessLock, cuCheckpointProcessRestore,
        cuCheckpointProcessUnlock;
    "core dumps":
        cuCoredumpGetAttribute, cuCoredumpGetAttributeGlobal, cuCoredumpSetAttribute,
        cuCoredumpSetAttributeGlobal;
    "the driver's logs":
        cuLogsCurrent, cuLogsDumpToFile, cuLogsDumpToMemory, cuLogsRegisterCallback,
        cuLogsUnregisterCallback;
    "configuring a profiler": cuProfilerInitialize;
    "the launches of CUDA 3; use cuLaunchKernel":
        cuFuncSetSharedSize, cuParamSetSize, cuParamSeti, cuParamSetf, cuParamSetv,
        cuLaunch, cuLaunchGrid, cuLaunchGridAsync;
    "the private tables that NVIDIA's own libraries need, such as its static runtime":
        cuGetExportTable;
}
