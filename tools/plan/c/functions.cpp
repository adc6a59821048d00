#include "functions.hpp"

#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace command::c {
namespace {

using engine::Int;
using Areas = engine::RunTimeAreas<std::string>;

/// The statements of one function. It works on the arrays `out`, `a` and `b`, and on named rooms of its
/// scratch.
class Body {
 public:
  Body(Blueprint& blueprint, RoutineWriter& routines)
      : blueprint_(blueprint),
        routines_(routines),
        n_(blueprint.job.ring.degree),
        each_(engine::coefficient_bytes(blueprint.job.ring.q)),
        array_bytes_(n_ * each_),
        poly_bytes_(engine::padded(static_cast<int>(n_)) * each_),
        in_place_(blueprint.target.machine(16).takes_any_address() && array_bytes_ == poly_bytes_) {}

  void multiply(const Product& product) {
    const engine::Recording& recording = *product.recording;
    const Operation& operation = product.operation;
    const std::vector<std::string> right = right_terms(recording, operation);
    const std::string before = std::exchange(code_, "");
    if (recording.running()) {
      running_row(recording, right);
    } else {
      row(recording, right);
    }
    if (operation.rows > 1) {
      code_ = fmt::format("for (int row = 0; row < {}; ++row, out += {}, a += {}) {{\n{}}}\n", operation.rows,
                          array_bytes_, operation.columns * entry_bytes(recording), prefixed("  ", code_));
    }
    code_ = before + code_;
  }

  void prepare(const engine::Recording& recording) {
    const std::string a = fetch("a", recording.usage.left.operand, room("first", poly_bytes_));
    // What a transform leaves unwritten would hold whatever was there.
    code_ += fmt::format("zero(out, {});\n", entry_bytes(recording));
    run(recording.left_transform, recording.routines, {.out = "out", .left = {a}});
  }

  /// The result is made apart, since these programs do not work in place.
  void on_pieces(const Domain& domain, const engine::RunTimeProgram& program, bool has_b) {
    const engine::Operand any{.bound = 0, .weight = 0, .centered = domain.takes_any, .raw = domain.takes_any};
    Areas areas{.out = room("result", poly_bytes_), .left = {fetch("a", any, room("first", poly_bytes_))}};
    if (has_b) areas.right = {fetch("b", any, room("second", poly_bytes_))};
    run(program, *domain.routines, areas);
    deliver(areas.out, domain.takes_any);
  }

  /// Returns the statements, after the declarations of the rooms that they use.
  std::string text() const {
    std::string declarations;
    const Int bytes = lay_out(declarations);
    return fmt::format("char scratch[{} + MARGIN] ALIGNED;\n{}EXPOSE(scratch);\n{}", bytes, declarations,
                       code_);
  }
  Int scratch_bytes() const {
    std::string declarations;
    return lay_out(declarations);
  }

 private:
  /// Makes the calls of a program, for `RunTimeProgram::run_on`.
  struct Caller {
    Body& body;
    const engine::Routines& of;
    const Areas& areas;

    std::string locate(const engine::Place& place) const { return moved(areas.of(place), place.offset); }
    void clear(const std::string& at, int bytes) const {
      body.code_ += fmt::format("zero({}, {});\n", at, bytes);
    }
    void run(const engine::Call& call, const engine::Routine& routine,
             const std::vector<std::string>& arguments) const {
      body.code_ += body.routines_.call(name_for(call), routine, arguments);
    }
    std::string name_for(const engine::Call& call) const {
      using engine::Role;
      const auto& task = call.task;
      if (task.role == Role::finish) return "finish";
      const char* const forward = task.side == engine::Side::right ? "forward_right" : "forward";
      const char* const other = task.role == Role::inverse ? "inverse" : "base_product";
      return fmt::format("{}_mod_{}", task.role == Role::forward ? forward : other,
                         of.layouts[static_cast<std::size_t>(task.layout)]->z().q);
    }
  };

  std::string room(const std::string& name, auto bytes) {
    Int& size = rooms_[name];
    size = engine::larger(size, static_cast<Int>(bytes));
    return name;
  }

  Int lay_out(std::string& declarations) const {
    const auto words = words_in(code_);
    Int end = 0;
    for (const auto& [name, bytes] : rooms_) {
      if (!words.contains(name)) continue;
      declarations += fmt::format("char* const {} = {};\n", name, moved("scratch", end));
      end += engine::round_up(bytes, Int{64});
    }
    return end;
  }

  void run(const engine::RunTimeProgram& program, const engine::Routines& of, Areas areas) {
    if (areas.scratch.empty()) areas.scratch = room("work", program.program.scratch_bytes);
    Caller caller{*this, of, areas};
    program.run_on(caller);
  }

  void convert(Conversion conversion, const std::vector<std::string>& arguments) {
    constexpr const char* names[] = {"reduce_any", "center_any", "center_residues", "add_residues",
                                     "subtract_residues"};
    code_ +=
        routines_.call(names[static_cast<int>(conversion)], blueprint_.routine_for(conversion), arguments);
  }

  void copy_padded(const std::string& to, const std::string& from, Int bytes) {
    code_ += fmt::format("copy({}, {}, {});\n", to, from, bytes);
    if (bytes < poly_bytes_) code_ += fmt::format("zero({}, {});\n", moved(to, bytes), poly_bytes_ - bytes);
  }

  /// Returns where a user's array lies as the operand that a program takes: where it is, or in the room.
  std::string fetch(const std::string& array, const engine::Operand& operand, const std::string& to) {
    if (!in_place_) copy_padded(to, array, array_bytes_);
    const std::string& from = in_place_ ? array : to;
    if (operand.raw) return from;
    convert(operand.centered ? Conversion::reduce_center : Conversion::reduce, {to, from});
    return to;
  }

  void deliver(const std::string& result, bool is_centered) {
    if (!is_centered) convert(Conversion::center, {in_place_ ? "out" : result, result});
    if (result != "out" && (is_centered || !in_place_))
      code_ += fmt::format("copy(out, {}, {});\n", result, array_bytes_);
  }

  /// Of an entry of the matrix.
  Int entry_bytes(const engine::Recording& recording) const {
    const engine::Input& left = recording.usage.left;
    return left.use == engine::Use::once ? array_bytes_
                                         : static_cast<Int>(recording.programs.images_bytes(left));
  }

  /// `slot` tells apart the entries that are staged at once.
  std::string left_term(const engine::Recording& recording, std::size_t column, std::size_t slot) {
    std::string entry = moved("a", static_cast<Int>(column) * entry_bytes(recording));
    if (recording.usage.left.use != engine::Use::once) return entry;
    const Int offset = static_cast<Int>(slot) * poly_bytes_;
    return fetch(entry, recording.usage.left.operand, moved(room("first", offset + poly_bytes_), offset));
  }

  /// A matrix's vector is transformed once, for all rows.
  std::vector<std::string> right_terms(const engine::Recording& recording, const Operation& operation) {
    const engine::Input& input = recording.usage.right;
    if (!operation.is_matrix()) return {fetch("b", input.operand, room("second", poly_bytes_))};
    const auto bytes = static_cast<Int>(recording.programs.images_bytes(input));
    std::vector<std::string> images;
    for (Int j = 0; j < operation.columns; ++j) {
      images.push_back(moved(room("images", (j + 1) * bytes), j * bytes));
      const std::string term = fetch(moved("b", j * array_bytes_), input.operand, room("first", poly_bytes_));
      run(recording.right_transform, recording.routines, {.out = images.back(), .left = {term}});
    }
    return images;
  }

  /// The operands have been read by the time that the result is written, so it takes the room of one.
  void row(const engine::Recording& recording, const std::vector<std::string>& right) {
    const bool is_centered = recording.usage.output.centered;
    Areas areas{.out = in_place_ && is_centered ? "out" : room("first", poly_bytes_), .right = right};
    for (std::size_t j = 0; j < right.size(); ++j) areas.left.push_back(left_term(recording, j, j));
    run(recording.products, recording.routines, areas);
    divide(recording, areas.out);
    deliver(areas.out, is_centered);
  }

  /// Takes one product at a time, and transforms back whenever the sums have as many as they can hold.
  void running_row(const engine::Recording& recording, const std::vector<std::string>& right) {
    const auto capacity = static_cast<std::size_t>(recording.routines.plan.capacity);
    const std::string sums = room("sums", recording.programs.sums_bytes()),
                      result = room("result", poly_bytes_);
    for (std::size_t j = 0; j < right.size(); ++j) {
      if (j % capacity == 0) code_ += fmt::format("zero({}, {});\n", sums, recording.programs.sums_bytes());
      run(recording.products, recording.routines,
          {.sums = sums, .left = {left_term(recording, j, 0)}, .right = {right[j]}});
      if ((j + 1) % capacity != 0 && j + 1 != right.size()) continue;
      const std::string part = j < capacity ? result : room("first", poly_bytes_);
      run(recording.ending, recording.routines, {.out = part, .sums = sums});
      divide(recording, part);
      if (part != result) convert(Conversion::add, {result, result, part});
    }
    deliver(result, false);
  }

  /// Takes the steps of `take_remainder`, if the programs have left a whole product at the start of their
  /// scratch.
  void divide(const engine::Recording& recording, const std::string& out) {
    if (!recording.programs.divides || !blueprint_.division) return;
    const Division& division = *blueprint_.division;
    const engine::Recording& whole = *division.recording;
    // After c, which is as long as two polynomials, come a part of one, a product of two, and the scratch.
    const std::string c =
        room("work", 2 * poly_bytes_ + static_cast<Int>(whole.programs.footprint.division()));
    const std::string part = moved(c, 2 * poly_bytes_), product = moved(c, 3 * poly_bytes_);
    const auto multiply = [&](const char* kind, const std::vector<Int>& images) {
      const std::string constant = routines_.table(kind, whole.routines.plan.machine.bits, images);
      run(whole.products, whole.routines,
          {.out = product, .scratch = moved(c, 5 * poly_bytes_), .left = {constant}, .right = {part}});
    };
    copy_padded(part, moved(c, array_bytes_), array_bytes_ - each_);
    multiply("reciprocal", division.reciprocal);
    copy_padded(part, moved(product, array_bytes_ - 2 * each_), array_bytes_ - each_);
    multiply("divisor", division.f);
    convert(Conversion::subtract, {out, c, product});
  }

  Blueprint& blueprint_;
  RoutineWriter& routines_;
  const Int n_, each_, array_bytes_, poly_bytes_;
  const bool in_place_;  ///< True if programs can read and write the user's arrays where they lie.
  std::map<std::string, Int> rooms_;
  std::string code_;
};

class Interface {
 public:
  Interface(const std::string& name, Blueprint& blueprint, RoutineWriter& routines)
      : name_(name), blueprint_(blueprint), routines_(routines) {}

  Functions functions;

  void add(const Product& product) {
    const Operation& operation = product.operation;
    const int entries = operation.rows * operation.terms();
    if (operation.prepared && !operation.is_matrix()) add_preparing(*product.recording);
    Body body(blueprint_, routines_);
    body.multiply(product);
    const std::string a = !operation.prepared     ? "const " + array("a", entries)
                          : operation.is_matrix() ? fmt::format("const {}_prepared a[{}]", name_, entries)
                                                  : fmt::format("const {}_prepared* a", name_);
    const std::string contract =
        operation.is_matrix()
            ? fmt::format(
                  "out = a * b for a matrix of {} x {} polynomials, one row after another. out may be b, but "
                  "must\n"
                  " * not overlap a.",
                  operation.rows, operation.columns)
            : fmt::format("out = a * b. out may be {}.", operation.prepared ? "b" : "a or b");
    define(product.function, contract,
           {array("out", operation.rows), a, "const " + array("b", operation.terms())}, body);
  }

  void add(const Domain& domain) {
    const auto add_one = [&](const char* function, const std::string& contract,
                             const engine::RunTimeProgram& program) {
      const bool has_b = &program == &domain.product;
      Body body(blueprint_, routines_);
      body.on_pieces(domain, program, has_b);
      std::vector<std::string> parameters{array("out", 1), "const " + array("a", 1)};
      if (has_b) parameters.push_back("const " + array("b", 1));
      define(function, contract, parameters, body);
    };
    add_one(
        "forward",
        fmt::format(
            "Splits a into {} pieces of degree {}, in the order of polymul's Ntt<R, {}, {}>. out may be a.",
            blueprint_.job.ring.degree / domain.piece_degree, domain.piece_degree, domain.root,
            domain.layers),
        domain.forward);
    add_one("inverse", "Joins the pieces again. out may be a.", domain.inverse);
    add_one("pointwise", "Multiplies piece by piece. out may be a or b.", domain.product);
  }

 private:
  std::string array(const char* parameter, int polynomials) const {
    const engine::Quotient& ring = blueprint_.job.ring;
    return fmt::format("int{}_t {}[{}]", 8 * engine::coefficient_bytes(ring.q), parameter,
                       polynomials * ring.degree);
  }

  void add_preparing(const engine::Recording& recording) {
    functions.declarations += fmt::format(
        "/* A first operand, transformed. It means something only to this very file, and is as secret as the "
        "operand. */\n"
        "typedef struct {{\n  int32_t opaque[{}];\n}} {}_prepared;\n\n",
        recording.programs.images_bytes(recording.usage.left) / 4, name_);
    Body body(blueprint_, routines_);
    body.prepare(recording);
    define("prepare", "Transforms a, for many products.",
           {name_ + "_prepared* out", "const " + array("a", 1)}, body);
  }

  /// The parameters are `out`, `a` and perhaps `b`.
  void define(const std::string& function, const std::string& contract,
              const std::vector<std::string>& parameters, const Body& body) {
    constexpr std::string_view pattern = R"(OWN_FRAME void @FUNCTION@_work(uintptr_t* lowest, @POINTERS@) {
@BODY@  note_depth(lowest);
  FENCE(lowest);
}

OPERATION @SIGNATURE@ {
  uintptr_t lowest = UINTPTR_MAX;
  const int mode = enter_constant_time();
  @FUNCTION@_work(&lowest, @ADDRESSES@);
  clear_stack(lowest);
  leave_constant_time(mode);
}

)";
    const bool has_b = parameters.size() == 3;
    const std::string signature = fmt::format("void {}_{}({})", name_, function, fmt::join(parameters, ", "));
    functions.declarations +=
        fmt::format("/* {}\n * It takes {} bytes of stack for its scratch, beside its frames. */\n{};\n\n",
                    contract, body.scratch_bytes(), signature);
    functions.definitions += filled(
        pattern, {{"FUNCTION", function},
                  {"POINTERS", has_b ? "char* out, char* a, char* b" : "char* out, char* a"},
                  {"ADDRESSES", has_b ? "ADDRESS(out), ADDRESS(a), ADDRESS(b)" : "ADDRESS(out), ADDRESS(a)"},
                  {"BODY", prefixed("  ", body.text())},
                  {"SIGNATURE", signature}});
  }

  const std::string& name_;
  Blueprint& blueprint_;
  RoutineWriter& routines_;
};

}  // namespace

Functions write_functions(const std::string& name, Blueprint& blueprint, RoutineWriter& routines) {
  Interface interface(name, blueprint, routines);
  for (const Product& product : blueprint.products) interface.add(product);
  if (blueprint.domain) interface.add(*blueprint.domain);
  return interface.functions;
}

}  // namespace command::c
