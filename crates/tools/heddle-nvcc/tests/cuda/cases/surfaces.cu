// Surface objects, and their three boundary modes.
#include "texture_tools.h"

namespace surfaces {

__global__ void use_surfaces(cudaSurfaceObject_t flat, cudaSurfaceObject_t layers) {
  Verdict verdict;
  int x = threadIdx.x - 1, y = threadIdx.y - 1;
  bool is_inside = x >= 0 && x < 4 && y >= 0 && y < 2;
  int nearest = 4 * min(max(y, 0), 1) + min(max(x, 0), 3);
  REQUIRE(surf2Dread<int>(flat, 4 * x, y, cudaBoundaryModeZero) == (is_inside ? 1 + nearest : 0));
  REQUIRE(surf2Dread<int>(flat, 4 * x, y, cudaBoundaryModeClamp) == 1 + nearest);
  int2 pair;
  surf2Dread(&pair, flat, 8, 1);
  REQUIRE(pair.x == 7 && pair.y == 8 && surf1Dread<unsigned char>(flat, 4) == 2);
  surf2DLayeredwrite(short(10 + nearest), layers, 2 * x, y, 1, cudaBoundaryModeZero);
  if (x == 0 && y == 0) surf3Dwrite(short(-1), layers, 100, -5, 7, cudaBoundaryModeClamp);
}

CASE(surfaces_keep_to_their_bounds) {
  cudaArray_t flat = array_of(counting(8, 1), {4, 2}, cudaArraySurfaceLoadStore);
  cudaArray_t layers =
      array_of(std::vector<short>(24), {4, 2, 3}, cudaArraySurfaceLoadStore | cudaArrayLayered);
  use_surfaces<<<1, dim3(6, 4)>>>(surface_of(flat), surface_of(layers));
  PASSED();
  std::vector<short> want(24);
  for (int i = 0; i < 8; i++) want[8 + i] = 10 + i;
  want[16 + 3] = -1;
  EXPECT(contents<short>(layers, 24) == want);

  cudaSurfaceObject_t object;
  cudaResourceDesc linear = resource_of(zeros<int>(4), 4);
  FAILS(cudaCreateSurfaceObject(&object, &linear), cudaErrorInvalidValue);
}

__global__ void write_past(cudaSurfaceObject_t to) { surf1Dwrite(1, to, 4 * threadIdx.x); }

CASE(a_surfaces_trap_sticks) {
  cudaArray_t array = array_of(counting<int>(4), {4}, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t object = surface_of(array);
  write_past<<<1, 4>>>(object);
  CHECK(cudaDeviceSynchronize());
  write_past<<<1, 5>>>(object);
  EXPECT(cudaDeviceSynchronize() != cudaSuccess);
  CHECK(cudaDeviceReset());
  FAILS(cudaFreeArray(array), cudaErrorInvalidResourceHandle);
  FAILS(cudaDestroySurfaceObject(object), cudaErrorInvalidValue);
}

} // namespace surfaces
