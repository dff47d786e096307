// Settings, copies, and calls that are refused.

#define INVALID(...) EXPECT((__VA_ARGS__) == CUBLAS_STATUS_INVALID_VALUE)
#define UNSUPPORTED(...) EXPECT((__VA_ARGS__) == CUBLAS_STATUS_NOT_SUPPORTED)

CASE(settings_are_kept) {
  cublasHandle_t own;
  cudaStream_t given;
  cublasMath_t math;
  cublasAtomicsMode_t atomics;
  cublasPointerMode_t mode;
  int number;
  OK(cublasCreate(&own));
  EXPECT(!cublasGetStream(own, &given) && !given && !cublasGetStream(handle, &given) && given == stream);
  EXPECT(!cublasGetPointerMode(handle, &mode) && mode == captured);
  EXPECT(!cublasSetMathMode(own, CUBLAS_TF32_TENSOR_OP_MATH) && !cublasGetMathMode(own, &math) && math == 3);
  EXPECT(!cublasSetAtomicsMode(own, CUBLAS_ATOMICS_ALLOWED) && !cublasGetAtomicsMode(own, &atomics) && atomics);
  EXPECT(!cublasSetSmCountTarget(own, 1) && !cublasGetSmCountTarget(own, &number) && number == 1);
  EXPECT(!cublasGetVersion(own, &number) && number == CUBLAS_VERSION && cublasLtGetVersion() == CUBLAS_VERSION);
  EXPECT(!cublasGetProperty(MINOR_VERSION, &number) && number == CUBLAS_VER_MINOR);
  EXPECT(!cublasLtGetProperty(MAJOR_VERSION, &number) && number == CUBLAS_VER_MAJOR);
  EXPECT(cublasGetCudartVersion() == CUDART_VERSION);
  EXPECT(!strcmp(cublasGetStatusName(CUBLAS_STATUS_NOT_SUPPORTED), "CUBLAS_STATUS_NOT_SUPPORTED"));
  EXPECT(strcmp(cublasGetStatusString(CUBLAS_STATUS_SUCCESS), cublasLtGetStatusString(CUBLAS_STATUS_INVALID_VALUE)));
  EXPECT(cublasLtGetCudartVersion() == CUDART_VERSION);
  EXPECT(!strcmp(cublasLtGetStatusName(CUBLAS_STATUS_INVALID_VALUE), "CUBLAS_STATUS_INVALID_VALUE"));
  OK(cublasLoggerConfigure(0, 0, 0, nullptr));
  UNSUPPORTED(cublasLoggerConfigure(1, 1, 0, nullptr));
  char *workspace = allocate(4096);
  OK(cublasSetWorkspace(own, workspace, 4096));
  INVALID(cublasSetWorkspace(own, workspace + 8, 1024));
  INVALID(cublasSetMathMode(own, cublasMath_t(7)));
  OK(cublasDestroy(own));
}

CASE(copies_of_vectors_and_matrices) {
  float host[35], back[35] = {};
  for (int i = 0; i < 35; i++) host[i] = i;
  Array x = vector(7, 3), a = matrix(3, 5);
  OK(captured ? cublasSetVector_64(7, 4, host, 2, x, 3) : cublasSetVector(7, 4, host, 2, x, 3));
  OK(captured ? cublasSetMatrix_64(3, 5, 4, host, 7, a, a.ld) : cublasSetMatrix(3, 5, 4, host, 7, a, a.ld));
  x.expect(7, 1, [](int i, int) { return 2.0 * i; }), a.expect(3, 5, [](int i, int j) { return i + 7.0 * j; });
  EXPECT(x.is_right() && a.is_right());
  EXPECT(!cublasGetVector(7, 4, x, 3, back, 1) && back[6] == 12 && back[7] == 0);
  EXPECT(!cublasGetMatrix(3, 5, 4, a, a.ld, back, 3) && back[14] == 30 && back[15] == 0);

  Array y = vector(7, 1), z = vector(7, 1), b = matrix(3, 5), c = matrix(3, 5);
  RUN(cublasSetVectorAsync(7, 4, x, 3, y, 1, stream));
  RUN(cublasGetVectorAsync_64(7, 4, y, 1, z, 1, stream));
  RUN(cublasSetMatrixAsync_64(3, 5, 4, a, a.ld, b, b.ld, stream));
  RUN(cublasGetMatrixAsync(3, 5, 4, b, b.ld, c, c.ld, stream));
  z.expect(7, 1, x.view()), c.expect(3, 5, a.view());
  EXPECT(z.is_right() && c.is_right());
  INVALID(cublasSetVector(7, 4, host, 0, x, 3));
  INVALID(cublasGetMatrix(-1, 5, 4, a, a.ld, back, 3));
  EXPECT(cublasSetVector(35, 4, host, 1, x, 3) == CUBLAS_STATUS_MAPPING_ERROR && x.is_right());
}

CASE(every_form_of_a_copy) {
#define COPIES(verb, form, ...)                                                                    \
  {                                                                                                \
    Array x = vector(7, 3), y = vector(7, 2), a = matrix(3, 5), b = matrix(6, 5);                  \
    OK(cublas##verb##Vector##form(7, 4, x, 3, y, 2, ##__VA_ARGS__));                               \
    OK(cublas##verb##Matrix##form(3, 5, 4, a, a.ld, b, b.ld, ##__VA_ARGS__));                      \
    INVALID(cublas##verb##Vector##form(7, 0, y, 2, x, 3, ##__VA_ARGS__));                          \
    INVALID(cublas##verb##Matrix##form(3, 5, 4, b, 2, a, a.ld, ##__VA_ARGS__));                    \
    OK(cudaDeviceSynchronize());                                                                   \
    y.expect(7, 1, x.view()), b.expect(3, 5, a.view());                                            \
    EXPECT(x.is_right() && y.is_right() && a.is_right() && b.is_right());                          \
  }
  COPIES(Set, ) COPIES(Set, _64) COPIES(Set, Async, stream) COPIES(Set, Async_64, stream)
  COPIES(Get, ) COPIES(Get, _64) COPIES(Get, Async, stream) COPIES(Get, Async_64, stream)
}

CASE(bad_arguments_change_nothing) {
  const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;
  const auto L = CUBLAS_FILL_MODE_LOWER;
  const auto U = CUBLAS_DIAG_UNIT;
  const auto left = CUBLAS_SIDE_LEFT;
  EACH_TYPE {
    Array a = matrix(5, 5), c = matrix(5, 5), one(1);
    one.put(0, 1);
    int info = 0;
    INVALID(ANY(gemm, N, N, -1, 5, 5, one, a, 8, a, 8, one, c, 8));
    INVALID(ANY(gemm, T, N, 2, 5, 5, one, a, 4, a, 8, one, c, 8));
    INVALID(ANY(gemm, N, N, 5, 5, 5, one, a, 8, a, 8, one, c, 4));
    INVALID(ANY(gemm, N, CUBLAS_OP_CONJG, 5, 5, 5, one, a, 8, a, 8, one, c, 8));
    INVALID(ANY(gemm, N, N, 5, 5, 5, nullptr, a, 8, a, 8, one, c, 8));
    INVALID(ANY(gemm, N, N, 5, 5, 5, one, a, 8, a, 8, one, nullptr, 8));
    INVALID(ANY(gemmStridedBatched, N, N, 5, 5, 5, one, a, 8, 0, a, 8, 0, one, c, 8, 0, -1));
    INVALID(ANY(gemv, N, 5, 5, one, a, 8, a, 0, one, c, 1));
    INVALID(ANY(gbmv, N, 5, 5, 4, 4, one, a, 8, a, 1, one, c, 1));
    INVALID(ANY(symv, CUBLAS_FILL_MODE_FULL, 5, one, a, 8, a, 1, one, c, 1));
    INVALID(ANY(syr, L, 5, one, a, 1, c, 4));
    INVALID(ANY(tbsv, L, N, U, 5, -1, a, 8, c, 1));
    INVALID(ANY(trsm, CUBLAS_SIDE_RIGHT, L, N, U, 2, 5, one, a, 4, c, 8));
    INVALID(ANY(symm, left, L, 5, -1, one, a, 8, a, 8, one, c, 8));
    INVALID(ANY(geam, T, N, 5, 5, one, c, 8, one, a, 8, c, 8));
    INVALID(ANY(dgmm, left, 5, 5, a, 4, a, 1, c, 8));
    EACH(step, 1, -1) {
      INVALID(ANY(dgmm, left, 5, 5, a, 8, nullptr, step, c, 8));
      INVALID(ANY(dgmm, CUBLAS_SIDE_RIGHT, 5, 5, a, 8, nullptr, step, c, 8));
      if (!captured) INVALID(REAL_OR_COMPLEX(ger, gerc, 5, 5, one, a, 1, nullptr, step, c, 8));
    }
    if (is_complex()) UNSUPPORTED(WIDE(DotEx, 5, a, type, 1, a, type, 1, c, real_type(), type));
    INVALID(REAL_OR_COMPLEX(dot, dotu, 5, a, 1, a, 1, nullptr));
    INVALID(ANY_NARROW(matinvBatched, 33, list(a, 1), 33, list(c, 1), 33, &info, 1));
    INVALID(ANY_NARROW(getrsBatched, N, 5, 5, list(a, 1), 8, nullptr, list(c, 1), 4, &info, 1));
    EXPECT(info == -8);
    if (is_complex()) INVALID(COMPLEX(herk, L, T, 5, 5, one, a, 8, one, c, 8));
    UNSUPPORTED(WIDE(GemmEx, N, N, 5, 5, 5, one, a, type, 8, a, type, 8, one, c, type, 8, CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT));
    UNSUPPORTED(WIDE(ScalEx, 5, one, type, c, CUDA_R_8U, 1, type));
    EXPECT(cublasSscal(nullptr, 5, one, c, 1) == CUBLAS_STATUS_NOT_INITIALIZED);
    // An empty call needs no memory.
    OK(ANY(gemm, N, N, 0, 5, 5, one, nullptr, 1, nullptr, 5, one, nullptr, 1));
    OK(ANY(gemv, N, 5, 0, one, nullptr, 5, nullptr, 1, scalar(0), c, 1));
    OK(cudaStreamSynchronize(stream));
    EXPECT(c.is_right());
  }
}

CASE(a_result_for_the_host_cannot_be_captured) {
  if (captured) return;
  Array x = vector(5, 1);
  float result = 7;
  cudaGraph_t graph;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  EXPECT(cublasSnrm2(handle, 5, x, 1, &result) == CUBLAS_STATUS_EXECUTION_FAILED && result == 7);
  EXPECT(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureInvalidated);
  cudaGetLastError();
}

CASE(a_graph_keeps_host_scalars_and_runs_again) {
  if (captured) return;
  Array x = vector(5, 1);
  float alpha = 2;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaGraphNode_t node;
  cudaGraphNodeType kind;
  size_t count = 1;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cublasSscal(handle, 5, &alpha, x, 1));
  OK(cudaStreamEndCapture(stream, &graph));
  alpha = 0;
  EXPECT(x.is_right() && !cudaGraphGetNodes(graph, &node, &count) && !cudaGraphNodeGetType(node, &kind));
  EXPECT(kind == cudaGraphNodeTypeKernel && !cudaGraphInstantiate(&exec, graph));
  OK(cudaGraphLaunch(exec, stream) || cudaGraphLaunch(exec, stream) || cudaStreamSynchronize(stream));
  x.expect(5, 1, sum(4, x.view(), 0, {}));
  EXPECT(x.is_right());
}
