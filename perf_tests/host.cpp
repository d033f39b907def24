#include "host.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

namespace oblong::bench {
namespace {

constexpr double unknown = std::numeric_limits<double>::infinity();

// The rest of the first line that starts with `prefix`, or nothing.
std::string after(const std::string& prefix, const char* path) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.rfind(prefix, 0) == 0) return line.substr(prefix.size());
  }
  return "";
}

// Batch systems and containers limit a job through its control group or one above it.
double control_group_limit() {
  double least = unknown;
  for (std::filesystem::path group = after("0::/", "/proc/self/cgroup");;
       group = group.parent_path()) {
    double limit = 0;
    if (std::ifstream("/sys/fs/cgroup" / group / "memory.max") >> limit) {
      least = std::min(least, limit);
    }
    if (!group.has_relative_path()) return least;
  }
}

}  // namespace

std::string host_name() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "an unnamed host";
}

std::string today() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 16> date{};
  std::strftime(date.data(), date.size(), "%F", std::gmtime(&now));
  return date.data();
}

std::string processor_name() {
  const std::string name = after("model name\t: ", "/proc/cpuinfo");
  return name.empty() ? "an unnamed processor" : name;
}

double free_host_bytes() {
  const std::string kibibytes = after("MemAvailable:", "/proc/meminfo");
  if (kibibytes.empty()) return control_group_limit();
  return std::min(1024 * std::stod(kibibytes), control_group_limit());
}

}  // namespace oblong::bench
