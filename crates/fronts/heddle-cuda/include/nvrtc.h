/* NVRTC: compiles CUDA C++ at run time. */
#ifndef __NVRTC_H__
#define __NVRTC_H__
#pragma GCC system_header

#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma push_macro("X")
#undef X
#define X(name, code) name = code,
typedef enum nvrtcResult {
#include "heddle/nvrtc/errors.def"
} nvrtcResult;
#undef X
#pragma pop_macro("X")

typedef struct _nvrtcProgram *nvrtcProgram;

#pragma GCC visibility push(default)

const char *nvrtcGetErrorString(nvrtcResult result);
nvrtcResult nvrtcVersion(int *major, int *minor);
nvrtcResult nvrtcGetNumSupportedArchs(int *count);
nvrtcResult nvrtcGetSupportedArchs(int *architectures);

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int headerCount, const char *const *headers,
                               const char *const *headerNames);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program);
nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression);
nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*cancels)(void *, void *),
                                 void *payload);
nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int optionCount, const char *const *options);
nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name);

/* Each of these forms holds Heddle's container. The size of a text counts its NUL. */
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *text);
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *bytes);
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char *bytes);
nvrtcResult nvrtcGetNVVMSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetNVVM(nvrtcProgram program, char *bytes);

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *text);

/* Heddle makes no OptiX IR and no precompiled header, so these sizes are zero. */
nvrtcResult nvrtcGetOptiXIRSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetOptiXIR(nvrtcProgram program, char *bytes);
nvrtcResult nvrtcGetPCHHeapSizeRequired(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program);
nvrtcResult nvrtcGetPCHHeapSize(size_t *size);
nvrtcResult nvrtcSetPCHHeapSize(size_t size);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#if defined(NVRTC_GET_TYPE_NAME) && NVRTC_GET_TYPE_NAME
#include <cxxabi.h>
#include <string>
#include <typeinfo>

inline nvrtcResult nvrtcGetTypeName(const std::type_info &type, std::string *result) {
  char *name = abi::__cxa_demangle(type.name(), 0, 0, 0);
  if (!name) return NVRTC_ERROR_INTERNAL_ERROR;
  *result = name;
  free(name);
  return NVRTC_SUCCESS;
}

/* typeid drops qualifiers and references, but not within a template's argument. */
template <class T> struct __heddle_named {};
template <class T> nvrtcResult nvrtcGetTypeName(std::string *result) {
  nvrtcResult status = nvrtcGetTypeName(typeid(__heddle_named<T>), result);
  if (status != NVRTC_SUCCESS) return status;
  size_t start = result->find('<') + 1, end = result->find_last_not_of(' ', result->size() - 2);
  *result = result->substr(start, end + 1 - start);
  return status;
}
#endif

#endif
