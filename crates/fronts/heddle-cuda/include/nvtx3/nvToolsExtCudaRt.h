/* Names that a profiler would show for the runtime API's objects. */
#pragma once
#pragma GCC system_header

#include "../driver_types.h"
#include "nvToolsExt.h"

#define __HEDDLE_NVTX_RUNTIME(form, Char)                                                          \
  NVTX_DECLSPEC void nvtxNameCudaDevice##form(int device, const Char *name) {}                     \
  NVTX_DECLSPEC void nvtxNameCudaStream##form(cudaStream_t stream, const Char *name) {}            \
  NVTX_DECLSPEC void nvtxNameCudaEvent##form(cudaEvent_t event, const Char *name) {}
__HEDDLE_NVTX_TEXT(__HEDDLE_NVTX_RUNTIME)

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
