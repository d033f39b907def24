// The execution spaces that the library is compiled for: all that Kokkos enables.
#pragma once

#include <Kokkos_Core.hpp>

#ifdef KOKKOS_ENABLE_SERIAL
#define OBLONG_ON_SERIAL(apply) apply(Kokkos::Serial)
#else
#define OBLONG_ON_SERIAL(apply)
#endif

#ifdef KOKKOS_ENABLE_OPENMP
#define OBLONG_ON_OPENMP(apply) apply(Kokkos::OpenMP)
#else
#define OBLONG_ON_OPENMP(apply)
#endif

#ifdef KOKKOS_ENABLE_THREADS
#define OBLONG_ON_THREADS(apply) apply(Kokkos::Threads)
#else
#define OBLONG_ON_THREADS(apply)
#endif

#ifdef KOKKOS_ENABLE_HPX
#define OBLONG_ON_HPX(apply) apply(Kokkos::Experimental::HPX)
#else
#define OBLONG_ON_HPX(apply)
#endif

#ifdef KOKKOS_ENABLE_CUDA
#define OBLONG_ON_CUDA(apply) apply(Kokkos::Cuda)
#else
#define OBLONG_ON_CUDA(apply)
#endif

#ifdef KOKKOS_ENABLE_HIP
#define OBLONG_ON_HIP(apply) apply(Kokkos::HIP)
#else
#define OBLONG_ON_HIP(apply)
#endif

#if defined(KOKKOS_ENABLE_SYCL) && KOKKOS_VERSION >= 40500
#define OBLONG_ON_SYCL(apply) apply(Kokkos::SYCL)
#elif defined(KOKKOS_ENABLE_SYCL)
#define OBLONG_ON_SYCL(apply) apply(Kokkos::Experimental::SYCL)
#else
#define OBLONG_ON_SYCL(apply)
#endif

#define OBLONG_FOR_EACH_SPACE(apply) \
  OBLONG_ON_SERIAL(apply)            \
  OBLONG_ON_OPENMP(apply)            \
  OBLONG_ON_THREADS(apply)           \
  OBLONG_ON_HPX(apply)               \
  OBLONG_ON_CUDA(apply)              \
  OBLONG_ON_HIP(apply)               \
  OBLONG_ON_SYCL(apply)
