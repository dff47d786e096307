// Loads modules of PTX and runs the kernel `check` of each in one block of 64 threads. Each thread
// leaves zero in its word if all was right, and else the number of the check that failed.
#include <cuda.h>

#include <cstdio>
#include <cstdlib>

#define MUST(call)                                                                                 \
  if (CUresult status = call) std::printf("%s: %d\n", #call, status), std::exit(1)

int main(int count, char **files) {
  const int threads = 64;
  CUcontext context;
  CUdeviceptr words;
  MUST(cuInit(0));
  MUST(cuCtxCreate(&context, 0, 0));
  MUST(cuMemAlloc(&words, 4 * threads));
  for (int index = 1; index < count; index++) {
    CUmodule module;
    CUfunction kernel;
    struct { short tag; double weight; } record = {-7, 2.5};
    void *arguments[] = {&words, &record};
    unsigned verdicts[threads];
    MUST(cuModuleLoad(&module, files[index]));
    MUST(cuModuleGetFunction(&kernel, module, "check"));
    MUST(cuMemsetD8(words, 255, sizeof verdicts));
    MUST(cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 4 * threads, nullptr, arguments, nullptr));
    MUST(cuMemcpyDtoH(verdicts, words, sizeof verdicts));
    for (unsigned verdict : verdicts)
      if (verdict) return std::printf("%s: check %u failed\n", files[index], verdict), 1;
  }
}
