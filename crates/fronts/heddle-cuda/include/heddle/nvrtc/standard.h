/* The parts of C++'s library that NVRTC has built in. */
#pragma once

/* The language forbids these to be static. */
#define __HEDDLE_ALLOCATOR __device__ __HEDDLE_INLINE
#define __HEDDLE_ALLOCATORS(new_, delete_)                                                         \
  __HEDDLE_ALLOCATOR void *operator new_(size_t __size) { return malloc(__size ? __size : 1); }    \
  __HEDDLE_ALLOCATOR void *operator new_(size_t, void *__place) noexcept { return __place; }       \
  __HEDDLE_ALLOCATOR void operator delete_(void *__pointer) noexcept { free(__pointer); }          \
  __HEDDLE_ALLOCATOR void operator delete_(void *__pointer, size_t) noexcept { free(__pointer); }  \
  __HEDDLE_ALLOCATOR void operator delete_(void *, void *) noexcept {}
__HEDDLE_ALLOCATORS(new, delete)
__HEDDLE_ALLOCATORS(new[], delete[])

namespace std {

typedef ::size_t size_t;
typedef ::ptrdiff_t ptrdiff_t;
typedef decltype(nullptr) nullptr_t;

#ifdef __NV_BUILTIN_MOVE_FORWARD
template <class __T> struct __heddle_bare { typedef __remove_reference_t(__T) type; };

template <class __T>
__HEDDLE_METHOD constexpr typename __heddle_bare<__T>::type &&move(__T &&__value) noexcept {
  return static_cast<typename __heddle_bare<__T>::type &&>(__value);
}
template <class __T>
__HEDDLE_METHOD constexpr __T &&forward(typename __heddle_bare<__T>::type &__value) noexcept {
  return static_cast<__T &&>(__value);
}
template <class __T>
__HEDDLE_METHOD constexpr __T &&forward(typename __heddle_bare<__T>::type &&__value) noexcept {
  return static_cast<__T &&>(__value);
}
#endif

#ifdef __NV_BUILTIN_INITIALIZER_LIST
template <class __T> class initializer_list {
  const __T *__first;
  size_t __count;

public:
  typedef __T value_type;
  typedef const __T &reference, &const_reference, *iterator, *const_iterator;
  typedef size_t size_type;

  __HEDDLE_METHOD constexpr initializer_list() noexcept : __first(nullptr), __count(0) {}
  __HEDDLE_METHOD constexpr size_t size() const noexcept { return __count; }
  __HEDDLE_METHOD constexpr const __T *begin() const noexcept { return __first; }
  __HEDDLE_METHOD constexpr const __T *end() const noexcept { return __first + __count; }
};
#endif

} // namespace std
