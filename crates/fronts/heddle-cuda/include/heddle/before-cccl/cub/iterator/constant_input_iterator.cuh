#pragma once

#include <cub/config.cuh>
#include <thrust/iterator/constant_iterator.h>

CUB_NAMESPACE_BEGIN
namespace cuda_12 {
template <class Value, class Offset = ::cuda::std::ptrdiff_t>
using ConstantInputIterator =
    THRUST_NS_QUALIFIER::constant_iterator<Value, Offset>;
}
using namespace cuda_12;
CUB_NAMESPACE_END
