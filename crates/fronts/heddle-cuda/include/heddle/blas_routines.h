/* cuBLAS's functions on a handle, and its copies. In the families below `L` starts the names for
   the type `T`, whose parts have the type `R`. `I` is the type of sizes, and `W` ends the names. */

#define __FN(name, W, ...) cublasStatus_t name##W(cublasHandle_t, __VA_ARGS__);
#define __V2(name, W, ...)                                                                         \
  __FN(name##_v2, W, __VA_ARGS__)                                                                  \
  cublasStatus_t name##W(cublasHandle_t, __VA_ARGS__) __asm__(#name "_v2" #W);

#define __OP cublasOperation_t
#define __FILL cublasFillMode_t
#define __SIDE cublasSideMode_t
#define __TRIANGLE cublasFillMode_t, cublasOperation_t, cublasDiagType_t
#define __TYPE cudaDataType
/* A vector and its step, or a matrix and its leading dimension; and arrays of such. */
#define __IN(T, I) const T *, I
#define __OUT(T, I) T *, I
#define __INS(T, I) const T *const[], I
#define __OUTS(T, I) T *const[], I
#define __ANY_IN(I) const void *, __TYPE, I
#define __ANY_OUT(I) void *, __TYPE, I

__V2(cublasGetVersion, , int *)
__V2(cublasSetStream, , cudaStream_t)
__V2(cublasGetStream, , cudaStream_t *)
__V2(cublasSetPointerMode, , cublasPointerMode_t)
__V2(cublasGetPointerMode, , cublasPointerMode_t *)
__V2(cublasSetWorkspace, , void *, size_t)
__FN(cublasSetMathMode, , cublasMath_t)
__FN(cublasGetMathMode, , cublasMath_t *)
__FN(cublasSetAtomicsMode, , cublasAtomicsMode_t)
__FN(cublasGetAtomicsMode, , cublasAtomicsMode_t *)
__FN(cublasSetSmCountTarget, , int)
__FN(cublasGetSmCountTarget, , int *)

#define __COPIES(verb, I, W)                                                                       \
  cublasStatus_t cublas##verb##Vector##W(I, I, __IN(void, I), __OUT(void, I));                     \
  cublasStatus_t cublas##verb##Matrix##W(I, I, I, __IN(void, I), __OUT(void, I));                  \
  cublasStatus_t cublas##verb##VectorAsync##W(I, I, __IN(void, I), __OUT(void, I), cudaStream_t);  \
  cublasStatus_t cublas##verb##MatrixAsync##W(I, I, I, __IN(void, I), __OUT(void, I), cudaStream_t);

#define __GEMM(T, I) __OP, __OP, I, I, I, const T *, __IN(T, I), __IN(T, I), const T *, __OUT(T, I)
#define __GEMM_BATCHES(name, T, I, W)                                                              \
  __FN(name##Batched, W, __OP, __OP, I, I, I, const T *, __INS(T, I), __INS(T, I), const T *,      \
       __OUTS(T, I), I)                                                                            \
  __FN(name##StridedBatched, W, __OP, __OP, I, I, I, const T *, __IN(T, I), long long, __IN(T, I), \
       long long, const T *, __OUT(T, I), long long, I)
#define __GEMM_EX(T, I)                                                                            \
  __OP, __OP, I, I, I, const T *, __ANY_IN(I), __ANY_IN(I), const T *, __ANY_OUT(I)

/* `K` starts the names for a symmetric or a Hermitian matrix, whose diagonal has the type `D`. */
#define __MIRRORED(K, T, D, I, W)                                                                  \
  __V2(K##mv, W, __FILL, I, const T *, __IN(T, I), __IN(T, I), const T *, __OUT(T, I))             \
  __V2(K##r, W, __FILL, I, const D *, __IN(T, I), __OUT(T, I))                                     \
  __V2(K##r2, W, __FILL, I, const T *, __IN(T, I), __IN(T, I), __OUT(T, I))                        \
  __V2(K##mm, W, __SIDE, __FILL, I, I, const T *, __IN(T, I), __IN(T, I), const T *, __OUT(T, I))  \
  __V2(K##rk, W, __FILL, __OP, I, I, const D *, __IN(T, I), const D *, __OUT(T, I))                \
  __V2(K##r2k, W, __FILL, __OP, I, I, const T *, __IN(T, I), __IN(T, I), const D *, __OUT(T, I))   \
  __FN(K##rkx, W, __FILL, __OP, I, I, const T *, __IN(T, I), __IN(T, I), const D *, __OUT(T, I))
#define __BAND_AND_PACKED(K, T, D, I, W)                                                           \
  __V2(K##bmv, W, __FILL, I, I, const T *, __IN(T, I), __IN(T, I), const T *, __OUT(T, I))         \
  __V2(K##pmv, W, __FILL, I, const T *, const T *, __IN(T, I), const T *, __OUT(T, I))             \
  __V2(K##pr, W, __FILL, I, const D *, __IN(T, I), T *)                                            \
  __V2(K##pr2, W, __FILL, I, const T *, __IN(T, I), __IN(T, I), T *)
#define __TRIANGULAR(L, verb, T, I, W)                                                             \
  __V2(L##tr##verb, W, __TRIANGLE, I, __IN(T, I), __OUT(T, I))                                     \
  __V2(L##tb##verb, W, __TRIANGLE, I, I, __IN(T, I), __OUT(T, I))                                  \
  __V2(L##tp##verb, W, __TRIANGLE, I, const T *, __OUT(T, I))
#define __TWO_VECTORS(L, suffix, T, I, W)                                                          \
  __V2(L##dot##suffix, W, I, __IN(T, I), __IN(T, I), T *)                                          \
  __V2(L##ger##suffix, W, I, I, const T *, __IN(T, I), __IN(T, I), __OUT(T, I))

/* `X` starts the names that give an index, and `N` those that give a real number. */
#define __ANY_TYPE(L, X, N, T, R, I, W)                                                            \
  __V2(X##amax, W, I, __IN(T, I), I *)                                                             \
  __V2(X##amin, W, I, __IN(T, I), I *)                                                             \
  __V2(N##asum, W, I, __IN(T, I), R *)                                                             \
  __V2(N##nrm2, W, I, __IN(T, I), R *)                                                             \
  __V2(L##axpy, W, I, const T *, __IN(T, I), __OUT(T, I))                                          \
  __V2(L##copy, W, I, __IN(T, I), __OUT(T, I))                                                     \
  __V2(L##rot, W, I, __OUT(T, I), __OUT(T, I), const R *, const T *)                               \
  __V2(L##scal, W, I, const T *, __OUT(T, I))                                                      \
  __V2(L##swap, W, I, __OUT(T, I), __OUT(T, I))                                                    \
  __V2(L##gemv, W, __OP, I, I, const T *, __IN(T, I), __IN(T, I), const T *, __OUT(T, I))          \
  __V2(L##gbmv, W, __OP, I, I, I, I, const T *, __IN(T, I), __IN(T, I), const T *, __OUT(T, I))    \
  __FN(L##gemvBatched, W, __OP, I, I, const T *, __INS(T, I), __INS(T, I), const T *,              \
       __OUTS(T, I), I)                                                                            \
  __FN(L##gemvStridedBatched, W, __OP, I, I, const T *, __IN(T, I), long long, __IN(T, I),         \
       long long, const T *, __OUT(T, I), long long, I)                                            \
  __TRIANGULAR(L, mv, T, I, W)                                                                     \
  __TRIANGULAR(L, sv, T, I, W)                                                                     \
  __MIRRORED(L##sy, T, T, I, W)                                                                    \
  __V2(L##gemm, W, __GEMM(T, I))                                                                   \
  __GEMM_BATCHES(L##gemm, T, I, W)                                                                 \
  __V2(L##trmm, W, __SIDE, __TRIANGLE, I, I, const T *, __IN(T, I), __IN(T, I), __OUT(T, I))       \
  __V2(L##trsm, W, __SIDE, __TRIANGLE, I, I, const T *, __IN(T, I), __OUT(T, I))                   \
  __FN(L##trsmBatched, W, __SIDE, __TRIANGLE, I, I, const T *, __INS(T, I), __OUTS(T, I), I)       \
  __FN(L##geam, W, __OP, __OP, I, I, const T *, __IN(T, I), const T *, __IN(T, I), __OUT(T, I))    \
  __FN(L##dgmm, W, __SIDE, I, I, __IN(T, I), __IN(T, I), __OUT(T, I))
#define __REAL(L, X, T, I, W)                                                                      \
  __ANY_TYPE(L, X, L, T, T, I, W)                                                                  \
  __TWO_VECTORS(L, , T, I, W)                                                                      \
  __BAND_AND_PACKED(L##s, T, T, I, W)                                                              \
  __V2(L##rotm, W, I, __OUT(T, I), __OUT(T, I), const T *)
/* `M` starts the names that take real factors. */
#define __COMPLEX(L, X, N, M, T, R, I, W)                                                          \
  __ANY_TYPE(L, X, N, T, R, I, W)                                                                  \
  __TWO_VECTORS(L, u, T, I, W)                                                                     \
  __TWO_VECTORS(L, c, T, I, W)                                                                     \
  __MIRRORED(L##he, T, R, I, W)                                                                    \
  __BAND_AND_PACKED(L##h, T, R, I, W)                                                              \
  __V2(M##scal, W, I, const R *, __OUT(T, I))                                                      \
  __V2(M##rot, W, I, __OUT(T, I), __OUT(T, I), const R *, const R *)                               \
  __FN(L##gemm3m, W, __GEMM(T, I))

#define __WITH_SIZES(I, W)                                                                         \
  __COPIES(Set, I, W)                                                                              \
  __COPIES(Get, I, W)                                                                              \
  __REAL(cublasS, cublasIs, float, I, W)                                                           \
  __REAL(cublasD, cublasId, double, I, W)                                                          \
  __COMPLEX(cublasC, cublasIc, cublasSc, cublasCs, cuComplex, float, I, W)                         \
  __COMPLEX(cublasZ, cublasIz, cublasDz, cublasZd, cuDoubleComplex, double, I, W)                  \
  __GEMM_BATCHES(cublasCgemm3m, cuComplex, I, W)                                                   \
  __FN(cublasIamaxEx, W, I, __ANY_IN(I), I *)                                                      \
  __FN(cublasIaminEx, W, I, __ANY_IN(I), I *)                                                      \
  __FN(cublasAsumEx, W, I, __ANY_IN(I), void *, __TYPE, __TYPE)                                    \
  __FN(cublasNrm2Ex, W, I, __ANY_IN(I), void *, __TYPE, __TYPE)                                    \
  __FN(cublasAxpyEx, W, I, const void *, __TYPE, __ANY_IN(I), __ANY_OUT(I), __TYPE)                \
  __FN(cublasCopyEx, W, I, __ANY_IN(I), __ANY_OUT(I))                                              \
  __FN(cublasDotEx, W, I, __ANY_IN(I), __ANY_IN(I), void *, __TYPE, __TYPE)                        \
  __FN(cublasDotcEx, W, I, __ANY_IN(I), __ANY_IN(I), void *, __TYPE, __TYPE)                       \
  __FN(cublasRotEx, W, I, __ANY_OUT(I), __ANY_OUT(I), const void *, const void *, __TYPE, __TYPE)  \
  __FN(cublasScalEx, W, I, const void *, __TYPE, __ANY_OUT(I), __TYPE)                             \
  __FN(cublasSwapEx, W, I, __ANY_OUT(I), __ANY_OUT(I))                                             \
  __FN(cublasSgemmEx, W, __GEMM_EX(float, I))                                                      \
  __FN(cublasCgemmEx, W, __GEMM_EX(cuComplex, I))                                                  \
  __FN(cublasGemmEx, W, __GEMM_EX(void, I), cublasComputeType_t, cublasGemmAlgo_t)                 \
  __FN(cublasGemmBatchedEx, W, __OP, __OP, I, I, I, const void *, const void *const[], __TYPE, I,  \
       const void *const[], __TYPE, I, const void *, void *const[], __TYPE, I, I,                  \
       cublasComputeType_t, cublasGemmAlgo_t)                                                      \
  __FN(cublasGemmStridedBatchedEx, W, __OP, __OP, I, I, I, const void *, __ANY_IN(I), long long,   \
       __ANY_IN(I), long long, const void *, __ANY_OUT(I), long long, I, cublasComputeType_t,      \
       cublasGemmAlgo_t)

__WITH_SIZES(int, )
__WITH_SIZES(int64_t, _64)

#ifdef __cplusplus
__FN(cublasHgemm, , __GEMM(__half, int))
__FN(cublasHgemm, _64, __GEMM(__half, int64_t))
__GEMM_BATCHES(cublasHgemm, __half, int, )
__GEMM_BATCHES(cublasHgemm, __half, int64_t, _64)
#endif

#define __ONLY_INT(L, T, R)                                                                        \
  __V2(L##rotg, , T *, T *, R *, T *)                                                              \
  __FN(L##tpttr, , __FILL, int, const T *, __OUT(T, int))                                          \
  __FN(L##trttp, , __FILL, int, __IN(T, int), T *)                                                 \
  __FN(L##getrfBatched, , int, __OUTS(T, int), int *, int *, int)                                  \
  __FN(L##getriBatched, , int, __INS(T, int), const int *, __OUTS(T, int), int *, int)             \
  __FN(L##getrsBatched, , __OP, int, int, __INS(T, int), const int *, __OUTS(T, int), int *, int)  \
  __FN(L##matinvBatched, , int, __INS(T, int), __OUTS(T, int), int *, int)                         \
  __FN(L##geqrfBatched, , int, int, __OUTS(T, int), T *const[], int *, int)                        \
  __FN(L##gelsBatched, , __OP, int, int, int, __OUTS(T, int), __OUTS(T, int), int *, int *, int)

__ONLY_INT(cublasS, float, float)
__ONLY_INT(cublasD, double, double)
__ONLY_INT(cublasC, cuComplex, float)
__ONLY_INT(cublasZ, cuDoubleComplex, double)
__V2(cublasSrotmg, , float *, float *, float *, const float *, float *)
__V2(cublasDrotmg, , double *, double *, double *, const double *, double *)

#undef __FN
#undef __V2
#undef __OP
#undef __FILL
#undef __SIDE
#undef __TRIANGLE
#undef __TYPE
#undef __IN
#undef __OUT
#undef __INS
#undef __OUTS
#undef __ANY_IN
#undef __ANY_OUT
#undef __COPIES
#undef __GEMM
#undef __GEMM_BATCHES
#undef __GEMM_EX
#undef __MIRRORED
#undef __BAND_AND_PACKED
#undef __TRIANGULAR
#undef __TWO_VECTORS
#undef __ANY_TYPE
#undef __REAL
#undef __COMPLEX
#undef __WITH_SIZES
#undef __ONLY_INT
