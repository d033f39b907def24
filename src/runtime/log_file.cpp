#include "runtime/log_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "runtime/launcher.hpp"

namespace oblong::detail {
namespace {

namespace fs = std::filesystem;

fs::path tagged(fs::path path, const std::string& tag) {
  return path.replace_extension("." + tag + path.extension().string());
}

// Returns 0 or errno. With "wx" it fails with EEXIST rather than overwrite.
int write(const fs::path& path, const char* mode, const std::string& text) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return errno;
  const int error = std::fwrite(text.data(), 1, text.size(), file) == text.size() ? 0 : errno;
  return std::fclose(file) == 0 || error != 0 ? error : errno;
}

// A pipe or a device, such as /dev/stdout, must be written to and not replaced.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

}  // namespace

LogFile::LogFile(const std::string& path) : path_(fs::absolute(path)) {
  if (is_stream(path_)) return;
  std::error_code ignored;
  if (fs::is_directory(path_, ignored)) fail(EISDIR);
  const std::string rank = launcher_rank();
  if (!rank.empty()) path_ = tagged(path_, "rank" + rank);
  if (fs::exists(path_, ignored)) path_ = fs::canonical(path_);
  fs::remove(write_draft(""), ignored);
}

void LogFile::save(const std::string& text) const {
  if (is_stream(path_)) {
    if (const int error = write(path_, "a", text); error != 0) fail(error);
    return;
  }
  const fs::path draft = write_draft(text);
  // Unlike a rename, a link fails if another process took the name in the meantime.
  while (link(draft.c_str(), path_.c_str()) != 0) {
    const bool has_links = errno == EEXIST;
    move_aside();
    if (has_links) continue;
    if (std::rename(draft.c_str(), path_.c_str()) != 0) fail(errno);
    return;
  }
  std::remove(draft.c_str());
}

void LogFile::fail(int error) const {
  throw std::runtime_error("OBLONG_LOG: cannot write " + path_.string() + ": " +
                           std::strerror(error));
}

fs::path LogFile::write_draft(const std::string& text) const {
  for (long number = getpid();; ++number) {
    fs::path draft = path_.string() + ".draft" + std::to_string(number);
    const int error = write(draft, "wx", text);
    if (error == 0) return draft;
    if (error == EEXIST) continue;
    std::remove(draft.c_str());
    fail(error);
  }
}

void LogFile::move_aside() const {
  for (int number = 1;; ++number) {
    const fs::path older = tagged(path_, std::to_string(number));
    int error = write(older, "wx", "");
    if (error == EEXIST) continue;
    if (error == 0 && std::rename(path_.c_str(), older.c_str()) != 0) {
      error = errno == ENOENT ? 0 : errno;
      std::remove(older.c_str());
    }
    if (error != 0) fail(error);
    return;
  }
}

}  // namespace oblong::detail
