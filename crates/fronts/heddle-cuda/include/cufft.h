/* cuFFT. Each array of sizes starts with the slowest axis. */
#ifndef _CUFFT_H_
#define _CUFFT_H_
#pragma GCC system_header

#include "cuComplex.h"
#include "driver_types.h"
#include "library_types.h"

#define CUFFTAPI
#define CUFFT_VER_MAJOR 11
#define CUFFT_VER_MINOR 3
#define CUFFT_VER_PATCH 3
#define CUFFT_VER_BUILD 0
#define CUFFT_VERSION 11303

#define CUFFT_FORWARD -1
#define CUFFT_INVERSE 1
#define CUFFT_PLAN_NULL -1

/* Those of CUDA 12 and of CUDA 13. */
typedef enum cufftResult_t {
  CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_ALLOC_FAILED, CUFFT_INVALID_TYPE, CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR, CUFFT_EXEC_FAILED, CUFFT_SETUP_FAILED, CUFFT_INVALID_SIZE, CUFFT_UNALIGNED_DATA,
  CUFFT_INCOMPLETE_PARAMETER_LIST, CUFFT_INVALID_DEVICE, CUFFT_PARSE_ERROR, CUFFT_NO_WORKSPACE,
  CUFFT_NOT_IMPLEMENTED, CUFFT_LICENSE_ERROR, CUFFT_NOT_SUPPORTED, CUFFT_MISSING_DEPENDENCY,
  CUFFT_NVRTC_FAILURE, CUFFT_NVJITLINK_FAILURE, CUFFT_NVSHMEM_FAILURE
} cufftResult;

typedef enum cufftType_t {
  CUFFT_C2C = 0x29, CUFFT_R2C = 0x2a, CUFFT_C2R = 0x2c, CUFFT_Z2Z = 0x69, CUFFT_D2Z = 0x6a, CUFFT_Z2D = 0x6c
} cufftType;

typedef enum cufftCompatibility_t { CUFFT_COMPATIBILITY_FFTW_PADDING = 1 } cufftCompatibility;
#define CUFFT_COMPATIBILITY_DEFAULT CUFFT_COMPATIBILITY_FFTW_PADDING

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

#ifdef __cplusplus
extern "C" {
#endif

cufftResult cufftGetVersion(int *version);
cufftResult cufftGetProperty(libraryPropertyType type, int *value);

cufftResult cufftCreate(cufftHandle *plan);
cufftResult cufftDestroy(cufftHandle plan);
cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);
cufftResult cufftGetSize(cufftHandle plan, size_t *workSize);
cufftResult cufftSetAutoAllocation(cufftHandle plan, int autoAllocate);
cufftResult cufftSetWorkArea(cufftHandle plan, void *workArea);

/* Each way to describe a transform has four functions, such as cufftPlan1d and cufftMakePlan1d. */
#define __HEDDLE_PLANS(form, ...)                                                                  \
  cufftResult cufftPlan##form(cufftHandle *plan, __VA_ARGS__);                                     \
  cufftResult cufftMakePlan##form(cufftHandle plan, __VA_ARGS__, size_t *workSize);                \
  cufftResult cufftGetSize##form(cufftHandle plan, __VA_ARGS__, size_t *workSize);                 \
  cufftResult cufftEstimate##form(__VA_ARGS__, size_t *workSize);
#define __HEDDLE_MANY(Int)                                                                         \
  int rank, Int *n, Int *inembed, Int istride, Int idist, Int *onembed, Int ostride, Int odist,    \
      cufftType type, Int batch
__HEDDLE_PLANS(1d, int nx, cufftType type, int batch)
__HEDDLE_PLANS(2d, int nx, int ny, cufftType type)
__HEDDLE_PLANS(3d, int nx, int ny, int nz, cufftType type)
__HEDDLE_PLANS(Many, __HEDDLE_MANY(int))
cufftResult cufftMakePlanMany64(cufftHandle plan, __HEDDLE_MANY(long long), size_t *workSize);
cufftResult cufftGetSizeMany64(cufftHandle plan, __HEDDLE_MANY(long long), size_t *workSize);
#undef __HEDDLE_MANY
#undef __HEDDLE_PLANS

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *input, cufftComplex *output, int direction);
cufftResult cufftExecR2C(cufftHandle plan, cufftReal *input, cufftComplex *output);
cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *input, cufftReal *output);
cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *input, cufftDoubleComplex *output, int direction);
cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *input, cufftDoubleComplex *output);
cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *input, cufftDoubleReal *output);

#ifdef __cplusplus
}
#endif
#endif
