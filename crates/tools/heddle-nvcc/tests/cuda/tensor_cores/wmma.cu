// nvcuda::wmma in each shape and type, on tiles within wider matrices.
#include <mma.h>

#include "reference.h"

using namespace nvcuda::wmma;

constexpr int STRIDE = 48, SIZE = 32 * STRIDE;

enum Path { straight, saturating, apart };

template <class... Fragments> __device__ __noinline__ void called(Fragments &...fragments) { mma_sync(fragments...); }

// The second warp takes the sums by columns.
template <int m, int n, int k, class T, class A, class B, class D, class C, Path path, class Stored>
__global__ void product(D *d, const Stored *a, const Stored *b, const C *c, unsigned stride) {
  fragment<matrix_a, m, n, k, T, A> first;
  fragment<matrix_b, m, n, k, T, B> second;
  fragment<accumulator, m, n, k, C> start;
  fragment<accumulator, m, n, k, D> result;
  static_assert(result.num_elements == m * n / 32 && sizeof result.x == result.num_elements * sizeof(D));
  layout_t layout = threadIdx.y ? mem_col_major : mem_row_major;
  load_matrix_sync(first, a, stride);
  load_matrix_sync(second, b, STRIDE);
  load_matrix_sync(start, c, stride, layout);
  if (path != apart) {
    mma_sync(result, first, second, start, path == saturating);
  } else if (scramble(threadIdx.x) % 3) {
    called(result, first, second, start);
  } else {
    for (unsigned trip = 0; trip < threadIdx.x; trip++) __nanosleep(1);
    called(result, first, second, start);
  }
  store_matrix_sync(d + threadIdx.y * SIZE, result, stride, layout);
}

template <int m, int n, int k, class T, class A, class B, class D, class C = D, Path path = straight> void check() {
  using Stored = std::conditional_t<std::is_same_v<T, precision::tf32>, float, T>;
  auto a = numbers<Stored>(SIZE), b = numbers<Stored>(SIZE);
  auto c = numbers<C>(SIZE);
  auto d = numbers<D>(2 * SIZE);
  D *result = upload(d);
  product<m, n, k, T, A, B, D, C, path><<<1, dim3(32, 2)>>>(result, upload(a), upload(b), upload(c), STRIDE);
  auto index = [](bool by_columns, int row, int column) { return by_columns ? column * STRIDE + row : row * STRIDE + column; };
  for (int warp = 0; warp < 2; warp++)
    for (int row = 0; row < m; row++)
      for (int column = 0; column < n; column++) {
        auto in_row = [&](int term) { return a[index(std::is_same_v<A, col_major>, row, term)]; };
        auto in_column = [&](int term) { return b[index(std::is_same_v<B, col_major>, term, column)]; };
        int place = index(warp, row, column);
        d[warp * SIZE + place] = dot<D>(k, in_row, in_column, c[place], path == saturating);
      }
  auto got = download(result, d.size());
  for (size_t i = 0; i < d.size(); i++) expect(__PRETTY_FUNCTION__, i, value_of(got[i]), value_of(d[i]));
}

// The four types of 8 and 16 bits take turns with the four pairs of layouts.
template <int m, int n, class One, class Other> void check_shape() {
  check<m, n, 16, half, One, Other, float>();
  check<m, n, 16, __nv_bfloat16, Other, One, float>();
  check<m, n, 16, signed char, One, One, int, int, saturating>();
  check<m, n, 16, unsigned char, Other, Other, int>();
}

CASE(wmma_square) { check_shape<16, 16, row_major, col_major>(); }
CASE(wmma_tall) { check_shape<32, 8, col_major, row_major>(); }
CASE(wmma_flat) { check_shape<8, 32, row_major, col_major>(); }
CASE(wmma_sums_of_halves) {
  check<16, 16, 16, half, row_major, row_major, half>();
  check<32, 8, 16, half, row_major, col_major, half, float>();
  check<8, 32, 16, half, col_major, col_major, float, half>();
}
CASE(wmma_tf32) {
  check<16, 16, 8, precision::tf32, row_major, col_major, float>();
  check<16, 16, 8, precision::tf32, col_major, row_major, float>();
}
CASE(wmma_doubles) {
  check<8, 8, 4, double, row_major, col_major, double>();
  check<8, 8, 4, double, col_major, row_major, double>();
}
CASE(wmma_from_two_paths) { check<16, 16, 16, half, row_major, row_major, float, float, apart>(); }

__global__ void limits(float large) {
  Verdict verdict;
  REQUIRE(__float_to_tf32(1 + 0x1p-11f) == 1 + 0x1p-10f && __float_to_tf32(-1 - 0x1.fp-12f) == -1);
  fragment<matrix_a, 16, 16, 8, precision::tf32, row_major> a;
  fragment<matrix_b, 16, 16, 8, precision::tf32, row_major> b;
  fragment<accumulator, 16, 16, 8, float> c;
  fill_fragment(a, large);
  fill_fragment(b, threadIdx.y == 0 ? large : threadIdx.y == 1 ? -large : NAN);
  fill_fragment(c, 0);
  mma_sync(c, a, b, c, true);
  for (float sum : c.x) REQUIRE(sum == (threadIdx.y == 0 ? 0x1.fffffep127f : threadIdx.y == 1 ? -0x1.fffffep127f : 0));
}
CASE(wmma_saturates_floats) {
  limits<<<1, dim3(32, 3)>>>(1e30f);
  PASSED();
}
