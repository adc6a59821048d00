#include "files.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <deque>
#include <fstream>
#include <random>
#include <sstream>

#include <fmt/format.h>

#include "question.hpp"

namespace command {
namespace {

namespace fs = std::filesystem;

/// The checksum is FNV-1a. Later releases must go on taking this line.
std::string last_line_for(std::string_view text) {
  std::uint64_t sum = 0xCBF29CE484222325;
  for (const char c : text) sum = (sum ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  return fmt::format("/* polymul_plan replaces this file only while it has the checksum {:016x}. */\n", sum);
}

/// A checkout may have changed the ends of the lines.
bool is_as_written(const fs::path& path) {
  std::string text = (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
  std::erase(text, '\r');
  const std::size_t length = last_line_for("").size();
  return text.size() >= length && text.ends_with(last_line_for(text.substr(0, text.size() - length)));
}

/// A file that is removed unless it has taken its place.
class Draft {
 public:
  explicit Draft(const fs::path& place)
      : place_(place),
        path_(place.parent_path() / fmt::format(".polymul_plan.{:08x}", std::random_device()())) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    std::error_code ignored;
    if (exists_) fs::remove(path_, ignored);
  }

  void write(const std::string& text) {
    std::FILE* const file = std::fopen(path_.string().c_str(), "wbx");
    exists_ = file != nullptr;
    const bool whole = exists_ && std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (!exists_ || std::fclose(file) != 0 || !whole)
      throw Failure(Failure::refused,
                    fmt::format("polymul_plan: cannot write {}: {}", place_.string(), std::strerror(errno)));
  }

  void publish() {
    fs::rename(path_, place_);
    exists_ = false;
  }

 private:
  fs::path place_, path_;
  bool exists_ = false;
};

}  // namespace

void write_files(const fs::path& folder, const std::vector<File>& files) {
  std::deque<Draft> drafts;
  for (const File& file : files) {
    const fs::path place = folder / file.name;
    const fs::file_status status = fs::symlink_status(place);
    if (fs::exists(status) && !(fs::is_regular_file(status) && is_as_written(place)))
      throw Failure(Failure::refused,
                    fmt::format("polymul_plan: {} is not as this command wrote it, so it stays; "
                                "move it, or choose another name",
                                place.string()));
    drafts.emplace_back(place).write(file.text + last_line_for(file.text));
  }
  for (Draft& draft : drafts) draft.publish();
}

}  // namespace command
