// The execution spaces that the library is compiled for: all that Kokkos enables.
#pragma once

#include <Kokkos_Core.hpp>

#ifdef KOKKOS_ENABLE_SERIAL
#define OBLONG_ON_SERIAL(apply, ...) apply(Kokkos::Serial, __VA_ARGS__)
#else
#define OBLONG_ON_SERIAL(apply, ...)
#endif

#ifdef KOKKOS_ENABLE_OPENMP
#define OBLONG_ON_OPENMP(apply, ...) apply(Kokkos::OpenMP, __VA_ARGS__)
#else
#define OBLONG_ON_OPENMP(apply, ...)
#endif

#ifdef KOKKOS_ENABLE_THREADS
#define OBLONG_ON_THREADS(apply, ...) apply(Kokkos::Threads, __VA_ARGS__)
#else
#define OBLONG_ON_THREADS(apply, ...)
#endif

#ifdef KOKKOS_ENABLE_HPX
#define OBLONG_ON_HPX(apply, ...) apply(Kokkos::Experimental::HPX, __VA_ARGS__)
#else
#define OBLONG_ON_HPX(apply, ...)
#endif

#ifdef KOKKOS_ENABLE_CUDA
#define OBLONG_ON_CUDA(apply, ...) apply(Kokkos::Cuda, __VA_ARGS__)
#else
#define OBLONG_ON_CUDA(apply, ...)
#endif

#ifdef KOKKOS_ENABLE_HIP
#define OBLONG_ON_HIP(apply, ...) apply(Kokkos::HIP, __VA_ARGS__)
#else
#define OBLONG_ON_HIP(apply, ...)
#endif

#if defined(KOKKOS_ENABLE_SYCL) && KOKKOS_VERSION >= 40500
#define OBLONG_ON_SYCL(apply, ...) apply(Kokkos::SYCL, __VA_ARGS__)
#elif defined(KOKKOS_ENABLE_SYCL)
#define OBLONG_ON_SYCL(apply, ...) apply(Kokkos::Experimental::SYCL, __VA_ARGS__)
#else
#define OBLONG_ON_SYCL(apply, ...)
#endif

/// Expands to `apply(Space, ...)` for each space.
#define OBLONG_FOR_EACH_SPACE_WITH(apply, ...) \
  OBLONG_ON_SERIAL(apply, __VA_ARGS__)         \
  OBLONG_ON_OPENMP(apply, __VA_ARGS__)         \
  OBLONG_ON_THREADS(apply, __VA_ARGS__)        \
  OBLONG_ON_HPX(apply, __VA_ARGS__)            \
  OBLONG_ON_CUDA(apply, __VA_ARGS__)           \
  OBLONG_ON_HIP(apply, __VA_ARGS__)            \
  OBLONG_ON_SYCL(apply, __VA_ARGS__)

#define OBLONG_APPLY_TO_SPACE(Space, apply) apply(Space)
#define OBLONG_FOR_EACH_SPACE(apply) OBLONG_FOR_EACH_SPACE_WITH(OBLONG_APPLY_TO_SPACE, apply)
