/* The ways into the parts of CUDA that Heddle lacks, declared so that a use names the cause. */
#pragma once

#if defined(__clang__) || __GNUC__ >= 12
#define __HEDDLE_WITHOUT(what) __attribute__((unavailable("Heddle does not support " what)))
#else
#define __HEDDLE_WITHOUT(what) __attribute__((deprecated("Heddle does not support " what)))
#endif

#ifdef __cplusplus
#define __HEDDLE_NO_TEXTURES __HEDDLE_WITHOUT("textures, surfaces or CUDA arrays")
#define __HEDDLE_NO_GRAPHS __HEDDLE_WITHOUT("CUDA graphs")

struct __heddle_absent {};
__HEDDLE_NO_TEXTURES typedef __heddle_absent cudaArray, cudaArray_t, cudaMipmappedArray_t,
    cudaTextureObject_t, cudaSurfaceObject_t, cudaChannelFormatDesc, cudaResourceDesc,
    cudaTextureDesc;
__HEDDLE_NO_TEXTURES int cudaMallocArray(...), cudaMalloc3DArray(...), cudaBindTexture(...),
    cudaBindTexture2D(...), cudaBindTextureToArray(...), cudaCreateTextureObject(...),
    cudaCreateSurfaceObject(...), cudaCreateChannelDesc(...);
/* `texture` is also a common name for variables and types, so only its users are declared. */
#define __HEDDLE_FETCH(name) template <class = void> __HEDDLE_NO_TEXTURES int name(...);
#if __cplusplus >= 201103L
__HEDDLE_FETCH(tex1Dfetch) __HEDDLE_FETCH(tex1D) __HEDDLE_FETCH(tex2D) __HEDDLE_FETCH(tex3D)
__HEDDLE_FETCH(surf2Dread) __HEDDLE_FETCH(surf2Dwrite)
#endif

__HEDDLE_NO_GRAPHS typedef __heddle_absent cudaGraph_t, cudaGraphExec_t, cudaGraphNode_t;
__HEDDLE_NO_GRAPHS int cudaGraphCreate(...), cudaStreamBeginCapture(...), cudaStreamEndCapture(...),
    cudaGraphInstantiate(...), cudaGraphLaunch(...);

__HEDDLE_WITHOUT("sharing memory between processes") typedef __heddle_absent cudaIpcMemHandle_t,
    cudaIpcEventHandle_t;
__HEDDLE_WITHOUT("graphics interoperability") typedef __heddle_absent cudaGraphicsResource_t;
#endif
