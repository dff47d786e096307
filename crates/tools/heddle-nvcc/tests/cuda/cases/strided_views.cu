// Arrays as NumPy describes them. Launches get code for some of these strides, and not for others.
#include "check.h"

namespace strided_views {

constexpr int kCount = 200;

struct View {
  const char *data;
  long width, strides[2];

  __host__ __device__ unsigned operator[](int i) const {
    return *(const unsigned *)(data + i / (int)width * strides[0] + i % (int)width * strides[1]);
  }
};

__global__ void flatten(unsigned *out, View view) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < kCount) out[i] = view[i];
}

CASE(views_with_strides_in_bytes) {
  std::vector<unsigned> in = scrambled(8 * kCount), want(kCount);
  unsigned *data = upload(in), *out = zeros<unsigned>(kCount);
  // The lowest byte of 260 is 4.
  for (View view : {View{0, 3, {4, 260}}, View{0, 50, {400, 4}}, View{0, 50, {4, 0}},
                    View{0, 1, {16, 8}}, View{0, 2, {0, 4}}}) {
    view.data = (const char *)in.data();
    for (int i = 0; i < kCount; i++) want[i] = view[i];
    view.data = (const char *)data;
    flatten<<<4, 64>>>(out, view);
    compare("out", out, want);
  }
}

}
