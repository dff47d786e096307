/* Marks the part of a run that a GPU's profiler should record. Without one, these do nothing. */
#pragma once

#include "driver_types.h"

static __inline__ cudaError_t cudaProfilerStart(void) { return cudaSuccess; }
static __inline__ cudaError_t cudaProfilerStop(void) { return cudaSuccess; }
