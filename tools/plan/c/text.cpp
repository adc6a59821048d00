#include "text.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include <fmt/format.h>

namespace command::c {
namespace {

bool is_in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::size_t token_length(std::string_view code) {
  std::size_t end = 1;
  if (code.starts_with("/*")) return code.find("*/") + 2;
  if (code[0] == '"') {
    while (code[end] != '"') end += code[end] == '\\' ? 2U : 1U;
    return end + 1;
  }
  while (is_in_word(code[0]) && end < code.size() && is_in_word(code[end])) ++end;
  return end;
}

/// Splits code into words, string literals, comments and single characters, which together are all of it.
std::vector<std::string_view> tokens_of(std::string_view code) {
  std::vector<std::string_view> tokens;
  for (; !code.empty(); code.remove_prefix(tokens.back().size()))
    tokens.push_back(code.substr(0, token_length(code)));
  return tokens;
}

}  // namespace

std::set<std::string, std::less<>> words_in(std::string_view code) {
  std::set<std::string, std::less<>> words;
  for (const std::string_view token : tokens_of(code)) {
    if (is_in_word(token[0])) words.emplace(token);
  }
  return words;
}

std::string with_words(std::string_view code, const Substitutes& words) {
  std::string result;
  for (std::string_view token : tokens_of(code)) {
    if (token[0] == '"' && result.ends_with("\" ")) {
      result.resize(result.size() - 2);
      token.remove_prefix(1);
    }
    const auto found = words.find(token);
    result += found == words.end() ? token : found->second;
  }
  return result;
}

std::string filled(std::string_view pattern, const Substitutes& keys) {
  std::string result;
  for (std::size_t open = 0; (open = pattern.find('@')) != std::string_view::npos;) {
    const std::size_t close = pattern.find('@', open + 1);
    result.append(pattern.substr(0, open))
        .append(keys.at(std::string(pattern.substr(open + 1, close - open - 1))));
    pattern.remove_prefix(close + 1);
  }
  return result.append(pattern);
}

std::vector<std::string> statements_of(std::string_view code) {
  std::vector<std::string> statements(1);
  for (const std::string_view token : tokens_of(code)) {
    if (token == ";") {
      statements.emplace_back();
    } else if (token != " " || !statements.back().empty()) {
      statements.back() += token;
    }
  }
  std::erase(statements, "");
  return statements;
}

std::string prefixed(std::string_view prefix, std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    result.append(prefix).append(text.substr(0, end));
    while (result.ends_with(' ')) result.pop_back();
    result += '\n';
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return result;
}

std::string wrapped(const std::vector<std::string>& items, std::string_view indent) {
  constexpr std::size_t width = 110;
  std::string result;
  std::size_t used = indent.size();
  for (const std::string& item : items) {
    const bool breaks = used + item.size() + 2 > width;
    if (!result.empty()) result += breaks ? ",\n" + std::string(indent) : ", ";
    result += item;
    used = (breaks ? indent.size() : used) + item.size() + 2;
  }
  return result;
}

std::string constant_array(std::string_view name, int bits, std::span<const std::int64_t> values) {
  std::vector<std::string> items;
  for (const std::int64_t value : values) items.push_back(std::to_string(value));
  return fmt::format("static const int{}_t {}[{}] ALIGNED = {{\n    {}}};\n\n", bits, name, values.size(),
                     wrapped(items, "    "));
}

std::string upper_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

std::string moved(const std::string& pointer, std::int64_t bytes) {
  return bytes == 0 ? pointer : fmt::format("{} {} {}", pointer, bytes < 0 ? '-' : '+', std::abs(bytes));
}

std::string shell_word(std::string_view text) {
  if (!text.empty() && std::ranges::all_of(text, [](char c) { return is_in_word(c) || c == '-'; }))
    return std::string(text);
  std::string quoted;
  for (const char c : text) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '\'' && c != '\\' && c != '/' && c != '?';
    quoted += is_plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return (quoted == text ? "'" : "$'") + quoted + "'";
}

}  // namespace command::c
