#include "routines.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "../question.hpp"

namespace command::c {

/// Writes the body of a pass's function, with the loops of `POLYMUL_DEFINE_RUN_PASS`.
class RoutineWriter::PassWriter {
 public:
  PassWriter(RoutineWriter& file, const engine::Routine& routine, const engine::Pass& pass)
      : file_(file), machine_(routine.machine), pass_(pass), ops_(routine.ops.items + pass.first_op) {
    for (int i = 0; i < pass.op_count; ++i) (i < pass.hoisted ? before_ : codelet_) += statement(ops_[i]);
    used_ = words_in(before_ + codelet_);
  }

  /// Returns the streams that its function takes.
  std::vector<int> streams() const {
    std::vector<int> taken;
    for (int s = 0; s < engine::sought_stream; ++s) {
      if (used_.contains(name_of(s))) taken.push_back(s);
    }
    return taken;
  }

  std::string text() const {
    std::vector<std::string> parameters{"uintptr_t* lowest"};
    std::string entry;
    for (const int s : streams()) {
      parameters.push_back("char* " + name_of(s));
      entry += fmt::format("FENCE({});\n", name_of(s));
    }
    const std::string inner = loop("j", pass_.inner_trips(), codelet_, true);
    const std::string body = locals() + entry + loop("i", pass_.outer_trips(), before_ + inner, false);
    return fmt::format("({}) {{\n{}  note_depth(lowest);\n  FENCE(lowest);\n}}\n",
                       wrapped(parameters, "    "), prefixed("  ", body));
  }

 private:
  static std::string name_of(int stream) {
    constexpr const char* names[] = {"twiddles", "literals", "indices", "sought", "spills"};
    return stream < engine::table_stream ? fmt::format("s{}", stream) : names[stream - engine::table_stream];
  }

  const char* register_type() const { return file_.spelling_.registers[machine_.bits == 16 ? 0 : 1]; }

  /// Returns the use of a row's macro, which is defined if it is new.
  std::string statement(const engine::Op& op) {
    using engine::Primitive;
    const Row row = file_.spelling_.row(machine_.bits, op.kind, op.variant);
    if (row.name.empty())
      throw Failure(Failure::refused,
                    fmt::format("polymul_plan: {} has no row for primitive {} with variant {}", machine_.name,
                                static_cast<int>(op.kind), op.variant));
    const std::string code = with_words(row.code, {{"Bits", std::to_string(machine_.bits)},
                                                   {"V", register_type()},
                                                   {"Lane", fmt::format("int{}_t", machine_.bits)},
                                                   {"Unsigned", fmt::format("uint{}_t", machine_.bits)}});
    const bool spills = op.kind == Primitive::spill || op.kind == Primitive::unspill;
    const auto slot = [](int number) { return fmt::format("v{}", number); };
    const std::pair<const char*, std::string> operands[] = {
        {"r", slot(op.result)},
        {"a", slot(op.a)},
        {"b", slot(op.b)},
        {"c", slot(op.c)},
        {"p", op.kind <= Primitive::unspill ? name_of(spills ? engine::spill_stream : op.stream) : ""},
        {"n", std::to_string(op.immediate)},
        {"k", std::to_string(op.kind == Primitive::seek ? op.variant : op.variant & engine::form::number)}};
    std::vector<std::string> parameters, arguments;
    const auto words = words_in(code);
    for (const auto& [parameter, argument] : operands) {
      if (!words.contains(parameter)) continue;
      parameters.emplace_back(parameter);
      arguments.push_back(argument);
    }
    if (op.kind == Primitive::seek) {
      parameters.emplace_back("indices");
      arguments.emplace_back("indices");
    }
    return fmt::format("{}({});\n", macro(row.name, parameters, code), fmt::join(arguments, ", "));
  }

  std::string macro(const std::string& name, const std::vector<std::string>& parameters,
                    const std::string& code) {
    std::string& known = file_.names_[name + ": " + code];
    if (!known.empty()) return known;
    known = file_.unused(upper_case(name));
    const std::vector<std::string> statements = statements_of(code);
    file_.macros += fmt::format("#define {}({}) ", known, fmt::join(parameters, ", "));
    file_.macros += statements.size() == 1 ? statements[0] + "\n"
                                           : fmt::format("do {{ \\\n    {}; \\\n  }} while (0)\n",
                                                         fmt::join(statements, "; \\\n    "));
    return known;
  }

  std::string locals() const {
    std::vector<std::string> slots;
    for (int slot = 0; slot < pass_.slot_count; ++slot) {
      if (used_.contains(fmt::format("v{}", slot))) slots.push_back(fmt::format("v{} = {{0}}", slot));
    }
    std::string text = slots.empty() ? "" : fmt::format("{} {};\n", register_type(), wrapped(slots, "    "));
    if (used_.contains("sought")) text += "char* sought;\n";
    const int place = engine::larger(machine_.lanes, 2) * machine_.lane_bytes();
    if (used_.contains("spills"))
      text += fmt::format("char spilled[{}] __attribute__((aligned({})));\nchar* const spills = spilled;\n",
                          pass_.spills * place, place);
    return text;
  }

  std::string loop(const char* counter, int trips, std::string body, bool inside) const {
    if (trips == 1) return body;
    const int own = pass_.streams.size;
    for (const int stream : streams()) {
      if (stream == engine::literal_stream) continue;
      const int s = stream < own ? stream : stream == engine::table_stream ? own : own + 1;
      const int inner_bytes = pass_.inner_trips() == 1 ? 0 : pass_.inner_trips() * pass_.step(s, true);
      const int bytes = inside ? pass_.step(s, true) : pass_.step(s, false) - inner_bytes;
      if (bytes == 0) continue;
      body += fmt::format("{} += {};", name_of(stream), bytes);
      body += machine_.steps_pointers() ? fmt::format(" HIDE({});\n", name_of(stream)) : "\n";
    }
    return fmt::format("for (int {0} = 0; {0} < {1}; ++{0}) {{\n{2}}}\n", counter, trips,
                       prefixed("  ", body));
  }

  RoutineWriter& file_;
  const engine::Machine& machine_;
  const engine::Pass& pass_;
  const engine::Op* ops_;
  std::string before_, codelet_;
  std::set<std::string, std::less<>> used_;
};

std::string RoutineWriter::unused(const std::string& name) const {
  std::string candidate = name;
  const auto is_taken = [&](const auto& entry) { return entry.second == candidate; };
  for (int i = 2; std::ranges::any_of(names_, is_taken); ++i) candidate = fmt::format("{}_{}", name, i);
  return candidate;
}

std::string RoutineWriter::table(const std::string& kind, int bits, const std::vector<std::int64_t>& lanes) {
  std::string& name = names_[constant_array("", bits, lanes)];
  if (name.empty()) {
    name = unused(kind + "_table");
    tables += constant_array(name, bits, lanes);
  }
  return "ADDRESS(" + name + ")";
}

std::string RoutineWriter::function(const std::string& qualifiers, const std::string& name,
                                    const std::string& text) {
  std::string& known = names_[text];
  if (known.empty()) {
    known = unused(name);
    functions += fmt::format("{} void {}{}\n", qualifiers, known, text);
  }
  return known;
}

std::string RoutineWriter::call_of_pass(const std::string& name, const engine::Routine& routine,
                                        const engine::Pass& pass) {
  const auto start_of = [&](int s) {
    return moved(fmt::format("x{}", pass.streams[s].argument), pass.streams[s].offset);
  };
  if (pass.clear_bytes != 0) return fmt::format("zero({}, {});\n", start_of(0), pass.clear_bytes);

  const auto constants = [&](const char* kind, int count, const auto& fill) {
    std::vector<std::int64_t> lanes(static_cast<std::size_t>(count));
    fill(lanes.data());
    for (std::int64_t& lane : lanes) lane = engine::wrap(lane, routine.machine.bits);
    return table(kind, routine.machine.bits, lanes);
  };
  const PassWriter writer(*this, routine, pass);
  std::vector<std::string> arguments{"lowest"};
  for (const int s : writer.streams()) {
    if (s == engine::table_stream) {
      arguments.push_back(constants("twiddle", pass.table.lanes(), [&](auto* to) { pass.table.fill(to); }));
    } else if (s == engine::index_stream) {
      arguments.push_back(constants("index", pass.indices.lanes(), [&](auto* to) { pass.indices.fill(to); }));
    } else if (s == engine::literal_stream) {
      arguments.push_back(
          constants("literal", pass.literal_count, [&](auto* to) { routine.fill_literals(pass, to); }));
    } else {
      arguments.push_back(start_of(s));
    }
  }
  return fmt::format("{}({});\n", function("OWN_FRAME", name, writer.text()), wrapped(arguments, "    "));
}

std::string RoutineWriter::call(const std::string& name, const engine::Routine& routine,
                                const std::vector<std::string>& arguments) {
  const std::string own_name = unused(name);
  std::string body;
  for (int p = 0; p < routine.passes.size; ++p)
    body += call_of_pass(fmt::format("{}_pass_{}", own_name, p + 1), routine, routine.passes[p]);
  if (body.empty()) return "";

  std::vector<std::string> parameters, given;
  const auto words = words_in(body);
  if (words.contains("lowest")) {
    parameters = {"uintptr_t* lowest"};
    given = {"lowest"};
  }
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    if (!words.contains(fmt::format("x{}", k))) continue;
    parameters.push_back(fmt::format("char* x{}", k));
    given.push_back(arguments[k]);
  }
  const std::string text = fmt::format("({}) {{\n{}}}\n", wrapped(parameters, "    "), prefixed("  ", body));
  return fmt::format("{}({});\n", function("static", own_name, text), wrapped(given, "    "));
}

}  // namespace command::c
