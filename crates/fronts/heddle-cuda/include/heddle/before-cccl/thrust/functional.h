#pragma once

#include_next <thrust/functional.h>

THRUST_NAMESPACE_BEGIN
namespace cuda_12 {
template <class Argument, class Result> struct unary_function {
  using argument_type = Argument;
  using result_type = Result;
};

template <class First, class Second, class Result> struct binary_function {
  using first_argument_type = First;
  using second_argument_type = Second;
  using result_type = Result;
};

template <class T = void> struct identity {
  _CCCL_HOST_DEVICE constexpr T operator()(const T &value) const { return value; }
};
template <> struct identity<void> {
  template <class T> _CCCL_HOST_DEVICE constexpr T &&operator()(T &&value) const {
    return static_cast<T &&>(value);
  }
};
}
using namespace cuda_12;
THRUST_NAMESPACE_END
