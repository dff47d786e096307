#include <cuda.h>
#include <cuda_runtime.h>
#include <nvJitLink.h>
#include <stdio.h>
#include <string.h>

#define EXPECT(...)                                                                                \
  ((__VA_ARGS__) ? (void)0 : (printf("%s:%d: %s\n", __FILE__, __LINE__, #__VA_ARGS__), exit(1)))
#define GIVES(call, error) expect_status(__FILE__, __LINE__, call, CUDA_ERROR_##error)
#define OK(call) expect_status(__FILE__, __LINE__, call, 0)

static const char *described(int status) {
  const char *text;
  cuGetErrorString(status, &text);
  return text ? text : "";
}

static void expect_status(const char *file, int line, int got, int want) {
  if (got != want) printf("%s:%d: got %d (%s)\n", file, line, got, described(got)), exit(1);
}

static void (*run)(void);
#define CASE(name)                                                                                 \
  static void name(void);                                                                          \
  __attribute__((constructor)) static void offer_##name(int count, char **arguments) {             \
    if (!strcmp(arguments[1], #name)) run = name;                                                  \
  }                                                                                                \
  static void name(void)

static CUcontext new_context(void) {
  CUcontext context;
  OK(cuCtxCreate(&context, 0, 0));
  return context;
}

static CUmodule kernels(void) {
  CUmodule module;
  OK(cuModuleLoad(&module, "kernels.cubin"));
  return module;
}

static CUfunction function_of(CUmodule module, const char *name) {
  CUfunction function;
  OK(cuModuleGetFunction(&function, module, name));
  return function;
}

static CUdeviceptr four_zeros(void) {
  CUdeviceptr values;
  OK(cuMemAlloc(&values, 16));
  OK(cuMemsetD32(values, 0, 4));
  return values;
}

static CUresult launch(CUfunction function, CUstream stream, CUdeviceptr values, int step) {
  return cuLaunchKernel(function, 1, 1, 1, 4, 1, 1, 0, stream, (void *[]){&values, &step}, NULL);
}

static int word_at(CUdeviceptr address) {
  int word;
  OK(cuMemcpyDtoH(&word, address, sizeof word));
  return word;
}

static size_t read_file(const char *name, char (*bytes)[1 << 20]) {
  return fread(*bytes, 1, sizeof *bytes, fopen(name, "rb"));
}
