// What the cases of NVRTC share. Each case is a function, which the command line names.
#pragma once

#define NVRTC_GET_TYPE_NAME 1
#include <cuda.h>
#include <nvrtc.h>

#include <cstdio>
#include <map>
#include <string>
#include <vector>

inline std::map<std::string, void (*)()> cases;
#define CASE(name)                                                                                 \
  static void name();                                                                              \
  static bool added_##name = (cases[#name] = name);                                                \
  static void name()

inline void require(bool holds, const char *file, int line, const std::string &what) {
  if (holds) return;
  printf("%s:%d: %s\n", file, line, what.c_str());
  exit(1);
}
#define EXPECT(...) require(__VA_ARGS__, __FILE__, __LINE__, #__VA_ARGS__)
#define OK(...) EXPECT((__VA_ARGS__) == 0)

using Texts = std::vector<const char *>;

struct Program {
  nvrtcProgram handle = nullptr;

  Program(const std::string &source, Texts names = {}, Texts headers = {}) {
    OK(nvrtcCreateProgram(&handle, source.c_str(), "a \"é\".cu", names.size(), headers.data(),
                          names.data()));
  }
  ~Program() { OK(nvrtcDestroyProgram(&handle)); }

  nvrtcResult compile(Texts options = {}) {
    return nvrtcCompileProgram(handle, options.size(), options.data());
  }

  Program &build(Texts options = {}) {
    nvrtcResult result = compile(options);
    require(result == NVRTC_SUCCESS, __FILE__, __LINE__, log());
    return *this;
  }

  std::string fetch(nvrtcResult size_of(nvrtcProgram, size_t *), nvrtcResult get(nvrtcProgram, char *)) {
    size_t size;
    OK(size_of(handle, &size));
    std::string bytes(size, '?');
    OK(get(handle, bytes.data()));
    return bytes;
  }
  std::string log() { return fetch(nvrtcGetProgramLogSize, nvrtcGetProgramLog).c_str(); }
  std::string ptx() { return fetch(nvrtcGetPTXSize, nvrtcGetPTX); }
  std::string cubin() { return fetch(nvrtcGetCUBINSize, nvrtcGetCUBIN); }
  std::string lto() { return fetch(nvrtcGetLTOIRSize, nvrtcGetLTOIR); }

  const char *lowered(const char *expression) {
    const char *name;
    OK(nvrtcGetLoweredName(handle, expression, &name));
    return name;
  }
};

inline bool has(const std::string &text, const char *part) { return text.find(part) != text.npos; }

inline CUmodule load(const void *image) {
  CUmodule module;
  const char *cause;
  CUresult result = cuModuleLoadData(&module, image);
  OK(cuGetErrorString(result, &cause));
  require(result == CUDA_SUCCESS, __FILE__, __LINE__, cause);
  return module;
}

// Runs a kernel that takes an `int *` on one warp, and gives what it left there.
inline int run(CUmodule module, const char *name = "k") {
  CUfunction kernel;
  CUdeviceptr place;
  int value = 0;
  void *arguments[] = {&place};
  OK(cuModuleGetFunction(&kernel, module, name));
  OK(cuMemAlloc(&place, sizeof value));
  OK(cuMemcpyHtoD(place, &value, sizeof value));
  OK(cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, arguments, nullptr));
  OK(cuMemcpyDtoH(&value, place, sizeof value));
  return value;
}

// A source that ends in a kernel whose first thread stores `value`.
inline std::string storing(const std::string &head, const std::string &value) {
  return head + "\nextern \"C\" __global__ void k(int *p) { int v = " + value +
         "; if (!threadIdx.x) *p = v; }";
}

inline int value_of(const std::string &head, const std::string &value, Texts options = {}) {
  return run(load(Program(storing(head, value)).build(options).ptx().data()));
}
