// Reads files of test vectors: records of `name = HEX` lines, with blank lines between them.
#pragma once

#include <istream>
#include <map>
#include <stdexcept>

#include "../schemes/scheme.hpp"

namespace kat {

using schemes::Bytes;
using schemes::View;

/// Why a record fails, and the line to blame.
struct Failure : std::runtime_error {
  Failure(std::size_t at, const std::string& cause) : std::runtime_error(cause), line(at) {}

  std::size_t line;
};

struct Line {
  std::size_t number;
  std::string text;
};
using Paragraph = std::vector<Line>;

/// The lines of each record, without comments and surrounding blanks.
std::vector<Paragraph> read_paragraphs(std::istream& in);

/// The fields of one record. Every member reports trouble by throwing a Failure.
class Record {
 public:
  /// Needs each of `names` once, and allows nothing else but a decimal `count`.
  Record(const Paragraph& paragraph, const std::vector<std::string>& names);

  View operator[](const std::string& name) const { return fields_.at(name).value; }

  /// A field that must have `size` bytes.
  View sized(const std::string& name, std::size_t size) const;
  std::span<const std::uint8_t, 32> seed(const std::string& name) const {
    return sized(name, 32).first<32>();
  }

  /// Each fails unless the field holds what was computed.
  void expect(const std::string& name, View computed) const;
  void expect_verdict(const std::string& name, bool computed) const;

  /// Returns a scheme's result, or fails because it refused the named inputs.
  template <class T>
  T accepted(std::optional<T> result, const std::string& inputs) const {
    if (!result) throw Failure(line_, "the scheme refuses this record's " + inputs);
    return std::move(*result);
  }

  [[noreturn]] void fail(const std::string& name, const std::string& cause) const;

 private:
  struct Field {
    std::size_t line;
    Bytes value;
  };

  std::size_t line_;
  std::map<std::string, Field> fields_;
};

/// In upper case.
std::string to_hex(View bytes);

}  // namespace kat
