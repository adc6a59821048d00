// How a back end is written in C: its instruction table as text, and what that needs around it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <polymul/codelet/primitive.hpp>

namespace command::c {

/// A type or a function, which a file gets only if it uses the name.
struct Definition {
  std::string name;
  std::string text;
};

struct Row {
  std::string name;
  std::string code;
};

struct Spelling {
  const char* processors;    ///< Those that can run it, in words.
  std::string preamble;      ///< Refuses the others, and includes what the rows need.
  const char* attributes;    ///< Of every function that has its instructions.
  const char* registers[2];  ///< Their types, for lanes of 16 bits and of 32.
  int block_bytes;           ///< The vector that copies and zeroes memory, or 0 for a word.
  std::vector<Definition> definitions{};
  /// Its name is empty if there is no such row.
  Row (*row)(int bits, polymul::detail::Primitive kind, int variant) = nullptr;
};

std::optional<Spelling> spelling_for(std::string_view back_end);

}  // namespace command::c
