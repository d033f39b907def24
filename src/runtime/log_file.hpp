// Gives each process a log file of its own, and overwrites no other's.
#pragma once

#include <filesystem>
#include <string>

namespace oblong::detail {

class LogFile {
 public:
  /// Under an MPI launcher, "log.csv" becomes "log.rank3.csv".
  /// \throws std::runtime_error if no file can be written there.
  explicit LogFile(const std::string& path);

  /// The file appears whole. One that has its name moves to the first free of "log.1.csv",
  /// "log.2.csv" and so on.
  /// \throws std::runtime_error
  void save(const std::string& text) const;

 private:
  [[noreturn]] void fail(int error) const;
  [[nodiscard]] std::filesystem::path write_draft(const std::string& text) const;
  void move_aside() const;

  std::filesystem::path path_;
};

}  // namespace oblong::detail
