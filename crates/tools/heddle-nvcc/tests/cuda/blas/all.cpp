#include "harness.h"

#include "factorizations.h"
#include "handles.h"
#include "level1.h"
#include "level2.h"
#include "level3.h"
#include "lt.h"

int main() {
  OK(cublasCreate(&handle));
  OK(cudaStreamCreate(&stream));
  OK(cublasSetStream(handle, stream));
  EACH(mode, CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE) for (auto run : cases) {
    captured = mode == CUBLAS_POINTER_MODE_DEVICE, type = CUDA_R_32F;
    OK(cublasSetPointerMode(handle, mode));
    run();
    for (void *allocation : allocations) OK(cudaFree(allocation));
    allocations.clear(), after_capture.clear();
  }
  OK(cublasDestroy(handle));
  printf("%zu cases\n", cases.size());
}
