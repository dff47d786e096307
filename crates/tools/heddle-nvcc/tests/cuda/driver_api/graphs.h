static void double_it(void *value) { *(int *)value *= 2; }

CASE(a_graph_is_built_read_and_updated) {
  CUcontext context = new_context();
  CUfunction add = function_of(kernels(), "add");
  CUdeviceptr values = four_zeros();
  int step = 1, result;
  CUgraph graph, captured;
  CUgraphNode fill, word, kernel, copy, host;
  OK(cuGraphCreate(&graph, 0));
  OK(cuGraphAddMemsetNode(&fill, graph, NULL, 0,
                          &(CUDA_MEMSET_NODE_PARAMS){values, 0, 9, 4, 4, 1}, context));
  CUstreamBatchMemOpParams write = {
      .writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, values + 4, {.value = 2}}};
  OK(cuGraphAddBatchMemOpNode(&word, graph, &fill, 1,
                              &(CUDA_BATCH_MEM_OP_NODE_PARAMS){context, 1, &write}));
  CUgraphNodeParams any = {CU_GRAPH_NODE_TYPE_KERNEL};
  any.kernel = (CUDA_KERNEL_NODE_PARAMS){
      NULL, 1, 1, 1, 4, 1, 1, 0, (void *[]){&values, &step}, NULL, (CUkernel)add};
  OK(cuGraphAddNode(&kernel, graph, &word, 1, &any));
  CUDA_MEMCPY3D box = {.srcMemoryType = CU_MEMORYTYPE_DEVICE, .srcDevice = values + 4,
                       .dstMemoryType = CU_MEMORYTYPE_HOST, .dstHost = &result,
                       .WidthInBytes = 4, .Height = 1, .Depth = 1};
  OK(cuGraphAddMemcpyNode(&copy, graph, &kernel, 1, &box, context));
  OK(cuGraphAddHostNode(&host, graph, &copy, 1, &(CUDA_HOST_NODE_PARAMS){double_it, &result}));
  CUgraphExec exec;
  OK(cuGraphInstantiate(&exec, graph, 0));
  OK(cuGraphLaunch(exec, 0));
  OK(cuCtxSynchronize());
  EXPECT(result == 20 && word_at(values) == 17);

  CUDA_KERNEL_NODE_PARAMS params;
  CUDA_MEMCPY3D read;
  OK(cuGraphKernelNodeGetParams(kernel, &params));
  OK(cuGraphMemcpyNodeGetParams(copy, &read));
  EXPECT(params.func == add && read.srcDevice == values + 4 && read.dstHost == &result);
  *(int *)params.kernelParams[1] = 11;
  OK(cuGraphExecKernelNodeSetParams(exec, kernel, &params));
  OK(cuGraphLaunch(exec, 0));
  OK(cuCtxSynchronize());
  EXPECT(result == 40);

  CUstream stream;
  CUgraphExecUpdateResultInfo info;
  OK(cuStreamCreate(&stream, 0));
  OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  OK(cuStreamWriteValue32(stream, values, 100, 0));
  OK(launch(add, stream, values, 3));
  OK(cuStreamEndCapture(stream, &captured));
  GIVES(cuGraphExecUpdate(exec, captured, &info), GRAPH_EXEC_UPDATE_FAILURE);
  EXPECT(info.result == CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED && word_at(values) == 27);
  OK(cuGraphInstantiate(&exec, captured, 0));
  OK(cuGraphLaunch(exec, stream));
  EXPECT(word_at(values) == 110);
}
