// What the library rests on: the importer turns each of these into an operation of the IR.
#pragma once

#include "numbers.h"

#define PURE [[gnu::const]]

extern "C" {
PURE ulong __heddle_local_id(uint dimension);
PURE ulong __heddle_global_id(uint dimension);
PURE ulong __heddle_group_id(uint dimension);
PURE ulong __heddle_local_size(uint dimension);
PURE ulong __heddle_enqueued_local_size(uint dimension);
PURE ulong __heddle_global_size(uint dimension);
PURE ulong __heddle_global_offset(uint dimension);
PURE ulong __heddle_group_count(uint dimension);
PURE ulong __heddle_local_linear_id();
PURE ulong __heddle_dimensions();
PURE ulong __heddle_warp_size();
PURE void *__heddle_host_context();

[[noreturn]] void __heddle_stop();
void __heddle_barrier();
void __heddle_warp_sync_converged(uint members);
uint __heddle_warp_ballot_converged(uint members, bool condition);
uint __heddle_warp_ballot_active(uint members, bool condition);

PURE float __heddle_rsqrt_f32(float);
PURE float __heddle_scale_f32(float, float);
PURE double __heddle_scale_f64(double, double);
PURE float Sleef_sinf_u10(float);
PURE float Sleef_cosf_u10(float);
PURE float Sleef_tanf_u10(float);
PURE double Sleef_sin_u10(double);
PURE double Sleef_cos_u10(double);
PURE double Sleef_tan_u10(double);
PURE double Sleef_tgamma_u10(double);
PURE double Sleef_lgamma_u10(double);

int __heddle_host_printf(void *context, const char *format, const void *arguments,
                         const char *layout);
void __heddle_host_assert(void *context, const char *condition, const char *file, uint line,
                          const char *function, uint block_x, uint block_y, uint block_z,
                          uint thread_x, uint thread_y, uint thread_z);
void *__heddle_host_malloc(void *context, ulong size);
void __heddle_host_free(void *context, void *pointer);
void __heddle_host_grid_sync(void *context);
double __heddle_host_bessel_j(int order, double x);
double __heddle_host_bessel_y(int order, double x);
}

namespace warp {

constexpr uint everyone = ~0u;

#define WARP_REDUCE(name, operation, meeting, T, suffix)                                           \
  T name(uint members, T value) asm("__heddle_warp_reduce_" #operation "_" #meeting "_" #suffix);
#define WARP_SHUFFLE(meeting, T, suffix)                                                           \
  T shuffle(uint members, T value, uint lane) asm("__heddle_warp_shuffle_" #meeting "_" #suffix);
#define WARP_INTEGER_OPERATIONS(meeting, T, sign, suffix)                                          \
  WARP_SHUFFLE(meeting, T, suffix)                                                                 \
  WARP_REDUCE(add, add, meeting, T, suffix)                                                        \
  WARP_REDUCE(mul, mul, meeting, T, suffix)                                                        \
  WARP_REDUCE(min, sign##min, meeting, T, suffix)                                                  \
  WARP_REDUCE(max, sign##max, meeting, T, suffix)                                                  \
  WARP_REDUCE(bit_and, and, meeting, T, suffix)                                                    \
  WARP_REDUCE(bit_or, or, meeting, T, suffix)                                                      \
  WARP_REDUCE(bit_xor, xor, meeting, T, suffix)
#define WARP_FLOAT_OPERATIONS(meeting, T, suffix)                                                  \
  WARP_SHUFFLE(meeting, T, suffix)                                                                 \
  WARP_REDUCE(add, fadd, meeting, T, suffix)                                                       \
  WARP_REDUCE(mul, fmul, meeting, T, suffix)                                                       \
  WARP_REDUCE(min, fmin, meeting, T, suffix)                                                       \
  WARP_REDUCE(max, fmax, meeting, T, suffix)
#define WARP_OPERATIONS(meeting)                                                                   \
  WARP_INTEGER_OPERATIONS(meeting, int, s, i32)                                                    \
  WARP_INTEGER_OPERATIONS(meeting, uint, u, i32)                                                   \
  WARP_INTEGER_OPERATIONS(meeting, long, s, i64)                                                   \
  WARP_INTEGER_OPERATIONS(meeting, ulong, u, i64)                                                  \
  WARP_FLOAT_OPERATIONS(meeting, float, f32)                                                       \
  WARP_FLOAT_OPERATIONS(meeting, double, f64)

// Operations that every lane of the warp reaches together.
namespace converged {
WARP_OPERATIONS(converged)
}

// Operations among the lanes that happen to run together.
namespace active {
WARP_OPERATIONS(active)
}

// The operations take 32 or 64 bits.
template <class T> using Operand = Either<(sizeof(T) >= 4), T, Either<is_float<T>, float, int>>;

} // namespace warp
