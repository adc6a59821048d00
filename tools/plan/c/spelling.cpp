// Reads the back ends' instruction tables as text. codelet/instruction_table.hpp describes their rows.
#include "spelling.hpp"

#include <polymul/simd/arm/thumb.hpp>

#include "text.hpp"

#undef POLYMUL_TYPE
#undef POLYMUL_HELPER
#undef POLYMUL_ROWS
#undef POLYMUL_ROW
#undef POLYMUL_AFTER_ROW

// NOLINTBEGIN(readability-identifier-naming): the tables' conditions are written for template parameters
#define POLYMUL_TYPE(NAME, ...) spelling.definitions.push_back({#NAME, #__VA_ARGS__ "\n"});
#define POLYMUL_HELPER(NAME, ...) spelling.definitions.push_back({#NAME, laid_out(#__VA_ARGS__)});
#define POLYMUL_ROWS spelling.row = [](int Bits, Primitive Kind, int Variant) { \
    POLYMUL_ROW_TERMS(const);                              \
    Row row;                                               \
    if (Kind == seek) row = seeking();
#define POLYMUL_ROW(NAME, CONDITION, ...) else if (CONDITION) row = {#NAME, #__VA_ARGS__};
#define POLYMUL_AFTER_ROW(CONDITION, ...)           \
  row.code += (CONDITION) ? "; " #__VA_ARGS__ : ""; \
  return row;                                       \
  }                                                 \
  ;

namespace command::c {

/// The text of support/variable_time.hpp, which the build supplies.
const char* variable_time_guard();  // NOLINT(misc-use-internal-linkage)

namespace {

using namespace polymul::detail;

Row seeking() {
  return {"seek", "Lane x; __builtin_memcpy(&x, indices + n, sizeof x); sought = p + (ptrdiff_t)x * k"};
}

/// Gives each statement of a function its own line.
std::string laid_out(const std::string& function) {
  const std::size_t open = function.find('{');
  std::string text = "\nHELPER " + function.substr(0, open + 1) + "\n";
  for (const std::string& statement : statements_of(function.substr(open + 1, function.size() - open - 2)))
    text += "  " + with_words(statement, {}) + ";\n";
  return text + "}\n";
}

std::string needing(const char* condition, const char* what) {
  return filled("#if !(@CONDITION@)\n#error \"this file is for @WHAT@\"\n#endif\n",
                {{"CONDITION", condition}, {"WHAT", what}});
}

std::string for_any_processor() {
  return variable_time_guard() +
         needing("defined(POLYMUL_ALLOW_VARIABLE_TIME) || !defined(__thumb2__) || defined(__ARM_FEATURE_DSP)",
                 "processors whose long products take constant time; write it with --back-end Cortex-M3");
}

Spelling avx2() {
  Spelling spelling{.processors = "x86-64 with AVX2",
                    .preamble = needing("defined(__x86_64__)", "x86-64") + "#include <immintrin.h>\n",
                    .attributes = "__attribute__((target(\"avx2\")))",
                    .registers = {"__m256i", "__m256i"},
                    .block_bytes = 32};
#include <polymul/simd/x86/avx2.inc>
  return spelling;
}

Spelling avx512() {
  Spelling spelling{
      .processors = "x86-64 with AVX-512, as from Ice Lake and Zen 4",
      .preamble = needing("defined(__x86_64__)", "x86-64"),
      .attributes = "__attribute__((target(\"avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi2,avx512vnni\")))",
      .registers = {"Zmm", "Zmm"},
      .block_bytes = 32};
#include <polymul/simd/x86/avx512.inc>
  return spelling;
}

Spelling neon() {
  Spelling spelling{
      .processors = "little-endian AArch64",
      .preamble = needing("defined(__aarch64__) && defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN)",
                          "little-endian AArch64") +
                  "#include <arm_neon.h>\n",
      .attributes = "",
      .registers = {"int16x8_t", "int32x4_t"},
      .block_bytes = 16};
#include <polymul/simd/arm/neon.inc>
  return spelling;
}

/// It has the helpers, but no rows yet.
Spelling cortex_m(const char* processors, const std::string& feature) {
  const std::string condition = "defined(__thumb2__) && !defined(__ARM_BIG_ENDIAN)" + feature;
  Spelling spelling{.processors = processors,
                    .preamble = needing(condition.c_str(), processors),
                    .attributes = "",
                    .registers = {"Pair", "Pair"},
                    .block_bytes = 0};
#include <polymul/simd/arm/thumb_helpers.inc>
  return spelling;
}

template <Multiplies Has>
Spelling thumb(Spelling spelling) {
#include <polymul/simd/arm/thumb.inc>
  return spelling;
}

Spelling helium() {
  Spelling spelling = cortex_m("a little-endian Cortex-M with Helium", " && defined(__ARM_FEATURE_MVE)");
  spelling.registers[0] = spelling.registers[1] = "struct VectorOrScalar";
  spelling.block_bytes = 16;
#include <polymul/simd/arm/helium.inc>
  return spelling;
}

Spelling vectors() {
  Spelling spelling{
      .processors = "any little-endian processor, with gcc 12 or later or with clang",
      .preamble = for_any_processor() +
                  needing("__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__", "little-endian processors") +
                  "#if defined(__SSE2__)\n#define IN_PLACE \"+x\"\n#else\n#define IN_PLACE \"+m\"\n#endif\n",
      .attributes = "",
      .registers = {"Vector", "Vector"},
      .block_bytes = 16};
#include "vectors.inc"
  return spelling;
}

Spelling portable() {
  Spelling spelling{.processors = "any processor",
                    .preamble = for_any_processor(),
                    .attributes = "",
                    .registers = {"int32_t", "int64_t"},
                    .block_bytes = 0};
  POLYMUL_HELPER(
      whole_product, int64_t whole_product(int64_t x, int64_t y) { return (int64_t)(int32_t)x * (int32_t)y; })
#include <polymul/simd/portable.inc>
  return spelling;
}

}  // namespace
// NOLINTEND(readability-identifier-naming)

std::optional<Spelling> spelling_for(std::string_view back_end) {
  if (back_end == "AVX2") return avx2();
  if (back_end == "AVX-512") return avx512();
  if (back_end == "Neon") return neon();
  if (back_end == "Helium") return helium();
  if (back_end == "Cortex-M4")
    return thumb<Multiplies::dsp>(
        cortex_m("a little-endian Cortex-M with the DSP extension", " && defined(__ARM_FEATURE_DSP)"));
  if (back_end == "Cortex-M3")
    return thumb<Multiplies::halves>(cortex_m("a little-endian Cortex-M with Thumb-2", ""));
  if (back_end == "xsimd") return vectors();
  if (back_end == "portable") return portable();
  return std::nullopt;
}

}  // namespace command::c
