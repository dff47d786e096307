// Texture objects against the rules in the appendix "Texture Fetching" of CUDA's programming guide.
#include <cmath>
#include <cstring>

#include "gate.h"
#include "texture_tools.h"

namespace textures {

// Sampling as the guide states it. The cases use values for which all of this is exact in floats.
struct Model {
  std::vector<float> texels;
  int size[3], axes;
  cudaTextureDesc sampling;

  double texel(int x, int y, int z) const {
    int at[] = {x, y, z};
    for (int axis = 0; axis < 3; axis++) {
      int &i = at[axis], n = size[axis];
      auto mode = sampling.addressMode[axis];
      if (mode == cudaAddressModeBorder && (i < 0 || i >= n)) return sampling.borderColor[0];
      if (mode == cudaAddressModeWrap && sampling.normalizedCoords) i = (i % n + n) % n;
      if (mode == cudaAddressModeMirror && sampling.normalizedCoords) {
        i = (i % (2 * n) + 2 * n) % (2 * n);
        i = i < n ? i : 2 * n - 1 - i;
      }
      i = i < 0 ? 0 : i >= n ? n - 1 : i;
    }
    return texels[(at[2] * size[1] + at[1]) * size[0] + at[0]];
  }

  float sample(float3 point) const {
    double at[] = {point.x, point.y, point.z}, share[3] = {}, sum = 0;
    int first[3] = {};
    for (int axis = 0; axis < axes; axis++) {
      double x = at[axis] * (sampling.normalizedCoords ? size[axis] : 1);
      if (sampling.filterMode == cudaFilterModeLinear) x = std::round((x - 0.5) * 256) / 256;
      else x = std::floor(x);
      first[axis] = std::floor(x), share[axis] = x - first[axis];
    }
    for (int corner = 0; corner < 8; corner++) {
      double weight = 1;
      for (int axis = 0; axis < 3; axis++)
        weight *= corner >> axis & 1 ? share[axis] : 1 - share[axis];
      if (weight)
        sum +=
            weight * texel(first[0] + corner % 2, first[1] + corner / 2 % 2, first[2] + corner / 4);
    }
    return sum;
  }
};

template <int axes> __global__ void sample(cudaTextureObject_t from, const float3 *at, float *to) {
  auto [x, y, z] = at[threadIdx.x];
  if (axes == 1) to[threadIdx.x] = tex1D<float>(from, x);
  if (axes == 2) tex2D(&to[threadIdx.x], from, x, y);
  if (axes == 3) to[threadIdx.x] = tex3D<float>(from, x, y, z);
}

template <int axes> void agrees_with_model(cudaTextureDesc sampling, bool normalized) {
  sampling.normalizedCoords = normalized;
  sampling.borderColor[0] = 20;
  Model model = {{}, {8, axes > 1 ? 4 : 1, axes > 2 ? 2 : 1}, axes, sampling};
  for (int i = 0; i < model.size[0] * model.size[1] * model.size[2]; i++)
    model.texels.push_back(scramble(i) % 16);
  // Steps of 1/1024 show how weights are rounded. None is a tie, or lies between two texels.
  auto coordinate = [&](int axis, unsigned bits) {
    float texels =
        (int(bits % (24 * 256)) - 8 * 256) / 256.0f + (bits >> 20 & 1 ? 1 : -1) / 1024.0f;
    if (axis == 2) texels = std::floor(texels) / 2 + 0.25f;
    return normalized ? texels / model.size[axis] : texels / 2 + 1 / 4096.0f;
  };
  std::vector<float3> points;
  std::vector<float> want;
  for (int i = 0; i < 512; i++) {
    points.push_back({coordinate(0, scramble(i)), coordinate(1, scramble(i + 512)),
                      coordinate(2, scramble(i + 1024))});
    want.push_back(model.sample(points.back()));
  }
  cudaArray_t array = array_of(model.texels, {8, axes > 1 ? 4u : 0, axes > 2 ? 2u : 0});
  cudaTextureObject_t object = texture_of(resource_of(array), sampling);
  float *got = zeros<float>(512);
  sample<axes><<<1, 512>>>(object, upload(points), got);
  compare("sample", got, want);
  CHECK(cudaDestroyTextureObject(object));
  CHECK(cudaFreeArray(array));
}

CASE(textures_address_and_filter) {
  auto wrap = cudaAddressModeWrap, clamp = cudaAddressModeClamp, mirror = cudaAddressModeMirror,
       border = cudaAddressModeBorder;
  agrees_with_model<1>({{wrap}, cudaFilterModeLinear}, true);
  agrees_with_model<2>({{wrap, border}, cudaFilterModeLinear}, true);
  agrees_with_model<2>({{mirror, wrap}, cudaFilterModePoint}, true);
  agrees_with_model<2>({{border, wrap}, cudaFilterModeLinear}, false);
  agrees_with_model<3>({{mirror, clamp, wrap}, cudaFilterModeLinear}, true);
}

struct Formats {
  cudaTextureObject_t bytes, unorm, snorm, halves, pitched, empty;
};
__constant__ cudaTextureObject_t in_constant;

__global__ void read_formats(Formats of, const cudaTextureObject_t *in_memory) {
  Verdict verdict;
  int i = threadIdx.x - 2;
  bool is_inside = i >= 0 && i < 3;
  char4 bytes = tex1Dfetch<char4>(of.bytes, i);
  REQUIRE(bytes.x == (is_inside ? -i : 0) && bytes.w == (is_inside ? -128 : 0));
  REQUIRE(tex1Dfetch<float2>(of.unorm, i).y == (is_inside ? i / 65535.0f : 0));
  REQUIRE(tex1Dfetch<float4>(of.snorm, 2).x == -2 / 127.0f &&
          tex1Dfetch<float4>(of.snorm, 2).w == -1);
  REQUIRE(tex1D<float>(of.halves, 1) == -0.25f);
  REQUIRE(tex2D<unsigned>(of.pitched, 9, 1) == 8 + 4 && tex1Dfetch<float4>(of.empty, i).w == 0);
  REQUIRE(tex2D<unsigned>(in_constant, 1, 2) == 17 && tex2D<uint1>(*in_memory, 2, 1).x == 10);
}

CASE(textures_convert_formats) {
  cudaTextureDesc normalized = {}, linear = {};
  normalized.readMode = cudaReadModeNormalizedFloat;
  linear.filterMode = cudaFilterModeLinear;
  char4 *bytes = upload<char4>({{0, 0, 0, -128}, {-1, 0, 0, -128}, {-2, 0, 0, -128}, {9, 9, 9, 9}});
  ushort2 *shorts = upload<ushort2>({{7, 0}, {7, 1}, {7, 2}});
  cudaArray_t halves =
      array_of<unsigned short>({0x3c00, 0xbe00}, {2}, 0, cudaCreateChannelDescHalf());
  cudaResourceDesc pitched = {cudaResourceTypePitch2D};
  pitched.res.pitch2D = {upload(counting<unsigned>(24)), cudaCreateChannelDesc<unsigned>(), 5, 3,
                         32};
  // The second texture claims more than its memory has.
  Formats formats = {texture_of(resource_of(bytes, 3)),
                     texture_of(resource_of(shorts, 1000), normalized),
                     texture_of(resource_of(bytes, 3), normalized),
                     texture_of(resource_of(halves), linear),
                     texture_of(pitched),
                     texture_of(resource_of((float4 *)bytes, 0))};
  CHECK(cudaMemcpyToSymbol(in_constant, &formats.pitched, sizeof in_constant));
  read_formats<<<1, 8>>>(formats, upload<cudaTextureObject_t>({formats.pitched}));
  PASSED();
}

__global__ void read_shapes(cudaTextureObject_t flat, cudaTextureObject_t rows,
                            cudaTextureObject_t layers, cudaTextureObject_t view,
                            cudaTextureObject_t cubes) {
  Verdict verdict;
  int i = threadIdx.x, layer = min(max(i - 1, 0), 2);
  uchar4 four = tex2Dgather<uchar4>(flat, 1.75f, 1.25f, i % 2);
  int base = 100 * (i % 2);
  REQUIRE(four.x == base + 4 && four.y == base + 5 && four.z == base + 2 && four.w == base + 1);
  REQUIRE(tex1DLayered<int>(rows, 2.5f, i - 1) == 4 * layer + 2);
  REQUIRE(tex2DLayered<int>(layers, 1, 1, i - 1) == 4 * layer + 3);
  REQUIRE(tex2DLayered<float>(view, 1, 0, i) == __int_as_float(4 * min(i + 1, 2) + 1));

  // For each face, the direction whose s is 0.5 and whose t is -0.5: the second column of row 0.
  const float3 to[] = {{2, 1, -1}, {-2, 1, 1}, {1, 2, -1}, {1, -2, 1}, {1, 1, 2}, {-1, 1, -2}};
  auto [x, y, z] = to[i];
  REQUIRE(texCubemap<int>(cubes, x, y, z) == 4 * i + 1);
  REQUIRE(texCubemapLayered<int>(cubes, x, y, z, 7) == 24 + 4 * i + 1);
}

CASE(textures_have_layers_faces_and_gathers) {
  std::vector<uchar2> pairs;
  for (unsigned char i = 0; i < 9; i++) pairs.push_back({i, (unsigned char)(100 + i)});
  cudaArray_t flat = array_of(pairs, {3, 3}, cudaArrayTextureGather);
  cudaArray_t rows = array_of(counting<int>(12), {4, 0, 3}, cudaArrayLayered);
  cudaArray_t layers = array_of(counting<int>(12), {2, 2, 3}, cudaArrayLayered);
  cudaArray_t cubes = array_of(counting<int>(48), {2, 2, 12}, cudaArrayLayered | cudaArrayCubemap);
  cudaResourceViewDesc view = {cudaResViewFormatFloat1, 2, 2, 3, 0, 0, 1, 2};
  read_shapes<<<1, 6>>>(texture_of(resource_of(flat)), texture_of(resource_of(rows)),
                        texture_of(resource_of(layers)), texture_of(resource_of(layers), {}, &view),
                        texture_of(resource_of(cubes)));
  PASSED();
}

// Level n holds 100 * n, plus the number of the texel.
cudaResourceDesc numbered_mipmap(cudaExtent extent, unsigned flags) {
  cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
  cudaChannelFormatDesc channels = cudaCreateChannelDesc<float>();
  CHECK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &channels, extent, 99, flags));
  cudaArray_t array;
  for (int level = 0; level < 4; level++) {
    CHECK(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
    fill_array(array, counting<float>(8 * 8 * 6, 100 * level));
  }
  FAILS(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, 4), cudaErrorInvalidValue);
  return resource;
}

__global__ void read_levels(cudaTextureObject_t nearest, cudaTextureObject_t blended,
                            cudaTextureObject_t cube) {
  Verdict verdict;
  int i = threadIdx.x;
  const float last_texels[] = {31, 107, 201, 300, 300};
  REQUIRE(tex2DLod<float>(nearest, 0.99f, 0.99f, i - 0.4f) == last_texels[i]);
  REQUIRE(tex2DGrad<float>(nearest, 0, 0, {1 / 8.0f, 0}, {0, (1 << i) / 4.0f}) == 100 * min(i, 3));
  // The bias is 0.25, and the levels are kept from 0.5 to 2.5.
  const float blends[] = {50, 125, 225, 250, 250};
  REQUIRE(tex2DLod<float>(blended, 0, 0, i + 0.001f) == blends[i]);
  float4 along = {0, 0, (1 << i) / 2.0f}, outwards = {50, 0, 0};
  REQUIRE(int(texCubemapGrad<float>(cube, 2, 0, 0, along, outwards)) / 100 == min(i, 3));
}

CASE(textures_choose_and_blend_levels) {
  cudaResourceDesc flat = numbered_mipmap({8, 4}, 0),
                   cube = numbered_mipmap({8, 8, 6}, cudaArrayCubemap);
  cudaTextureDesc nearest = {};
  nearest.normalizedCoords = 1, nearest.maxMipmapLevelClamp = 99;
  cudaTextureDesc blended = nearest;
  blended.mipmapFilterMode = cudaFilterModeLinear, blended.mipmapLevelBias = 0.25f;
  blended.minMipmapLevelClamp = 0.5f, blended.maxMipmapLevelClamp = 2.5f;
  read_levels<<<1, 5>>>(texture_of(flat, nearest), texture_of(flat, blended),
                        texture_of(cube, nearest));
  PASSED();
  CHECK(cudaFreeMipmappedArray(flat.res.mipmap.mipmap));
}

__global__ void fetch_all(cudaTextureObject_t from, int *to) {
  to[threadIdx.x] = tex1Dfetch<int>(from, threadIdx.x);
}

CASE(a_texture_outlasts_its_launches) {
  int *from = upload(counting<int>(64)), *other = zeros<int>(64), *to = zeros<int>(64);
  cudaTextureObject_t object = texture_of(resource_of(from, 64));
  Gate gate;
  gate.close(0);
  fetch_all<<<1, 64>>>(object, to);
  CHECK(cudaDestroyTextureObject(object));
  FAILS(cudaDestroyTextureObject(object), cudaErrorInvalidValue);
  texture_of(resource_of(other, 64));
  gate.lift();
  compare("fetched", to, counting<int>(64));
}

cudaError_t creation(cudaResourceDesc resource, cudaTextureDesc sampling = {},
                     const cudaResourceViewDesc *view = nullptr) {
  cudaTextureObject_t object;
  return cudaCreateTextureObject(&object, &resource, &sampling, view);
}

CASE(texture_objects_are_checked_and_described) {
  int *memory = zeros<int>(1024);
  cudaResourceDesc array = resource_of(array_of(counting<int>(4), {2, 2}));
  FAILS(creation(array, {{}, cudaFilterModeLinear}), cudaErrorInvalidFilterSetting);
  FAILS(creation(array, {{}, {}, cudaReadModeNormalizedFloat}), cudaErrorInvalidNormSetting);
  FAILS(creation(resource_of(cudaArray_t(memory))), cudaErrorInvalidResourceHandle);
  FAILS(creation(resource_of(memory + 1, 4)), cudaErrorInvalidValue);
  FAILS(creation(resource_of(memory, size_t(1) << 40)), cudaErrorInvalidValue);
  FAILS(creation(resource_of((double *)memory, 4)), cudaErrorInvalidChannelDescriptor);
  const size_t bad[][3] = {{8, 2, 40},
                           {9, 2, 32},
                           {8, 129, 32},
                           {0, 1, 32},
                           {size_t(1) << 62, 1, 32},
                           {8, 3, size_t(1) << 63}};
  for (auto [width, height, pitch] : bad) {
    cudaResourceDesc pitched = {cudaResourceTypePitch2D};
    pitched.res.pitch2D = {memory, cudaCreateChannelDesc<int>(), width, height, pitch};
    FAILS(creation(pitched), cudaErrorInvalidValue);
  }
  cudaResourceViewDesc view = {cudaResViewFormatFloat2, 2, 2}, viewed;
  FAILS(creation(array, {}, &view), cudaErrorInvalidValue);
  view.format = cudaResViewFormatHalf2;
  FAILS(creation(resource_of(memory, 4), {}, &view), cudaErrorInvalidValue);

  cudaTextureDesc sampling = {{cudaAddressModeMirror}, cudaFilterModeLinear}, sampled;
  cudaTextureObject_t object = texture_of(array, sampling, &view);
  cudaResourceDesc found;
  CHECK(cudaGetTextureObjectResourceDesc(&found, object));
  CHECK(cudaGetTextureObjectTextureDesc(&sampled, object));
  CHECK(cudaGetTextureObjectResourceViewDesc(&viewed, object));
  EXPECT(found.resType == cudaResourceTypeArray && found.res.array.array == array.res.array.array);
  EXPECT(!memcmp(&sampled, &sampling, sizeof sampled) && viewed.format == view.format &&
         viewed.height == 2);
  FAILS(cudaDestroySurfaceObject(object), cudaErrorInvalidValue);
  CHECK(cudaDestroyTextureObject(0));
}

} // namespace textures
