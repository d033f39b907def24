// The constants of all kernels' cost models for one device.
#pragma once

#include <map>
#include <string_view>
#include <tuple>

#include "plan/registry.hpp"

namespace oblong::detail {

class Profile {
 public:
  /// Throws std::logic_error if a constant is missing that has no first guess.
  explicit Profile(const ConstantTable& given);

  template <class Spec>
  [[nodiscard]] const typename Spec::Costs& costs() const {
    return std::get<Resolved<Spec>>(resolved_).costs;
  }

  /// All that some kernel reads.
  [[nodiscard]] ConstantTable constants() const;
  [[nodiscard]] const ConstantTable& constants_of(std::string_view kernel) const {
    return by_kernel_.at(kernel);
  }

 private:
  using ByKernel = std::map<std::string_view, ConstantTable>;

  // Planning must not look names up.
  template <class Spec>
  struct Resolved {
    typename Spec::Costs costs;
  };

  template <class... Specs>
  static std::tuple<Resolved<Specs>...> resolve(const ConstantTable& given, ByKernel& asked,
                                                std::tuple<Specs...> /*specs*/) {
    return {Resolved<Specs>{
        typename Specs::Costs(Constants(given, asked[Specs::name], Specs::name))}...};
  }

  template <class List>
  struct AllResolved;
  template <class... Specs>
  struct AllResolved<std::tuple<Specs...>> {
    using Type = std::tuple<Resolved<Specs>...>;
  };

  ByKernel by_kernel_;
  AllResolved<Kernels>::Type resolved_;
};

/// That of src/plan/profiles whose name is in the device's, or else the H100's.
const Profile& builtin_profile(std::string_view device_name);

/// The built-in one, with the constants of the file that OBLONG_PROFILE names. The file is read
/// once. Throws oblong::Error if it is bad.
const Profile& profile_for(std::string_view device_name);

}  // namespace oblong::detail
