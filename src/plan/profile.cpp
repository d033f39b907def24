#include "plan/profile.hpp"

#include <cstdlib>
#include <oblong/error.hpp>
#include <stdexcept>
#include <vector>

#include "plan/builtin_profiles.hpp"
#include "plan/gpu_rates.hpp"
#include "plan/profile_file.hpp"

namespace oblong::detail {
namespace {

// In the order of builtin_profiles. Never destroyed, so that calls from the destructors of statics
// work.
using Profiles = std::vector<Profile>;

const Profiles& builtin() {
  static const Profiles& profiles = *[] {
    auto* made = new Profiles;
    for (const BuiltinProfile& each : builtin_profiles)
      made->emplace_back(parse_profile(each.text));
    return made;
  }();
  return profiles;
}

const Profiles& as_environment_asks() {
  const char* path = std::getenv("OBLONG_PROFILE");
  if (path == nullptr || *path == '\0') return builtin();
  try {
    Profiles profiles;
    const ConstantTable given = read_profile(path);
    for (const Profile& base : builtin()) profiles.emplace_back(overlaid(base.constants(), given));
    return *new Profiles(std::move(profiles));
  } catch (const Error& error) {
    throw Error(std::string("oblong: OBLONG_PROFILE is ") + path + ", but " + error.what() + ".");
  }
}

std::size_t number_for(std::string_view device_name) {
  for (std::size_t i = 0; i < std::size(builtin_profiles); ++i) {
    if (is_named(device_name, builtin_profiles[i].card)) return i;
  }
  return 0;
}

}  // namespace

double Constants::operator()(std::string_view name, std::optional<double> first_guess) const {
  const std::string key = std::string(prefix_).append(".").append(name);
  const auto found = given_.find(key);
  if (found == given_.end() && !first_guess) throw std::logic_error("the profile lacks " + key);
  return asked_[key] = found == given_.end() ? *first_guess : found->second;
}

Profile::Profile(const ConstantTable& given) : resolved_(resolve(given, by_kernel_, Kernels{})) {}

ConstantTable Profile::constants() const {
  ConstantTable all;
  for (const auto& [kernel, own] : by_kernel_) all.insert(own.begin(), own.end());
  return all;
}

const Profile& builtin_profile(std::string_view device_name) {
  return builtin()[number_for(device_name)];
}

const Profile& profile_for(std::string_view device_name) {
  // A failure leaves this unset, so every call is refused until the file is mended.
  static const Profiles& profiles = as_environment_asks();
  return profiles[number_for(device_name)];
}

}  // namespace oblong::detail
