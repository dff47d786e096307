// Kernels that wait for other groups, for other queues and for the host.

#include "client.h"

#include <fenv.h>
#include <sched.h>
#include <sys/wait.h>

static const char *const WAIT_FOR_HOST =
    "kernel void k(global atomic_int *shared) {"
    "  atomic_fetch_add(&shared[0], 1); while (!atomic_load(&shared[1])) {} atomic_fetch_add(&shared[2], 1); }";

static _Atomic int *shared_numbers(int count) {
    void *numbers = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, 4 * count, 0);
    return memset(numbers, 0, 4 * count);
}

static int resident_groups(void) {
    int groups = 32 * QUERY(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
    return groups > 128 ? 128 : groups;
}

// Returns once all groups are waiting for `[1]` to be set. `[2]` counts those that have seen it.
static _Atomic int *start_waiting_groups(void) {
    _Atomic int *shared = shared_numbers(3);
    cl_kernel kernel = kernel_of(WAIT_FOR_HOST, "-cl-std=CL3.0");
    OK(clSetKernelArgSVMPointer(kernel, 0, (void *)shared));
    OK(launch(kernel, resident_groups(), 1));
    while (shared[0] < resident_groups()) sched_yield();
    return shared;
}

static void release(_Atomic int *shared) {
    shared[1] = 1;
    OK(clFinish(queue));
    EQUAL(shared[2], resident_groups());
}

CASE(another_queue_runs_beside_groups_that_wait_for_it) {
    _Atomic int *shared = start_waiting_groups();
    cl_command_queue other = CREATE(clCreateCommandQueue, context, device, 0);
    cl_kernel kernel = kernel_of(
        "kernel void k(global atomic_int *shared) { for (int i = 0; i < get_num_groups(0); i++) atomic_store(&shared[1], 1); }", "-cl-std=CL3.0");
    OK(clSetKernelArgSVMPointer(kernel, 0, (void *)shared));
    OK(clEnqueueNDRangeKernel(other, kernel, 1, NULL, SIZES(8), SIZES(1), NO_EVENTS));
    OK(clFinish(queue));
    EQUAL(shared[2], resident_groups());
}

CASE(both_sides_of_a_fork_resume_the_groups_that_wait) {
    int status;
    _Atomic int *shared = start_waiting_groups();
    pid_t child = fork();
    release(shared);
    if (!child) exit(0);
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static _Atomic int *left_waiting;

static void count_and_release(void) {
    enum { MANY = 1 << 18 };
    static int counts[MANY];
    cl_command_queue first = queue;
    queue = CREATE(clCreateCommandQueue, context, device, 0);
    cl_kernel kernel = kernel_of(COUNT, "");
    pass(kernel, 0, counts, sizeof counts);
    run(kernel, MANY, 64);
    EQUAL(counts[MANY - 1], 1);
    queue = first;
    release(left_waiting);
}

CASE(an_exit_handler_may_launch_beside_groups_that_wait_before_connecting) {
    atexit(count_and_release);
    connect_to_driver();
    left_waiting = start_waiting_groups();
}

// Each launch keeps its own mode, although threads go back and forth between them.
CASE(launches_that_wait_for_each_other_keep_their_floating_point_modes) {
    const char *source =
        "kernel void k(global atomic_int *turn, global float *data, int player) {"
        "  for (int mine = player; mine < 20; mine += 2) {"
        "    while (atomic_load(turn) != mine) {} data[mine] *= 0x1p-10f; atomic_fetch_add(turn, 1); } }";
    _Atomic int *turn = shared_numbers(1);
    float data[20];
    for (int i = 0; i < 20; i++) data[i] = 0x1p-120f;
    cl_mem buffer = wrap(data, sizeof data);
    cl_command_queue queues[2];
    fesetround(FE_UPWARD);
    for (int player = 0; player < 2; player++) {
        cl_kernel kernel = kernel_of(source, player ? "-cl-std=CL3.0 -cl-denorms-are-zero" : "-cl-std=CL3.0");
        OK(clSetKernelArgSVMPointer(kernel, 0, (void *)turn));
        SET(kernel, 1, buffer);
        SET(kernel, 2, player);
        queues[player] = CREATE(clCreateCommandQueue, context, device, 0);
        OK(clEnqueueTask(queues[player], kernel, NO_EVENTS));
    }
    OK(clFinish(queues[0]));
    OK(clFinish(queues[1]));
    for (int i = 0; i < 20; i++) CHECK(data[i] == (i % 2 ? 0 : 0x1p-130f));
    EQUAL(fegetround(), FE_UPWARD);
}

CASE(a_wait_that_recurses_too_deeply_fails_with_a_reason) {
    int never = 0;
    cl_event event;
    cl_kernel kernel = kernel_of(
        "uint wait(volatile global int *flag, uint n) { return *flag ? n : rotate(wait(flag, n + 1), n) * 3 + 1; }"
        "kernel void k(global int *flag) { *flag = wait(flag, 0); }", "");
    pass(kernel, 0, &never, sizeof never);
    OK(clEnqueueTask(queue, kernel, 0, NULL, &event));
    EQUAL(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EQUAL(QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_OUT_OF_RESOURCES);
    CHECK(strstr(reason, "nested too deeply"));
}
