// Kernels that read and write images. The expected values follow from the specification's formulas.

#include "images.h"
#include <limits.h>
#include <math.h>

#define USE(format, shape, host) IMAGE(CL_MEM_USE_HOST_PTR, format, shape, host)

static void pass_image(cl_kernel kernel, int index, cl_mem image) { SET(kernel, index, image); }

static void expect(const float *seen, const float *expected, int count) {
    for (int i = 0; i < count; i++) EQUAL(lroundf(seen[i] * 1e4f), lroundf(expected[i] * 1e4f));
}

CASE(every_addressing_and_filter_mode_as_an_argument) {
    cl_kernel kernel = kernel_of(
        "kernel void k(image1d_t image, sampler_t sampler, global float *p) {"
        "    p[get_global_id(0)] = read_imagef(image, sampler, p[get_global_id(0)]).x; }", "");
    float texels[] = {10, 20, 40, 80};
    pass_image(kernel, 0, USE(FLOATS, SHAPE(1D, 4), texels));
    // More samplers than a kernel gets versions for.
    struct { cl_bool normalized; cl_uint addressing, filter; float expected[4]; } modes[] = {
        {0, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, {10, 10, 20, 80}},
        {0, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR, {10, 10, 25, 80}},
        {0, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, {0, 10, 20, 0}},
        {0, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, {0, 7.5, 25, 20}},
        {1, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, {10, 10, 20, 80}},
        {1, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, {0, 10, 20, 0}},
        {1, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, {50, 27.5, 25, 27.5}},
        {1, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_LINEAR, {17.5, 10, 25, 80}},
        {1, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, {40, 10, 20, 10}},
        {1, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST, {20, 10, 20, 80}},
        {1, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR, {0, 7.5, 25, 20}},
    };
    for (int m = 0; m < 11; m++) {
        float data[] = {-1.25, 0.25, 1.75, 4.25};
        for (int i = 0; i < 4; i++) data[i] /= modes[m].normalized ? 4 : 1;
        cl_sampler sampler = CREATE(clCreateSampler, context, modes[m].normalized, modes[m].addressing, modes[m].filter);
        SET(kernel, 1, sampler);
        pass(kernel, 2, data, sizeof data);
        run(kernel, 4, 0);
        expect(data, modes[m].expected, 4);
    }
}

CASE(every_type_of_image_is_read_and_asked) {
    cl_kernel kernel = kernel_of(
        "constant sampler_t BLEND = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;"
        "kernel void k(image1d_buffer_t buffer, image1d_array_t lines, image2d_array_t planes, image3d_t volume,"
        "              image2d_depth_t depth, image2d_t colours, global float *p) {"
        "    *p++ = read_imagef(buffer, 17).x;"
        "    *p++ = read_imagef(lines, BLEND, (float2)(1, 0.6f)).x;"
        "    *p++ = read_imagef(planes, BLEND, (float4)(0.5f, 1, 1e9f, 0)).x;"
        "    *p++ = read_imagef(volume, BLEND, (float4)(1, 1, 1, 0)).x;"
        "    *p++ = read_imagef(depth, (int2)(1, 2));"
        "    vstore4(read_imagef(colours, (int2)0), 0, p), p += 4;"
        "    vstore4(convert_float4(get_image_dim(volume)), 0, p), p += 4;"
        "    *p++ = get_image_array_size(lines);"
        "    *p++ = get_image_channel_order(depth) == CLK_DEPTH;"
        "    *p++ = get_image_channel_data_type(colours) == CLK_UNORM_INT8; }", "");
    float texels[32], seen[16];
    for (int i = 0; i < 32; i++) texels[i] = i;
    pass_image(kernel, 0, IMAGE(0, FLOATS, SHAPE(1D_BUFFER, 32, .buffer = wrap(texels, sizeof texels)), NULL));
    pass_image(kernel, 1, USE(FLOATS, SHAPE(1D_ARRAY, 2, 0, 0, 3, 12, 24), texels));
    pass_image(kernel, 2, USE(FLOATS, SHAPE(2D_ARRAY, 2, 3, 0, 2, 16, 64), texels));
    pass_image(kernel, 3, USE(FLOATS, SHAPE(3D, 2, 3, 4), texels));
    pass_image(kernel, 4, USE(FORMAT(CL_DEPTH, CL_FLOAT), SHAPE(2D, 3, 3), texels));
    pass_image(kernel, 5, USE(FORMAT(CL_sBGRA, CL_UNORM_INT8), SHAPE(2D, 1, 1), ((char[]){0, 128, 255, 51})));
    pass(kernel, 6, seen, sizeof seen);
    run(kernel, 1, 0);
    expect(seen, (float[]){17, 6.5, 18, 4.5, 7, 1, 0.2159, 0, 0.2, 2, 3, 4, 0, 3, 1, 1}, 16);
}

CASE(writes_convert_and_can_be_read_back) {
    cl_kernel kernel = kernel_of(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
        "kernel void k(read_write image3d_t counts, write_only image1d_array_t halves) {"
        "    int4 at = (int4)(get_global_id(0), 1, 1, 0);"
        "    write_imagei(counts, at, read_imagei(counts, at) + 100 * at.x);"
        "    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);"
        "    write_imageh(halves, at.xy, convert_half4(read_imagei(counts, at))); }", "-cl-std=CL3.0");
    signed char counts[12] = {[9] = 1, 2, 3};
    cl_half halves[6] = {0};
    pass_image(kernel, 0, USE(FORMAT(CL_R, CL_SIGNED_INT8), SHAPE(3D, 3, 2, 2), counts));
    pass_image(kernel, 1, USE(FORMAT(CL_R, CL_HALF_FLOAT), SHAPE(1D_ARRAY, 3, 0, 0, 2), halves));
    run(kernel, 3, 0);
    CHECK(!memcmp(counts, (signed char[]){[9] = 1, 102, 127}, sizeof counts));
    CHECK(!memcmp(halves, (cl_half[]){[3] = 0x3c00, 0x5660, 0x57f0}, sizeof halves));
}

CASE(no_access_leaves_its_image) {
    cl_kernel kernel = kernel_of(
        "kernel void k(image2d_t from, write_only image2d_t to, constant int *places, global uint *seen) {"
        "    int i = get_global_id(0);"
        "    int2 at = (int2)(places[i % 6], places[i / 6]);"
        "    seen[i] = read_imageui(from, at).x;"
        "    write_imageui(to, at, 1); }", "");
    // Each image is the middle 2 by 2 of 4 by 4.
    cl_uint from[20] = {[5] = 7, 7, [9] = 7, 7}, to[20] = {0}, seen[36];
    int places[] = {INT_MIN, -1, 0, 1, 2, INT_MAX};
    pass_image(kernel, 0, USE(WORDS, SHAPE(2D, 2, 2, 0, 0, 16), from + 5));
    pass_image(kernel, 1, USE(WORDS, SHAPE(2D, 2, 2, 0, 0, 16), to + 5));
    pass(kernel, 2, places, sizeof places);
    pass(kernel, 3, seen, sizeof seen);
    run(kernel, 36, 0);
    for (int i = 0; i < 36; i++) EQUAL(seen[i], 7);
    for (int i = 0; i < 20; i++) EQUAL(to[i], from[i] == 7);
}

CASE(a_sampler_needs_no_image) {
    cl_kernel kernel = kernel_of(
        "constant sampler_t NEAREST = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;"
        "__attribute__((noinline)) int fetch(global int *p, sampler_t ignored) { return *p; }"
        "kernel void k(global int *p) { *p = 2 * fetch(p, NEAREST); }"
        "kernel void other(image2d_t image, global int *p) { *p = read_imagei(image, NEAREST, (int2)0).x; }", "");
    int number = 21;
    pass(kernel, 0, &number, sizeof number);
    run(kernel, 1, 0);
    EQUAL(number, 42);
}
