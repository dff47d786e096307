/* What the device library is made of. Executables hold calls of these, so they never change.
   heddle_ir::Primitive defines them. */
#pragma once

#define __HEDDLE_PURE __device__ __attribute__((const, nothrow))
#define __HEDDLE_IMPURE __device__ __attribute__((nothrow))

#define __HEDDLE_WARP_PRIMITIVES(meeting)                                                          \
  __HEDDLE_IMPURE void __heddle_warp_sync_##meeting(unsigned members);                             \
  __HEDDLE_IMPURE unsigned __heddle_warp_ballot_##meeting(unsigned members, bool);                 \
  __HEDDLE_IMPURE unsigned __heddle_warp_match_##meeting##_i32(unsigned members, int);             \
  __HEDDLE_IMPURE unsigned __heddle_warp_match_##meeting##_i64(unsigned members, long long);       \
  __HEDDLE_IMPURE int __heddle_warp_shuffle_##meeting##_i32(unsigned, int, unsigned lane);         \
  __HEDDLE_IMPURE long long __heddle_warp_shuffle_##meeting##_i64(unsigned, long long, unsigned);  \
  __HEDDLE_IMPURE float __heddle_warp_shuffle_##meeting##_f32(unsigned, float, unsigned lane);     \
  __HEDDLE_IMPURE double __heddle_warp_shuffle_##meeting##_f64(unsigned, double, unsigned lane);

/* An image is known by a handle. A sampler of zero is the image's own. */
#define __HEDDLE_IMAGE_READS(lookup, ...)                                                          \
  __HEDDLE_IMPURE int __heddle_image_read_##lookup##_r(const void *, int sampler, __VA_ARGS__),    \
      __heddle_image_read_##lookup##_g(const void *, int sampler, __VA_ARGS__),                    \
      __heddle_image_read_##lookup##_b(const void *, int sampler, __VA_ARGS__),                    \
      __heddle_image_read_##lookup##_a(const void *, int sampler, __VA_ARGS__);

/* The product's vectors have room for the largest factor, and for the most sums. */
#define __HEDDLE_PRODUCT_PRIMITIVE(type, suffix)                                                   \
  typedef type __heddle_##type##16 __attribute__((ext_vector_type(16)));                           \
  typedef type __heddle_##type##8 __attribute__((ext_vector_type(8)));                             \
  __HEDDLE_IMPURE __heddle_##type##8 __heddle_warp_product_##suffix(                               \
      unsigned long long first, unsigned long long second, __heddle_##type##16, __heddle_##type##16, \
      __heddle_##type##8 sums);

extern "C" {
__HEDDLE_PURE size_t __heddle_local_id(unsigned dimension);
__HEDDLE_PURE size_t __heddle_group_id(unsigned dimension);
__HEDDLE_PURE size_t __heddle_local_size(unsigned dimension);
__HEDDLE_PURE size_t __heddle_group_count(unsigned dimension);
__HEDDLE_PURE size_t __heddle_local_linear_id();
__HEDDLE_PURE void *__heddle_host_context();
__HEDDLE_PURE bool __heddle_is_local(const void *);
__HEDDLE_PURE bool __heddle_is_private(const void *);
__HEDDLE_IMPURE __attribute__((noreturn)) void __heddle_stop();

__HEDDLE_WARP_PRIMITIVES(named)
__HEDDLE_WARP_PRIMITIVES(active)
__HEDDLE_PRODUCT_PRIMITIVE(float, f32)
__HEDDLE_PRODUCT_PRIMITIVE(double, f64)

__HEDDLE_IMAGE_READS(1d_i32, int layer, int x)
__HEDDLE_IMAGE_READS(1d_f32, int layer, float x)
__HEDDLE_IMAGE_READS(2d_f32, int layer, float x, float y)
__HEDDLE_IMAGE_READS(3d_f32, int layer, float x, float y, float z)
__HEDDLE_IMAGE_READS(2d_corner0, int layer, float x, float y)
__HEDDLE_IMAGE_READS(2d_corner1, int layer, float x, float y)
__HEDDLE_IMAGE_READS(2d_corner2, int layer, float x, float y)
__HEDDLE_IMAGE_READS(2d_corner3, int layer, float x, float y)
__HEDDLE_PURE const void *__heddle_image_level(const void *, int level);
__HEDDLE_PURE __attribute__((address_space(1))) char *__heddle_image_texels(const void *);
__HEDDLE_PURE long __heddle_image_row_pitch(const void *), __heddle_image_slice_pitch(const void *);
__HEDDLE_PURE int __heddle_image_width(const void *), __heddle_image_height(const void *),
    __heddle_image_depth(const void *), __heddle_image_texel_bytes(const void *),
    __heddle_image_levels(const void *), __heddle_image_blends_levels(const void *);
__HEDDLE_PURE float __heddle_image_level_bias(const void *),
    __heddle_image_least_level(const void *), __heddle_image_greatest_level(const void *);

/* The runtime library provides these. Each takes __heddle_host_context(). */
__HEDDLE_IMPURE void __heddle_host_assert(void *, const char *condition, const char *file,
                                          unsigned line, const char *function, unsigned blockX,
                                          unsigned blockY, unsigned blockZ, unsigned threadX,
                                          unsigned threadY, unsigned threadZ);
__HEDDLE_IMPURE void __heddle_host_trap(void *);
__HEDDLE_IMPURE void *__heddle_host_malloc(void *, size_t size);
__HEDDLE_IMPURE void __heddle_host_free(void *, void *pointer);
__HEDDLE_IMPURE long long __heddle_host_clock(void *);
__HEDDLE_IMPURE int __heddle_host_grid_is_valid(void *);
__HEDDLE_IMPURE void __heddle_host_grid_sync(void *);
}
