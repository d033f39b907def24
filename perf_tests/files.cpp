#include "files.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace oblong::bench {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& path, const std::string& cause) {
  throw std::runtime_error("cannot save results in " + path + ": " + cause);
}

// A pipe or a device, such as /dev/stdout, must be written to and not replaced.
bool is_stream(const std::string& path) { return fs::is_other(path); }

// Beside the file that a link names, so that renaming keeps the link.
fs::path draft_for(const std::string& path) {
  return fs::weakly_canonical(path) += ".draft" + std::to_string(getpid());
}

bool write(const fs::path& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  file << text;
  file.close();
  return file.good();
}

void write_draft(const std::string& path, const std::string& text) {
  if (write(draft_for(path), text)) return;
  const std::string cause = std::strerror(errno);
  std::error_code ignored;
  fs::remove(draft_for(path), ignored);
  fail(path, cause);
}

}  // namespace

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path + ": " + std::strerror(errno));
  if (fs::is_directory(path)) throw std::runtime_error(path + " is a folder");
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

void check_can_save(const std::string& path) {
  if (fs::is_directory(path)) fail(path, "it is a folder");
  if (fs::exists(path) && access(path.c_str(), W_OK) != 0) fail(path, std::strerror(errno));
  if (is_stream(path)) return;
  write_draft(path, "");
  fs::remove(draft_for(path));
}

void save_file(const std::string& path, const std::string& text) {
  if (is_stream(path)) {
    if (!write(path, text)) fail(path, std::strerror(errno));
    return;
  }
  write_draft(path, text);
  fs::rename(draft_for(path), fs::weakly_canonical(path));
}

bool is_same_file(const std::string& path, const std::string& other) {
  if (path.empty() || other.empty() || is_stream(path) || is_stream(other)) return false;
  return fs::weakly_canonical(fs::absolute(path)) == fs::weakly_canonical(fs::absolute(other));
}

}  // namespace oblong::bench
