/* cuFFT's plans by element type. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_
#pragma GCC system_header

#include "cufft.h"
#include "heddle/declarations.h"

#ifdef __cplusplus
extern "C" {
#endif

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, cudaDataType inputtype,
                                long long *onembed, long long ostride, long long odist,
                                cudaDataType outputtype, long long batch, size_t *workSize,
                                cudaDataType executiontype);
cufftResult cufftXtGetSizeMany(cufftHandle plan, int rank, long long *n, long long *inembed,
                               long long istride, long long idist, cudaDataType inputtype,
                               long long *onembed, long long ostride, long long odist,
                               cudaDataType outputtype, long long batch, size_t *workSize,
                               cudaDataType executiontype);
cufftResult cufftXtExec(cufftHandle plan, void *input, void *output, int direction);

#ifdef __cplusplus
}

/* What Heddle lacks is declared so that a use names the cause. */
typedef struct cudaLibXtDesc_t cudaLibXtDesc;
extern "C++" {
__HEDDLE_WITHOUT("cuFFT's callbacks") cufftResult cufftXtSetCallback(...), cufftXtSetJITCallback(...),
    cufftXtClearCallback(...), cufftXtSetCallbackSharedSize(...);
__HEDDLE_WITHOUT("cuFFT on several devices") cufftResult cufftXtSetGPUs(...), cufftXtMalloc(...),
    cufftXtFree(...), cufftXtMemcpy(...), cufftXtSetWorkArea(...), cufftXtExecDescriptor(...),
    cufftXtExecDescriptorC2C(...), cufftXtExecDescriptorR2C(...), cufftXtExecDescriptorC2R(...),
    cufftXtExecDescriptorZ2Z(...), cufftXtExecDescriptorD2Z(...), cufftXtExecDescriptorZ2D(...);
}
#endif
#endif
