// Reads and saves whole files. Each function throws std::runtime_error, naming the path.
#pragma once

#include <string>

namespace oblong::bench {

std::string read_file(const std::string& path);

/// Fails now, not after a long run, if nothing can be saved there. Changes no file.
void check_can_save(const std::string& path);

/// Replaces the file whole or not at all, and keeps its permissions.
void save_file(const std::string& path, const std::string& text);

/// Whether saving one would replace the other.
bool is_same_file(const std::string& path, const std::string& other);

}  // namespace oblong::bench
