#pragma once

#include <cub/config.cuh>
#include <thrust/iterator/discard_iterator.h>

CUB_NAMESPACE_BEGIN
namespace cuda_12 {
template <class Offset = ::cuda::std::ptrdiff_t>
using DiscardOutputIterator =
    THRUST_NS_QUALIFIER::discard_iterator<>;
}
using namespace cuda_12;
CUB_NAMESPACE_END
