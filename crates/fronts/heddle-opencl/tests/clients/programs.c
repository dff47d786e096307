// Building, linking, binaries, and what programs and kernels say of themselves.

#include "client.h"

// What the kernel `k` of a program writes to its one argument.
static int result_of(cl_program program) {
    int result = 0;
    cl_kernel kernel = CREATE(clCreateKernel, program, "k");
    pass(kernel, 0, &result, sizeof result);
    run(kernel, 1, 1);
    OK(clReleaseKernel(kernel));
    return result;
}

static unsigned char *binary_of(cl_program program, size_t *size) {
    *size = QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    unsigned char *binary = malloc(*size);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    return binary;
}

static cl_program reloaded(cl_program program) {
    size_t size;
    const unsigned char *binary = binary_of(program, &size);
    return CREATE(clCreateProgramWithBinary, context, 1, &device, &size, &binary, NULL);
}

CASE(a_failed_build_names_the_place) {
    cl_program program = from_source("kernel void k(global int *p) {\n  *p = missing;\n}");
    EQUAL(clBuildProgram(program, 0, NULL, "-no-such-option", NULL, NULL), CL_INVALID_BUILD_OPTIONS);
    CHECK(strstr(log_of(program), "-no-such-option"));
    EQUAL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    CHECK(strstr(log_of(program), "program.cl:2:8: error"));
    EQUAL(REFUSED(clCreateKernel, program, "k"), CL_INVALID_PROGRAM_EXECUTABLE);
    OK(clBuildProgram(program, 0, NULL, "-D missing=5", NULL, NULL));
    EQUAL(result_of(program), 5);
}

CASE(loose_pointer_conversions_are_only_warnings) {
    cl_program program = build("kernel void k(global int *p) { global char4 *c = p; long a = p; c->x = a ? 9 : 1; }", "");
    CHECK(strstr(log_of(program), "warning"));
    EQUAL(result_of(program), 9);
}

CASE(a_length_may_count_the_closing_zero) {
    const char *parts[] = {"kernel void k(global int *p)", "{ *p = 3; } and more"};
    cl_program program = CREATE(clCreateProgramWithSource, context, 2, parts, SIZES(strlen(parts[0]) + 1, 11));
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    EQUAL(strcmp(log_of(program), ""), 0);
    EQUAL(result_of(program), 3);
}

CASE(a_program_with_kernels_cannot_be_rebuilt) {
    cl_program program = build(COUNT, "");
    cl_kernel kernel = CREATE(clCreateKernel, program, "k");
    EQUAL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
    OK(clReleaseKernel(kernel));
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
}

CASE(a_binary_reloads_unless_it_is_damaged) {
    cl_program program = reloaded(build(COUNT, ""));
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    EQUAL(result_of(program), 1);

    size_t size;
    unsigned char *binary = binary_of(program, &size);
    const unsigned char **binaries = (const unsigned char **)&binary;
    cl_int status;
    EQUAL(REFUSED(clCreateProgramWithBinary, context, 1, &device, SIZES(size / 2), binaries, &status), CL_INVALID_BINARY);
    EQUAL(status, CL_INVALID_BINARY);
    binary[size / 2] ^= 1;
    EQUAL(REFUSED(clCreateProgramWithBinary, context, 1, &device, &size, binaries, NULL), CL_INVALID_BINARY);
    CHECK(strstr(reason, "damaged"));
}

CASE(objects_libraries_and_headers_link) {
    cl_program header = from_source("int twice(int x);");
    cl_program user = from_source("#include \"lib/twice.h\"\nkernel void k(global int *p) { *p = twice(21); }");
    cl_program supplier = from_source("int twice(int x) { return 2 * x; }");
    OK(clCompileProgram(user, 0, NULL, NULL, 1, &header, (const char *[]){"lib/twice.h"}, NULL, NULL));
    OK(clCompileProgram(supplier, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    cl_program library = reloaded(CREATE(clLinkProgram, context, 0, NULL, "-create-library", 1, &supplier, NULL, NULL));
    EQUAL(QUERY(cl_uint, clGetProgramBuildInfo, library, device, CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_LIBRARY);
    cl_program both[] = {user, library};
    EQUAL(result_of(CREATE(clLinkProgram, context, 0, NULL, NULL, 2, both, NULL, NULL)), 42);

    cl_int code;
    cl_program incomplete = clLinkProgram(context, 0, NULL, NULL, 1, &user, NULL, NULL, &code);
    EQUAL(code, CL_LINK_PROGRAM_FAILURE);
    CHECK(strstr(log_of(incomplete), "twice"));
}

CASE(variables_belong_to_their_program) {
    const char *source = "global int counts[2] = {10, 20}; global int *global current = &counts[1];"
                         "kernel void k(global int *p) { *p = ++*current; }";
    cl_program first = build(source, "-cl-std=CL3.0"), second = build(source, "-cl-std=CL3.0");
    EQUAL(result_of(first), 21);
    EQUAL(result_of(first), 22);
    EQUAL(result_of(second), 21);
}

CASE(a_kernel_describes_itself) {
    cl_kernel kernel = kernel_of(
        "__attribute__((reqd_work_group_size(8, 5, 1)))"
        "kernel void k(global const float4 *restrict input, local int *scratch) {}", "-cl-kernel-arg-info");
    EQUAL(strcmp(TEXT(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES), "reqd_work_group_size(8,5,1)"), 0);
    EQUAL(strcmp(TEXT(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_NAME), "input"), 0);
    EQUAL(strcmp(TEXT(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME), "float4*"), 0);
    EQUAL(QUERY(cl_ulong, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER), CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
    EQUAL(QUERY(cl_uint, clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_ADDRESS_QUALIFIER), CL_KERNEL_ARG_ADDRESS_LOCAL);
    OK(clSetKernelArg(kernel, 1, 100, NULL));
    EQUAL(QUERY(cl_ulong, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE), 100);
    EQUAL(QUERY(size_t, clGetKernelSubGroupInfo, kernel, NULL, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 16, SIZES(8, 5)), 3);
}

CASE(argument_names_are_kept_only_on_request) {
    char name[8];
    EQUAL(clGetKernelArgInfo(kernel_of(COUNT, ""), 0, CL_KERNEL_ARG_NAME, sizeof name, name, NULL), CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
}
