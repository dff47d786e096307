//! The documented functions that Heddle lacks. The headers refuse a call of one at build time.

use super::status::finish;
use crate::boundary::absent;

absent! {
    "sharing memory between processes":
        cudaIpcGetEventHandle, cudaIpcOpenEventHandle, cudaIpcGetMemHandle, cudaIpcOpenMemHandle,
        cudaIpcCloseMemHandle, cudaMemPoolExportToShareableHandle,
        cudaMemPoolImportFromShareableHandle, cudaMemPoolExportPointer, cudaMemPoolImportPointer;
    "graphics interoperability":
        cudaGraphicsMapResources, cudaGraphicsUnmapResources, cudaGraphicsUnregisterResource,
        cudaGraphicsResourceGetMappedPointer, cudaGraphicsResourceGetMappedMipmappedArray,
        cudaGraphicsResourceSetMapFlags, cudaGraphicsSubResourceGetMappedArray, cudaGLGetDevices,
        cudaGraphicsGLRegisterBuffer, cudaGraphicsGLRegisterImage, cudaGraphicsEGLRegisterImage,
        cudaGraphicsResourceGetMappedEglFrame, cudaEventCreateFromEGLSync,
        cudaEGLStreamConsumerAcquireFrame, cudaEGLStreamConsumerConnect,
        cudaEGLStreamConsumerConnectWithFlags, cudaEGLStreamConsumerDisconnect,
        cudaEGLStreamConsumerReleaseFrame, cudaEGLStreamProducerConnect,
        cudaEGLStreamProducerDisconnect, cudaEGLStreamProducerPresentFrame,
        cudaEGLStreamProducerReturnFrame, cudaGraphicsVDPAURegisterOutputSurface,
        cudaGraphicsVDPAURegisterVideoSurface, cudaVDPAUGetDevice, cudaVDPAUSetVDPAUDevice;
    "external memory and semaphores":
        cudaImportExternalMemory, cudaExternalMemoryGetMappedBuffer,
        cudaExternalMemoryGetMappedMipmappedArray, cudaDestroyExternalMemory,
        cudaImportExternalSemaphore, cudaSignalExternalSemaphoresAsync,
        cudaSignalExternalSemaphoresAsync_v2, cudaWaitExternalSemaphoresAsync,
        cudaWaitExternalSemaphoresAsync_v2, cudaDestroyExternalSemaphore,
        cudaDeviceGetNvSciSyncAttributes, cudaGraphAddExternalSemaphoresSignalNode,
        cudaGraphAddExternalSemaphoresWaitNode, cudaGraphExternalSemaphoresSignalNodeGetParams,
        cudaGraphExternalSemaphoresSignalNodeSetParams,
        cudaGraphExternalSemaphoresWaitNodeGetParams, cudaGraphExternalSemaphoresWaitNodeSetParams,
        cudaGraphExecExternalSemaphoresSignalNodeSetParams,
        cudaGraphExecExternalSemaphoresWaitNodeSetParams;
    "sparse, deferred or planar arrays":
        cudaArrayGetMemoryRequirements, cudaArrayGetPlane, cudaArrayGetSparseProperties,
        cudaMipmappedArrayGetMemoryRequirements, cudaMipmappedArrayGetSparseProperties;
    "this function, which is for several devices":
        cudaLaunchCooperativeKernelMultiDevice, cudaDeviceFlushGPUDirectRDMAWrites;
    "clusters": cudaOccupancyMaxActiveClusters, cudaOccupancyMaxPotentialClusterSize;
    "conditional nodes in graphs": cudaGraphConditionalHandleCreate;
    "unified function pointers": cudaLibraryGetUnifiedFunction;
    "notifications from the device":
        cudaDeviceRegisterAsyncNotification, cudaDeviceUnregisterAsyncNotification;
    "batches of boxes to copy": cudaMemcpy3DBatchAsync;
    "the private tables that NVIDIA's own libraries need": cudaGetExportTable;
}
