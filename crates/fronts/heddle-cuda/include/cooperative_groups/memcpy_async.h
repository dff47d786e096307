/* A group's copy. It is done at once, so waiting for it is only a barrier. */
#pragma once
#pragma GCC system_header

#include "../cooperative_groups.h"

#ifdef __CUDA__
namespace cooperative_groups {
namespace __v1 {

template <class Group, class T>
__HEDDLE_DEVICE void memcpy_async(const Group &group, T *to, const T *from, size_t bytes) {
  size_t count = bytes / sizeof(T);
  for (size_t i = group.thread_rank(); i < count; i += group.size())
    __builtin_memcpy(to + i, from + i, sizeof(T));
  for (size_t i = count * sizeof(T) + group.thread_rank(); i < bytes; i += group.size())
    ((char *)to)[i] = ((const char *)from)[i];
}
template <class Group>
__HEDDLE_DEVICE void memcpy_async(const Group &group, void *to, const void *from, size_t bytes) {
  memcpy_async(group, (char *)to, (const char *)from, bytes);
}
template <class Group, class T>
__HEDDLE_DEVICE void memcpy_async(const Group &group, T *to, size_t toCount, const T *from,
                                  size_t fromCount) {
  memcpy_async(group, to, from, min(toCount, fromCount) * sizeof(T));
}

template <class Group> __HEDDLE_DEVICE void wait(const Group &group) { group.sync(); }
template <unsigned Stages, class Group> __HEDDLE_DEVICE void wait_prior(const Group &group) {
  group.sync();
}

} // namespace __v1
} // namespace cooperative_groups
#endif
