// The model of the small-batch variant.
#include "plan/model.hpp"

namespace oblong::detail {

double modelled_nanoseconds(const Plan& plan, const BatchTeam& team, const Request& request,
                            const Device& device) {
  return real(plan.teams) * team.threads / device.multiprocessors * real(request.shape.k) / 10;
}

}  // namespace oblong::detail
