/* All of Thrust's containers and algorithms include this, and so bring these names along. */
#pragma once

#include_next <thrust/detail/execution_policy.h>

#include <thrust/advance.h>
#include <thrust/distance.h>
#include <thrust/pair.h>
