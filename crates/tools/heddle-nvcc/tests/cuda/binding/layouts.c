/* The structs are laid out as in CUDA 12.8, and the library's table of fields agrees. */
#include <cuda.h>
#include <cuda_runtime.h>

#define SIZE(type, bytes) _Static_assert(sizeof(type) == bytes, #type)
#define AT(type, field, offset) _Static_assert(offsetof(type, field) == offset, #field)

SIZE(cudaDeviceProp, 1032);
AT(cudaDeviceProp, totalGlobalMem, 288);
AT(cudaDeviceProp, major, 360);
AT(cudaDeviceProp, multiProcessorCount, 388);
SIZE(cudaFuncAttributes, 144);
SIZE(cudaPointerAttributes, 24);
SIZE(cudaMemcpy3DParms, 160);
SIZE(cudaMemPoolProps, 88);
SIZE(cudaLaunchAttribute, 72);
SIZE(cudaLaunchConfig_t, 56);
SIZE(cudaKernelNodeParams, 56);
SIZE(cudaMemsetParams, 40);
SIZE(cudaMemAllocNodeParams, 120);
SIZE(cudaGraphNodeParams, 256);
AT(cudaGraphNodeParams, memcpy.copyParams, 32);
SIZE(cudaGraphInstantiateParams, 32);
SIZE(cudaGraphExecUpdateResultInfo, 24);
SIZE(cudaChannelFormatDesc, 20);
SIZE(cudaResourceDesc, 64);
SIZE(cudaTextureDesc, 72);
SIZE(cudaResourceViewDesc, 48);
SIZE(textureReference, 124);
SIZE(CUDA_ARRAY3D_DESCRIPTOR, 40);
SIZE(CUDA_RESOURCE_DESC, 144);
SIZE(CUDA_RESOURCE_VIEW_DESC, 112);
SIZE(CUDA_TEXTURE_DESC, 104);
SIZE(CUDA_MEMCPY2D, 128);
SIZE(CUDA_MEMCPY3D, 200);
SIZE(CUlaunchAttribute, 72);
SIZE(CUlaunchConfig, 56);
SIZE(CUmemPoolProps, 88);
SIZE(CUDA_KERNEL_NODE_PARAMS, 72);
SIZE(CUgraphNodeParams, 256);
AT(CUgraphNodeParams, memcpy.copyParams, 32);
SIZE(CUDA_MEM_ALLOC_NODE_PARAMS, 120);
SIZE(CUDA_BATCH_MEM_OP_NODE_PARAMS, 32);
SIZE(CUstreamBatchMemOpParams, 48);
AT(CUstreamBatchMemOpParams, waitValue.flags, 24);
SIZE(CUmemAllocationProp, 32);
SIZE(CUmemcpyAttributes, 24);
SIZE(CUdevprop, 56);
SIZE(cudaMemcpy3DPeerParms, 168);
SIZE(CUtensorMap, 128);

#define X(attribute, offset, field) AT(cudaDeviceProp, field, offset);
#include "../../../../../fronts/heddle-cuda/src/runtime/properties.def"
