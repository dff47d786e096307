// Cases whose output or surroundings main.rs looks after.

#include "client.h"

CASE(count) {
    int data[100] = {0};
    cl_kernel kernel = kernel_of(COUNT, "");
    pass(kernel, 0, data, sizeof data);
    run(kernel, 100, 0);
    for (int i = 0; i < 100; i++) EQUAL(data[i], 1);
}

CASE(print) {
    cl_kernel kernel = kernel_of("kernel void k() { printf(\"item %d: %.2v2hlf\\n\", (int)get_global_id(0), (float2)(1.5f, 2)); }", "");
    puts("before");
    run(kernel, 1, 1);
    puts("after");
}
