// polymul_plan: shows, checks, ranks and writes out plans without compiling them. This file reads its
// arguments.
#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <polymul/version.hpp>

#include "c/emit.hpp"
#include "report.hpp"

namespace command {
namespace {

constexpr const char* introduction =
    R"(Shows how polymul would multiply in Z_Q[x]/(F), ranks rings, or writes a multiplier as C.
Q is an integer or a formula, such as 3329 or "2^32 - 99".
F is a polynomial such as "x^761 - x - 1", or negacyclic(n), cyclic(n) or cyclotomic(m).)";

constexpr const char* examples = R"(Examples:
  polymul_plan 4591 "x^761 - x - 1" --bound 1 --verify
  polymul_plan 4591 "x^761 - x - 1" --back-end Cortex-M4 --emit-c sntrup
  polymul_plan 7681..20000:256 "x^n + 1" --degrees 256..1024:x2 --prime --top 10)";

constexpr int longest_side = 64;

struct Arguments {
  std::vector<std::string> ring;
  std::string bound, weight, matrix, top, root, layers, folder = ".";
  bool draws = false, verifies = false, as_json = false, emits = false;
  Question question;
  Survey survey;
  c::Order order;
};

void declare(CLI::App& app, Arguments& to) {
  app.footer(examples);
  app.set_version_flag("--version", fmt::format("polymul {}.{}.{}", POLYMUL_VERSION_MAJOR,
                                                POLYMUL_VERSION_MINOR, POLYMUL_VERSION_PATCH));
  app.add_option("ring", to.ring, "Q and F")->type_name("Q \"F\"");
  app.option_defaults()->take_last();
  const auto option = [&](const char* name, auto& value, const char* type, const char* help) {
    return app.add_option(name, value, help)->type_name(type);
  };
  option("--bound", to.bound, "B", "The second operand's centered coefficients are within B");
  option("--weight", to.weight, "W", "And at most W of them are not zero");
  option("--matrix", to.matrix, "RxC", "Multiply a matrix of R rows and C columns by a vector");
  app.add_flag("--prepared", to.question.operation.prepared, "The first operand is transformed beforehand");
  option("--plan", to.question.product.options, "TEXT",
         "Steps, a policy or a goal, such as \"Embed<1536>, Toeplitz\"");
  option("--back-end", to.survey.back_ends, "NAME",
         "AVX2 (the default), AVX-512, Neon, Helium, Cortex-M4, Cortex-M3, xsimd or portable. Repeat it to "
         "compare.")
      ->allow_extra_args(false)
      ->take_all();
  app.add_flag("--verify", to.verifies,
               "Also check that the plan cannot overflow, and is right for every input");
  CLI::Option* const json = app.add_flag("--json", to.as_json, "Answer in JSON");
  CLI::Option* const graph =
      app.add_flag("--graph", to.draws, "Print the plan for Graphviz's dot")->excludes(json);

  app.option_defaults()->group("Sweeps, where Q may be a range A..B, A..B:STEP or A..B:xFACTOR");
  option("--degrees", to.survey.degrees, "RANGE", "The values of n in F, which may also have n/2 or any n/k");
  app.add_flag("--prime", to.survey.only_primes, "Keep only the rings whose Q is prime");
  app.add_flag("--irreducible", to.survey.only_irreducible, "Keep only those whose F is irreducible too");
  option("--top", to.top, "K", "Keep only the K fastest");

  app.option_defaults()->group("Writing C");
  CLI::Option* const emit =
      option("--emit-c", to.order.name, "NAME", "Check the plan, and write NAME.h and NAME.c");
  emit->excludes(json, graph)->each([&](const std::string& /*name*/) { to.emits = true; });
  CLI::Option* const transforms =
      app.add_flag("--transforms", to.order.transforms, "Add the transforms of an Ntt")->needs(emit);
  option("--root", to.root, "Z", "Their root of unity")->needs(transforms);
  option("--layers", to.layers, "L", "Their number of layers")->needs(transforms);
  app.add_flag("--self-test", to.order.self_test, "Also write NAME_test.c")->needs(emit);
  option("--directory", to.folder, "DIR", "Write into this folder")
      ->check(CLI::ExistingDirectory)
      ->needs(emit);
}

std::int64_t limit_in(const char* flag, const std::string& text) {
  const polymul::PlanQuestion::Number number = text;
  if (number.refusal().empty() && number >= 1 && number <= INT64_MAX) return number;
  throw Failure(Failure::misused,
                fmt::format("{} needs a positive integer below 2^63: {}", flag,
                            number.refusal().empty() ? "this one is out of range" : number.refusal()));
}

int layers_in(const std::string& text) {
  constexpr int most = 64;
  if (!text.empty() && text.find_first_not_of('0') == std::string::npos) return 0;
  return static_cast<int>(std::min<std::int64_t>(limit_in("--layers", text), most));
}

void read_matrix(std::string text, Operation& operation) {
  for (const char* sign : {"×", "X", "*"}) text = CLI::detail::find_and_replace(text, sign, "x");
  const std::size_t times = std::min(text.find('x'), text.size());
  const polymul::PlanQuestion::Number rows = text.substr(0, times),
                                      columns = text.substr(std::min(times + 1, text.size()));
  if (!rows.refusal().empty() || !columns.refusal().empty() || rows < 1 || rows > longest_side ||
      columns < 1 || columns > longest_side)
    throw Failure(Failure::misused,
                  fmt::format("--matrix needs rows and columns from 1 to {}, as in 3x3", longest_side));
  operation.rows = static_cast<int>(std::int64_t{rows});
  operation.columns = static_cast<int>(std::int64_t{columns});
}

/// Reads what the parser has left as text, and refuses what does not go together.
void complete(const CLI::App& app, Arguments& given) {
  if (given.ring.size() != 2)
    throw Failure(Failure::misused, "it needs Q and F, with F in quotes, and Q too if it has spaces");
  for (std::string& word : given.ring) word.erase(0, word.starts_with(" -") ? 1 : 0);
  Survey& survey = given.survey;
  polymul::PlanQuestion& product = given.question.product;
  if (survey.back_ends.empty()) survey.back_ends = {product.back_end};
  product.q = given.order.q = survey.moduli = given.ring[0];
  product.f = survey.f = given.ring[1];
  product.back_end = survey.back_ends[0];
  if (app.count("--bound") != 0) product.bound = limit_in("--bound", given.bound);
  if (app.count("--weight") != 0) product.weight = limit_in("--weight", given.weight);
  if (app.count("--top") != 0) survey.top = static_cast<std::size_t>(limit_in("--top", given.top));
  if (app.count("--root") != 0) given.order.root = given.root;
  if (app.count("--layers") != 0) given.order.layers = layers_in(given.layers);
  if (app.count("--degrees") != 0 && survey.degrees.empty())
    throw Failure(Failure::misused, "--degrees needs a range");
  if (app.count("--matrix") != 0) read_matrix(given.matrix, given.question.operation);
  if ((given.draws || given.emits) && (survey.is_sweep() || survey.back_ends.size() > 1))
    throw Failure(Failure::misused, "--graph and --emit-c take one ring and one back end");
  if (!survey.is_sweep() && (survey.only_primes || survey.only_irreducible || survey.top != 0))
    throw Failure(Failure::misused,
                  "--prime, --irreducible and --top need a sweep: a range for Q, or --degrees");
}

/// Throws if there is no plan at all, and returns the exit status.
int status_of(const std::vector<Finding>& rings) {
  bool planned = rings.empty(), verified = true;
  for (const Finding& ring : rings) {
    for (const Assessment& plan : ring.plans) {
      planned = planned || plan.refusal.empty();
      verified = verified && (!plan.verification || plan.verification->holds);
    }
  }
  if (!planned) throw Failure(Failure::refused, rings[0].plans[0].refusal);
  return verified ? 0 : Failure::unverified;
}

int show_ring(Arguments& given) {
  Finding ring{given.survey.f, {}, {}};
  for (const std::string& back_end : given.survey.back_ends) {
    given.question.product.back_end = back_end;
    ring.plans.push_back(
        assess(given.question, given.draws ? Wording::graph : Wording::explanation, given.verifies));
  }
  const int status = status_of({ring});
  if (given.as_json) {
    ring.facts = facts_of(given.question.product);
    fmt::print("{}", as_json(ring));
    return status;
  }
  for (const Assessment& plan : ring.plans) {
    fmt::print("{}", plan.text.value_or(fmt::format("On {}: {}\n", plan.back_end, plan.refusal)));
    if (plan.verification)
      fmt::print(given.draws ? stderr : stdout, "{}\n{}",
                 plan.verification->holds ? "Verified" : "NOT verified", plan.verification->text);
  }
  return status;
}

int write_c(const Arguments& given) {
  const auto path_of = [&](const std::string& name) {
    return (std::filesystem::path(given.folder) / name).lexically_normal();
  };
  const std::vector<File> files = c::emit(given.question, given.order);
  write_files(given.folder, files);
  for (const File& file : files) fmt::print("Wrote {}\n", path_of(file.name).string());
  const std::filesystem::path test = path_of(given.order.self_test_file());
  if (std::error_code ignored; !given.order.self_test && std::filesystem::exists(test, ignored))
    fmt::print(stderr, "polymul_plan: {} stays as it was, and may not fit; --self-test writes it anew\n",
               test.string());
  return 0;
}

int answer(Arguments& given) {
  if (given.emits) return write_c(given);
  if (!given.survey.is_sweep()) return show_ring(given);
  const std::vector<Finding> rings = sweep(given.survey, given.question, given.verifies);
  const int status = status_of(rings);
  fmt::print("{}", given.as_json ? as_json(rings) : as_table(rings));
  return status;
}

/// Returns the arguments as the parser wants them, last first. An F such as "-x + x^3" is no option.
std::vector<std::string> words_of(int argc, char** argv) {
  std::vector<std::string> words;
  for (int i = argc - 1; i > 0; --i) {
    const std::string word = argv[i];
    const bool is_term =
        word.size() > 2 && word[0] == '-' && word[1] != '-' && word.find('+') != std::string::npos;
    words.push_back(is_term ? " " + word : word);
  }
  return words;
}

int report(const Failure& failure, bool in_json) {
  if (in_json) fmt::print("{}", as_json(failure));
  if (failure.status == Failure::misused) {
    fmt::print(stderr, "polymul_plan: {}\nSee polymul_plan --help.\n", failure.what());
  } else {
    fmt::print(stderr, "{}\n", failure.what());
  }
  return failure.status;
}

int run(int argc, char** argv) {
#ifdef SIGXFSZ
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on a file's size is then an error like a full disk.
#endif
  CLI::App app(introduction, "polymul_plan");
  Arguments given;
  declare(app, given);
  try {
    app.parse(words_of(argc, argv));
    complete(app, given);
    const int status = answer(given);
    if (std::fflush(stdout) != 0 && !given.emits)
      throw std::system_error(errno, std::generic_category(), "cannot write the answer");
    return status;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return report({Failure::misused, error.what()},
                  std::count(argv, argv + argc, std::string("--json")) != 0);
  } catch (const Failure& failure) {
    return report(failure, given.as_json);
  } catch (const std::system_error& error) {
    return report({Failure::refused, std::string("polymul_plan: ") + error.what()}, false);
  }
}

}  // namespace
}  // namespace command

int main(int argc, char** argv) { return command::run(argc, argv); }  // NOLINT(bugprone-exception-escape)
