// Puts the files together.
#include "emit.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include <polymul/engine/describe.hpp>
#include <polymul/version.hpp>

#include "functions.hpp"
#include "runtime.hpp"
#include "self_test.hpp"

namespace command::c {
namespace {

constexpr std::string_view header_pattern = R"(#ifndef POLYMUL_EMITTED_@NAME@_H
#define POLYMUL_EMITTED_@NAME@_H

#include <stdint.h>

#define @CAPITALS@_Q @Q@
#define @CAPITALS@_N @N@

#ifdef __cplusplus
extern "C" {
#endif

@DECLARATIONS@#ifdef __cplusplus
}
#endif

#endif
)";

constexpr std::string_view source_pattern = R"(#include "@NAME@.h"

#include <stddef.h>

#ifndef __GNUC__
#error "this file needs gcc or clang, for its constant-time barriers"
#endif
#pragma GCC diagnostic ignored "-Wcast-align"
@PREAMBLE@
@MACROS@
/* ---- The instructions. r is the result of a, b and c; p is a pointer, and n and k are constants. ---- */

@HELPERS@
@ROWS@
/* ---- Memory ---- */

@RUNTIME@
/* ---- Tables ---- */

@TABLES@/* ---- Passes, and the routines that call them. A routine writes its first buffer, as a rule. ---- */

@ROUTINES@/* ---- The operations ---- */

@OPERATIONS@)";

void check_name(const std::string& name) {
  constexpr std::size_t longest = 200;
  const auto is_allowed = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; };
  if (name.empty() || name.size() > longest || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
      !std::ranges::all_of(name, is_allowed))
    throw Failure(Failure::misused,
                  fmt::format("--emit-c needs a C identifier of up to {} letters, digits and "
                              "underscores; --directory chooses the folder",
                              longest));
}

/// It leaves out the folder, so that the files are the same anywhere.
std::string command_for(const Question& question, const Order& order, const char* back_end) {
  const polymul::PlanQuestion& product = question.product;
  const Operation& operation = question.operation;
  std::string text =
      fmt::format("polymul_plan {} {} --back-end {}", shell_word(order.q), shell_word(product.f), back_end);
  if (product.bound != 0) text += fmt::format(" --bound {}", product.bound);
  if (product.weight != 0) text += fmt::format(" --weight {}", product.weight);
  if (!product.options.empty()) text += " --plan " + shell_word(product.options);
  if (operation.is_matrix()) text += fmt::format(" --matrix {}x{}", operation.rows, operation.columns);
  if (operation.prepared) text += " --prepared";
  if (order.transforms) text += " --transforms";
  if (order.root) text += " --root=" + shell_word(*order.root);
  if (order.layers) text += fmt::format(" --layers {}", *order.layers);
  return text + (order.self_test ? " --self-test" : "") + " --emit-c " + order.name;
}

std::string contract_of(const engine::Job& job, const Spelling& spelling) {
  std::string text = fmt::format(
      "It runs on {}. It takes constant time, needs no heap and no\n"
      "initialization, and clears the stack that it used. An operand's coefficients come lowest first, and "
      "any\n"
      "value stands for its residue. Results are from {} to {}.\n",
      spelling.processors, -(job.ring.q / 2), (job.ring.q - 1) / 2);
  if (!job.right.centered) return text;
  return text + fmt::format(
                    "\nA product is right only if the centered residues of b are from -{0} to {0}{1}.\n"
                    "That is not checked.\n",
                    job.right.bound,
                    job.right.weight < job.ring.degree
                        ? fmt::format(", and at most {} in a polynomial are not 0", job.right.weight)
                        : "");
}

std::string accounts_of(const std::string& name, const Blueprint& blueprint) {
  std::string text;
  for (const Product& product : blueprint.products)
    text += fmt::format("\nThe plan of {}_{}:\n{}", name, product.function, product.account);
  if (blueprint.domain)
    text += fmt::format(
        "\nThe transforms have the root {} and {} layers, and are one plan with the pointwise product.\n{}",
        blueprint.domain->root, blueprint.domain->layers, blueprint.domain->account);
  return text;
}

/// Returns the definitions that the code uses, and those that they use.
std::string definitions_for(const std::vector<Definition>& all, const std::string& code) {
  auto words = words_in(code);
  std::string text;
  for (auto definition = all.rbegin(); definition != all.rend(); ++definition) {
    if (!words.contains(definition->name)) continue;
    text.insert(0, definition->text);
    words.merge(words_in(definition->text));
  }
  return text;
}

std::string source_of(const std::string& name, const Blueprint& blueprint, const Spelling& spelling,
                      const RoutineWriter& routines, const Functions& functions) {
  const std::string block =
      spelling.block_bytes == 0
          ? "typedef size_t Block __attribute__((aligned(2), may_alias));"
          : fmt::format("typedef uint16_t Block __attribute__((vector_size({}), aligned(2), may_alias));",
                        spelling.block_bytes);
  const std::vector<Definition> optional{{"Half", std::string(runtime_half)},
                                         {"zero", std::string(runtime_zero)},
                                         {"copy", std::string(runtime_copy)}};
  const engine::Machine machine = blueprint.target.machine(16);
  const int alignment = engine::largest({machine.line, machine.vector_bytes(), 8});
  return filled(source_pattern,
                {{"NAME", name},
                 {"PREAMBLE", spelling.preamble},
                 {"MACROS", prefixed("", filled(runtime_macros, {{"ATTRIBUTES", spelling.attributes},
                                                                 {"ALIGNMENT", std::to_string(alignment)}}))},
                 {"HELPERS", definitions_for(spelling.definitions, routines.macros + routines.functions)},
                 {"ROWS", routines.macros},
                 {"RUNTIME", filled(runtime_functions, {{"BLOCK", block}}) +
                                 definitions_for(optional, routines.functions + functions.definitions)},
                 {"TABLES", routines.tables},
                 {"ROUTINES", routines.functions},
                 {"OPERATIONS", functions.definitions}});
}

}  // namespace

std::vector<File> emit(const Question& question, const Order& order) {
  const std::string& name = order.name;
  check_name(name);
  Blueprint blueprint(question, order);
  const std::optional<Spelling> spelling = spelling_for(blueprint.target.name());
  if (!spelling)
    throw Failure(Failure::refused,
                  fmt::format("polymul_plan: {} has no instruction table", blueprint.target.name()));
  RoutineWriter routines(*spelling);
  const Functions functions = write_functions(name, blueprint, routines);

  engine::Description ring;
  engine::describe_ring(ring, blueprint.job.ring);
  const auto head = [&](const char* what, const std::string& more) {
    const std::string text = fmt::format(
        "{} in {}.\n\npolymul {}.{}.{} wrote this file, under its MIT license, by the command\n  {}\n{}",
        what, +ring.text.chars, POLYMUL_VERSION_MAJOR, POLYMUL_VERSION_MINOR, POLYMUL_VERSION_PATCH,
        command_for(question, order, blueprint.target.name()), more);
    return "/*\n" + prefixed(" * ", text) + " */\n";
  };
  std::vector<File> files{
      {name + ".h", head("Products", "\n" + contract_of(blueprint.job, *spelling)) +
                        filled(header_pattern, {{"NAME", name},
                                                {"CAPITALS", upper_case(name)},
                                                {"Q", std::to_string(blueprint.job.ring.q)},
                                                {"N", std::to_string(blueprint.job.ring.degree)},
                                                {"DECLARATIONS", functions.declarations}})},
      {name + ".c", head("Products", accounts_of(name, blueprint)) +
                        source_of(name, blueprint, *spelling, routines, functions)}};
  if (order.self_test)
    files.push_back({order.self_test_file(),
                     head("A test of products", "") + write_self_test(name, blueprint, question.operation)});
  return files;
}

}  // namespace command::c
