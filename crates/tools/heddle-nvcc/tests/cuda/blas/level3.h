// Matrices with matrices.

struct Gemm {
  Op ta, tb;
  int m, n, k, count;
  Array a, b, c;

  Gemm(Op ta, Op tb, int m, int n, int k, int count = 1, cudaDataType in = type, cudaDataType out = type)
      : ta(ta), tb(tb), m(m), n(n), k(k), count(count), a(operand(ta, m, k, count, in)),
        b(operand(tb, k, n, count, in)), c(matrix(m, n, count, out)) {}
  View result(Number alpha, Number beta, int member = 0) const {
    return sum(alpha, product(apply(ta, a.view(member)), apply(tb, b.view(member)), k), beta, c.view(member));
  }
  bool gave(Number alpha, Number beta) {
    for (int i = 0; i < count; i++) c.expect(m, n, result(alpha, beta, i), i);
    return c.is_right();
  }
};

#define SIZES(g) g.ta, g.tb, g.m, g.n, g.k
#define PLAIN(g, alpha, beta) SIZES(g), alpha, g.a, g.a.ld, g.b, g.b.ld, beta, g.c, g.c.ld
#define LISTED(g, alpha, beta)                                                                     \
  SIZES(g), alpha, list(g.a, g.count), g.a.ld, list(g.b, g.count), g.b.ld, beta, list(g.c, g.count), g.c.ld, g.count
#define STRIDED(g, alpha, beta)                                                                    \
  SIZES(g), alpha, g.a, g.a.ld, g.a.stride, g.b, g.b.ld, g.b.stride, beta, g.c, g.c.ld, g.c.stride, g.count
#define TYPED(x) x, x.t, x.ld

CASE(products) {
  EACH_TYPE EACH_OP(ta) EACH_OP(tb) EACH(beta, 0.0, -0.5)
  for (auto [m, n, k] : {std::tuple(19, 7, 11), {1, 21, 5}, {21, 1, 1}, {5, 3, 2}, {3, 2, 0}}) {
    Gemm g(ta, tb, m, n, k);
    if (beta == 0) g.c.spoil();
    RUN(ANY(gemm, PLAIN(g, scalar(factor()), scalar(beta))));
    EXPECT(g.gave(factor(), beta));
  }
  // The factors are not read, and may be missing.
  Gemm g(CUBLAS_OP_N, CUBLAS_OP_N, 5, 3, 7);
  RUN(ANY(gemm, SIZES(g), scalar(0), nullptr, 5, nullptr, 7, scalar(2), g.c, g.c.ld));
  EXPECT(g.gave(0, 2));
}

// Each column of the result is checked through its sum with weights.
CASE(a_product_of_many_tiles) {
  EACH(in, CUDA_R_32F, CUDA_R_16F) {
    Gemm g(CUBLAS_OP_T, CUBLAS_OP_N, 197, 211, 263, 1, in);
    g.c.spoil();
    RUN(WIDE(SgemmEx, SIZES(g), scalar(1), TYPED(g.a), TYPED(g.b), scalar(0), TYPED(g.c)));
    Array weighted = vector(g.k, 1, 1, CUDA_R_64F);
    View weights = [](int i, int j) { return i + j + 1.0; }, c = [&](int i, int j) { return g.c.found(i, j); };
    weighted.expect(g.k, 1, product(g.a.view(), weights, g.m));
    View want = product(apply(CUBLAS_OP_T, weighted.view()), g.b.view(), g.k), got = product(weights, c, g.m);
    for (int j = 0; j < g.n; j++) EXPECT(got(0, j) == want(0, j));
  }
}

CASE(batches_of_products) {
  EACH_TYPE EACH_OP(op) {
    Gemm listed(op, CUBLAS_OP_N, 9, 5, 7, 3), strided(CUBLAS_OP_T, op, 5, 9, 7, 3);
    RUN(ANY(gemmBatched, LISTED(listed, scalar(factor()), scalar(2))));
    RUN(ANY(gemmStridedBatched, STRIDED(strided, scalar(factor()), scalar(2))));
    EXPECT(listed.gave(factor(), 2) && strided.gave(factor(), 2));
  }
}

CASE(products_of_halves_and_by_gauss) {
  EACH(each, CUDA_R_16F, CUDA_C_32F, CUDA_C_64F) {
    type = each;
    Gemm one(CUBLAS_OP_C, CUBLAS_OP_N, 9, 5, 7), many(CUBLAS_OP_N, CUBLAS_OP_T, 9, 5, 7, 3);
#define HALF_OR_GAUSS(form, ...) (is_complex() ? WIDE(Cgemm3m##form, __VA_ARGS__) : WIDE(Hgemm##form, __VA_ARGS__))
    RUN(is_double() ? WIDE(Zgemm3m, PLAIN(one, scalar(2), scalar(1))) : HALF_OR_GAUSS(, PLAIN(one, scalar(2), scalar(1))));
    EXPECT(one.gave(2, 1));
    if (is_double()) continue;
    RUN(HALF_OR_GAUSS(Batched, LISTED(many, scalar(2), scalar(1))));
    EXPECT(many.gave(2, 1));
    RUN(HALF_OR_GAUSS(StridedBatched, STRIDED(many, scalar(-1), scalar(0))));
    EXPECT(many.gave(-1, 0));
  }
}

CASE(products_of_mixed_types) {
  struct { cudaDataType in, out, scale; cublasComputeType_t compute; } mixes[] = {
      {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F},
      {CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
      {CUDA_R_16F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
      {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F},
      {CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_PEDANTIC},
      {CUDA_R_8I, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
      {CUDA_R_8I, CUDA_R_32I, CUDA_R_32I, CUBLAS_COMPUTE_32I},
      {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32},
      {CUDA_C_32F, CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F},
      {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F}};
  const auto algo = CUBLAS_GEMM_DEFAULT_TENSOR_OP;
  for (auto mix : mixes) EACH(op, CUBLAS_OP_N, CUBLAS_OP_T) {
    Gemm one(op, CUBLAS_OP_T, 19, 5, 23, 1, mix.in, mix.out), g(CUBLAS_OP_T, op, 5, 19, 7, 3, mix.in, mix.out);
    type = mix.scale;
    RUN(WIDE(GemmEx, SIZES(one), scalar(2), TYPED(one.a), TYPED(one.b), scalar(-1), TYPED(one.c), mix.compute, algo));
    EXPECT(one.gave(2, -1));
    RUN(WIDE(GemmBatchedEx, SIZES(g), scalar(2), list(g.a, 3), g.a.t, g.a.ld, list(g.b, 3), g.b.t, g.b.ld, scalar(1),
             list(g.c, 3), g.c.t, g.c.ld, 3, mix.compute, algo));
    EXPECT(g.gave(2, 1));
    RUN(WIDE(GemmStridedBatchedEx, SIZES(g), scalar(1), TYPED(g.a), g.a.stride, TYPED(g.b), g.b.stride, scalar(0),
             TYPED(g.c), g.c.stride, 3, mix.compute, algo));
    EXPECT(g.gave(1, 0));
    // The overload of before CUDA 11.
    RUN(NARROW(GemmEx, SIZES(one), scalar(1), TYPED(one.a), TYPED(one.b), scalar(0), TYPED(one.c), mix.scale, algo));
    EXPECT(one.gave(1, 0));
    if (!is_complex()) continue;
    RUN(WIDE(CgemmEx, SIZES(one), scalar(2), TYPED(one.a), TYPED(one.b), scalar(0), TYPED(one.c)));
    EXPECT(one.gave(2, 0));
  }
}

CASE(sums_of_integers_are_exact) {
  type = CUDA_R_32I;
  Gemm g(CUBLAS_OP_T, CUBLAS_OP_N, 2, 2, 2049, 1, CUDA_R_8I);
  for (int i = 0; i < g.k; i++) g.a.set(i, 0, 127), g.b.set(i, 0, 127);
  RUN(WIDE(GemmEx, SIZES(g), scalar(1), TYPED(g.a), TYPED(g.b), scalar(0), TYPED(g.c), CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
  EXPECT(g.gave(1, 0));
}

// A triangle of 53 is cut in two, and 49 columns are solved in a copy.
CASE(products_and_solutions_with_triangles) {
  EACH_TYPE EACH_SIDE EACH_FILL EACH_OP(op) EACH_DIAG {
    bool left = side == CUBLAS_SIDE_LEFT;
    int size = type == CUDA_C_32F ? 53 : 11, other = type == CUDA_C_64F && left && !diag ? 49 : 3;
    int m = left ? size : other, n = left ? other : size;
    Stored a(FULL, uplo, size);
    if (diag == CUBLAS_DIAG_UNIT) for (int i = 0; i < size; i++) a.set(i, i, NAN);
    View whole = apply(op, triangular(uplo, diag, a.view()));
    Array b = matrix(m, n, 2), c = matrix(m, n);
    auto times = [&](View x) { return left ? product(whole, x, size) : product(x, whole, size); };
    RUN(ANY(trmm, side, uplo, op, diag, m, n, scalar(0.5), a, a.ld, b, b.ld, c, c.ld));
    c.expect(m, n, sum(0.5, times(b.view()), 0, {}));
    EXPECT(c.is_right());
    RUN(ANY(trsm, side, uplo, op, diag, m, n, scalar(2.0 * factor()), a, a.ld, c, c.ld));
    c.expect(m, n, sum(factor(), b.view(), 0, {}));
    EXPECT(c.is_right(rounding()));

    // In place, and then back.
    EACH(member, 0, 1) {
      Pointer x = {(char *)b + member * b.stride * size_of(type)};
      RUN(ANY(trmm, side, uplo, op, diag, m, n, scalar(1), a, a.ld, x, b.ld, x, b.ld));
    }
    a.stride = 0;
    RUN(ANY(trsmBatched, side, uplo, op, diag, m, n, scalar(1), list(a, 2), a.ld, list(b, 2), b.ld, 2));
    EXPECT(b.is_right(rounding()));
  }
}

#define MIRRORED(name, ...) (hermitian ? COMPLEX(he##name, __VA_ARGS__) : ANY(sy##name, __VA_ARGS__))

CASE(symmetric_products) {
  EACH_TYPE EACH(hermitian, false, is_complex()) EACH_SIDE EACH_FILL {
    bool left = side == CUBLAS_SIDE_LEFT;
    int m = left ? 53 : 3, n = left ? 3 : 53;
    Stored a(FULL, uplo, 53);
    Array b = matrix(m, n), c = matrix(m, n);
    RUN(MIRRORED(mm, side, uplo, m, n, scalar(factor()), a, a.ld, b, b.ld, scalar(2), c, c.ld));
    View whole = mirrored(uplo, hermitian, a.view());
    c.expect(m, n, sum(factor(), left ? product(whole, b.view(), m) : product(b.view(), whole, n), 2, c.view()));
    EXPECT(c.is_right());
  }
}

// The larger complex ones take several steps.
CASE(rank_k_updates) {
  const int k = 3;
  EACH_TYPE EACH(hermitian, false, is_complex()) EACH_FILL EACH(transposed, false, true) EACH(form, 0, 1, 2) {
    int n = form == 1 && type == CUDA_C_64F ? 101 : 9;
    Op mirror = hermitian ? CUBLAS_OP_C : CUBLAS_OP_T, op = transposed ? mirror : CUBLAS_OP_N;
    Stored c(FULL, uplo, n);
    Array a = operand(op, n, k), b = operand(op, n, k);
    cudaDataType real = hermitian ? real_type() : type, t = form ? type : real;
    Pointer f = scalar(factor(t), t), g = scalar(2, real);
    RUN(form == 0 ? MIRRORED(rk, uplo, op, n, k, f, a, a.ld, g, c, c.ld)
        : form == 1 ? MIRRORED(r2k, uplo, op, n, k, f, a, a.ld, b, b.ld, g, c, c.ld)
        : MIRRORED(rkx, uplo, op, n, k, f, a, a.ld, b, b.ld, g, c, c.ld));
    View half = sum(factor(t), product(apply(op, a.view()), apply(mirror, apply(op, (form ? b : a).view())), k), 0, {});
    View whole = mirrored(uplo, hermitian, sum(1, sum(1, half, form == 1, apply(mirror, half)), 2, c.view()));
    c.each([&](int i, int j) { c.expect(i, j, whole(i, j)); });
    EXPECT(c.is_right());
  }
}

CASE(sums_of_matrices) {
  EACH_TYPE EACH_OP(ta) EACH_OP(tb) {
    int m = type == CUDA_R_32F && ta == CUBLAS_OP_T ? 259 : 7, n = 35;
    Array a = operand(ta, m, n), b = operand(tb, m, n), c = matrix(m, n);
    RUN(ANY(geam, ta, tb, m, n, scalar(factor()), a, a.ld, scalar(2), b, b.ld, c, c.ld));
    c.expect(m, n, sum(factor(), apply(ta, a.view()), 2, apply(tb, b.view())));
    EXPECT(c.is_right());
    RUN(ANY(geam, CUBLAS_OP_N, tb, m, n, scalar(-1), c, c.ld, scalar(0), nullptr, b.ld, c, c.ld));
    c.expect(m, n, sum(-1, c.view(), 0, {}));
    EXPECT(c.is_right());
  }
}

CASE(diagonal_products) {
  EACH_TYPE EACH_SIDE EACH(incx, 1, -2, 0) {
    bool left = side == CUBLAS_SIDE_LEFT;
    Array a = matrix(7, 5), c = matrix(7, 5), x = vector(left ? 7 : 5, incx);
    RUN(ANY(dgmm, side, 7, 5, a, a.ld, x, incx, c, c.ld));
    c.expect(7, 5, [&](int i, int j) { return a.found(i, j) * x.found(left ? i : j, 0); });
    EXPECT(c.is_right());
  }
}
