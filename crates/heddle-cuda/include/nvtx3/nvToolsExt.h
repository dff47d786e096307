/* Marks for NVIDIA's profilers. They do what they do when no profiler is attached: nothing. */
#pragma once

#include <stdint.h>

#define NVTX_NO_PUSH_POP_TRACKING (-2)

typedef uint64_t nvtxRangeId_t;

static __inline__ void nvtxMarkA(const char *name) { (void)name; }
static __inline__ int nvtxRangePushA(const char *name) { return (void)name, NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ nvtxRangeId_t nvtxRangeStartA(const char *name) { return (void)name, 0; }
static __inline__ void nvtxRangeEnd(nvtxRangeId_t range) { (void)range; }

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
