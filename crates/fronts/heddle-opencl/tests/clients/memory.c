// Buffers, sub-buffers, transfers, maps and shared virtual memory.

#include "client.h"

static cl_mem buffer_of(cl_mem_flags flags, size_t size) {
    return CREATE(clCreateBuffer, context, flags, size, NULL);
}

static cl_mem part_of(cl_mem parent, cl_mem_flags flags, size_t origin, size_t size) {
    cl_buffer_region region = {origin, size};
    return CREATE(clCreateSubBuffer, parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

CASE(bad_buffers_are_refused) {
    int data;
    cl_ulong most = QUERY(cl_ulong, clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    EQUAL(REFUSED(clCreateBuffer, context, 0, 0, NULL), CL_INVALID_BUFFER_SIZE);
    EQUAL(REFUSED(clCreateBuffer, context, 0, most + 1, NULL), CL_INVALID_BUFFER_SIZE);
    EQUAL(REFUSED(clCreateBuffer, context, 0, 4, &data), CL_INVALID_HOST_PTR);
    EQUAL(REFUSED(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, 4, NULL), CL_INVALID_HOST_PTR);
    EQUAL(REFUSED(clCreateBuffer, context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL), CL_INVALID_VALUE);
    EQUAL(REFUSED(clCreateBuffer, (cl_context)queue, 0, 4, NULL), CL_INVALID_CONTEXT);
    EQUAL(clRetainMemObject((cl_mem)context), CL_INVALID_MEM_OBJECT);
}

CASE(transfers_move_the_right_bytes) {
    char text[17] = {0};
    cl_mem first = buffer_of(0, 16), second = buffer_of(0, 16);
    OK(clEnqueueFillBuffer(queue, second, "-+", 2, 0, 16, NO_EVENTS));
    OK(clEnqueueWriteBuffer(queue, first, CL_FALSE, 2, 6, "heddle", NO_EVENTS));
    OK(clEnqueueCopyBuffer(queue, first, second, 2, 5, 6, NO_EVENTS));
    OK(clEnqueueReadBuffer(queue, second, CL_TRUE, 0, 16, text, NO_EVENTS));
    EQUAL(strcmp(text, "-+-+-heddle+-+-+"), 0);
    EQUAL(clEnqueueReadBuffer(queue, second, CL_TRUE, 1, 16, text, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueReadBuffer(queue, second, CL_TRUE, -1, 2, text, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueCopyBuffer(queue, first, first, 0, 3, 4, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    EQUAL(clEnqueueFillBuffer(queue, first, "abc", 3, 0, 6, NO_EVENTS), CL_INVALID_VALUE);
}

CASE(rectangles_may_interleave_but_not_overlap) {
    char grid[] = "ab..cd..ef..", corner[5] = {0};
    cl_mem buffer = wrap(grid, 12);
    size_t *zero = SIZES(0, 0, 0), *region = SIZES(2, 3, 1);
    OK(clEnqueueCopyBufferRect(queue, buffer, buffer, zero, SIZES(2, 0, 0), region, 4, 0, 4, 0, NO_EVENTS));
    OK(clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, SIZES(1, 1, 0), zero, SIZES(1, 2, 1), 4, 0, 0, 0, "XY", NO_EVENTS));
    OK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, SIZES(1, 1, 0), zero, SIZES(2, 2, 1), 4, 0, 0, 0, corner, NO_EVENTS));
    EQUAL(strcmp(grid, "ababcXcdeYef"), 0);
    EQUAL(strcmp(corner, "XcYe"), 0);
    EQUAL(clEnqueueCopyBufferRect(queue, buffer, buffer, zero, SIZES(1, 0, 0), region, 4, 0, 4, 0, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    EQUAL(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, SIZES(0, 1, 0), zero, region, 4, 0, 0, 0, grid, NO_EVENTS), CL_INVALID_VALUE);
}

CASE(a_sub_buffer_shares_bytes_and_inherits_flags) {
    int data[64] = {0};
    cl_mem parent = CREATE(clCreateBuffer, context, CL_MEM_USE_HOST_PTR | CL_MEM_HOST_READ_ONLY, sizeof data, data);
    cl_mem part = part_of(parent, 0, 128, 8);
    EQUAL(QUERY(void *, clGetMemObjectInfo, part, CL_MEM_HOST_PTR), data + 32);
    EQUAL(clEnqueueWriteBuffer(queue, part, CL_TRUE, 0, 4, data, NO_EVENTS), CL_INVALID_OPERATION);
    EQUAL(clEnqueueCopyBuffer(queue, parent, part, 128, 0, 8, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    cl_buffer_region crooked = {4, 4};
    EQUAL(REFUSED(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &crooked), CL_MISALIGNED_SUB_BUFFER_OFFSET);
    OK(clReleaseMemObject(parent));
    cl_kernel kernel = kernel_of(COUNT, "");
    SET(kernel, 0, part);
    run(kernel, 2, 0);
    for (int i = 0; i < 64; i++) EQUAL(data[i], i == 32 || i == 33);
}

CASE(a_map_is_the_hosts_own_memory) {
    char data[32];
    cl_mem buffer = wrap(data, sizeof data);
    char *mapped = CREATE(clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_WRITE, 8, 8, NO_EVENTS);
    EQUAL(mapped, data + 8);
    EQUAL(QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1);
    OK(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
    EQUAL(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS), CL_INVALID_VALUE);
}

static char destroyed[4];
static void note_destruction(cl_mem buffer, void *letter) { strcat(destroyed, letter); }

CASE(a_command_keeps_its_buffer_and_an_argument_does_not) {
    cl_mem buffer = buffer_of(0, 64);
    OK(clSetMemObjectDestructorCallback(buffer, note_destruction, "a"));
    OK(clSetMemObjectDestructorCallback(buffer, note_destruction, "b"));
    cl_kernel kernel = kernel_of(COUNT, "");
    SET(kernel, 0, buffer);
    cl_event gate = CREATE(clCreateUserEvent, context);
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, SIZES(16), NULL, 1, &gate, NULL));
    OK(clReleaseMemObject(buffer));
    EQUAL(strcmp(destroyed, ""), 0);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    EQUAL(strcmp(destroyed, "ba"), 0);
    EQUAL(launch(kernel, 16, 0), CL_INVALID_KERNEL_ARGS);
    CHECK(strstr(reason, "argument 0"));
}

CASE(a_kernel_follows_pointers_in_shared_memory) {
    struct node { struct node *next; long value; } *head = NULL;
    for (long value = 1; value <= 4; value++) {
        struct node *node = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof *node, 0);
        *node = (struct node){head, value};
        head = node;
    }
    cl_kernel kernel = kernel_of("struct node { global struct node *next; long value; };"
                                 "kernel void k(global struct node *head) {"
                                 "  for (global struct node *n = head->next; n; n = n->next) head->value += n->value; }", "");
    OK(clSetKernelArgSVMPointer(kernel, 0, head));
    OK(clEnqueueTask(queue, kernel, NO_EVENTS));
    long sum;
    OK(clEnqueueSVMMemcpy(queue, CL_TRUE, &sum, &head->value, sizeof sum, NO_EVENTS));
    EQUAL(sum, 10);
    EQUAL(clEnqueueSVMMemFill(queue, head, "x", 1, sizeof *head + 1, NO_EVENTS), CL_INVALID_VALUE);
    CHECK(!clSVMAlloc(context, CL_MEM_SVM_ATOMICS, 4, 0) && !clSVMAlloc(context, 0, 4, 3));
}

CASE(small_buffers_start_as_zeros) {
    for (int round = 0; round < 8; round++) {
        char seen[540], zeros[540] = {0};
        cl_mem buffer = CREATE(clCreateBuffer, context, 0, sizeof seen, NULL);
        OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof seen, seen, NO_EVENTS));
        CHECK(!memcmp(seen, zeros, sizeof seen));
        OK(clEnqueueFillBuffer(queue, buffer, "x", 1, 0, sizeof seen, NO_EVENTS));
        OK(clFinish(queue));
        OK(clReleaseMemObject(buffer));
    }
}

CASE(pipes_are_absent) {
    EQUAL(QUERY(cl_bool, clGetDeviceInfo, device, CL_DEVICE_PIPE_SUPPORT), CL_FALSE);
    EQUAL(REFUSED(clCreatePipe, context, 0, 4, 4, NULL), CL_INVALID_OPERATION);
}
