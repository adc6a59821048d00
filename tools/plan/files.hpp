// Writes the command's files: all or none, and never over someone's work.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace command {

struct File {
  std::string name;
  std::string text;
};

/// Each file gets a last line with a checksum of the rest. A file that is there already is replaced only if
/// it has such a line, and has not been edited since.
void write_files(const std::filesystem::path& folder, const std::vector<File>& files);

}  // namespace command
