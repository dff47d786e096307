/* Names that a profiler would show for the driver API's objects. */
#pragma once
#pragma GCC system_header

#include "../cuda.h"
#include "nvToolsExt.h"

#define __HEDDLE_NVTX_DRIVER(form, Char)                                                           \
  NVTX_DECLSPEC void nvtxNameCuDevice##form(int device, const Char *name) {}                       \
  NVTX_DECLSPEC void nvtxNameCuContext##form(struct CUctx_st *context, const Char *name) {}        \
  NVTX_DECLSPEC void nvtxNameCuStream##form(struct CUstream_st *stream, const Char *name) {}       \
  NVTX_DECLSPEC void nvtxNameCuEvent##form(struct CUevent_st *event, const Char *name) {}
__HEDDLE_NVTX_TEXT(__HEDDLE_NVTX_DRIVER)

#define nvtxNameCuDevice nvtxNameCuDeviceA
#define nvtxNameCuContext nvtxNameCuContextA
#define nvtxNameCuStream nvtxNameCuStreamA
#define nvtxNameCuEvent nvtxNameCuEventA
