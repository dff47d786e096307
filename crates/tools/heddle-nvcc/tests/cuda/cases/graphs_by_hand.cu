// Graphs that are built node by node: their structure, their updates and what they own.
#include <cstring>

#include "graph_tools.h"

namespace graphs_by_hand {

CASE(graph_edges_decide_the_order) {
  int *number = zeros<int>(1);
  cudaGraph_t graph = new_graph(), clone;
  cudaGraphNode_t one = add_append(graph, {}, number, 1), two = add_append(graph, {}, number, 2);
  cudaGraphNode_t three = add_append(graph, {one}, number, 3), found[3];
  CHECK(cudaGraphAddDependencies(graph, &two, &one, 1));
  FAILS(cudaGraphAddDependencies(graph, &two, &one, 1), cudaErrorInvalidValue);
  size_t count = 3;
  CHECK(cudaGraphGetRootNodes(graph, found, &count));
  EXPECT(count == 1 && found[0] == two && !found[2]);
  CHECK(cudaGraphNodeGetDependentNodes(one, found, &count));
  EXPECT(found[0] == three && has_size(graph, 3, 2));
  cudaGraphExec_t exec = instantiate(graph), circular;

  CHECK(cudaGraphClone(&clone, graph));
  CHECK(cudaGraphNodeFindInClone(found, two, clone));
  FAILS(cudaGraphAddDependencies(graph, found, &three, 1), cudaErrorInvalidValue);
  CHECK(cudaGraphDestroyNode(found[0]));
  EXPECT(has_size(clone, 2, 1) && outcome(instantiate(clone), number) == 13);

  CHECK(cudaGraphAddDependencies(graph, &three, &two, 1));
  FAILS(cudaGraphInstantiate(&circular, graph, nullptr, nullptr, 0), cudaErrorInvalidValue);
  CHECK(cudaGraphRemoveDependencies(graph, &two, &one, 1));
  EXPECT(outcome(instantiate(graph), number) == 132);

  // An executable graph needs nothing of its source.
  CHECK(cudaGraphDestroy(graph));
  EXPECT(outcome(exec, number) == 213);
  CHECK(cudaGraphExecDestroy(exec));
  FAILS(cudaGraphLaunch(exec, 0), cudaErrorInvalidValue);
}

__device__ short shorts[2][4];

CASE(graph_nodes_of_each_kind) {
  int *number = zeros<int>(1), seen[2] = {};
  short back[2][4];
  cudaGraph_t graph = new_graph(), child = new_graph(), own_child;
  add_append(child, {add_append(child, {}, number, 1)}, number, 2);
  cudaGraphNode_t last, child_node, fill, copy;
  CHECK(cudaGraphAddChildGraphNode(&child_node, graph, nullptr, 0, child));
  add_append(child, {}, number, 9);

  cudaMemsetParams fill_params = {nullptr, 8, 0x1234, 2, 3, 2}, fill_back;
  CHECK(cudaGetSymbolAddress(&fill_params.dst, shorts));
  CHECK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &fill_params));
  cudaGraphNode_t both[] = {child_node, fill};
  CHECK(cudaGraphAddEmptyNode(&last, graph, both, 2));
  CHECK(cudaGraphAddMemcpyNodeFromSymbol(&last, graph, &last, 1, back, shorts, sizeof back, 0,
                                         cudaMemcpyDeviceToHost));
  CHECK(cudaGraphAddMemcpyNode1D(&copy, graph, &last, 1, seen, number, 4, cudaMemcpyDefault));
  cudaGraphNodeParams host = {cudaGraphNodeTypeHost};
  host.host = {[](void *seen) { ((int *)seen)[1] += *(int *)seen; }, seen};
  CHECK(cudaGraphAddNode(&last, graph, &copy, 1, &host));

  // Launches of one executable graph follow each other, whatever their streams.
  cudaGraphExec_t exec = instantiate(graph);
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaGraphLaunch(exec, new_stream()));
  CHECK(cudaGraphLaunch(exec, new_stream()));
  CHECK(cudaDeviceSynchronize());
  EXPECT(seen[1] == 12 + 1212 && back[1][2] == 0x1234 && back[0][3] == 0);

  cudaGraphNodeType type;
  cudaMemcpy3DParms copy_back;
  CHECK(cudaGraphNodeGetType(copy, &type));
  CHECK(cudaGraphMemcpyNodeGetParams(copy, &copy_back));
  CHECK(cudaGraphMemsetNodeGetParams(fill, &fill_back));
  EXPECT(type == cudaGraphNodeTypeMemcpy && copy_back.dstPtr.ptr == seen);
  EXPECT(!memcmp(&fill_back, &fill_params, sizeof fill_back));
  FAILS(cudaGraphMemsetNodeGetParams(copy, &fill_back), cudaErrorInvalidValue);
  CHECK(cudaGraphChildGraphNodeGetGraph(child_node, &own_child));
  EXPECT(has_size(own_child, 2, 1));
  FAILS(cudaGraphDestroy(own_child), cudaErrorInvalidValue);

  char text[4096] = {};
  FILE *file = tmpfile();
  snprintf(text, sizeof text, "/proc/self/fd/%d", fileno(file));
  CHECK(cudaGraphDebugDotPrint(graph, text, 0));
  EXPECT(fread(text, 1, sizeof text - 1, file) && strstr(text, "digraph") && strstr(text, "append"));
  fclose(file);
}

CASE(graph_branches_run_side_by_side) {
  int *number = zeros<int>(1);
  Gate gate;
  cudaEvent_t reached = new_event();
  cudaGraph_t graph = new_graph(), follower = new_graph();
  cudaGraphNode_t node;
  cudaHostNodeParams wait = {Gate::wait, &gate.open};
  CHECK(cudaGraphAddHostNode(&node, graph, nullptr, 0, &wait));
  add_append(graph, {node}, number, 3);
  node = add_append(graph, {}, number, 1);
  CHECK(cudaGraphAddEventRecordNode(&node, graph, &node, 1, reached));
  CHECK(cudaGraphAddEventWaitNode(&node, follower, nullptr, 0, reached));
  add_append(follower, {node}, number, 2);

  cudaStream_t first = new_stream(), second = new_stream();
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaGraphLaunch(instantiate(graph), first));
  CHECK(cudaGraphLaunch(instantiate(follower), second));
  CHECK(cudaStreamSynchronize(second));
  EXPECT(cudaStreamQuery(first) == cudaErrorNotReady);
  gate.lift();
  CHECK(cudaStreamSynchronize(first));
  compare("number", number, {123});
}

CASE(graph_updates) {
  int *number = zeros<int>(1);
  cudaGraph_t graph = new_graph(), other = new_graph();
  cudaGraphNode_t one = add_append(graph, {}, number, 1), two = add_append(graph, {one}, number, 2);
  cudaGraphExec_t exec = instantiate(graph);
  cudaKernelNodeParams params;
  CHECK(cudaGraphKernelNodeGetParams(two, &params));
  EXPECT(params.func == append && *(int *)params.kernelParams[1] == 2);
  int digit = 7;
  void *arguments[] = {&number, &digit};
  params.kernelParams = arguments;

  // A launch keeps the parameters that it was made with.
  Gate gate;
  gate.close(0);
  CHECK(cudaGraphLaunch(exec, 0));
  CHECK(cudaGraphExecKernelNodeSetParams(exec, two, &params));
  CHECK(cudaGraphLaunch(exec, 0));
  gate.lift();
  compare("number", number, {1217});

  digit = 8;
  CHECK(cudaGraphKernelNodeSetParams(one, &params));
  CHECK(cudaGraphNodeSetEnabled(exec, two, 0));
  EXPECT(outcome(exec, number) == 1);
  cudaGraphExecUpdateResultInfo info;
  CHECK(cudaGraphExecUpdate(exec, graph, &info));
  EXPECT(outcome(exec, number) == 8);
  CHECK(cudaGraphNodeSetEnabled(exec, two, 1));

  cudaGraphNode_t first = add_append(other, {}, number, 4), second;
  FAILS(cudaGraphExecUpdate(exec, other, &info), cudaErrorGraphExecUpdateFailure);
  EXPECT(info.result == cudaGraphExecUpdateErrorTopologyChanged);
  CHECK(cudaGraphAddEmptyNode(&second, other, &first, 1));
  FAILS(cudaGraphExecUpdate(exec, other, &info), cudaErrorGraphExecUpdateFailure);
  EXPECT(info.result == cudaGraphExecUpdateErrorNodeTypeChanged && info.errorNode == second);
  EXPECT(outcome(exec, number) == 82);
  CHECK(cudaGraphDestroyNode(second));
  add_append(other, {first}, number, 5);
  CHECK(cudaGraphExecUpdate(exec, other, &info));
  EXPECT(info.result == cudaGraphExecUpdateSuccess && outcome(exec, number) == 45);
}

CASE(graph_memory_lives_from_allocation_to_free) {
  auto used = [] {
    unsigned long long bytes = 1;
    CHECK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &bytes));
    return bytes;
  };
  cudaGraph_t allocates = new_graph(), frees = new_graph(), clone;
  cudaMemAllocNodeParams params = {{cudaMemAllocationTypePinned}};
  params.poolProps.location.type = cudaMemLocationTypeDevice;
  params.bytesize = 4096;
  cudaGraphNode_t node;
  CHECK(cudaGraphAddMemAllocNode(&node, allocates, nullptr, 0, &params));
  cudaMemsetParams fill = {params.dptr, 0, 6, 4, 1024, 1};
  CHECK(cudaGraphAddMemsetNode(&node, allocates, &node, 1, &fill));
  FAILS(cudaGraphClone(&clone, allocates), cudaErrorNotSupported);
  FAILS(cudaGraphAddMemFreeNode(&node, frees, nullptr, 0, zeros<int>(1)), cudaErrorInvalidValue);
  CHECK(cudaGraphAddMemFreeNode(&node, frees, nullptr, 0, params.dptr));

  cudaGraphExec_t allocate = instantiate(allocates), release = instantiate(frees), second;
  FAILS(cudaGraphInstantiate(&second, allocates), cudaErrorNotSupported);
  CHECK(cudaGraphLaunch(allocate, 0));
  FAILS(cudaGraphLaunch(allocate, 0), cudaErrorInvalidValue);
  CHECK(cudaDeviceGraphMemTrim(0));
  EXPECT(used() == 4096);
  CHECK(cudaGraphLaunch(release, 0));
  FAILS(cudaGraphLaunch(release, 0), cudaErrorInvalidValue);
  FAILS(cudaFree(params.dptr), cudaErrorInvalidValue);
  CHECK(cudaDeviceSynchronize());
  EXPECT(used() == 4096);
  CHECK(cudaDeviceGraphMemTrim(0));
  EXPECT(used() == 0);

  CHECK(cudaGraphExecDestroy(allocate));
  allocate = instantiate(allocates, cudaGraphInstantiateFlagAutoFreeOnLaunch);
  CHECK(cudaGraphLaunch(allocate, 0));
  CHECK(cudaGraphLaunch(allocate, 0));
  for (cudaGraphExec_t exec : {allocate, release}) CHECK(cudaGraphExecDestroy(exec));
  for (cudaGraph_t graph : {allocates, frees}) CHECK(cudaGraphDestroy(graph));
  EXPECT(download((int *)params.dptr, 1024)[1023] == 6);
  EXPECT(used() == 4096);
  CHECK(cudaFree(params.dptr));
  CHECK(cudaDeviceGraphMemTrim(0));
  EXPECT(used() == 0);
}

CASE(graph_user_objects_outlast_launches) {
  Gate gate, destroyed;
  cudaUserObject_t object;
  CHECK(cudaUserObjectCreate(&object, &destroyed, [](void *flag) { ((Gate *)flag)->lift(); }, 1,
                             cudaUserObjectNoDestructorSync));
  cudaGraph_t graph = new_graph();
  CHECK(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  cudaGraphNode_t node;
  cudaHostNodeParams look = {[](void *flag) { EXPECT(!((Gate *)flag)->open); }, &destroyed};
  CHECK(cudaGraphAddHostNode(&node, graph, nullptr, 0, &look));
  cudaGraphExec_t exec = instantiate(graph);
  gate.close(0);
  CHECK(cudaGraphLaunch(exec, 0));
  CHECK(cudaGraphDestroy(graph));
  CHECK(cudaGraphExecDestroy(exec));
  gate.lift();
  Gate::wait(&destroyed.open);
  CHECK(cudaDeviceSynchronize());
}

}
