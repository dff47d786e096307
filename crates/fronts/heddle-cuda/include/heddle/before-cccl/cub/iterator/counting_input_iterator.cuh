#pragma once

#include <cub/config.cuh>
#include <thrust/iterator/counting_iterator.h>

CUB_NAMESPACE_BEGIN
namespace cuda_12 {
template <class Value, class Offset = ::cuda::std::ptrdiff_t>
using CountingInputIterator =
    THRUST_NS_QUALIFIER::counting_iterator<Value, THRUST_NS_QUALIFIER::use_default,
                                           THRUST_NS_QUALIFIER::use_default, Offset>;
}
using namespace cuda_12;
CUB_NAMESPACE_END
