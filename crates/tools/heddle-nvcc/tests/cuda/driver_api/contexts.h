CASE(a_context_ends_with_what_it_owns) {
  CUdeviceptr none;
  GIVES(cuMemAlloc(&none, 4), INVALID_CONTEXT);
  CUcontext outer = new_context(), found;
  CUdeviceptr kept = four_zeros();
  CUcontext inner = new_context();
  CUdeviceptr lost = four_zeros();
  GIVES(cuMemFreeHost((void *)lost), INVALID_VALUE);
  CUfunction add = function_of(kernels(), "add");
  CUstream stream;
  OK(cuStreamCreate(&stream, 0));
  cudaArray_t array;
  struct cudaChannelFormatDesc bytes = {8, 0, 0, 0, cudaChannelFormatKindUnsigned};
  OK(cudaMallocArray(&array, &bytes, 4, 4, 0));
  OK(launch(add, stream, kept, 1));
  OK(cuStreamGetCtx(stream, &found));
  EXPECT(found == inner);
  OK(cuPointerGetAttribute(&found, CU_POINTER_ATTRIBUTE_CONTEXT, kept + 4));
  EXPECT(found == outer);

  OK(cuCtxPushCurrent(inner));
  OK(cuCtxDestroy(inner));
  GIVES(cuCtxSynchronize(), CONTEXT_IS_DESTROYED);
  OK(cuCtxPopCurrent(NULL));
  OK(cuCtxGetCurrent(&found));
  EXPECT(found == outer && word_at(kept) == 8);
  GIVES(cuCtxPushCurrent(inner), INVALID_CONTEXT);
  GIVES(cuMemFree(lost), INVALID_VALUE);
  GIVES(cuStreamQuery(stream), INVALID_HANDLE);
  EXPECT(cudaFreeArray(array) == cudaErrorInvalidResourceHandle);
  GIVES(launch(add, 0, kept, 1), INVALID_HANDLE);
}

CASE(a_failure_ends_with_the_last_context) {
  CUcontext context;
  OK(cuCtxCreate(&context, NULL, 0, 0));
  OK(launch(function_of(kernels(), "stop"), 0, 0, 0));
  GIVES(cuCtxSynchronize(), LAUNCH_FAILED);
  GIVES(cuMemsetD8(0, 0, 0), LAUNCH_FAILED);
  OK(cuCtxDestroy(context));

  OK(cuDevicePrimaryCtxRetain(&context, 0));
  OK(cuCtxSetCurrent(context));
  CUdeviceptr values = four_zeros();
  OK(cuDevicePrimaryCtxRelease(0));
  GIVES(cuDevicePrimaryCtxRelease(0), INVALID_CONTEXT);
  OK(cuDevicePrimaryCtxRetain(&context, 0));
  GIVES(cuMemFree(values), INVALID_VALUE);
}

CASE(both_apis_share_streams_and_memory) {
  cudaStream_t stream;
  int *values, step = 2;
  CUcontext primary;
  OK(cuDevicePrimaryCtxRetain(&primary, 0));
  OK(cuCtxPushCurrent(primary));
  OK(cudaStreamCreate(&stream));
  OK(cudaMalloc((void **)&values, 16));
  OK(cuDevicePrimaryCtxRelease(0));
  OK(cuMemsetD32Async((CUdeviceptr)values, 10, 4, stream));
  CUmodule module = kernels();
  dim3 one = {1, 1, 1};
  OK(cudaLaunchKernel(function_of(module, "add"), one, one, (void *[]){&values, &step}, 0, stream));
  EXPECT(word_at((CUdeviceptr)values) == 19);
  OK(launch(function_of(module, "stop"), stream, 0, 0));
  EXPECT(cudaStreamSynchronize(stream) == cudaErrorLaunchFailure);
  GIVES(cuCtxSynchronize(), LAUNCH_FAILED);
  OK(cudaDeviceReset());
  GIVES(cuModuleUnload(module), INVALID_HANDLE);
}

static void *find(const char *name, int version, int flags) {
  void *function;
  OK(cuGetProcAddress(name, &function, version, flags, NULL));
  return function;
}

CUresult cuStreamGetId_ptsz(CUstream, unsigned long long *);

CASE(a_name_means_the_form_of_its_version) {
  CUcontext context;
  unsigned flags;
  OK(((__typeof__(cuCtxCreate) *)find("cuCtxCreate", 3020, 0))(&context, 1, 0));
  OK(((__typeof__(cuCtxCreate_v3) *)find("cuCtxCreate", 12000, 0))(&context, NULL, 0, 2, 0));
  OK(((__typeof__(cuCtxCreate_v4) *)find("cuCtxCreate", 13000, 0))(&context, NULL, 4, 0));
  OK(cuCtxGetFlags(&flags));
  EXPECT(flags == 4 && !find("cuNothing", 12000, 0) && !find("cudaMalloc", 12000, 0));

  unsigned long long legacy, own, by_lookup, by_symbol;
  __typeof__(cuStreamGetId) *get_id =
      find("cuStreamGetId", 12000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  OK(get_id(0, &by_lookup));
  OK(cuStreamGetId_ptsz(0, &by_symbol));
  OK(cuStreamGetId(CU_STREAM_PER_THREAD, &own));
  OK(cuStreamGetId(0, &legacy));
  EXPECT(by_lookup == own && by_symbol == own && legacy != own);

  CUipcMemHandle handle;
  GIVES(((__typeof__(cuIpcGetMemHandle) *)find("cuIpcGetMemHandle", 4010, 0))(&handle, 0),
        NOT_SUPPORTED);
  EXPECT(strstr(described(CUDA_ERROR_NOT_SUPPORTED), "sharing memory between processes"));
}
