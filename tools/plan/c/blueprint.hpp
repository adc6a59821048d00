// All the programs of one C file, recorded and checked. Nothing is written that the checker has not passed.
#pragma once

#include <map>
#include <memory>

#include <polymul/recorded/recording.hpp>

#include "emit.hpp"

namespace command::c {

namespace engine = polymul::detail;

/// The programs of one C function that multiplies.
struct Product {
  std::string function;  ///< What follows NAME_ in its name.
  Operation operation;
  std::unique_ptr<engine::Recording> recording;
  std::string account;  ///< Its plan and the checker's verdict.
};

/// The whole products that reduce mod a dense f, and the images of their constant operands, as lanes.
struct Division {
  std::unique_ptr<engine::Recording> recording;
  std::vector<std::int64_t> f, reciprocal;
};

struct Domain {
  std::unique_ptr<engine::Routines> routines;
  engine::RunTimeProgram forward, inverse, product;
  bool takes_any;  ///< True if they read any values and write centered ones, and false if both are in [0, q).
  engine::Int root;
  int layers, piece_degree;
  std::string account;
};

/// What brings a user's integers to a program, and back. Each is one pass over stored polynomials, and the
/// result is its first argument.
enum class Conversion : std::uint8_t {
  reduce,         ///< From any integers with a sign, to [0, q).
  reduce_center,  ///< From those to [-q/2, q/2).
  center,         ///< From [0, q) to [-q/2, q/2).
  add,            ///< Of two in [0, q).
  subtract,
};

class Blueprint {
 public:
  /// Throws if there is no recorded plan, or if a check fails.
  Blueprint(const Question& question, const Order& order);

  engine::Job job{};  ///< Of one product.
  engine::Target target{};
  std::vector<engine::Word64> f;  ///< Its n + 1 coefficients, in [0, q).
  std::vector<Product> products;
  std::optional<Division> division;
  std::optional<Domain> domain;

  /// Records and checks it on first use.
  const engine::Routine& routine_for(Conversion conversion);

 private:
  void add_product(std::string function, const Operation& operation, const engine::Request& request);
  void add_division();
  void add_domain(const Order& order);

  std::map<Conversion, std::unique_ptr<engine::Routine>> conversions_;
};

}  // namespace command::c
