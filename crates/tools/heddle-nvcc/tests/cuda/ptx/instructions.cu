// Instructions that the headers have functions for too, which give the right answers.
#include <cuda_fp8.h>

#include "../cases/texture_tools.h"

namespace {

__global__ void convert_bytes() {
  Verdict verdict;
  // Every tie of either format is among these, and so are its neighbours.
  unsigned high = blockIdx.x * blockDim.x + threadIdx.x;
  for (int nudge = -1; nudge <= 1; nudge++) {
    float x = __uint_as_float((high << 18) + nudge);
    unsigned short a, b;
    asm("cvt.rn.satfinite.e4m3x2.f32 %0, 0f3F800000, %1;" : "=h"(a) : "f"(x));
    asm("cvt.rn.satfinite.e5m2x2.f32 %0, %1, 0f3F800000;" : "=h"(b) : "f"(x));
    REQUIRE(a == (0x3800 | (x == x ? __nv_fp8_e4m3(x).__x : 0x7f)));
    REQUIRE(b == (0x3c | (x == x ? __nv_fp8_e5m2(x).__x : 0x7f) << 8));
  }
  unsigned short pair = high & 255;
  unsigned a, b;
  asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(a) : "h"(pair));
  asm("cvt.rn.f16x2.e5m2x2 %0, %1;" : "=r"(b) : "h"(pair));
  auto bits = [](__half half) { return __hisnan(half) ? 0x7fff : __half_as_ushort(half); };
  REQUIRE(a == bits(__nv_cvt_fp8_to_halfraw(pair, __NV_E4M3)));
  REQUIRE(b == bits(__nv_cvt_fp8_to_halfraw(pair, __NV_E5M2)));
}

// The first channel, where %4 is the object, %5 a layer, and %6 to %8 are x, y and z.
#define FETCH(text, object)                                                                        \
  ({                                                                                               \
    float4 to;                                                                                     \
    asm(text                                                                                       \
        : "=f"(to.x), "=f"(to.y), "=f"(to.z), "=f"(to.w)                                           \
        : "l"(object), "r"(layer), "f"(x), "f"(y), "f"(z));                                        \
    to.x;                                                                                          \
  })
#define TO " {%0, %1, %2, %3}, "

struct Textures {
  cudaTextureObject_t line, plane, layers, volume, cubes, levels;
};

__global__ void fetch(Textures all) {
  Verdict verdict;
  int layer = threadIdx.x % 2;
  auto draw = [](int seed) { return int(scramble(threadIdx.x + seed) % 129) / 16.f - 4; };
  float x = draw(0), y = draw(100), z = draw(200) + 1 / 32.f;
  REQUIRE(FETCH("tex.1d.v4.f32.s32" TO "[%4, {%5}];", all.line) == layer);
  REQUIRE(FETCH("tex.2d.v4.f32.f32" TO "[%4, {%6, %7}];", all.plane) ==
          tex2D<float>(all.plane, x, y));
  REQUIRE(FETCH("tld4.r.2d.v4.f32.f32" TO "[%4, {%6, %7}];", all.plane) ==
          tex2Dgather<float4>(all.plane, x, y).x);
  REQUIRE(FETCH("tex.a2d.v4.f32.f32" TO "[%4, {%5, %6, %7, %7}];", all.layers) ==
          tex2DLayered<float>(all.layers, x, y, layer));
  REQUIRE(FETCH("tex.3d.v4.f32.f32" TO "[%4, {%6, %7, %8, %8}];", all.volume) ==
          tex3D<float>(all.volume, x, y, z));
  REQUIRE(FETCH("tex.acube.v4.f32.f32" TO "[%4, {%5, %6, %7, %8}];", all.cubes) ==
          texCubemapLayered<float>(all.cubes, x, y, z, layer));
  REQUIRE(FETCH("tex.level.2d.v4.f32.f32" TO "[%4, {%6, %7}], %8;", all.levels) ==
          tex2DLod<float>(all.levels, x, y, z));
  REQUIRE(FETCH("tex.grad.2d.v4.f32.f32" TO "[%4, {%6, %7}], {0.25, 0.25}, {0.125, 0.0};",
                all.levels) == tex2DGrad<float>(all.levels, x, y, {0.25f, 0.25f}, {0.125f, 0}));
  int height;
  asm("txq.height.b32 %0, [%1];" : "=r"(height) : "l"(all.plane));
  REQUIRE(height == 3);
}

__global__ void copy_texels(cudaSurfaceObject_t from, cudaSurfaceObject_t to) {
  Verdict verdict;
  int x = 4 * threadIdx.x - 4, y = threadIdx.y - 1;
  unsigned short low, high;
  unsigned clamped;
  asm("suld.b.2d.v2.b16.zero {%0, %1}, [%2, {%3, %4}];"
      : "=h"(low), "=h"(high)
      : "l"(from), "r"(x), "r"(y));
  asm("suld.b.2d.b32.clamp {%0}, [%1, {%2, %3}];" : "=r"(clamped) : "l"(from), "r"(x), "r"(y));
  REQUIRE((low | high << 16) == surf2Dread<unsigned>(from, x, y, cudaBoundaryModeZero));
  REQUIRE(clamped == surf2Dread<unsigned>(from, x, y, cudaBoundaryModeClamp));
  asm("sust.b.2d.b32.zero [%0, {%1, %2}], {%3};" ::"l"(to), "r"(x), "r"(y), "r"(clamped));
}

cudaTextureObject_t filtered(cudaExtent extent, size_t count, unsigned flags = 0) {
  cudaTextureDesc sampling = {};
  sampling.filterMode = cudaFilterModeLinear;
  sampling.normalizedCoords = (flags & cudaArrayCubemap) != 0;
  return texture_of(resource_of(array_of(counting<float>(count), extent, flags)), sampling);
}

cudaTextureObject_t with_levels() {
  cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
  cudaChannelFormatDesc channels = cudaCreateChannelDesc<float>();
  CHECK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &channels, {8, 8, 0}, 4));
  for (int level = 0; level < 4; level++) {
    cudaArray_t array;
    CHECK(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
    fill_array(array, counting<float>(64 >> 2 * level, 100 * level));
  }
  cudaTextureDesc sampling = {};
  sampling.normalizedCoords = 1;
  sampling.mipmapFilterMode = cudaFilterModeLinear;
  sampling.maxMipmapLevelClamp = 3;
  return texture_of(resource, sampling);
}

} // namespace

int main() {
  convert_bytes<<<64, 256>>>();
  PASSED();

  float *line = zeros<float>(2);
  CHECK(cudaMemcpy(line, counting<float>(2).data(), 8, cudaMemcpyHostToDevice));
  fetch<<<1, 256>>>({texture_of(resource_of(line, 2)),
                     filtered({4, 3, 0}, 12, cudaArrayTextureGather),
                     filtered({4, 3, 2}, 24, cudaArrayLayered), filtered({4, 3, 2}, 24),
                     filtered({4, 4, 12}, 192, cudaArrayCubemap | cudaArrayLayered),
                     with_levels()});
  PASSED();

  std::vector<unsigned> texels = scrambled(12);
  cudaArray_t from = array_of(texels, {4, 3, 0}, cudaArraySurfaceLoadStore);
  cudaArray_t to = array_of(counting<unsigned>(12), {4, 3, 0}, cudaArraySurfaceLoadStore);
  copy_texels<<<1, dim3(6, 5)>>>(surface_of(from), surface_of(to));
  PASSED();
  EXPECT(contents<unsigned>(to, 12) == texels);
  return Case::failures != 0;
}
