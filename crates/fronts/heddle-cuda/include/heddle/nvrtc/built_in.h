/* What NVRTC gives every program. It reads no header of the system's, and declares little beside
   the device library, since programs define int32_t, INFINITY or std::is_same themselves. */
#pragma once

/* Libraries tell NVRTC by the absence of a host's compiler. */
#undef __clang__
#undef __cpp_exceptions
#undef __EXCEPTIONS

#define __NVCC_DIAG_PRAGMA_SUPPORT__ 1
#define CUDART_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)

#define NULL 0
#define va_start __builtin_va_start
#define va_end __builtin_va_end
#define va_arg __builtin_va_arg
#define va_copy __builtin_va_copy

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef long clock_t;
typedef __builtin_va_list va_list;

#include "../../library_types.h"
#include "../../texture_types.h"
#include "../../vector_functions.h"

#include "../device.h"
#include "../surfaces.h"
#include "../textures.h"
#include "standard.h"

/* NDEBUG comes later than this header, so it is looked up at each use. A name that is no macro
   stands for itself, which gives `assert` a further argument here. */
#define assert(...) __HEDDLE_ASSERT_UNLESS(NDEBUG)(#__VA_ARGS__, __VA_ARGS__)
#define __HEDDLE_ASSERT_UNLESS(...) __HEDDLE_ASSERT_BY(__VA_ARGS__)
#define __HEDDLE_ASSERT_BY(value)                                                                  \
  __HEDDLE_ASSERT_PICK(__HEDDLE_ASSERT_IS_##value, __HEDDLE_ASSERT_OFF, )
#define __HEDDLE_ASSERT_IS_NDEBUG , __HEDDLE_ASSERT_ON
#define __HEDDLE_ASSERT_PICK(...) __HEDDLE_ASSERT_SECOND(__VA_ARGS__)
#define __HEDDLE_ASSERT_SECOND(first, second, ...) second
#define __HEDDLE_ASSERT_OFF(...) ((void)0)
#define __HEDDLE_ASSERT_ON(text, ...)                                                              \
  (static_cast<bool>(__VA_ARGS__) ? (void)0                                                        \
                                  : ::__assert_fail(text, __FILE__, __LINE__, __PRETTY_FUNCTION__))
