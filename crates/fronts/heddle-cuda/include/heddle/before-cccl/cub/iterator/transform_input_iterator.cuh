#pragma once

#include <cub/config.cuh>
#include <thrust/iterator/transform_iterator.h>

CUB_NAMESPACE_BEGIN
namespace cuda_12 {
template <class Value, class Function, class Input, class Offset = ::cuda::std::ptrdiff_t>
using TransformInputIterator =
    THRUST_NS_QUALIFIER::transform_iterator<Function, Input, Value, Value>;
}
using namespace cuda_12;
CUB_NAMESPACE_END
