// cuBLASLt.

// Its descriptors lie in room of the program's own.
struct Matmul : Gemm {
  Array d;
  cublasLtMatmulDescOpaque_t operation;
  cublasLtMatrixLayoutOpaque_t layouts[4];

  Matmul(Gemm gemm, cublasComputeType_t compute, cudaDataType out) : Gemm(gemm), d(matrix(m, n, count, out)) {
    OK(cublasLtMatmulDescInit(&operation, compute, type));
    set(CUBLASLT_MATMUL_DESC_TRANSA, ta), set(CUBLASLT_MATMUL_DESC_TRANSB, tb);
    set(CUBLASLT_MATMUL_DESC_POINTER_MODE, int(captured));
    describe(layouts, a, ta ? k : m, ta ? m : k, count), describe(layouts + 1, b, tb ? n : k, tb ? k : n, count);
    describe(layouts + 2, c, m, n, count), describe(layouts + 3, d, m, n, count);
  }
  static void describe(cublasLtMatrixLayout_t layout, const Array &x, int rows, int columns, int count) {
    int order = x.down != 1;
    OK(cublasLtMatrixLayoutInit(layout, x.t, rows, columns, order ? x.down : x.ld));
    OK(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, 4));
    OK(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count, 4));
    OK(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &x.stride, 8));
  }
  template <class T> void set(cublasLtMatmulDescAttributes_t attribute, T value) {
    OK(cublasLtMatmulDescSetAttribute(&operation, attribute, &value, sizeof value));
  }
  cublasStatus_t call(Number alpha, Number beta) {
    return cublasLtMatmul((cublasLtHandle_t)handle, &operation, scalar(alpha), a, layouts, b, layouts + 1,
                          scalar(beta), c, layouts + 2, d, layouts + 3, nullptr, nullptr, 0, stream);
  }
};

static Array by_rows(int rows, int columns, int count, cudaDataType t = type) {
  Array x = matrix(columns, rows, count, t);
  return std::swap(x.down, x.ld), x;
}

CASE(described_products) {
  EACH_TYPE EACH_OP(op) EACH(in_rows, false, true) {
    Gemm g(op, CUBLAS_OP_N, 9, 5, 7, 2);
    if (in_rows) g.b = by_rows(7, 5, 2), g.c = by_rows(9, 5, 2);
    Matmul p(g, is_double() ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, type);
    if (in_rows) Matmul::describe(p.layouts + 3, p.d = by_rows(9, 5, 2), 9, 5, 2);
    RUN(p.call(factor(), 2));
    EACH(member, 0, 1) p.d.expect(9, 5, p.result(factor(), 2, member), member);
    EXPECT(p.d.is_right() && p.c.is_right());
  }
}

CASE(products_of_bytes) {
  Matmul rounded(Gemm(CUBLAS_OP_T, CUBLAS_OP_N, 9, 5, 7, 1, CUDA_R_8I, CUDA_R_8I), CUBLAS_COMPUTE_32I, CUDA_R_8I);
  RUN(rounded.call(1 / 128.0, 0));
  rounded.d.expect(9, 5, rounded.result(1 / 128.0, 0));
  EXPECT(rounded.d.is_right());

  EACH(in, CUDA_R_8F_E4M3, CUDA_R_8F_E5M2) EACH(out, CUDA_R_8F_E4M3, CUDA_R_8F_E5M2, CUDA_R_16BF) {
    Matmul p(Gemm(CUBLAS_OP_T, CUBLAS_OP_N, 9, 5, 7, 1, in, CUDA_R_16BF), CUBLAS_COMPUTE_32F, out);
    Array largest(1);
    largest.put(0, 1e9);
    p.set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, scalar(2)), p.set(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, scalar(3));
    p.set(CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, scalar(4)), p.set(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, scalar(16));
    p.set(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, largest.start);
    RUN(p.call(0.5, 1));
    View result = p.result(3, 4);
    double most = 0;
    p.d.expect(9, 5, [&](int i, int j) { return most = fmax(most, abs(result(i, j))), 16.0 * result(i, j); });
    EXPECT(p.d.is_right() && largest.found(0, 0) == most);
  }
}

static double gelu(double x) { return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))); }

// Each forward epilogue, and then the backward one with what that kept.
CASE(epilogues) {
  const int m = 21, n = 5, k = 7;
  EACH(t, CUDA_R_32F, CUDA_R_16BF) EACH(is_gelu, false, true) EACH(biased, false, true) EACH(keeps, false, true) {
    Matmul p(Gemm(CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, 2, t, t), CUBLAS_COMPUTE_32F, t);
    Array bias = vector(m, 1, 2, t), aux = matrix(m, n, 2, t);
    double tolerance = t == CUDA_R_32F ? 1e-5 : 1.0 / 128;
    p.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.start), p.set(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, bias.stride);
    p.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux.start);
    p.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, is_gelu ? aux.ld : 128);
    p.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, is_gelu ? aux.stride : 128 * n);
    p.set(CUBLASLT_MATMUL_DESC_EPILOGUE, (is_gelu ? CUBLASLT_EPILOGUE_GELU : CUBLASLT_EPILOGUE_RELU) |
                                             biased * CUBLASLT_EPILOGUE_BIAS | keeps * 128);
    RUN(p.call(0.5, 1));
    View before[2];
    EACH(member, 0, 1) {
      View x = before[member] = sum(1, p.result(0.5, 1, member), biased, bias.view(member));
      p.d.expect(m, n, [&](int i, int j) { return is_gelu ? gelu(x(i, j).real()) : fmax(x(i, j).real(), 0); }, member);
      if (keeps) aux.expect(m, n, x, member);
    }
    EXPECT(p.d.is_right(tolerance) && (keeps && !is_gelu || aux.is_right()));
    if (!keeps) continue;

    p.set(CUBLASLT_MATMUL_DESC_EPILOGUE, is_gelu ? biased ? CUBLASLT_EPILOGUE_DGELU_BGRAD : CUBLASLT_EPILOGUE_DGELU
                                         : biased ? CUBLASLT_EPILOGUE_DRELU_BGRAD : CUBLASLT_EPILOGUE_DRELU);
    RUN(p.call(-1, 0));
    EACH(member, 0, 1) {
      View gradient = p.result(-1, 0, member);
      p.d.expect(m, n, [&](int i, int j) {
        double x = rounded(t, before[member](i, j)).real();
        return gradient(i, j) * (is_gelu ? (gelu(x + 1e-5) - gelu(x - 1e-5)) / 2e-5 : x > 0);
      }, member);
      if (biased) bias.expect(m, 1, product(found(p.d, member), [](int, int) { return 1.0; }, n), member);
    }
    EXPECT(p.d.is_right(tolerance) && bias.is_right(tolerance));
  }
}

CASE(biases_and_their_gradients) {
  View ones = [](int, int) { return 1.0; };
  EACH(epilogue, CUBLASLT_EPILOGUE_BIAS, CUBLASLT_EPILOGUE_BGRADA, CUBLASLT_EPILOGUE_BGRADB) {
    Matmul p(Gemm(CUBLAS_OP_N, CUBLAS_OP_T, 9, 5, 7, 1, CUDA_R_16F, CUDA_R_16F), CUBLAS_COMPUTE_32F, CUDA_R_16F);
    Array bias = vector(9, 1);
    p.set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue), p.set(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, CUDA_R_32F);
    INVALID(p.call(1, 0));
    p.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.start);
    RUN(p.call(2, 0));
    p.d.expect(9, 5, sum(1, p.result(2, 0), epilogue == CUBLASLT_EPILOGUE_BIAS, bias.view()));
    if (epilogue == CUBLASLT_EPILOGUE_BGRADA) bias.expect(9, 1, product(p.a.view(), ones, 7));
    if (epilogue == CUBLASLT_EPILOGUE_BGRADB) bias.expect(5, 1, product(p.b.view(), ones, 7));
    EXPECT(p.d.is_right() && bias.is_right());
  }
}

CASE(transforms) {
  Array a = matrix(5, 9, 2, CUDA_R_16F), b = by_rows(9, 5, 2, CUDA_R_8I), c = by_rows(9, 5, 2, CUDA_R_16BF);
  cublasLtMatrixLayoutOpaque_t layouts[3];
  Matmul::describe(layouts, a, 5, 9, 2), Matmul::describe(layouts + 1, b, 9, 5, 2), Matmul::describe(layouts + 2, c, 9, 5, 2);
  cublasLtMatrixTransformDesc_t transform;
  int mode = captured, op = CUBLAS_OP_T;
  OK(cublasLtMatrixTransformDescCreate(&transform, CUDA_R_32F));
  OK(cublasLtMatrixTransformDescSetAttribute(transform, CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE, &mode, 4));
  OK(cublasLtMatrixTransformDescSetAttribute(transform, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, &op, 4));
  EACH(beta, 0.5, 0.0) {
    RUN(cublasLtMatrixTransform((cublasLtHandle_t)handle, transform, scalar(2), a, layouts, scalar(beta),
                                beta ? (void *)b : nullptr, beta ? layouts + 1 : nullptr, c, layouts + 2, stream));
    EACH(member, 0, 1) c.expect(9, 5, sum(2, apply(CUBLAS_OP_T, a.view(member)), beta, b.view(member)), member);
    EXPECT(c.is_right());
  }
  OK(cublasLtMatrixTransformDescDestroy(transform));
}

CASE(attributes_are_read_back) {
  cublasLtMatmulPreferenceOpaque_t preference;
  cublasLtMatrixTransformDescOpaque_t transform;
  cublasLtMatmulAlgo_t algorithm = {};
  int value = 0, splits = 3;
  OK(cublasLtMatmulPreferenceInit(&preference));
  OK(cublasLtMatmulPreferenceGetAttribute(&preference, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, &value, 4, nullptr));
  EXPECT(value == 256);
  OK(cublasLtMatrixTransformDescInit(&transform, CUDA_C_64F));
  OK(cublasLtMatrixTransformDescGetAttribute(&transform, CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, &value, 4, nullptr));
  EXPECT(value == CUDA_C_64F);
  OK(cublasLtMatmulAlgoConfigSetAttribute(&algorithm, CUBLASLT_ALGO_CONFIG_SPLITK_NUM, &splits, 4));
  INVALID(cublasLtMatmulAlgoConfigSetAttribute(&algorithm, CUBLASLT_ALGO_CONFIG_SPLITK_NUM, &value, 2));
  INVALID(cublasLtMatmulAlgoConfigGetAttribute(&algorithm, CUBLASLT_ALGO_CONFIG_SPLITK_NUM, &value, 2, nullptr));
  EXPECT(value == CUDA_C_64F);
  OK(cublasLtMatmulAlgoConfigGetAttribute(&algorithm, CUBLASLT_ALGO_CONFIG_SPLITK_NUM, &value, 4, nullptr));
  EXPECT(value == 3);
}

CASE(heuristics_and_refusals) {
  cublasLtHandle_t lt;
  cublasLtMatmulDesc_t operation;
  cublasLtMatrixLayout_t square, wide;
  cublasLtMatmulPreference_t preference;
  cublasLtMatmulHeuristicResult_t results[2];
  OK(cublasLtCreate(&lt) || cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  OK(cublasLtMatrixLayoutCreate(&square, CUDA_R_32F, 5, 5, 5) || cublasLtMatrixLayoutCreate(&wide, CUDA_R_32F, 5, 7, 5));
  OK(cublasLtMatmulPreferenceCreate(&preference));
  size_t value = 1 << 20, size = 0;
  int count = 0, id = 1;
  OK(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &value, 8));
  INVALID(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &value, 4));
  EXPECT(!cublasLtMatrixLayoutGetAttribute(wide, CUBLASLT_MATRIX_LAYOUT_COLS, &value, 8, &size) && value == 7 && size == 8);
  EXPECT(!cublasLtMatmulDescGetAttribute(operation, CUBLASLT_MATMUL_DESC_FAST_ACCUM, nullptr, 0, &size) && size == 1);
  INVALID(cublasLtMatmulAlgoGetHeuristic(lt, operation, wide, wide, wide, wide, preference, 2, results, &count));
  OK(cublasLtMatmulAlgoGetHeuristic(lt, operation, square, wide, wide, wide, preference, 2, results, &count));
  EXPECT(count == 1 && results->state == CUBLAS_STATUS_SUCCESS && results->workspaceSize == 0);
  OK(cublasLtMatmulAlgoCheck(lt, operation, square, wide, wide, wide, &results->algo, results + 1));
  EXPECT(!cublasLtMatmulAlgoConfigGetAttribute(&results->algo, CUBLASLT_ALGO_CONFIG_ID, &id, 4, nullptr) && id == 0);
  OK(cublasLtMatrixLayoutDestroy(square) || cublasLtMatrixLayoutDestroy(wide) || cublasLtMatmulDescDestroy(operation));
  OK(cublasLtMatmulPreferenceDestroy(preference) || cublasLtDestroy(lt));

  Matmul p(Gemm(CUBLAS_OP_N, CUBLAS_OP_N, 9, 5, 7), CUBLAS_COMPUTE_32F, CUDA_R_32F);
  p.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_GELU | CUBLASLT_EPILOGUE_RELU);
  INVALID(p.call(1, 0));
  p.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_DEFAULT);
  p.set(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE_VECTOR);
  UNSUPPORTED(p.call(1, 0));
  OK(cudaStreamSynchronize(stream));
  EXPECT(p.d.is_right());
}
