// Matrices with vectors.

enum Storage { FULL, BAND, PACKED };

// One triangle of `n` by `n`, with nothing but NaNs around it.
struct Stored : Array {
  Storage storage;
  cublasFillMode_t uplo;
  int n, k;

  Stored(Storage storage, cublasFillMode_t uplo, int n)
      : Array(matrix(n, n)), storage(storage), uplo(uplo), n(n), k(storage == BAND ? std::min(3, n) : n) {
    spoil();
    each([&](int i, int j) { put(index(i, j), dominant(i, j)); });
  }
  bool holds(int i, int j) const { return has(uplo, i, j) && abs(i - j) <= k; }
  long index(int i, int j) const {
    bool lower = uplo == CUBLAS_FILL_MODE_LOWER;
    if (storage == PACKED) return lower ? i + (2 * n - j - 1) * j / 2 : i + j * (j + 1) / 2;
    return j * ld + (storage == FULL ? i : lower ? i - j : k + i - j);
  }
  void each(std::function<void(int, int)> f) const {
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++) if (holds(i, j)) f(i, j);
  }
  View triangle() const {
    return [old = *this](int i, int j) { return old.holds(i, j) ? old.want[old.index(i, j)] : 0; };
  }
};

#define EACH_STEPS for (auto [incx, incy] : {std::pair(1, 1), {-2, 3}, {2, -1}})
#define EACH_STORAGE EACH(storage, FULL, BAND, PACKED)

CASE(general_matrices_with_vectors) {
  const int m = 35, n = 19, count = 3;
  EACH_TYPE EACH_OP(op) EACH_STEPS EACH(beta, 0.0, -2.0) EACH(form, 0, 1, 2) {
    int rows = op ? n : m, depth = op ? m : n;
    Array a = matrix(m, n, count), x = vector(depth, incx, count), y = vector(rows, incy, count);
    if (beta == 0) y.spoil();
    Pointer f = scalar(factor()), g = scalar(beta);
    RUN(form == 0 ? ANY(gemv, op, m, n, f, a, a.ld, x, incx, g, y, incy)
        : form == 1 ? ANY(gemvBatched, op, m, n, f, list(a, count), a.ld, list(x, count), incx, g, list(y, count), incy, count)
        : ANY(gemvStridedBatched, op, m, n, f, a, a.ld, a.stride, x, incx, x.stride, g, y, incy, y.stride, count));
    for (int i = 0; i < (form ? count : 1); i++)
      y.expect(rows, 1, sum(factor(), product(apply(op, a.view(i)), x.view(i), depth), beta, y.view(i)), i);
    EXPECT(y.is_right());
  }
  EACH_TYPE EACH_STEPS EACH(op, CUBLAS_OP_T, CUBLAS_OP_C) {
    Array a = matrix(m, n), x = vector(m, incx), y = vector(n, incy);
    RUN(op == CUBLAS_OP_T ? REAL_OR_COMPLEX(ger, geru, m, n, scalar(factor()), x, incx, y, incy, a, a.ld)
                          : REAL_OR_COMPLEX(ger, gerc, m, n, scalar(factor()), x, incx, y, incy, a, a.ld));
    a.expect(m, n, sum(factor(), product(x.view(), apply(op, y.view()), 1), 1, a.view()));
    EXPECT(a.is_right());
  }
}

CASE(general_bands) {
  const int kl = 2, ku = 4;
  EACH_TYPE EACH_OP(op) EACH_STEPS for (auto [m, n] : {std::pair(23, 9), {9, 23}}) {
    int rows = op ? n : m, depth = op ? m : n;
    Array a = matrix(kl + ku + 1, n), x = vector(depth, incx), y = vector(rows, incy);
    RUN(ANY(gbmv, op, m, n, kl, ku, scalar(factor()), a, a.ld, x, incx, scalar(2), y, incy));
    View whole = [band = a.view()](int i, int j) { return i - j > kl || j - i > ku ? 0 : band(ku + i - j, j); };
    y.expect(rows, 1, sum(factor(), product(apply(op, whole), x.view(), depth), 2, y.view()));
    EXPECT(y.is_right());
  }
}

static void symmetric_with_vectors(Storage storage, cublasFillMode_t uplo, bool hermitian, int n, int incx, int incy) {
  Stored a(storage, uplo, n);
  Array x = vector(n, incx), y = vector(n, incy);
  Pointer f = scalar(factor()), g = scalar(-1);
  RUN(storage == BAND ? REAL_OR_COMPLEX(sbmv, hbmv, uplo, n, a.k, f, a, a.ld, x, incx, g, y, incy)
      : storage == PACKED ? REAL_OR_COMPLEX(spmv, hpmv, uplo, n, f, a, x, incx, g, y, incy)
      : hermitian ? COMPLEX(hemv, uplo, n, f, a, a.ld, x, incx, g, y, incy)
      : ANY(symv, uplo, n, f, a, a.ld, x, incx, g, y, incy));
  y.expect(n, 1, sum(factor(), product(mirrored(uplo, hermitian, a.triangle()), x.view(), n), -1, y.view()));
  EXPECT(y.is_right());
  if (storage == BAND) return;

  y = vector(n, incy);
  Op op = hermitian ? CUBLAS_OP_C : CUBLAS_OP_T;
  auto add = [&](View more) {
    View whole = mirrored(uplo, hermitian, sum(1, a.triangle(), 1, more));
    a.each([&](int i, int j) { a.want[a.index(i, j)] = whole(i, j); });
  };
  cudaDataType t = hermitian ? real_type() : type;
  f = scalar(factor(t), t);
  RUN(storage == PACKED ? REAL_OR_COMPLEX(spr, hpr, uplo, n, f, x, incx, a)
      : hermitian ? COMPLEX(her, uplo, n, f, x, incx, a, a.ld) : ANY(syr, uplo, n, f, x, incx, a, a.ld));
  add(sum(factor(t), product(x.view(), apply(op, x.view()), 1), 0, {}));
  EXPECT(a.is_right());

  f = scalar(factor());
  RUN(storage == PACKED ? REAL_OR_COMPLEX(spr2, hpr2, uplo, n, f, x, incx, y, incy, a)
      : hermitian ? COMPLEX(her2, uplo, n, f, x, incx, y, incy, a, a.ld)
      : ANY(syr2, uplo, n, f, x, incx, y, incy, a, a.ld));
  View half = sum(factor(), product(x.view(), apply(op, y.view()), 1), 0, {});
  add(sum(1, half, 1, apply(op, half)));
  EXPECT(a.is_right());
}

CASE(symmetric_matrices_with_vectors) {
  EACH_TYPE EACH_FILL EACH_STEPS EACH(n, 1, 21) {
    EACH_STORAGE symmetric_with_vectors(storage, uplo, is_complex(), n, incx, incy);
    if (is_complex()) symmetric_with_vectors(FULL, uplo, false, n, incx, incy);
  }
  // Large enough for several steps.
  EACH_FILL symmetric_with_vectors(PACKED, uplo, true, 171, 1, -1);
}

CASE(triangles_with_vectors) {
  const int n = 21;
  EACH_TYPE EACH_STORAGE EACH_FILL EACH_OP(op) EACH_DIAG EACH(incx, 1, -2) {
    Stored a(storage, uplo, n);
    Array x = vector(n, incx);
    if (diag == CUBLAS_DIAG_UNIT) for (int i = 0; i < n; i++) a.put(a.index(i, i), NAN);
    View old = x.view();
    RUN(storage == FULL ? ANY(trmv, uplo, op, diag, n, a, a.ld, x, incx)
        : storage == BAND ? ANY(tbmv, uplo, op, diag, n, a.k, a, a.ld, x, incx) : ANY(tpmv, uplo, op, diag, n, a, x, incx));
    x.expect(n, 1, product(apply(op, triangular(uplo, diag, a.triangle())), old, n));
    EXPECT(x.is_right());
    RUN(storage == FULL ? ANY(trsv, uplo, op, diag, n, a, a.ld, x, incx)
        : storage == BAND ? ANY(tbsv, uplo, op, diag, n, a.k, a, a.ld, x, incx) : ANY(tpsv, uplo, op, diag, n, a, x, incx));
    x.expect(n, 1, old);
    EXPECT(x.is_right(rounding()));
  }
}

CASE(packing_a_triangle) {
  EACH_TYPE EACH_FILL {
    Stored full(FULL, uplo, 7), packed(PACKED, uplo, 7), again(FULL, uplo, 7);
    RUN(ANY_NARROW(trttp, uplo, 7, full, full.ld, packed));
    RUN(ANY_NARROW(tpttr, uplo, 7, packed, again, again.ld));
    full.each([&](int i, int j) { packed.want[packed.index(i, j)] = full.want[full.index(i, j)]; });
    again.want = full.want;
    EXPECT(packed.is_right() && again.is_right());
  }
}
