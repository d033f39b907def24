// What mpiexec, srun and their like tell a process before MPI starts, or where it never does.
#pragma once

#include <cstdlib>
#include <cstring>
#include <string>

namespace oblong::detail {

/// Empty unless a launcher set one.
inline std::string launcher_rank() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "MV2_COMM_WORLD_RANK",
                           "PALS_RANKID", "ALPS_APP_PE", "FLUX_TASK_RANK", "SLURM_PROCID"}) {
    const char* rank = std::getenv(name);
    if (rank != nullptr && *rank != '\0' && rank[std::strspn(rank, "0123456789")] == '\0')
      return rank;
  }
  return "";
}

}  // namespace oblong::detail
