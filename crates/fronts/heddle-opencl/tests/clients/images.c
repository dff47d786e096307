// Images and samplers as the host sees them.

#include "images.h"
#include <stdint.h>

#define LIMIT(name) QUERY(size_t, clGetDeviceInfo, device, CL_DEVICE_##name)
#define SIZE_OF(image, name) QUERY(size_t, clGetImageInfo, image, CL_IMAGE_##name)

// 5 by 4 by 3 words, as far as each type goes, in rows of 7 and slices of 35. Commands see the
// layers of a 1D array as rows.
static const struct { cl_mem_object_type type; size_t size[3], steps[2]; } TYPES[] = {
    {CL_MEM_OBJECT_IMAGE1D, {5, 1, 1}, {7, 35}},       {CL_MEM_OBJECT_IMAGE1D_ARRAY, {5, 3, 1}, {35, 0}},
    {CL_MEM_OBJECT_IMAGE2D, {5, 4, 1}, {7, 35}},       {CL_MEM_OBJECT_IMAGE2D_ARRAY, {5, 4, 3}, {7, 35}},
    {CL_MEM_OBJECT_IMAGE3D, {5, 4, 3}, {7, 35}},
};

static void count_up(cl_uint *words, size_t count) {
    for (size_t i = 0; i < count; i++) words[i] = i;
}

CASE(commands_touch_their_region_and_nothing_else) {
    for (int t = 0; t < 5; t++) {
        const size_t *size = TYPES[t].size, *steps = TYPES[t].steps;
        cl_uint data[105], seen[60], back[60], colour[4] = {999};
        count_up(data, 105);
        cl_image_desc shape = {TYPES[t].type, 5, 4, 3, 3, 28, 140};
        cl_mem used = IMAGE(CL_MEM_USE_HOST_PTR, WORDS, &shape, data);
        cl_mem copied = IMAGE(CL_MEM_COPY_HOST_PTR, WORDS, &shape, data);
        shape.image_row_pitch = shape.image_slice_pitch = 0;
        cl_mem own = IMAGE(0, WORDS, &shape, NULL), buffer = wrap(back, sizeof back);

        // All but the first texel along each axis that has several.
        size_t origin[3], region[3];
        for (int a = 0; a < 3; a++) origin[a] = size[a] > 1, region[a] = size[a] - origin[a];
        OK(clEnqueueFillImage(queue, used, colour, origin, region, NO_EVENTS));
        OK(clEnqueueCopyImage(queue, copied, own, origin, CORNER, region, NO_EVENTS));
        OK(clEnqueueReadImage(queue, own, CL_TRUE, CORNER, region, 0, 0, seen, NO_EVENTS));
        size_t count = 0;
        for (size_t z = origin[2]; z < size[2]; z++)
            for (size_t y = origin[1]; y < size[1]; y++)
                for (size_t x = 1; x < 5; x++) {
                    size_t place = x + y * steps[0] + z * steps[1];
                    EQUAL(seen[count++], place);
                    EQUAL(data[place], 999);
                }
        size_t filled = 0;
        for (int i = 0; i < 105; i++) filled += data[i] != i;
        EQUAL(filled, count);

        // Both ways back restore what the fill overwrote.
        for (int through_buffer = 0; through_buffer < 2; through_buffer++) {
            OK(clEnqueueFillImage(queue, used, colour, origin, region, NO_EVENTS));
            if (through_buffer) {
                OK(clEnqueueCopyImageToBuffer(queue, own, buffer, CORNER, region, 8, NO_EVENTS));
                OK(clEnqueueCopyBufferToImage(queue, buffer, used, 8, origin, region, NO_EVENTS));
            } else {
                OK(clEnqueueWriteImage(queue, used, CL_FALSE, origin, region, 0, 0, seen, NO_EVENTS));
            }
            OK(clFinish(queue));
            for (int i = 0; i < 105; i++) EQUAL(data[i], i);
        }
        CHECK(!memcmp(back + 2, seen, 4 * count));

        size_t row, slice;
        cl_uint *map = CREATE(clEnqueueMapImage, queue, used, CL_TRUE, CL_MAP_READ, origin, region, &row, &slice, NO_EVENTS);
        EQUAL(map - data, seen[0]);
        EQUAL(row, 28);
        EQUAL(slice, t == 0 || t == 2 ? 0 : 140);
        OK(clEnqueueUnmapMemObject(queue, used, map, NO_EVENTS));
        OK(clEnqueueMigrateMemObjects(queue, 1, &used, 0, NO_EVENTS));
        EQUAL(QUERY(cl_mem_object_type, clGetMemObjectInfo, used, CL_MEM_TYPE), TYPES[t].type);
        EQUAL(SIZE_OF(used, HEIGHT), t < 2 ? 0 : 4);
        EQUAL(SIZE_OF(used, DEPTH), t == 4 ? 3 : 0);
        EQUAL(SIZE_OF(used, ARRAY_SIZE), t == 1 || t == 3 ? 3 : 0);
        EQUAL(SIZE_OF(own, ROW_PITCH), 20);
        OK(clFinish(queue));
    }
}

CASE(the_hosts_rows_and_slices_may_have_any_pitch) {
    unsigned char seen[16] = {0};
    cl_mem volume = IMAGE(CL_MEM_COPY_HOST_PTR, BYTES, SHAPE(3D, 2, 2, 2), "abcdefgh");
    OK(clEnqueueReadImage(queue, volume, CL_TRUE, CORNER, SIZES(2, 2, 2), 3, 7, seen, NO_EVENTS));
    CHECK(!memcmp(seen, "ab\0cd\0\0ef\0gh\0", 14));
    memset(seen, 0, sizeof seen);
    OK(clEnqueueReadImage(queue, volume, CL_TRUE, CORNER, SIZES(2, 2, 2), 0, 5, seen, NO_EVENTS));
    CHECK(!memcmp(seen, "abcd\0efgh", 10));
    cl_mem lines = IMAGE(0, BYTES, SHAPE(1D_ARRAY, 2, 0, 0, 3), NULL);
    OK(clEnqueueWriteImage(queue, lines, CL_TRUE, CORNER, SIZES(2, 3, 1), 2, 3, "ab.cd.ef", NO_EVENTS));
    OK(clEnqueueReadImage(queue, lines, CL_TRUE, CORNER, SIZES(2, 3, 1), 0, 0, seen, NO_EVENTS));
    CHECK(!memcmp(seen, "abcdef", 6));
}

CASE(the_host_never_sees_the_padding_of_long_rows) {
    enum { WIDTH = 1024, ROW = 4 * WIDTH };
    static cl_uint data[3][2][WIDTH], seen[3][2][WIDTH];
    count_up(data[0][0], 6 * WIDTH);
    cl_mem_flags ways[] = {CL_MEM_COPY_HOST_PTR, CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR};
    cl_map_flags uses[] = {CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION, CL_MAP_READ};
    for (int way = 0; way < 2; way++) {
        cl_mem image = IMAGE(ways[way], WORDS, SHAPE(3D, WIDTH, 2, 3), data);
        EQUAL(SIZE_OF(image, ROW_PITCH), ROW);
        EQUAL(QUERY(size_t, clGetMemObjectInfo, image, CL_MEM_SIZE), sizeof data);
        for (int use = 0; use < 3; use++) {
            size_t row, slice;
            cl_uint *map = CREATE(clEnqueueMapImage, queue, image, CL_FALSE, uses[use], SIZES(5, use % 2, 1), SIZES(1, 1, 2), &row, &slice, NO_EVENTS);
            OK(clFinish(queue));
            EQUAL(row, ROW);
            EQUAL(slice, 2 * ROW);
            if (use == 0) map[0] = 1;
            if (use == 1) map[0] = 2, map[2 * WIDTH] = 3;
            if (use == 2) CHECK(map[0] == 1 && map[2 * WIDTH] == data[2][0][5]);
            OK(clEnqueueUnmapMemObject(queue, image, map, NO_EVENTS));
        }
        OK(clEnqueueReadImage(queue, image, CL_TRUE, CORNER, SIZES(WIDTH, 2, 3), 0, 0, seen, NO_EVENTS));
        int changed = 0;
        for (int i = 0; i < 6 * WIDTH; i++) changed += ((cl_uint *)seen)[i] != i;
        CHECK(changed == 3 && seen[1][0][5] == 1 && seen[1][1][5] == 2 && seen[2][1][5] == 3);
    }

    // A kernel, and an image that is made from another, find the rows too.
    cl_mem plane = IMAGE(CL_MEM_COPY_HOST_PTR, WORDS, SHAPE(2D, WIDTH, 6), data);
    cl_mem view = IMAGE(0, WORDS, SHAPE(2D, WIDTH, 6, 0, 0, ROW, .mem_object = plane), NULL);
    cl_kernel kernel = kernel_of("kernel void k(image2d_t image, global uint *p) { *p = read_imageui(image, (int2)(9, 5)).x; }", "");
    SET(kernel, 0, view);
    pass(kernel, 1, seen, 4);
    run(kernel, 1, 0);
    EQUAL(seen[0][0][0], 5 * WIDTH + 9);
}

static uint64_t filled_with(const cl_image_format *format, const void *colour) {
    uint64_t texel = 0;
    cl_mem image = IMAGE(CL_MEM_USE_HOST_PTR, format, SHAPE(2D, 1, 1), &texel);
    OK(clEnqueueFillImage(queue, image, colour, CORNER, SIZES(1, 1, 1), NO_EVENTS));
    OK(clFinish(queue));
    return texel;
}

CASE(a_fill_converts_its_colour) {
    float colour[] = {1, 0.5, -2, 0.2};
    EQUAL(filled_with(FORMAT(CL_BGRA, CL_UNORM_INT8), colour), 0x33ff8000);
    EQUAL(filled_with(FORMAT(CL_sRGBA, CL_UNORM_INT8), colour), 0x3300bcff);
    EQUAL(filled_with(FORMAT(CL_RGB, CL_UNORM_SHORT_565), colour), 31 << 11 | 32 << 5);
    EQUAL(filled_with(FORMAT(CL_RG, CL_HALF_FLOAT), colour), 0x38003c00);
    EQUAL(filled_with(FORMAT(CL_DEPTH, CL_UNORM_INT16), &(float){0.2}), 0x3333);
    EQUAL(filled_with(FORMAT(CL_RA, CL_SIGNED_INT8), ((int[]){-500, 1, 2, 500})), 0x7f80);
}

CASE(every_listed_format_can_be_created) {
    cl_image_format formats[256], first[2] = {0};
    cl_uint flat, solid;
    OK(clGetSupportedImageFormats(context, CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_OBJECT_IMAGE2D, 256, formats, &flat));
    for (cl_uint i = 0; i < flat; i++) OK(clReleaseMemObject(IMAGE(0, formats + i, SHAPE(2D, 3, 3), NULL)));
    OK(clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_IMAGE3D, 1, first, &solid));
    CHECK(first[0].image_channel_order && !first[1].image_channel_order);
    EQUAL(flat, 116);
    EQUAL(solid, 114);
    EQUAL(clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_BUFFER, 0, NULL, &flat), CL_INVALID_VALUE);
}

CASE(an_image_shares_its_parents_bytes_and_keeps_it_alive) {
    cl_uint data[64], seen[4];
    count_up(data, 64);
    cl_mem whole = CREATE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR | CL_MEM_READ_ONLY, sizeof data, data);
    cl_mem part = CREATE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){128, 128});
    cl_image_format *linear = FORMAT(CL_RGBA, CL_UNORM_INT8), *curved = FORMAT(CL_sRGBA, CL_UNORM_INT8);
    cl_mem line = IMAGE(0, linear, SHAPE(1D_BUFFER, 32, .buffer = part), NULL);
    cl_mem plane = IMAGE(0, linear, SHAPE(2D, 2, 2, .image_row_pitch = 12, .buffer = part), NULL);
    cl_mem view = IMAGE(0, curved, SHAPE(2D, 2, 2, .mem_object = plane), NULL);
    EQUAL(QUERY(cl_mem, clGetImageInfo, line, CL_IMAGE_BUFFER), part);
    EQUAL(QUERY(cl_mem_flags, clGetMemObjectInfo, view, CL_MEM_FLAGS), CL_MEM_COPY_HOST_PTR | CL_MEM_READ_ONLY);

    EQUAL(NO_IMAGE(0, WORDS, SHAPE(1D_BUFFER, 33, .buffer = part), NULL), CL_INVALID_IMAGE_SIZE);
    EQUAL(NO_IMAGE(0, WORDS, SHAPE(2D, 1, 3, .image_row_pitch = 44, .buffer = part), NULL), CL_INVALID_IMAGE_SIZE);
    EQUAL(NO_IMAGE(CL_MEM_WRITE_ONLY, WORDS, SHAPE(1D_BUFFER, 1, .buffer = part), NULL), CL_INVALID_VALUE);
    EQUAL(NO_IMAGE(0, WORDS, SHAPE(3D, 1, 1, 1, .buffer = part), NULL), CL_INVALID_IMAGE_DESCRIPTOR);
    EQUAL(NO_IMAGE(0, WORDS, SHAPE(1D_BUFFER, 1), NULL), CL_INVALID_IMAGE_DESCRIPTOR);
    EQUAL(NO_IMAGE(0, WORDS, SHAPE(2D, 2, 2, .mem_object = plane), NULL), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    EQUAL(NO_IMAGE(0, curved, SHAPE(2D, 2, 1, .mem_object = plane), NULL), CL_INVALID_IMAGE_DESCRIPTOR);
    EQUAL(clEnqueueCopyImageToBuffer(queue, line, part, CORNER, SIZES(1, 1, 1), 8, NO_EVENTS), CL_INVALID_MEM_OBJECT);
    EQUAL(clEnqueueCopyImage(queue, line, plane, SIZES(3, 0, 0), SIZES(0, 1, 0), SIZES(1, 1, 1), NO_EVENTS), CL_MEM_COPY_OVERLAP);

    OK(clEnqueueWriteImage(queue, line, CL_TRUE, SIZES(4, 0, 0), SIZES(1, 1, 1), 0, 0, data + 7, NO_EVENTS));
    cl_mem parents[] = {whole, part, line, plane};
    for (int i = 0; i < 4; i++) OK(clReleaseMemObject(parents[i]));
    OK(clEnqueueReadImage(queue, view, CL_TRUE, CORNER, SIZES(2, 2, 1), 0, 0, seen, NO_EVENTS));
    CHECK(!memcmp(seen, (cl_uint[]){32, 33, 35, 7}, sizeof seen));
}

CASE(bad_descriptions_are_refused) {
    cl_uint data[64];
    const cl_mem_flags USE = CL_MEM_USE_HOST_PTR;
    size_t side = LIMIT(IMAGE2D_MAX_WIDTH), deep = LIMIT(IMAGE3D_MAX_DEPTH), layers = LIMIT(IMAGE_MAX_ARRAY_SIZE);
    OK(clReleaseMemObject(IMAGE(0, BYTES, SHAPE(2D, side, 1), NULL)));
    cl_image_desc *sizes[] = {
        SHAPE(1D, 0), SHAPE(1D, side + 1), SHAPE(2D, 1, 0), SHAPE(2D, 1, side + 1), SHAPE(2D, (1ul << 32) + 1, 1),
        SHAPE(3D, 1, 1, deep + 1), SHAPE(3D, SIZE_MAX, SIZE_MAX, 1), SHAPE(1D_ARRAY, 1), SHAPE(2D_ARRAY, 1, 1, 0, layers + 1),
    };
    for (int i = 0; i < 9; i++) EQUAL(NO_IMAGE(0, BYTES, sizes[i], NULL), CL_INVALID_IMAGE_SIZE);
    cl_image_desc *others[] = {
        NULL, &(cl_image_desc){CL_MEM_OBJECT_BUFFER, 1}, SHAPE(2D, 2, 2, .num_mip_levels = 2), SHAPE(2D, 2, 2, .num_samples = 2),
        SHAPE(2D, 2, 2, 0, 0, 4), SHAPE(2D, 2, 2, 0, 0, 9), SHAPE(2D, 2, 4, 0, 0, 1ul << 62),
        SHAPE(3D, 2, 2, 2, 0, 8, 8), SHAPE(3D, 2, 2, 2, 0, 8, 20), SHAPE(3D, 2, 2, 2, 0, 8, 1ul << 63),
    };
    for (int i = 0; i < 10; i++) EQUAL(NO_IMAGE(USE, WORDS, others[i], data), CL_INVALID_IMAGE_DESCRIPTOR);
    EQUAL(NO_IMAGE(0, WORDS, SHAPE(2D, 2, 2, 0, 0, 8), NULL), CL_INVALID_IMAGE_DESCRIPTOR);
    EQUAL(NO_IMAGE(0, FORMAT(CL_RGBA, CL_FLOAT), SHAPE(2D_ARRAY, side, side, 0, layers), NULL), CL_MEM_OBJECT_ALLOCATION_FAILURE);
    EQUAL(REFUSED(clCreateImage2D, context, USE, WORDS, 2, 2, 4, data), CL_INVALID_IMAGE_SIZE);
    EQUAL(REFUSED(clCreateImage3D, context, 0, WORDS, 2, 2, 1, 0, 0, NULL), CL_INVALID_IMAGE_SIZE);
    EQUAL(SIZE_OF(CREATE(clCreateImage3D, context, USE, WORDS, 2, 3, 2, 12, 0, data), SLICE_PITCH), 36);

    cl_image_desc *good = SHAPE(1D, 2);
    EQUAL(NO_IMAGE(USE, WORDS, good, NULL), CL_INVALID_HOST_PTR);
    EQUAL(NO_IMAGE(0, WORDS, good, data), CL_INVALID_HOST_PTR);
    EQUAL(NO_IMAGE(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, WORDS, good, NULL), CL_INVALID_VALUE);
    EQUAL(REFUSED(clCreateImageWithProperties, context, (cl_mem_properties[]){1, 1, 0}, 0, WORDS, good, NULL), CL_INVALID_PROPERTY);
    cl_image_format *invalid[] = {NULL, FORMAT(0, CL_FLOAT), FORMAT(CL_R, 0), FORMAT(CL_RGBA, CL_UNORM_SHORT_565)};
    cl_image_format *absent[] = {FORMAT(CL_RGB, CL_FLOAT), FORMAT(CL_Rx, CL_FLOAT), FORMAT(CL_sRGBA, CL_FLOAT), FORMAT(CL_DEPTH, CL_FLOAT)};
    for (int i = 0; i < 4; i++) {
        EQUAL(NO_IMAGE(0, invalid[i], good, NULL), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
        EQUAL(NO_IMAGE(0, absent[i], good, NULL), CL_IMAGE_FORMAT_NOT_SUPPORTED);
    }
}

CASE(bad_commands_are_refused) {
    cl_uint data[16];
    size_t pitch, *one = SIZES(1, 1, 1), *four = SIZES(2, 2, 1);
    cl_mem image = IMAGE(0, WORDS, SHAPE(2D, 4, 4), NULL), buffer = wrap(data, sizeof data);
    size_t bad[][2][3] = {
        {{4, 0, 0}, {1, 1, 1}}, {{0, 1, 0}, {1, 4, 1}}, {{0, 0, 1}, {1, 1, 1}}, {{0, 0, 0}, {1, 1, 2}},
        {{0, 0, 0}, {0, 1, 1}}, {{0, 0, 0}, {1, 1, 0}}, {{SIZE_MAX, 0, 0}, {2, 1, 1}}, {{0, 2, 0}, {1, SIZE_MAX, 1}},
    };
    for (int i = 0; i < 8; i++) {
        size_t *origin = bad[i][0], *region = bad[i][1];
        EQUAL(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, data, NO_EVENTS), CL_INVALID_VALUE);
        EQUAL(clEnqueueWriteImage(queue, image, CL_TRUE, origin, region, 0, 0, data, NO_EVENTS), CL_INVALID_VALUE);
        EQUAL(clEnqueueFillImage(queue, image, data, origin, region, NO_EVENTS), CL_INVALID_VALUE);
        EQUAL(clEnqueueCopyImage(queue, image, image, CORNER, origin, region, NO_EVENTS), CL_INVALID_VALUE);
        EQUAL(clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, 0, NO_EVENTS), CL_INVALID_VALUE);
        EQUAL(clEnqueueCopyBufferToImage(queue, buffer, image, 0, origin, region, NO_EVENTS), CL_INVALID_VALUE);
        EQUAL(REFUSED(clEnqueueMapImage, queue, image, CL_TRUE, CL_MAP_READ, origin, region, &pitch, NULL, NO_EVENTS), CL_INVALID_VALUE);
    }
    size_t pitches[][2] = {{7, 0}, {SIZE_MAX, 0}, {8, 16}};
    for (int i = 0; i < 3; i++)
        EQUAL(clEnqueueReadImage(queue, image, CL_TRUE, CORNER, four, pitches[i][0], pitches[i][1], data, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueReadImage(queue, image, CL_TRUE, CORNER, one, 0, 0, NULL, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueFillImage(queue, image, NULL, CORNER, one, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueCopyImageToBuffer(queue, image, buffer, CORNER, four, 49, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueCopyBufferToImage(queue, buffer, image, SIZE_MAX, CORNER, four, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueCopyImage(queue, image, image, CORNER, SIZES(1, 1, 0), four, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    OK(clEnqueueCopyImage(queue, image, image, CORNER, SIZES(2, 1, 0), four, NO_EVENTS));

    cl_mem hidden = IMAGE(CL_MEM_HOST_NO_ACCESS, FLOATS, SHAPE(3D, 2, 2, 2), NULL);
    EQUAL(clEnqueueCopyImage(queue, image, hidden, CORNER, CORNER, one, NO_EVENTS), CL_IMAGE_FORMAT_MISMATCH);
    EQUAL(clEnqueueReadImage(queue, hidden, CL_TRUE, CORNER, one, 0, 0, data, NO_EVENTS), CL_INVALID_OPERATION);
    EQUAL(clEnqueueWriteImage(queue, hidden, CL_TRUE, CORNER, one, 0, 0, data, NO_EVENTS), CL_INVALID_OPERATION);
    EQUAL(REFUSED(clEnqueueMapImage, queue, hidden, CL_TRUE, CL_MAP_READ, CORNER, one, &pitch, &pitch, NO_EVENTS), CL_INVALID_OPERATION);
    EQUAL(REFUSED(clEnqueueMapImage, queue, hidden, CL_TRUE, CL_MAP_READ, CORNER, one, &pitch, NULL, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(REFUSED(clEnqueueMapImage, queue, image, CL_TRUE, CL_MAP_READ, CORNER, one, NULL, NULL, NO_EVENTS), CL_INVALID_VALUE);

    EQUAL(clEnqueueReadImage(queue, buffer, CL_TRUE, CORNER, one, 0, 0, data, NO_EVENTS), CL_INVALID_MEM_OBJECT);
    EQUAL(clEnqueueReadBuffer(queue, image, CL_TRUE, 0, 4, data, NO_EVENTS), CL_INVALID_MEM_OBJECT);
    EQUAL(clGetImageInfo(buffer, CL_IMAGE_WIDTH, sizeof pitch, &pitch, NULL), CL_INVALID_MEM_OBJECT);
    EQUAL(REFUSED(clCreateSubBuffer, image, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 4}), CL_INVALID_MEM_OBJECT);
}

CASE(samplers_say_how_they_were_made) {
    cl_sampler_properties linear[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0}, seen[3];
    cl_sampler sampler = CREATE(clCreateSamplerWithProperties, context, linear);
    EQUAL(QUERY(cl_uint, clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE), CL_FILTER_LINEAR);
    EQUAL(QUERY(cl_uint, clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE), CL_ADDRESS_CLAMP);
    EQUAL(QUERY(cl_bool, clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS), CL_TRUE);
    OK(clGetSamplerInfo(sampler, CL_SAMPLER_PROPERTIES, sizeof seen, seen, NULL));
    CHECK(!memcmp(seen, linear, sizeof seen));
    cl_sampler_properties bad[][5] = {
        {CL_SAMPLER_CONTEXT, 1}, {CL_SAMPLER_NORMALIZED_COORDS, 2}, {CL_SAMPLER_FILTER_MODE, 1ul << 32 | CL_FILTER_LINEAR},
        {CL_SAMPLER_NORMALIZED_COORDS, 1, CL_SAMPLER_NORMALIZED_COORDS, 1},
    };
    for (int i = 0; i < 4; i++) EQUAL(REFUSED(clCreateSamplerWithProperties, context, bad[i]), CL_INVALID_VALUE);
    EQUAL(REFUSED(clCreateSampler, context, CL_TRUE, CL_FILTER_LINEAR, CL_FILTER_LINEAR), CL_INVALID_VALUE);
}

CASE(an_argument_must_suit_its_parameter) {
    cl_kernel kernel = kernel_of(
        "typedef sampler_t how; typedef write_only image2d_t target;"
        "kernel void k(image2d_t from, target to, how s, global int *p, image2d_depth_t depth) {}", "-cl-kernel-arg-info");
    cl_mem readable = IMAGE(CL_MEM_READ_ONLY, FLOATS, SHAPE(2D, 2, 2), NULL), line = IMAGE(0, FLOATS, SHAPE(1D, 2), NULL);
    cl_mem writable = IMAGE(CL_MEM_WRITE_ONLY, FLOATS, SHAPE(2D, 2, 2), NULL), buffer = wrap(reason, 4), none = NULL;
    cl_mem depth = IMAGE(0, FORMAT(CL_DEPTH, CL_FLOAT), SHAPE(2D, 2, 2), NULL);
    cl_sampler sampler = CREATE(clCreateSampler, context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
    context = CREATE(clCreateContext, NULL, 1, &device, NULL, NULL);
    cl_mem foreign = IMAGE(0, FLOATS, SHAPE(2D, 2, 2), NULL);
    struct { int index; void *value; cl_int error; } bad[] = {
        {0, &writable, CL_INVALID_ARG_VALUE},  {1, &readable, CL_INVALID_ARG_VALUE},  {0, &line, CL_INVALID_MEM_OBJECT},
        {0, &buffer, CL_INVALID_MEM_OBJECT},   {0, &none, CL_INVALID_MEM_OBJECT},     {0, NULL, CL_INVALID_MEM_OBJECT},
        {3, &readable, CL_INVALID_MEM_OBJECT}, {4, &readable, CL_INVALID_MEM_OBJECT}, {2, &readable, CL_INVALID_SAMPLER},
        {2, NULL, CL_INVALID_SAMPLER},         {0, &foreign, CL_INVALID_CONTEXT},
    };
    for (int i = 0; i < 11; i++) EQUAL(clSetKernelArg(kernel, bad[i].index, sizeof(cl_mem), bad[i].value), bad[i].error);
    EQUAL(clSetKernelArg(kernel, 2, 4, &sampler), CL_INVALID_ARG_SIZE);
    EQUAL(clSetKernelArgSVMPointer(kernel, 0, reason), CL_INVALID_ARG_VALUE);
    EQUAL(QUERY(cl_uint, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_ACCESS_QUALIFIER), CL_KERNEL_ARG_ACCESS_READ_ONLY);
    EQUAL(QUERY(cl_uint, clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_ACCESS_QUALIFIER), CL_KERNEL_ARG_ACCESS_WRITE_ONLY);

    void *good[] = {readable, writable, sampler, buffer, depth};
    for (int i = 0; i < 5; i++) SET(kernel, i, good[i]);
    OK(clReleaseSampler(sampler));
    run(kernel, 1, 0);
    cl_mem unused = CREATE(clCreateImage, QUERY(cl_context, clGetKernelInfo, kernel, CL_KERNEL_CONTEXT), 0, FLOATS, SHAPE(2D, 2, 2), NULL);
    SET(kernel, 0, unused);
    OK(clReleaseMemObject(unused));
    EQUAL(launch(kernel, 1, 0), CL_INVALID_KERNEL_ARGS);
}
