// The little that the writer needs to know of C's text.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace command::c {

using Substitutes = std::map<std::string, std::string, std::less<>>;

/// Those outside strings and comments.
std::set<std::string, std::less<>> words_in(std::string_view code);

/// Replaces whole words, outside strings and comments. It also joins strings that only a space parts.
std::string with_words(std::string_view code, const Substitutes& words);
/// Replaces each @KEY@.
std::string filled(std::string_view pattern, const Substitutes& keys);

/// Splits the statements of one line, and drops their semicolons.
std::vector<std::string> statements_of(std::string_view code);

/// Puts a prefix before each line, with no space left at the end of one.
std::string prefixed(std::string_view prefix, std::string_view text);
/// Returns the items with commas between them, in indented lines of a usual width.
std::string wrapped(const std::vector<std::string>& items, std::string_view indent);
std::string constant_array(std::string_view name, int bits, std::span<const std::int64_t> values);
std::string upper_case(std::string text);
/// Returns a pointer's expression, moved on by so many bytes.
std::string moved(const std::string& pointer, std::int64_t bytes);

/// Quotes any text as one word of a shell. The result is ASCII with no slash, question mark or line break, so
/// it cannot end a comment.
std::string shell_word(std::string_view text);

}  // namespace command::c
