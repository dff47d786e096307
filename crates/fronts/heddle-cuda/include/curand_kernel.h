/* cuRAND's generators for kernels. They need no library, and work on the host too. */
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_
#pragma GCC system_header

/* Programs count on getting the C library's basics from here. */
#ifndef __CUDACC_RTC__
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cuda.h"
#endif
#include "curand.h"

#ifdef __cplusplus
extern "C++" {
#include "heddle/random/distributions.h"
}
#endif

#endif
