// Whether MPI takes a GPU's memory. The standard has no way to ask, so each library has its own.
#include "mpi/gpu_aware.hpp"

#include <charconv>
#include <cstdlib>
#include <limits>
#include <oblong/mpi.hpp>
#include <string>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace oblong::mpi {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool library_takes_gpu_memory() {
#if defined(CRAY_MPICH_VERSION)
  return variable("MPICH_GPU_SUPPORT_ENABLED") == "1";
#elif defined(KOKKOS_ENABLE_CUDA) && defined(OMPI_HAVE_MPI_EXT_CUDA)
  return MPIX_Query_cuda_support() != 0;
#elif defined(KOKKOS_ENABLE_HIP) && defined(OMPI_HAVE_MPI_EXT_ROCM)
  return MPIX_Query_rocm_support() != 0;
#elif defined(KOKKOS_ENABLE_CUDA) && defined(MPIX_GPU_SUPPORT_CUDA)
  int supported = 0;
  return MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &supported) == MPI_SUCCESS && supported != 0;
#elif defined(KOKKOS_ENABLE_HIP) && defined(MPIX_GPU_SUPPORT_HIP)
  int supported = 0;
  return MPIX_GPU_query_support(MPIX_GPU_SUPPORT_HIP, &supported) == MPI_SUCCESS && supported != 0;
#else
  return false;
#endif
}

}  // namespace

bool is_gpu_aware() {
  const std::string setting = variable("OBLONG_GPU_AWARE_MPI");
  if (setting.empty()) return library_takes_gpu_memory();
  if (setting == "0" || setting == "1") return setting == "1";
  throw Error("oblong::mpi: OBLONG_GPU_AWARE_MPI is \"" + setting + "\", not 0 or 1.");
}

}  // namespace oblong::mpi

std::size_t oblong::detail::least_direct_bytes() {
  // Below this, what an MPI spends on any device buffer outweighs the trip to the host and back.
  std::size_t bytes = std::size_t{1} << 20;
  if (const std::string setting = mpi::variable("OBLONG_MPI_DIRECT_BYTES"); !setting.empty()) {
    const char* end = setting.data() + setting.size();
    const auto [stop, error] = std::from_chars(setting.data(), end, bytes);
    if (error != std::errc() || stop != end) {
      throw Error("oblong::mpi: OBLONG_MPI_DIRECT_BYTES is \"" + setting +
                  "\", not a whole number of bytes.");
    }
  }
  return mpi::is_gpu_aware() ? bytes : std::numeric_limits<std::size_t>::max();
}
