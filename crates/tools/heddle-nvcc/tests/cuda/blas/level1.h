// Vectors. The long ones take several steps.

#define EACH_SHAPE                                                                                 \
  for (auto [n, incx, incy] : {std::tuple(0, 1, 1), {37, 3, -2}, {37, -1, 1}, {16411, 1, 1}})
#define EACH_EX_TYPE EACH(each, CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_C_64F) if (type = each, true)

static cudaDataType execution() { return size_of(type) == 2 ? CUDA_R_32F : type; }

static void vector_updates(bool ex) {
  cudaDataType t = type, e = execution();
  EACH_SHAPE {
    Array x = vector(n, incx), y = vector(n, incy);
    Pointer alpha = scalar(factor(), e);
    RUN(ex ? WIDE(AxpyEx, n, alpha, e, x, t, incx, y, t, incy, e) : ANY(axpy, n, alpha, x, incx, y, incy));
    y.expect(n, 1, sum(factor(), x.view(), 1, y.view()));
    EXPECT(y.is_right());

    RUN(ex ? WIDE(SwapEx, n, x, t, incx, y, t, incy) : ANY(swap, n, x, incx, y, incy));
    View old = x.view();
    x.expect(n, 1, y.view()), y.expect(n, 1, old);
    EXPECT(x.is_right() && y.is_right());

    alpha = scalar(factor(), e);
    RUN(ex ? WIDE(ScalEx, n, alpha, e, x, t, incx, e) : ANY(scal, n, alpha, x, incx));
    if (incx > 0) x.expect(n, 1, sum(factor(), x.view(), 0, {}));
    EXPECT(x.is_right());

    Number s = factor() / 2.0;
    Pointer c = scalar(0.5, ex ? e : real_type()), sine = scalar(s, e);
    RUN(ex ? WIDE(RotEx, n, x, t, incx, y, t, incy, c, sine, e, e) : ANY(rot, n, x, incx, y, incy, c, sine));
    old = x.view();
    x.expect(n, 1, sum(0.5, old, s, y.view())), y.expect(n, 1, sum(-conj(s), old, 0.5, y.view()));
    EXPECT(x.is_right() && y.is_right());

    RUN(ex ? WIDE(CopyEx, n, x, t, incx, y, t, incy) : ANY(copy, n, x, incx, y, incy));
    y.expect(n, 1, x.view());
    EXPECT(y.is_right());
  }
}

static void reductions(bool ex) {
  cudaDataType t = type, e = execution(), r = is_complex() ? real_type() : type;
  EACH_SHAPE {
    Array x = vector(n, incx), y = vector(n, incy), result(1), real(1, r);
    RUN(ex ? WIDE(DotEx, n, x, t, incx, y, t, incy, result, t, e)
           : REAL_OR_COMPLEX(dot, dotu, n, x, incx, y, incy, result));
    result.expect(1, 1, product(apply(CUBLAS_OP_T, x.view()), y.view(), n));
    EXPECT(result.is_right());
    RUN(ex ? WIDE(DotcEx, n, x, t, incx, y, t, incy, result, t, e)
           : REAL_OR_COMPLEX(dot, dotc, n, x, incx, y, incy, result));
    result.expect(1, 1, product(apply(CUBLAS_OP_C, x.view()), y.view(), n));
    EXPECT(result.is_right());

    // The first of several extremes counts, and lies in the last step.
    if (n) x.set(n - 3, 0, -9), x.set(n - 1, 0, 9);
    auto size = [&](int i) { return abs(x.found(i, 0).real()) + abs(x.found(i, 0).imag()); };
    double sizes = 0, squares = 0;
    int64_t largest = 0, smallest = 0, *index = allocate(8);
    for (int i = 0; i < n && incx > 0; i++) {
      sizes += size(i), squares += norm(x.found(i, 0));
      if (!largest || size(i) > size(largest - 1)) largest = i + 1;
      if (!smallest || size(i) < size(smallest - 1)) smallest = i + 1;
    }
    RUN(ex ? WIDE(AsumEx, n, x, t, incx, real, r, e) : FOUR(WIDE, Sasum, Dasum, Scasum, Dzasum, n, x, incx, real));
    EXPECT(real.expect(0, 0, sizes), real.is_right());
    RUN(ex ? WIDE(Nrm2Ex, n, x, t, incx, real, r, e) : FOUR(WIDE, Snrm2, Dnrm2, Scnrm2, Dznrm2, n, x, incx, real));
    EXPECT(real.expect(0, 0, sqrt(squares)), real.is_right(rounding()));

    Pointer to = {index};
    auto is = [&](int64_t want) { return *index == (captured ? want : want - (1ll << 32)); };
    RUN(ex ? WIDE(IamaxEx, n, x, t, incx, to) : FOUR(WIDE, Isamax, Idamax, Icamax, Izamax, n, x, incx, to));
    EXPECT(is(largest));
    RUN(ex ? WIDE(IaminEx, n, x, t, incx, to) : FOUR(WIDE, Isamin, Idamin, Icamin, Izamin, n, x, incx, to));
    EXPECT(is(smallest));
  }
}

CASE(level_1) {
  EACH_TYPE vector_updates(false), reductions(false);
  EACH_EX_TYPE vector_updates(true), reductions(true);
}

CASE(complex_vectors_with_real_factors) {
  EACH_TYPE if (is_complex()) {
    Array x = vector(9, 2), y = vector(9, -1);
    RUN(TWO(WIDE, Csscal, Zdscal, 9, scalar(3, real_type()), x, 2));
    RUN(TWO(WIDE, Csrot, Zdrot, 9, x, 2, y, -1, scalar(0.5, real_type()), scalar(2, real_type())));
    View old = x.view();
    x.expect(9, 1, sum(1.5, old, 2, y.view())), y.expect(9, 1, sum(-6, old, 0.5, y.view()));
    EXPECT(x.is_right() && y.is_right());
  }
}

CASE(a_step_of_zero_repeats_an_element) {
  Array x = vector(20001, 1), y = vector(20001, 0);
  RUN(ANY(axpy, 20001, scalar(1), x, 1, y, 0));
  View ones = [](int, int) { return 1.0; };
  y.expect(1, 1, sum(1, product(ones, x.view(), 20001), 1, y.view()));
  RUN(ANY(copy, 20001, y, 0, x, 1));
  x.expect(20001, 1, y.view());
  EXPECT(x.is_right() && y.is_right());
}

CASE(a_norm_neither_overflows_nor_underflows) {
  EACH(unit, 1e-300, 1e300, 1e-30, 1e30) {
    type = abs(log10(unit)) > 100 ? CUDA_R_64F : CUDA_R_32F;
    Array x(2), result(1);
    x.put(0, 3 * unit), x.put(1, -4 * unit);
    RUN(TWO(WIDE, Snrm2, Dnrm2, 2, x, 1, result));
    EXPECT(abs(result.found(0, 0) / unit - 5.0) < 1e-6);
  }
}

// A step takes 16384 elements, so the NaN is the first of the second.
CASE(a_nan_hides_no_later_extreme) {
  Array x = vector(16400, 1);
  for (int i = 0; i < 16400; i++) x.set(i, 0, 2);
  x.set(16384, 0, NAN), x.set(16390, 0, 3), x.set(16395, 0, 1);
  int *index = allocate(8);
  RUN(NARROW(Isamax, 16400, x, 1, index));
  RUN(NARROW(Isamin, 16400, x, 1, index + 1));
  EXPECT(index[0] == 16391 && index[1] == 16396);
}

CASE(givens_rotations) {
  EACH_TYPE for (auto [x, y] : {std::pair(-3., 4.), {4., -3.}, {0., 2.}, {2., 0.}, {0., 0.}}) {
    Array a(1), b(1), c(1, real_type()), s(1);
    Number f = x * factor(), g = y * conj(factor());
    a.put(0, f), b.put(0, g);
    RUN(ANY_NARROW(rotg, a, b, c, s));
    Number r = a.found(0, 0), cosine = c.found(0, 0), sine = s.found(0, 0);
    EXPECT(abs(cosine * f + sine * g - r) + abs(cosine * g - conj(sine) * f) < rounding());
    EXPECT(abs(norm(cosine) + norm(sine) - 1) < rounding());
    if (is_complex()) continue;
    Number z = abs(x) > abs(y) || y == 0 ? sine : x == 0 ? 1.0 : 1.0 / cosine;
    EXPECT(r.real() * (abs(x) > abs(y) ? x : y) >= 0 && abs(b.found(0, 0) - z) < rounding());
  }
}

// The rotation clears the second element, and keeps the weighted length of any vector.
CASE(modified_rotations) {
  struct { double d1, d2, x, y, flag; } samples[] = {
      {2, 1, 4, 1, 0}, {1, 3, 1, 4, 1}, {1, 1, 2, 0, -2}, {1e9, 1e-9, 1, 3, -1}, {1e-9, 1e9, 2, 1, -1}};
  EACH(each, CUDA_R_32F, CUDA_R_64F) for (auto s : samples) {
    type = each;
    Array d1(1), d2(1), x1(1), y1(1), h(5), x = vector(2, 3), y = vector(2, -1);
    d1.put(0, s.d1), d2.put(0, s.d2), x1.put(0, s.x), y1.put(0, s.y), h.spoil();
    x.set(0, 0, s.x), y.set(0, 0, s.y), x.set(1, 0, 3), y.set(1, 0, -5);
    RUN(TWO(NARROW, Srotmg, Drotmg, d1, d2, x1, y1, h));
    RUN(TWO(WIDE, Srotm, Drotm, 2, x, 3, y, -1, h));
    EXPECT(h.found(0, 0) == s.flag);
    EXPECT(abs(x.found(0, 0) / x1.found(0, 0) - 1.0) + abs(y.found(0, 0)) < rounding());
    Number length = d1.found(0, 0) * norm(x.found(1, 0)) + d2.found(0, 0) * norm(y.found(1, 0));
    EXPECT(abs(length / (9 * s.d1 + 25 * s.d2) - 1.0) < rounding());
  }
}
