/* A C program that uses cuBLAS, cuBLASLt and NVML, however it is linked. */
#define C 3
#define S 4
#include <complex.h>
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <nvml.h>

int main(void) {
  float values[] = {C, S}, *x, norm = 0;
  cublasHandle_t handle;
  nvmlDevice_t device;
  nvmlMemory_t memory;
  char name[NVML_DEVICE_NAME_BUFFER_SIZE], uuid[NVML_DEVICE_UUID_BUFFER_SIZE];
  unsigned number;
  int major, minor;
  size_t free, total;
  if (cudaMalloc((void **)&x, sizeof values) || cudaMemGetInfo(&free, &total)) return 1;
  if (cublasCreate(&handle) || cublasSetVector(2, 4, values, 1, x, 1)) return 2;
  if (cublasSnrm2(handle, 2, x, 1, &norm) || cublasLtGetVersion() != CUBLAS_VERSION) return 3;

  if (nvmlDeviceGetCount(&number) != NVML_ERROR_UNINITIALIZED || nvmlInit()) return 4;
  if (nvmlDeviceGetCount(&number) || nvmlDeviceGetHandleByIndex(number - 1, &device)) return 5;
  if (nvmlDeviceGetHandleByIndex(number, &device) != NVML_ERROR_INVALID_ARGUMENT) return 6;
  if (nvmlDeviceGetName(device, name, 4) != NVML_ERROR_INSUFFICIENT_SIZE) return 7;
  if (nvmlDeviceGetName(device, name, sizeof name) || nvmlDeviceGetUUID(device, uuid, sizeof uuid)) return 8;
  if (nvmlDeviceGetMemoryInfo(device, &memory) || memory.total != total || memory.free != free) return 9;
  if (nvmlDeviceGetPowerUsage(device, &number) != NVML_ERROR_NOT_SUPPORTED) return 10;
  if (nvmlDeviceGetCudaComputeCapability(device, &major, &minor) || nvmlShutdown()) return 11;
  printf("%g on %s %d.%d %.18s", norm, name, major, minor, uuid);
  return nvmlShutdown() != NVML_ERROR_UNINITIALIZED;
}
