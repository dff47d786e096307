// The part of the driver API that libraries call, which shares its state with the runtime API.
#include <cuda.h>
#include <dlfcn.h>

#include <cstring>

#include "check.h"

#define DRIVER(call) CHECK(cudaError_t(call))

namespace driver_api {

CASE(the_driver_has_the_runtimes_context) {
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  CUcontext of_stream, current, primary;
  CUdevice device = -1;
  DRIVER(cuStreamGetCtx(stream, &of_stream));
  DRIVER(cuDevicePrimaryCtxRetain(&primary, 0));
  DRIVER(cuCtxPopCurrent(&current));
  EXPECT(primary && of_stream == primary && current == primary);
  EXPECT(cuCtxGetDevice(&device) == CUDA_ERROR_INVALID_CONTEXT);
  DRIVER(cuCtxPushCurrent(primary));
  DRIVER(cuCtxGetDevice(&device));
  DRIVER(cuDevicePrimaryCtxRelease(device));
  DRIVER(cuStreamDestroy(stream));
  EXPECT(cuStreamQuery(stream) == CUDA_ERROR_INVALID_HANDLE);
  CHECK(cudaGetLastError());
}

CASE(driver_functions_are_found_by_name) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW), *found;
  EXPECT(library);
  auto find = (decltype(cuGetProcAddress) *)dlsym(library, "cuGetProcAddress_v2");
  CUdriverProcAddressQueryResult status;
  DRIVER(find("cuMemAlloc", &found, 12000, 0, &status));
  CUdeviceptr pointer;
  CHECK(cudaSetDevice(0));
  DRIVER(((decltype(cuMemAlloc) *)found)(&pointer, 8));
  DRIVER(cuMemsetD16Async(pointer, 0x0102, 4, 0));
  compare("words", (int *)pointer, {0x01020102, 0x01020102});

  CUmemorytype type;
  size_t size;
  CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  void *values[] = {&type, &size};
  DRIVER(cuPointerGetAttributes(2, attributes, values, pointer + 4));
  EXPECT(type == CU_MEMORYTYPE_DEVICE && size == 8);
  CHECK(cudaFree((void *)pointer));
  EXPECT(cuPointerGetAttribute(&type, attributes[0], pointer) == CUDA_ERROR_INVALID_VALUE);

  void *old_form, *new_form;
  CHECK(cudaGetDriverEntryPointByVersion("cuStreamGetCtx", &old_form, 12000, 0));
  CHECK(cudaGetDriverEntryPoint("cuStreamGetCtx", &new_form, 0));
  EXPECT(old_form && new_form && old_form != new_form);
  DRIVER(find("cuNothing", &found, 12000, 0, &status));
  EXPECT(!found && status == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
}

extern "C" __global__ void add_mixed(char small, double *sum, short2 pair) {
  *sum += small + pair.y;
}

CASE(the_driver_launches_the_runtimes_kernels) {
  struct { char small; double *sum; short2 pair; } packed = {1, zeros<double>(1), {0, 20}};
  CUfunction function;
  const char *name;
  CHECK(cudaGetFuncBySymbol(&function, (void *)add_mixed));
  DRIVER(cuKernelGetName(&name, (CUkernel)function));
  EXPECT(!strcmp(name, "add_mixed"));
  size_t size = sizeof packed;
  void *arguments[] = {&packed.small, &packed.sum, &packed.pair};
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, 0};
  DRIVER(cuFuncSetBlockShape(function, 1, 1, 1));
  EXPECT(cuFuncSetBlockShape(function, 1, 0, 1) == CUDA_ERROR_INVALID_VALUE);
  DRIVER(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr));
  DRIVER(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, extra));
  EXPECT(cuLaunchKernel(function, 0, 1, 1, 1, 1, 1, 0, 0, arguments, 0) == CUDA_ERROR_INVALID_VALUE);
  compare("sum", packed.sum, {42.0});
}

}
