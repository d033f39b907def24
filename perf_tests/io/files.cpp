#include "io/files.hpp"

#include <sys/stat.h>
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

// An empty file that admits nobody whom the one it will replace does not.
bool prepare_draft(const std::string& path, const fs::path& draft) {
  struct stat old {};
  if (stat(path.c_str(), &old) != 0) return true;
  if (!write(draft, "")) return false;
  // Only root can give a file away, and only a member can give it to a group.
  const bool same_group = chown(draft.c_str(), old.st_uid, old.st_gid) == 0 ||
                          chown(draft.c_str(), static_cast<uid_t>(-1), old.st_gid) == 0;
  const mode_t group_as_others = (old.st_mode & 0707U) | (old.st_mode & 07U) << 3U;
  // A file system that refuses this has no modes to keep.
  chmod(draft.c_str(), same_group ? old.st_mode & 0777U : group_as_others);
  return true;
}

void write_draft(const std::string& path, const std::string& text) {
  if (prepare_draft(path, draft_for(path)) && write(draft_for(path), text)) return;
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
