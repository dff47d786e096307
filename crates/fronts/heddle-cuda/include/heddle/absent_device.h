/* Device functions that Heddle lacks, declared so that a use names the cause. */
#pragma once

#include "unsupported.h"

#define __HEDDLE_ABSENT(what, Result, name) template <class... __T> __device__ __HEDDLE_WITHOUT(what) Result name(__T...);

#define __HEDDLE_CLUSTER(Result, name) __HEDDLE_ABSENT("clusters", Result, name)
__HEDDLE_CLUSTER(unsigned, __isCtaShared) __HEDDLE_CLUSTER(unsigned, __isClusterShared)
__HEDDLE_CLUSTER(unsigned, __clusterDimIsSpecified) __HEDDLE_CLUSTER(dim3, __clusterDim)
__HEDDLE_CLUSTER(dim3, __clusterRelativeBlockIdx) __HEDDLE_CLUSTER(dim3, __clusterGridDimInClusters)
__HEDDLE_CLUSTER(dim3, __clusterIdx) __HEDDLE_CLUSTER(unsigned, __clusterRelativeBlockRank)
__HEDDLE_CLUSTER(unsigned, __clusterSizeInBlocks) __HEDDLE_CLUSTER(void, __threadfence_cluster)
__HEDDLE_CLUSTER(void, __cluster_barrier_arrive) __HEDDLE_CLUSTER(void, __cluster_barrier_wait)
__HEDDLE_CLUSTER(void *, __cluster_map_shared_rank) __HEDDLE_CLUSTER(unsigned, __cluster_query_shared_rank)

__HEDDLE_ABSENT("dependent launches", void, cudaGridDependencySynchronize)
__HEDDLE_ABSENT("dependent launches", void, cudaTriggerProgrammaticLaunchCompletion)
__HEDDLE_ABSENT("aligned allocation in kernels", void *, __nv_aligned_device_malloc)
