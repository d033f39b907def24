#include "runtime/log_file.hpp"

#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <stdexcept>

#include "runtime/launcher.hpp"

namespace oblong::detail {

namespace fs = std::filesystem;

namespace {

// A log of several runs has one header, so that any CSV reader takes it.
std::string continuation(const fs::path& path, const std::string& text) {
  std::ifstream older(path);
  std::string header;
  std::getline(older, header);
  // After a second header, it is no longer the first that names the columns.
  for (std::string line; std::getline(older, line);) {
    if (line.rfind("type,", 0) == 0) return text;
  }
  return text.rfind(header + '\n', 0) == 0 ? text.substr(header.size() + 1) : text;
}

}  // namespace

LogFile::LogFile(const std::string& path) : path_(fs::absolute(path)) {
  std::error_code ignored;
  if (fs::is_directory(path_, ignored)) fail(EISDIR);
  // A pipe or a device, such as /dev/stdout, keeps its name.
  if (const std::string rank = launcher_rank(); !rank.empty() && !fs::is_other(path_, ignored))
    path_.replace_extension(".rank" + rank + path_.extension().string());
  // Not by opening it, since a run that crashes would leave an empty log.
  if (access(path_.c_str(), W_OK) == 0) return;
  if (errno != ENOENT || access(path_.parent_path().c_str(), W_OK) != 0) fail(errno);
}

void LogFile::save(const std::string& text) const {
  std::FILE* file = std::fopen(path_.c_str(), "a");
  if (file == nullptr) fail(errno);
  // Unbuffered, so that closing writes nothing after a failed write has been undone.
  std::setbuf(file, nullptr);
  // Appending alone is not atomic over NFS.
  flock(fileno(file), LOCK_EX);
  const off_t old_size = lseek(fileno(file), 0, SEEK_END);
  const std::string lines = old_size > 0 ? '\n' + continuation(path_, text) : text;
  int error = std::fwrite(lines.data(), 1, lines.size(), file) == lines.size() ? 0 : errno;
  if (error != 0 && old_size >= 0) {
    std::error_code ignored;
    fs::resize_file(path_, old_size, ignored);
  }
  if (std::fclose(file) != 0 && error == 0) error = errno;
  if (error != 0) fail(error);
}

void LogFile::fail(int error) const {
  throw std::runtime_error("OBLONG_LOG: cannot write " + path_.string() + ": " +
                           std::strerror(error));
}

}  // namespace oblong::detail
