// PTX's mma, ldmatrix and movmatrix, against the layouts as the manual states them.
#include "reference.h"

// Where element `i` of a lane lies. `product` is only used by m8n8k4 on halves.
struct Place {
  int row, column, product = 0;
};
#define LAYOUT(name, ...)                                                                          \
  static Place name(int lane, int i) {                                                             \
    [[maybe_unused]] int group = lane >> 2, thread = lane % 4, high = lane < 16 ? 0 : 4;           \
    return {__VA_ARGS__};                                                                          \
  }
LAYOUT(sum, i < 2 ? group : group + 8, thread * 2 + (i & 1))
LAYOUT(a_wide, i == 0 || i == 2 ? group : group + 8, i < 2 ? thread : thread + 4)
LAYOUT(b_wide, i == 0 ? thread : thread + 4, group)
LAYOUT(a_halves, i < 2 || (4 <= i && i < 6) ? group : group + 8, thread * 2 + (i & 1) + (i < 4 ? 0 : 8))
LAYOUT(b_halves, thread * 2 + (i & 1) + (i < 2 ? 0 : 8), group)
LAYOUT(a_bytes, i < 4 || (8 <= i && i < 12) ? group : group + 8, thread * 4 + (i & 3) + (i < 8 ? 0 : 16))
LAYOUT(b_bytes, thread * 4 + (i & 3) + (i < 4 ? 0 : 16), group)
LAYOUT(quad_a_row, thread + high, i, group % 4)
LAYOUT(quad_a_col, i % 4 + high, thread, group % 4)
LAYOUT(quad_b_row, thread, i + high, group % 4)
LAYOUT(quad_b_col, i, thread + high, group % 4)
LAYOUT(quad_halves, thread + high, i, group % 4)
LAYOUT(quad_floats, (lane & 1) + (i & 2) + high, (i & 4) + (lane & 2) + (i & 1), group % 4)

struct Form {
  const char *name;
  void (*kernel)(void *, const void *, const void *, const void *);
  int rows, terms, products;
  Place (*a)(int, int), (*b)(int, int), (*c)(int, int), (*d)(int, int);
};

// The element that some lane holds at this place.
template <class T> T at(const std::vector<T> &held, Place (*layout)(int, int), Place wanted) {
  int each = held.size() / 32;
  for (int index = 0;; index++) {
    Place place = layout(index / each, index % each);
    if (!memcmp(&place, &wanted, sizeof place)) return held.at(index);
  }
}

template <class D, class A, class B, class C> void check(Form f) {
  auto a = numbers<A>(f.products * f.rows * f.terms);
  auto b = numbers<B>(f.products * f.terms * 8);
  auto c = numbers<C>(f.products * f.rows * 8);
  D *result = zeros<D>(c.size());
  f.kernel<<<1, 32>>>(result, upload(a), upload(b), upload(c));
  auto got = download(result, c.size());
  for (int index = 0, each = c.size() / 32; index < int(c.size()); index++) {
    Place p = f.d(index / each, index % each);
    auto in_row = [&](int k) { return at(a, f.a, {p.row, k, p.product}); };
    auto in_column = [&](int k) { return at(b, f.b, {k, p.column, p.product}); };
    D want = dot<D>(f.terms, in_row, in_column, at(c, f.c, p), strstr(f.name, "satfinite"));
    expect(f.name, index, value_of(got[index]), value_of(want));
  }
}

#define NAMES1(x) "{%[" #x "0]}"
#define NAMES2(x) "{%[" #x "0], %[" #x "1]}"
#define NAMES4(x) "{%[" #x "0], %[" #x "1], %[" #x "2], %[" #x "3]}"
#define NAMES8(x) "{%[" #x "0], %[" #x "1], %[" #x "2], %[" #x "3], %[" #x "4], %[" #x "5], %[" #x "6], %[" #x "7]}"
#define BIND1(x, code) [x##0] code(x[0])
#define BIND2(x, code) BIND1(x, code), [x##1] code(x[1])
#define BIND4(x, code) BIND2(x, code), [x##2] code(x[2]), [x##3] code(x[3])
#define BIND8(x, code) BIND4(x, code), [x##4] code(x[4]), [x##5] code(x[5]), [x##6] code(x[6]), [x##7] code(x[7])

// A kernel of one instruction, with the numbers of registers of its four operands.
#define KERNEL(kernel, text, Register, code, nd, na, nb, nc)                                       \
  __global__ void kernel(void *to, const void *as, const void *bs, const void *cs) {               \
    auto d = (Register *)to + threadIdx.x * nd;                                                    \
    auto a = (const Register *)as + threadIdx.x * na, b = (const Register *)bs + threadIdx.x * nb, \
         c = (const Register *)cs + threadIdx.x * nc;                                              \
    asm("mma.sync.aligned." text " " NAMES##nd(d) ", " NAMES##na(a) ", " NAMES##nb(b) ", " NAMES##nc(c) ";" \
        : BIND##nd(d, "=" code) : BIND##na(a, code), BIND##nb(b, code), BIND##nc(c, code));        \
  }
#define MMA(name, text, D, A, B, rows, terms, kind, nd, na, nb)                                    \
  KERNEL(name, text, unsigned, "r", nd, na, nb, nd)                                                \
  CASE(name) { check<D, A, B, D>({text, name, rows, terms, 1, a_##kind, b_##kind, sum, sum}); }
#define QUADS(name, first, second, types, D, C, d_layout, c_layout, nd, nc)                        \
  KERNEL(name, "m8n8k4." #first "." #second types, unsigned, "r", nd, 2, 2, nc)                    \
  CASE(name) { check<D, half, half, C>({#name, name, 8, 4, 4, quad_a_##first, quad_b_##second, c_layout, d_layout}); }

using bf16 = __nv_bfloat16;
using s8 = signed char;
using u8 = unsigned char;
MMA(k8_f16, "m16n8k8.row.col.f16.f16.f16.f16", half, half, half, 16, 8, halves, 2, 2, 1)
MMA(k8_f32, "m16n8k8.row.col.f32.f16.f16.f32", float, half, half, 16, 8, halves, 4, 2, 1)
MMA(k16_f16, "m16n8k16.row.col.f16.f16.f16.f16", half, half, half, 16, 16, halves, 2, 4, 2)
MMA(k16_f32, "m16n8k16.row.col.f32.f16.f16.f32", float, half, half, 16, 16, halves, 4, 4, 2)
MMA(k8_bf16, "m16n8k8.row.col.f32.bf16.bf16.f32", float, bf16, bf16, 16, 8, halves, 4, 2, 1)
MMA(k16_bf16, "m16n8k16.row.col.f32.bf16.bf16.f32", float, bf16, bf16, 16, 16, halves, 4, 4, 2)
MMA(k4_tf32, "m16n8k4.row.col.f32.tf32.tf32.f32", float, float, float, 16, 4, wide, 4, 2, 1)
MMA(k8_tf32, "m16n8k8.row.col.f32.tf32.tf32.f32", float, float, float, 16, 8, wide, 4, 4, 2)
MMA(m8_bytes, "m8n8k16.row.col.satfinite.s32.u8.s8.s32", int, u8, s8, 8, 16, bytes, 2, 1, 1)
MMA(k16_bytes, "m16n8k16.row.col.s32.s8.u8.s32", int, s8, u8, 16, 16, bytes, 4, 2, 1)
MMA(k32_signed, "m16n8k32.row.col.satfinite.s32.s8.s8.s32", int, s8, s8, 16, 32, bytes, 4, 4, 2)
MMA(k32_unsigned, "m16n8k32.row.col.s32.u8.u8.s32", int, u8, u8, 16, 32, bytes, 4, 4, 2)
QUADS(row_row, row, row, ".f16.f16.f16.f16", half, half, quad_halves, quad_halves, 4, 4)
QUADS(row_col, row, col, ".f32.f16.f16.f32", float, float, quad_floats, quad_floats, 8, 8)
QUADS(col_row, col, row, ".f32.f16.f16.f16", float, half, quad_floats, quad_halves, 8, 4)
QUADS(col_col, col, col, ".f16.f16.f16.f16", half, half, quad_halves, quad_halves, 4, 4)
KERNEL(doubles, "m8n8k4.row.col.f64.f64.f64.f64", double, "d", 2, 1, 1, 2)
CASE(doubles) { check<double, double, double, double>({"f64", doubles, 8, 4, 1, a_wide, b_wide, sum, sum}); }

// Matrix `m` has its row `r` at `tile[(8 * m + r) * 5 % 32]`. Lanes that give no address hold a wild one.
__global__ void squares() {
  Verdict verdict;
  __shared__ alignas(16) unsigned short tile[32][8];
  unsigned lane = threadIdx.x, d[4];
  for (int column = 0; column < 8; column++) tile[lane * 5 % 32][column] = 100 * lane + column;
  __syncwarp();
  auto pair = [&](unsigned matrix, bool transposed) {
    unsigned group = lane / 4, first = lane % 4 * 2;
    unsigned low = 800 * matrix + (transposed ? 100 * first + group : 100 * group + first);
    return low | (low + (transposed ? 100 : 1)) << 16;
  };
  auto address = [&](unsigned rows) { return lane < rows ? unsigned(__cvta_generic_to_shared(tile[lane * 5 % 32])) : 1u << 30; };
#define LDMATRIX(count, modifier, transposed)                                                      \
  asm volatile("ldmatrix.sync.aligned.m8n8.x" #count modifier ".shared.b16 " NAMES##count(d) ", [%[p]];" \
               : BIND##count(d, "=r") : [p] "r"(address(8 * count)));                              \
  for (int matrix = 0; matrix < count; matrix++) REQUIRE(d[matrix] == pair(matrix, transposed));
  LDMATRIX(1, "", false) LDMATRIX(2, "", false) LDMATRIX(4, "", false)
  LDMATRIX(1, ".trans", true) LDMATRIX(2, ".trans", true) LDMATRIX(4, ".trans", true)
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.b16 {%0, %1}, [%2];" : "=r"(d[0]), "=r"(d[1]) : "l"(tile[lane * 5 % 32]));
  REQUIRE(d[0] == pair(0, false) && d[1] == pair(1, false));
  asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(d[0]) : "r"(d[1]));
  REQUIRE(d[0] == pair(1, true));
}
CASE(squares) {
  squares<<<1, 32>>>();
  PASSED();
}
