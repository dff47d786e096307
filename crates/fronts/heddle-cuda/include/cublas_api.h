/* cuBLAS's types and functions. A plain name such as `cublasSgemm` is bound to its `_v2` symbol. */
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_
#pragma GCC system_header

#include <stddef.h>
#include <stdint.h>

#include "cuComplex.h"
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "driver_types.h"
#include "library_types.h"

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 8
#define CUBLAS_VER_PATCH 3
#define CUBLAS_VER_BUILD 0
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)
#define CUBLASWINAPI
#ifndef CUBLASAPI
#define CUBLASAPI
#endif

typedef enum {
  CUBLAS_STATUS_SUCCESS = 0, CUBLAS_STATUS_NOT_INITIALIZED = 1, CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7, CUBLAS_STATUS_ARCH_MISMATCH = 8, CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13, CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15, CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum {
  CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN = CUBLAS_OP_C, CUBLAS_OP_CONJG
} cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;
typedef enum {
  CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_16F_PEDANTIC = 65, CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC = 69, CUBLAS_COMPUTE_64F = 70, CUBLAS_COMPUTE_64F_PEDANTIC = 71,
  CUBLAS_COMPUTE_32I = 72, CUBLAS_COMPUTE_32I_PEDANTIC = 73, CUBLAS_COMPUTE_32F_FAST_16F = 74,
  CUBLAS_COMPUTE_32F_FAST_16BF = 75, CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

#define __HEDDLE_ALGO(n) CUBLAS_GEMM_ALGO##n = n, CUBLAS_GEMM_ALGO##n##_TENSOR_OP = 100 + n
typedef enum {
  CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99, CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  __HEDDLE_ALGO(0), __HEDDLE_ALGO(1), __HEDDLE_ALGO(2), __HEDDLE_ALGO(3), __HEDDLE_ALGO(4),
  __HEDDLE_ALGO(5), __HEDDLE_ALGO(6), __HEDDLE_ALGO(7), __HEDDLE_ALGO(8), __HEDDLE_ALGO(9),
  __HEDDLE_ALGO(10), __HEDDLE_ALGO(11), __HEDDLE_ALGO(12), __HEDDLE_ALGO(13), __HEDDLE_ALGO(14),
  __HEDDLE_ALGO(15), CUBLAS_GEMM_ALGO16 = 16, CUBLAS_GEMM_ALGO17, CUBLAS_GEMM_ALGO18,
  CUBLAS_GEMM_ALGO19, CUBLAS_GEMM_ALGO20, CUBLAS_GEMM_ALGO21, CUBLAS_GEMM_ALGO22, CUBLAS_GEMM_ALGO23
} cublasGemmAlgo_t;
#undef __HEDDLE_ALGO

typedef cudaDataType cublasDataType_t;
typedef struct cublasContext *cublasHandle_t;

#ifdef __cplusplus
extern "C" {
#endif

const char *cublasGetStatusName(cublasStatus_t);
const char *cublasGetStatusString(cublasStatus_t);
size_t cublasGetCudartVersion(void);
cublasStatus_t cublasGetProperty(libraryPropertyType, int *);
cublasStatus_t cublasLoggerConfigure(int, int, int, const char *);
cublasStatus_t cublasCreate_v2(cublasHandle_t *);
cublasStatus_t cublasCreate(cublasHandle_t *) __asm__("cublasCreate_v2");
cublasStatus_t cublasDestroy_v2(cublasHandle_t);
cublasStatus_t cublasDestroy(cublasHandle_t) __asm__("cublasDestroy_v2");

#include "heddle/blas_routines.h"

#ifdef __cplusplus
}

/* Before CUDA 11 a data type stood for the compute type. The library takes either. */
#define __HEDDLE_OPERANDS(Pointer, Result, stride)                                                 \
  cublasHandle_t __handle, cublasOperation_t __transa, cublasOperation_t __transb, int __m,        \
      int __n, int __k, const void *__alpha, Pointer __a, cudaDataType __a_type, int __lda,        \
      stride(a) Pointer __b, cudaDataType __b_type, int __ldb, stride(b) const void *__beta,       \
      Result __c, cudaDataType __c_type, int __ldc, stride(c)
#define __HEDDLE_PASSED(stride)                                                                    \
  __handle, __transa, __transb, __m, __n, __k, __alpha, __a, __a_type, __lda, stride(a) __b,       \
      __b_type, __ldb, stride(b) __beta, __c, __c_type, __ldc, stride(c)
#define __HEDDLE_NO_STRIDE(x)
#define __HEDDLE_STRIDE(x) __stride_##x,
#define __HEDDLE_TYPED_STRIDE(x) long long __stride_##x,
extern "C++" {
inline cublasStatus_t cublasGemmEx(__HEDDLE_OPERANDS(const void *, void *, __HEDDLE_NO_STRIDE)
                                   cudaDataType __compute, cublasGemmAlgo_t __algo) {
  return cublasGemmEx(__HEDDLE_PASSED(__HEDDLE_NO_STRIDE)(cublasComputeType_t) __compute, __algo);
}
inline cublasStatus_t cublasGemmBatchedEx(
    __HEDDLE_OPERANDS(const void *const *, void *const *, __HEDDLE_NO_STRIDE) int __count,
    cudaDataType __compute, cublasGemmAlgo_t __algo) {
  return cublasGemmBatchedEx(__HEDDLE_PASSED(__HEDDLE_NO_STRIDE) __count,
                             (cublasComputeType_t)__compute, __algo);
}
inline cublasStatus_t cublasGemmStridedBatchedEx(
    __HEDDLE_OPERANDS(const void *, void *, __HEDDLE_TYPED_STRIDE) int __count,
    cudaDataType __compute, cublasGemmAlgo_t __algo) {
  return cublasGemmStridedBatchedEx(__HEDDLE_PASSED(__HEDDLE_STRIDE) __count,
                                    (cublasComputeType_t)__compute, __algo);
}
}
#endif
#endif
