#pragma once

#include_next <cub/thread/thread_operators.cuh>

CUB_NAMESPACE_BEGIN
namespace cuda_12 {
using Equality = ::cuda::std::equal_to<>;
using Inequality = ::cuda::std::not_equal_to<>;
using Sum = ::cuda::std::plus<>;
using Difference = ::cuda::std::minus<>;
using Division = ::cuda::std::divides<>;
using Max = ::cuda::maximum<>;
using Min = ::cuda::minimum<>;
}
using namespace cuda_12;
CUB_NAMESPACE_END
