// Texture and surface references, and symbols by name, which only old toolkits have.
#include <cstring>

#include "gate.h"
#include "texture_tools.h"

texture<int> named_reference;
__constant__ char named_constant[16];

namespace texture_references {

CASE(a_string_names_a_symbol) {
  const textureReference *found;
  CHECK(cudaGetTextureReference(&found, "named_reference"));
  EXPECT(found == &named_reference);
  char text[16] = {};
  CHECK(cudaMemcpyToSymbol("named_constant", "named_reference", sizeof text));
  CHECK(cudaMemcpyFromSymbol(text, named_constant, sizeof text));
  EXPECT(!strcmp(text, "named_reference"));
  FAILS(cudaMemcpyToSymbol("named", text, 1), cudaErrorInvalidSymbol);
}

texture<int> numbers;
static texture<uchar2, 2, cudaReadModeNormalizedFloat> picture;
namespace {
texture<float4, cudaTextureType3D> never_bound;
}
surface<void, 2> canvas;

template <class T> __device__ __noinline__ T by_value(texture<T> from, int i) {
  return tex1Dfetch(from, i);
}

__global__ void copy_numbers(int *to) { to[threadIdx.x] = by_value(numbers, threadIdx.x); }

CASE(a_launch_sees_the_binding_of_its_time) {
  int *low = upload(counting(8, 0)), *high = upload(counting(8, 100)), *to = zeros<int>(32);
  cudaStream_t first, second;
  CHECK(cudaStreamCreate(&first));
  CHECK(cudaStreamCreate(&second));
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  size_t offset = 1;
  CHECK(cudaBindTexture(&offset, numbers, low + 2));
  CHECK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  copy_numbers<<<1, 8, 0, first>>>(to + 24);
  CHECK(cudaStreamEndCapture(first, &graph));
  CHECK(cudaGraphInstantiate(&executable, graph));

  Gate gate;
  gate.close(first);
  CHECK(cudaBindTexture(nullptr, numbers, low, 8 * sizeof(int)));
  copy_numbers<<<1, 8, 0, first>>>(to);
  CHECK(cudaBindTexture(nullptr, &numbers, high, &numbers.channelDesc, 4 * sizeof(int)));
  copy_numbers<<<1, 8, 0, second>>>(to + 8);
  CHECK(cudaUnbindTexture(numbers));
  copy_numbers<<<1, 8, 0, first>>>(to + 16);
  CHECK(cudaGraphLaunch(executable, second));
  gate.lift();
  EXPECT(offset == 0);
  compare<int>("numbers", to, {0, 1, 2, 3, 4, 5, 6, 7, 100, 101, 102, 103, 0, 0, 0, 0,
                               0, 0, 0, 0, 0, 0, 0, 0, 2,   3,   4,   5,   6, 7, 0, 0});
}

__global__ void paint(int row, float x) {
  Verdict verdict;
  surf2Dwrite(tex2D(picture, x, 0).y, canvas, 0, row);
  REQUIRE(tex2Dgather(picture, 0.5f, 0.5f).w == 1 && tex3D(never_bound, x, 1, 2).w == 0);
}

CASE(a_references_fields_count_at_each_launch) {
  cudaArray_t from = array_of<uchar2>({{255, 0}, {255, 255}}, {2, 1}, cudaArrayTextureGather);
  cudaArray_t to = array_of(counting<float>(3, 5), {1, 3}, cudaArraySurfaceLoadStore);
  CHECK(cudaBindSurfaceToArray(canvas, to));
  picture.filterMode = cudaFilterModeLinear;
  CHECK(cudaBindTextureToArray(picture, from));
  paint<<<1, 1>>>(0, 0.75f);
  picture.filterMode = cudaFilterModePoint;
  paint<<<1, 1>>>(1, 0.75f);
  picture.normalized = true;
  paint<<<1, 1>>>(2, 0.75f);
  PASSED();
  EXPECT((contents<float>(to, 3) == std::vector<float>{0.25f, 0, 1}));
}

CASE(references_are_checked) {
  int *memory = zeros<int>(64);
  size_t offset;
  const textureReference *found, stranger = {};
  CHECK(cudaGetTextureReference(&found, &numbers));
  EXPECT(found == &numbers && found->addressMode[2] == cudaAddressModeClamp);
  FAILS(cudaUnbindTexture(&stranger), cudaErrorInvalidTexture);
  FAILS(cudaBindTexture(nullptr, numbers, memory + 1), cudaErrorInvalidValue);
  FAILS(cudaBindTexture2D(nullptr, numbers, memory, 4, 4, 20), cudaErrorInvalidValue);
  CHECK(cudaBindTexture2D(nullptr, numbers, memory, 4, 4, 32));
  CHECK(cudaGetTextureAlignmentOffset(&offset, numbers));
  numbers.filterMode = cudaFilterModeLinear;
  copy_numbers<<<1, 8>>>(memory);
  FAILS(cudaGetLastError(), cudaErrorInvalidFilterSetting);
  numbers.filterMode = cudaFilterModePoint;
  CHECK(cudaDeviceReset());
  FAILS(cudaGetTextureAlignmentOffset(&offset, numbers), cudaErrorInvalidTextureBinding);
}

} // namespace texture_references
