#include "measure/host.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <limits>
#include <set>
#include <string>

#include "io/utf8.hpp"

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

// Infinite if there is no such line.
double bytes_after(const std::string& prefix, const char* path) {
  const std::string kibibytes = after(prefix, path);
  return kibibytes.empty() ? unknown : 1024 * std::stod(kibibytes);
}

// Batch systems and containers limit a job through its control group or one above it.
double control_group_limit(const char* root, std::filesystem::path group, const char* file) {
  double least = unknown;
  for (;; group = group.parent_path()) {
    double limit = 0;
    if (std::ifstream(root / group / file) >> limit) least = std::min(least, limit);
    if (!group.has_relative_path()) return least;
  }
}

double job_limit() {
  std::string version_1_group;
  const std::string controller = ":memory:/";
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (const auto at = line.find(controller); at != std::string::npos)
      version_1_group = line.substr(at + controller.size());
  }
  return std::min(
      control_group_limit("/sys/fs/cgroup", after("0::/", "/proc/self/cgroup"), "memory.max"),
      control_group_limit("/sys/fs/cgroup/memory", version_1_group, "memory.limit_in_bytes"));
}

// `used` is the line of the process's status that counts against that resource.
double left_of(decltype(RLIMIT_AS) resource, const char* used) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unknown;
  const double taken = bytes_after(used, "/proc/self/status");
  return std::max(0.0, static_cast<double>(limit.rlim_cur) - (taken == unknown ? 0 : taken));
}

std::string about_cache(long processor, int cache, const char* fact) {
  const std::string path = "/sys/devices/system/cpu/cpu" + std::to_string(processor) +
                           "/cache/index" + std::to_string(cache) + "/" + fact;
  return after("", path.c_str());
}

}  // namespace

std::string host_name() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? valid_utf8(name.data())
                                                        : "an unnamed host";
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

double cache_bytes_of(int threads) {
  const long processors = sysconf(_SC_NPROCESSORS_CONF);
  double bytes = 0;
  for (int cache = 0; !about_cache(0, cache, "level").empty(); ++cache) {
    const std::string kibibytes = about_cache(0, cache, "size");
    if (about_cache(0, cache, "level") == "1" || kibibytes.empty()) continue;
    std::set<std::string> copies;
    for (long processor = 0; processor < processors; ++processor)
      copies.insert(about_cache(processor, cache, "shared_cpu_list"));
    copies.erase("");
    bytes += 1024 * std::stod(kibibytes) * std::clamp(static_cast<int>(copies.size()), 1, threads);
  }
  return bytes;
}

double free_host_bytes() {
  return std::min({bytes_after("MemAvailable:", "/proc/meminfo"), job_limit(),
                   left_of(RLIMIT_AS, "VmSize:"), left_of(RLIMIT_DATA, "VmData:")});
}

}  // namespace oblong::bench
