// Complex numbers, copies through a pipeline, and marks for a profiler.
#include <cuComplex.h>
#include <cuda_pipeline.h>
#include <nvtx3/nvToolsExt.h>

#include "check.h"

namespace small_headers {

__global__ void complex_numbers(float one) {
  Verdict verdict;
  auto is = [](cuDoubleComplex z, double real, double imaginary) {
    return fabs(cuCreal(z) - real) < 1e-6 && fabs(cuCimag(z) - imaginary) < 1e-6;
  };
  cuFloatComplex a = make_cuComplex(3 * one, 4), b = make_cuComplex(one, -2);
  REQUIRE(cuCabsf(a) == 5 && is(cuComplexFloatToDouble(cuCmulf(a, b)), 11, -2));
  cuDoubleComplex x = cuComplexFloatToDouble(a), y = cuComplexFloatToDouble(b);
  REQUIRE(is(cuCadd(x, y), 4, 2) && is(cuCsub(x, y), 2, 6) && is(cuConj(x), 3, -4));
  REQUIRE(is(cuCdiv(x, y), -1, 2) && is(cuCfma(x, y, x), 14, 2));
  // The squares of these parts overflow.
  cuFloatComplex huge = make_cuComplex(3e30f * one, 4e30f);
  REQUIRE(is(cuComplexFloatToDouble(cuCdivf(huge, huge)), 1, 0));
}

CASE(complex_arithmetic) {
  complex_numbers<<<1, 1>>>(1);
  PASSED();
}

__global__ void reverse_halves(const uint2 *from, uint2 *to) {
  __shared__ uint2 tile[64];
  tile[threadIdx.x] = make_uint2(7, 7);
  __pipeline_memcpy_async(&tile[threadIdx.x], &from[threadIdx.x], 8, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  to[threadIdx.x] = tile[63 - threadIdx.x];
}

CASE(a_pipeline_copies_and_pads_with_zeros) {
  std::vector<unsigned> words = scrambled(128), want(128);
  for (int i = 0; i < 64; i++) want[2 * i] = words[2 * (63 - i)];
  unsigned *to = zeros<unsigned>(128);
  nvtxRangePushA("copy");
  reverse_halves<<<1, 64>>>((uint2 *)upload(words), (uint2 *)to);
  nvtxRangePop();
  compare("words", to, want);
}

}
