/* From here on a .cu file is read by nvcc's rules. heddle-nvcc includes this after cuda_runtime.h,
   and its plugin for clang implements the attributes. */
#pragma once
#pragma GCC system_header

/* A __host__ __device__ function may call one that only the other side has. The call comes here. */
#ifdef __CUDA_ARCH__
extern "C" __device__ __attribute__((weak, nodebug)) void __heddle_other_side() {
  printf("heddle: device code called a __host__ function\n");
  __trap();
}
#else
extern "C" inline __attribute__((used, noinline, nodebug)) void __heddle_other_side() {
  fputs("heddle: host code called a __device__ function\n", stderr);
  abort();
}
#endif

#ifdef __CUDACC_RDC__
/* clang looks for these wherever a device could make a launch. As functions of the host, they are
   an error only if a kernel reaches one. */
extern "C" void *cudaGetParameterBuffer(size_t alignment, size_t size);
extern "C" cudaError_t cudaLaunchDevice(void *kernel, void *arguments, dim3 grid, dim3 block,
                                        unsigned sharedBytes, cudaStream_t stream);
#endif

/* The plugin gives the type of each extended lambda members that name the type itself. */
#define __HEDDLE_LAMBDA_TRAIT(member)                                                              \
  template <class __T, class = __T> struct member##_trait {                                        \
    static constexpr bool value = false;                                                           \
  };                                                                                               \
  template <class __T> struct member##_trait<__T, typename __T::member> {                          \
    static constexpr bool value = true;                                                            \
  };
__HEDDLE_LAMBDA_TRAIT(__heddle_device_lambda)
__HEDDLE_LAMBDA_TRAIT(__heddle_host_device_lambda)
__HEDDLE_LAMBDA_TRAIT(__heddle_typed_device_lambda)
#define __nv_is_extended_device_lambda_closure_type(...)                                           \
  (::__heddle_device_lambda_trait<__remove_cv(__VA_ARGS__)>::value)
#define __nv_is_extended_host_device_lambda_closure_type(...)                                      \
  (::__heddle_host_device_lambda_trait<__remove_cv(__VA_ARGS__)>::value)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)                             \
  (::__heddle_typed_device_lambda_trait<__remove_cv(__VA_ARGS__)>::value)

#undef __host__
#undef __device__
#undef __shared__
#define __host__ __attribute__((heddle_host))
#define __device__ __attribute__((heddle_device))
#define __shared__ __attribute__((heddle_shared))

/* This shows the plugin each declaration of a function. */
#pragma clang attribute __heddle.push(__attribute__((heddle_function)), apply_to = function)
#ifdef __CUDACC_RTC__
#pragma clang attribute __heddle.push(__attribute__((heddle_variable)), apply_to = variable(is_global))
#endif
