/* The driver API is not supported. Many programs include this header without using it. */
#pragma once

#include <stdint.h>
#include <stdlib.h>

#include "heddle/unsupported.h"

#define CUDA_VERSION 12080

#define __HEDDLE_NO_DRIVER __HEDDLE_WITHOUT("the CUDA driver API")
typedef int CUresult __HEDDLE_NO_DRIVER, CUdevice __HEDDLE_NO_DRIVER, CUcontext __HEDDLE_NO_DRIVER,
    CUmodule __HEDDLE_NO_DRIVER, CUfunction __HEDDLE_NO_DRIVER, CUdeviceptr __HEDDLE_NO_DRIVER,
    CUstream __HEDDLE_NO_DRIVER, CUevent __HEDDLE_NO_DRIVER;
__HEDDLE_NO_DRIVER int cuInit(unsigned), cuDriverGetVersion(int *), cuDeviceGetCount(int *),
    cuMemGetInfo(size_t *, size_t *), cuCtxSynchronize(void);
