// Batches of LU and QR factorizations.

// Well conditioned matrices. If `shifted`, their largest elements lie below the diagonal.
static Array regular(int m, int n, int count, bool shifted) {
  Array a = matrix(m, n, count);
  for (int member = 0; member < count; member++)
    for (int j = 0; j < n; j++)
      for (int i = 0; i < m; i++) a.set((i + shifted * (member + 1)) % m, j, dominant(i, j), member);
  return a;
}

static View found(const Array &a, int member) {
  return [&a, member](int i, int j) { return a.found(i, j, member); };
}

static bool agree(int m, int n, View a, View b) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < m; i++) if (!(abs(a(i, j) - b(i, j)) < rounding())) return false;
  return true;
}

static const View identity = [](int i, int j) { return double(i == j); };

CASE(lu_factors_inverses_and_solutions) {
  const int n = 13, count = 2;
  EACH_TYPE EACH(pivoting, true, false) {
    Array a = regular(n, n, count, pivoting), inverse = matrix(n, n, count), other = matrix(n, n, count);
    int *pivots = pivoting ? (int *)allocate(4 * n * count) : nullptr, *infos = allocate(4 * count), info = 1;
    RUN(ANY_NARROW(matinvBatched, n, list(a, count), a.ld, list(other, count), other.ld, infos, count));
    EXPECT(a.is_right() && !infos[0] && !infos[1]);
    infos = allocate(4 * count);
    RUN(ANY_NARROW(getrfBatched, n, list(a, count), a.ld, pivots, infos, count));
    EXPECT(!infos[0] && !infos[1]);
    RUN(ANY_NARROW(getriBatched, n, list(a, count), a.ld, pivots, list(inverse, count), inverse.ld, infos, count));
    EACH(member, 0, 1) {
      std::vector<int> rows(n);
      for (int i = 0; i < n; i++) rows[i] = i;
      for (int i = 0; pivoting && i < n; i++) std::swap(rows[i], rows[pivots[member * n + i] - 1]);
      View l = triangular(CUBLAS_FILL_MODE_LOWER, CUBLAS_DIAG_UNIT, found(a, member)), whole = a.view(member);
      View u = triangular(CUBLAS_FILL_MODE_UPPER, CUBLAS_DIAG_NON_UNIT, found(a, member));
      EXPECT(rows[0] == pivoting * (member + 1));
      EXPECT(agree(n, n, product(l, u, n), [&](int i, int j) { return whole(rows[i], j); }));
      EXPECT(agree(n, n, product(whole, found(inverse, member), n), identity));
      EXPECT(agree(n, n, product(whole, found(other, member), n), identity));
    }
    EACH_OP(op) {
      Array b = matrix(n, 3, count);
      RUN(ANY_NARROW(getrsBatched, op, n, 3, list(a, count), a.ld, pivots, list(b, count), b.ld, &info, count));
      EACH(member, 0, 1) EXPECT(agree(n, 3, product(apply(op, a.view(member)), found(b, member), n), b.view(member)));
      EXPECT(info == 0);
    }
  }
}

CASE(a_singular_matrix_is_reported) {
  Array a = regular(5, 5, 2, false), inverse = matrix(5, 5, 2);
  for (int i = 0; i < 5; i++) a.set(i, 2, 0, 1);
  int *pivots = allocate(40), *infos = allocate(24);
  RUN(ANY_NARROW(matinvBatched, 5, list(a, 2), a.ld, list(inverse, 2), inverse.ld, infos, 2));
  RUN(ANY_NARROW(getrfBatched, 5, list(a, 2), a.ld, pivots, infos + 2, 2));
  RUN(ANY_NARROW(getriBatched, 5, list(a, 2), a.ld, pivots, list(inverse, 2), inverse.ld, infos + 4, 2));
  for (int i = 0; i < 6; i++) EXPECT(infos[i] == i % 2 * 3);
}

CASE(qr_factors_and_least_squares) {
  const int m = 9, n = 5, count = 2;
  EACH_TYPE {
    Array a = regular(m, n, count, true), tau = vector(n, 1, count);
    int info = 1, *infos = allocate(4 * count);
    RUN(ANY_NARROW(geqrfBatched, m, n, list(a, count), a.ld, list(tau, count), &info, count));
    EACH(member, 0, 1) {
      Array whole = matrix(m, n, 1, CUDA_C_64F);
      whole.expect(m, n, triangular(CUBLAS_FILL_MODE_UPPER, CUBLAS_DIAG_NON_UNIT, found(a, member)));
      for (int k = n - 1; k >= 0; k--) {
        View v = [&](int i, int) { return i < k ? 0 : i == k ? 1 : a.found(i, k, member); };
        View reflection = sum(1, identity, -tau.found(k, 0, member), product(v, apply(CUBLAS_OP_C, v), 1));
        whole.expect(m, n, product(reflection, whole.view(), m));
      }
      EXPECT(info == 0 && agree(m, n, whole.view(), a.view(member)));
    }

    // The residual is orthogonal to the columns.
    Array b = regular(m, n, count, true), c = matrix(m, 3, count);
    RUN(ANY_NARROW(gelsBatched, CUBLAS_OP_N, m, n, 3, list(b, count), b.ld, list(c, count), c.ld, &info, infos, count));
    EACH(member, 0, 1) {
      View across = apply(CUBLAS_OP_C, b.view(member)), fitted = product(b.view(member), found(c, member), n);
      EXPECT(infos[member] == 0 && agree(n, 3, product(across, fitted, m), product(across, c.view(member), m)));
    }
  }
}
