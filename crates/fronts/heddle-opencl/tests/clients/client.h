// What the C clients share. With no argument a client lists its cases; with one it runs that case.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EQUAL(actual, expected) equal((long)(actual), (long)(expected), #actual, __FILE__, __LINE__)
#define CHECK(condition) EQUAL(!!(condition), 1)
#define OK(call) EQUAL(call, CL_SUCCESS)
// The error of a call that would create something, given without its last argument.
#define REFUSED(function, ...) ({ cl_int code; CHECK(!function(__VA_ARGS__, &code)); code; })
#define CREATE(function, ...) ({ cl_int code; void *made = function(__VA_ARGS__, &code); OK(code); made; })
#define QUERY(type, function, ...) ({ type value; OK(function(__VA_ARGS__, sizeof value, &value, NULL)); value; })
#define TEXT(function, ...) ({ static char text[4096]; OK(function(__VA_ARGS__, sizeof text, text, NULL)); text; })
#define SET(kernel, index, value) OK(clSetKernelArg(kernel, index, sizeof(value), &(value)))
#define SIZES(...) ((size_t[]){__VA_ARGS__})
// Ends a case that this machine cannot run. main.rs passes the reason on.
#define SKIP(why) exit(printf("skipped %s: %s\n", __func__, why) < 0)
#define NO_EVENTS 0, NULL, NULL

#define CASE(name)                                                   \
    static void name(void);                                          \
    __attribute__((constructor)) static void register_##name(void) { \
        cases[case_count++] = (struct test_case){#name, name};       \
    }                                                                \
    static void name(void)

struct test_case { const char *name; void (*run)(void); } cases[64];
int case_count;

// Made before a case starts, unless its name ends in `_before_connecting`.
cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;
// The latest reason that the driver gave for an error.
char reason[1024];

void equal(long actual, long expected, const char *text, const char *file, int line) {
    if (actual == expected) return;
    // Some cases keep standard error to themselves.
    dprintf(1, "%s:%d: %s is %ld, not %ld\n%s\n", file, line, text, actual, expected, reason);
    _exit(1);
}

void keep_reason(const char *text, const void *data, size_t size, void *unused) {
    snprintf(reason, sizeof reason, "%s", text);
}

void connect_to_driver(void) {
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    context = CREATE(clCreateContext, NULL, 1, &device, keep_reason, NULL);
    queue = CREATE(clCreateCommandQueue, context, device, 0);
}

cl_program from_source(const char *source) {
    return CREATE(clCreateProgramWithSource, context, 1, &source, NULL);
}

const char *log_of(cl_program program) {
    return TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
}

cl_program build(const char *source, const char *options) {
    cl_program program = from_source(source);
    if (clBuildProgram(program, 0, NULL, options, NULL, NULL)) CHECK(!fputs(log_of(program), stderr));
    return program;
}

// The kernel `k` of a source.
cl_kernel kernel_of(const char *source, const char *options) {
    return CREATE(clCreateKernel, build(source, options), "k");
}

// A buffer that uses the host's memory, so that a case can look at it after `clFinish`.
cl_mem wrap(void *data, size_t size) {
    return CREATE(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, size, data);
}

// Passes the host's memory as an argument.
void pass(cl_kernel kernel, int index, void *data, size_t size) {
    cl_mem buffer = wrap(data, size);
    SET(kernel, index, buffer);
}

// Launches in one dimension. A local size of zero leaves the choice to the driver.
cl_int launch(cl_kernel kernel, size_t global, size_t local) {
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, local ? &local : NULL, NO_EVENTS);
}

void run(cl_kernel kernel, size_t global, size_t local) {
    OK(launch(kernel, global, local));
    OK(clFinish(queue));
}

const char *const COUNT = "kernel void k(global int *p) { p[get_global_id(0)]++; }";

int main(int count, char **arguments) {
    for (int i = 0; i < case_count; i++) {
        if (count == 1) {
            puts(cases[i].name);
        } else if (!strcmp(arguments[1], cases[i].name)) {
            if (!strstr(cases[i].name, "_before_connecting")) connect_to_driver();
            cases[i].run();
            return 0;
        }
    }
    return count != 1;
}
