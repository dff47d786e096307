// Arguments, ranges, versions and sub-devices.

#include "client.h"

CASE(every_kind_of_argument_arrives_and_is_cloned) {
    cl_kernel kernel = kernel_of(
        "typedef struct { char c; long l; } pair;"
        "kernel void k(global long *out, char c, pair p, int3 v, local char *a, local long *b, global int *null) {"
        "  int i = get_local_id(0); a[i] = i; b[i] = 1000 * i; barrier(CLK_LOCAL_MEM_FENCE);"
        "  out[i] = c + p.c + p.l + v.z + a[2 - i] + b[2 - i] + (null != 0); }", "");
    long out[3];
    struct { char c; long l; } pair = {20, 1L << 40};
    cl_int3 vector = {{0, 0, 300}};
    pass(kernel, 0, out, sizeof out);
    SET(kernel, 1, (char){10});
    SET(kernel, 2, pair);
    SET(kernel, 3, vector);
    OK(clSetKernelArg(kernel, 4, 3, NULL));
    OK(clSetKernelArg(kernel, 5, 24, NULL));
    EQUAL(launch(kernel, 3, 3), CL_INVALID_KERNEL_ARGS);
    OK(clSetKernelArg(kernel, 6, sizeof(cl_mem), NULL));
    cl_kernel clone = CREATE(clCloneKernel, kernel);
    SET(kernel, 1, (char){99});
    run(clone, 3, 3);
    for (int i = 0; i < 3; i++) EQUAL(out[i], (1L << 40) + 330 + 1001 * (2 - i));

    EQUAL(clSetKernelArg(kernel, 1, 4, out), CL_INVALID_ARG_SIZE);
    EQUAL(clSetKernelArg(kernel, 4, 4, out), CL_INVALID_ARG_VALUE);
    EQUAL(clSetKernelArg(kernel, 7, 4, out), CL_INVALID_ARG_INDEX);
    EQUAL(clSetKernelArg(kernel, 0, sizeof queue, &queue), CL_INVALID_MEM_OBJECT);
}

CASE(code_for_a_stride_of_one_serves_no_other) {
    cl_kernel kernel = kernel_of(
        "kernel void k(global int *out, global const int *in, int narrow, long wide) {"
        "  int i = get_global_id(0); out[i] = in[i * narrow] + 1000 * in[i * wide % 999]; }", "");
    static int in[64 * 257], out[64];
    for (int i = 0; i < 64 * 257; i++) in[i] = i;
    pass(kernel, 0, out, sizeof out);
    pass(kernel, 1, in, sizeof in);
    // Some differ from 1 only in their higher bytes.
    const int narrow[] = {1, 257, 0, 1};
    const long wide[] = {1, 2, 1 + (1L << 32), 1};
    for (int pair = 0; pair < 16; pair++) {
        SET(kernel, 2, narrow[pair / 4]);
        SET(kernel, 3, wide[pair % 4]);
        run(kernel, 64, 16);
        for (int i = 0; i < 64; i++) EQUAL(out[i], i * narrow[pair / 4] + 1000 * (i * wide[pair % 4] % 999));
    }
}

CASE(each_item_of_an_uneven_range_with_an_offset_runs_once) {
    static int seen[7][33][50];
    const char *source = "kernel void k(global int *p) { p[get_global_linear_id()] += get_global_id(2) + 100 * get_group_id(1); }";
    cl_kernel kernel = kernel_of(source, "-cl-std=CL3.0");
    pass(kernel, 0, seen, sizeof seen);
    OK(clEnqueueNDRangeKernel(queue, kernel, 3, SIZES(1, 2, 3), SIZES(50, 33, 7), SIZES(8, 4, 2), NO_EVENTS));
    OK(clFinish(queue));
    for (int i = 0; i < 7 * 33 * 50; i++) EQUAL(seen[i / 1650][i / 50 % 33][i % 50], 3 + i / 1650 + 100 * (i / 50 % 33 / 4));
}

CASE(bad_ranges_are_refused_and_an_empty_one_does_nothing) {
    int data[8] = {0};
    cl_kernel kernel = kernel_of(COUNT, "");
    pass(kernel, 0, data, sizeof data);
    EQUAL(launch(kernel, 8, 3), CL_INVALID_WORK_GROUP_SIZE);
    EQUAL(launch(kernel, 8192, 8192), CL_INVALID_WORK_ITEM_SIZE);
    EQUAL(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, SIZES(128, 128), SIZES(128, 128), NO_EVENTS), CL_INVALID_WORK_GROUP_SIZE);
    EQUAL(clEnqueueNDRangeKernel(queue, kernel, 4, NULL, SIZES(1, 1, 1, 1), NULL, NO_EVENTS), CL_INVALID_WORK_DIMENSION);
    EQUAL(clEnqueueNDRangeKernel(queue, kernel, 1, SIZES(-1), SIZES(8), NULL, NO_EVENTS), CL_INVALID_GLOBAL_OFFSET);
    EQUAL(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, SIZES(1L << 40, 1L << 40), NULL, NO_EVENTS), CL_INVALID_GLOBAL_WORK_SIZE);
    run(kernel, 0, 0);
    EQUAL(data[0], 0);
}

CASE(a_kernel_runs_with_many_local_sizes) {
    int sums[24];
    cl_kernel kernel = kernel_of(
        "kernel void k(global int *p) { local int sum; if (!get_local_id(0)) sum = 0; barrier(CLK_LOCAL_MEM_FENCE);"
        "  atomic_add(&sum, get_local_id(0)); barrier(CLK_LOCAL_MEM_FENCE); p[get_global_id(0)] = sum; }", "");
    pass(kernel, 0, sums, sizeof sums);
    for (int size = 1; size <= 12; size++) {
        run(kernel, 2 * size, size);
        for (int i = 0; i < 2 * size; i++) EQUAL(sums[i], size * (size - 1) / 2);
    }
}

CASE(denormals_are_flushed_only_on_request_and_only_in_the_kernel) {
    const char *source = "kernel void k(global float *p) { p[1] = p[0] * 2; p[2] = vload_half(6, (global half *)p); }";
    for (int flush = 1; flush >= 0; flush--) {
        volatile float data[4] = {0x1p-140f, 1, 1, 0x1p-149f};
        cl_kernel kernel = kernel_of(source, flush ? "-cl-denorms-are-zero" : "");
        pass(kernel, 0, (void *)data, sizeof data);
        run(kernel, 1, 1);
        EQUAL(data[1] > 0, !flush);
        CHECK(data[2] == 0x1p-24f && data[0] * 2 > 0);
    }
}

CASE(a_group_may_wait_for_the_one_before_it) {
    int turn = 0;
    cl_kernel kernel = kernel_of(
        "kernel void k(volatile global int *turn) {"
        "  while (atomic_add(turn, 0) != get_group_id(0)) {} atomic_inc(turn); }", "");
    pass(kernel, 0, &turn, sizeof turn);
    run(kernel, 40, 1);
    EQUAL(turn, 40);
}

CASE(a_running_kernel_and_the_host_share_atomics) {
    _Atomic int *flag = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, 4, 0);
    cl_kernel kernel = kernel_of(
        "kernel void k(global atomic_int *flag) { atomic_store(flag, 1); while (atomic_load(flag) != 2) {} }", "-cl-std=CL3.0");
    OK(clSetKernelArgSVMPointer(kernel, 0, (void *)flag));
    for (int round = 0; round < 2; round++) {
        *flag = 0;
        OK(launch(kernel, 1, 1));
        while (*flag != 1) usleep(100);
        *flag = 2;
        OK(clFinish(queue));
    }
}

CASE(a_sub_device_runs_kernels) {
    cl_uint units = QUERY(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS), count;
    cl_device_partition_property singly[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_device_id parts[units];
    EQUAL(clCreateSubDevices(device, singly, units, parts, &count), units > 1 ? CL_SUCCESS : CL_INVALID_VALUE);
    if (units == 1) return;
    EQUAL(count, units);
    EQUAL(QUERY(cl_device_id, clGetDeviceInfo, parts[1], CL_DEVICE_PARENT_DEVICE), device);
    EQUAL(REFUSED(clCreateCommandQueue, context, parts[1], 0), CL_INVALID_DEVICE);
    context = CREATE(clCreateContext, NULL, 2, parts, NULL, NULL);
    queue = CREATE(clCreateCommandQueue, context, parts[1], 0);
    static int data[1 << 16];
    cl_kernel kernel = kernel_of(COUNT, "");
    pass(kernel, 0, data, sizeof data);
    run(kernel, 1 << 16, 0);
    for (int i = 0; i < 1 << 16; i++) EQUAL(data[i], 1);
}

CASE(a_partition_that_cannot_be_made_gives_its_own_error) {
    cl_uint units = QUERY(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS), count;
    if (units == 1) SKIP("one CPU cannot be partitioned");
#define PARTITION(...) clCreateSubDevices(device, (cl_device_partition_property[]){__VA_ARGS__, 0}, 0, NULL, &count)
    EQUAL(PARTITION(CL_DEVICE_PARTITION_EQUALLY, 0), CL_INVALID_VALUE);
    EQUAL(PARTITION(CL_DEVICE_PARTITION_EQUALLY, units), CL_DEVICE_PARTITION_FAILED);
    EQUAL(PARTITION(CL_DEVICE_PARTITION_EQUALLY, units + 1), CL_INVALID_DEVICE_PARTITION_COUNT);
    EQUAL(PARTITION(CL_DEVICE_PARTITION_BY_COUNTS, units, 1, 0), CL_INVALID_DEVICE_PARTITION_COUNT);
    EQUAL(PARTITION(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NUMA), CL_INVALID_VALUE);
    OK(PARTITION(CL_DEVICE_PARTITION_BY_COUNTS, units - 1, 1, 0));
    EQUAL(count, 2);
}

CASE(doubles_have_the_rounding_modes_that_opencl_1_requires) {
    cl_device_fp_config least = CL_FP_FMA | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_INF_NAN | CL_FP_DENORM;
    EQUAL(QUERY(cl_device_fp_config, clGetDeviceInfo, device, CL_DEVICE_DOUBLE_FP_CONFIG) & least, least);
}

static cl_ulong local_bytes_heard;
static void ask_about_kernel(const char *text, const void *data, size_t size, void *kernel) {
    local_bytes_heard = QUERY(cl_ulong, clGetKernelWorkGroupInfo, *(cl_kernel *)kernel, device, CL_KERNEL_LOCAL_MEM_SIZE);
}

CASE(the_callback_for_errors_may_ask_about_the_kernel) {
    cl_kernel kernel;
    context = CREATE(clCreateContext, NULL, 1, &device, ask_about_kernel, &kernel);
    queue = CREATE(clCreateCommandQueue, context, device, 0);
    kernel = kernel_of("kernel void k(local int *p) { p[get_local_id(0)] = 1; }", "");
    OK(clSetKernelArg(kernel, 0, 1 << 30, NULL));
    alarm(60);
    EQUAL(launch(kernel, 1, 1), CL_OUT_OF_RESOURCES);
    EQUAL(local_bytes_heard, 1 << 30);
}
