// The file that OBLONG_LOG names. Each process appends to it, so no earlier log is lost.
#pragma once

#include <filesystem>
#include <string>

namespace oblong::detail {

class LogFile {
 public:
  /// Under an MPI launcher, "log.csv" becomes "log.rank3.csv".
  /// \throws std::runtime_error if no file can be written there.
  explicit LogFile(const std::string& path);

  /// Appends all of the text or none of it, on a line of its own. Its first line is left out if
  /// the file starts with the same.
  /// \throws std::runtime_error
  void save(const std::string& text) const;

 private:
  [[noreturn]] void fail(int error) const;

  std::filesystem::path path_;
};

}  // namespace oblong::detail
