#include "blueprint.hpp"

#include <cstring>

#include <fmt/format.h>

#include <polymul/codelet/interpreter.hpp>
#include <polymul/verify/domain_check.hpp>

#include "../usage.hpp"
#include "text.hpp"

namespace command::c {
namespace {

using namespace engine;

[[noreturn]] void decline(const Message& cause) { throw Failure(Failure::refused, refusal_text(cause)); }

/// Returns the verdict's lines, if it holds.
std::string passed(const proof::Findings& findings) {
  const polymul::Verification verdict = findings.report({});
  if (!verdict)
    throw Failure(Failure::unverified, "polymul_plan: NOT verified, so nothing is written\n" + verdict.text);
  return "The checker passed it.\n" + prefixed("  ", verdict.text);
}

/// A formula's value must be positive, so it is read after a multiple of q.
Int root_in(const std::string& text, Int q) {
  const polymul::PlanQuestion::Number alone = text, shifted = fmt::format("{} + ({})", Huge{q} << 32, text);
  if (!alone.refusal().empty()) throw Failure(Failure::misused, "--root: " + alone.refusal());
  if (!shifted.refusal().empty() || shifted == 0 || alone > two_to(32))
    throw Failure(Failure::misused, "--root needs an integer from -2^32 to 2^32");
  return static_cast<Int>(shifted.given.value % q);
}

/// Runs programs on the host's memory.
struct Interpreting {
  using Bytes = Interpreter::Bytes;

  RunTimeAreas<Bytes> areas;

  Bytes locate(const Place& place) const {
    return areas.of(place).subspan(static_cast<std::size_t>(place.offset),
                                   static_cast<std::size_t>(place.bytes));
  }
  static void clear(Bytes memory, int bytes) {
    std::memset(memory.data(), 0, static_cast<std::size_t>(bytes));
  }
  static void run(const Call& /*call*/, const Routine& routine, const std::vector<Bytes>& arguments) {
    if (const Message fault = Interpreter(routine).run(arguments); !fault.empty()) decline(fault);
  }
};

/// Returns the lanes of a constant left operand's images.
template <class Stored, class Lane>
std::vector<Int> images_of(const Recording& recording, const std::vector<std::uint32_t>& coefficients) {
  const auto bytes = [](auto& array) {
    return Interpreter::Bytes(reinterpret_cast<Byte*>(array.data()), array.size() * sizeof array[0]);
  };
  std::vector<Stored> operand(coefficients.begin(), coefficients.end());
  std::vector<Lane> images(recording.programs.images_bytes(recording.usage.left) / sizeof(Lane));
  std::vector<Byte> scratch(recording.scratch_bytes());
  Interpreting host{{.out = bytes(images), .scratch = scratch, .left = {bytes(operand)}}};
  recording.left_transform.run_on(host);
  return {images.begin(), images.end()};
}

std::vector<Int> images_of(const Recording& recording, const std::vector<std::uint32_t>& coefficients) {
  const Plan& plan = recording.routines.plan;
  if (coefficient_bytes(plan.job.ring.q) == 4)
    return images_of<std::uint32_t, std::int32_t>(recording, coefficients);
  return plan.machine.bits == 16 ? images_of<std::uint16_t, std::int16_t>(recording, coefficients)
                                 : images_of<std::uint16_t, std::int32_t>(recording, coefficients);
}

/// A `Conversion` as a sum of terms.
struct Formula {
  explicit Formula(Conversion conversion)
      : raw(conversion == Conversion::reduce || conversion == Conversion::reduce_center),
        centers(conversion == Conversion::reduce_center || conversion == Conversion::center) {
    if (conversion >= Conversion::add) signs.push_back(conversion == Conversion::add ? 1 : -1);
  }

  bool raw, centers;
  std::vector<Int> signs{1};
};

void record_conversion(Routine& routine, const Formula& formula, Int q, int n) {
  const Machine& m = routine.machine;
  const int bytes = coefficient_bytes(q), vector_bytes = m.lanes * bytes, vectors = padded(n) / m.lanes;
  const int each = static_cast<int>(gcd(vectors, finish_unroll(m)));
  Emitter e(routine, vectors / each, 1);
  Recorder r(e, q, best_policy(m, q));
  const auto stream_of = [&](int argument) {
    return e.add_stream({.argument = argument, .offset = 0, .outer = each * vector_bytes, .inner = 0});
  };
  const int out = stream_of(0);
  for (int v = 0; v < each; ++v) {
    Value sum{};
    int argument = 0;
    for (const Int sign : formula.signs) {
      const Address at{stream_of(++argument), v * vector_bytes};
      const Word word =
          e.load(at, element_of(bytes, formula.raw), formula.raw ? lane_range(8 * bytes) : r.z.canonical());
      sum = sum + r.value(word) * sign;
    }
    e.store({out, v * vector_bytes}, element_of(bytes, formula.centers),
            r.reducer.result(r.word(sum), formula.centers));
  }
  e.finish();
}

void check_conversion(const Routine& routine, const Formula& formula, Int q, int n) {
  using namespace proof;
  Findings findings;
  Workbench bench(routine.machine.bits, findings);
  const int length = padded(n), bytes = coefficient_bytes(q);
  std::vector<Memory> arguments{bench.buffer(Int{length} * bytes)};
  std::vector<Array<int>> terms;
  while (terms.size() < formula.signs.size()) {
    terms.push_back(bench.inputs(length, formula.raw ? Bounds::of_word(8 * bytes, true) : Bounds{0, q - 1}));
    arguments.push_back(bench.stored(terms.back(), q));
  }
  bench.run("conversion", routine, Array<Int>(1, q), arguments);
  const Array<int> results = bench.read_stored(arguments[0], length, q, formula.centers);
  for (int i = 0; i < length && bench.sound(); ++i) {
    Combination difference{{results[i], -1}};
    for (std::size_t t = 0; t < terms.size(); ++t) difference[terms[t][i]] += formula.signs[t];
    if (!bench.circuit.expand(difference, q).empty())
      bench.note(Claim::product, say("a conversion changes a residue"));
  }
  passed(findings);
}

}  // namespace

Blueprint::Blueprint(const Question& question, const Order& order) {
  const Inquiry anywhere({.q = question.product.q, .f = question.product.f}), inquiry(question.product);
  throw_refusal(anywhere);
  const WideQuotient& ring = anywhere.job.ring;
  if (!is_recordable(ring.q, ring.degree) || inquiry.request.floating_point)
    decline(say("--emit-c needs q up to 2^31, a degree up to ", max_recorded_degree,
                " and a plan on integers; for others, export C functions from one C++ file on a 64-bit "
                "target, as docs/guides/c.md shows"));
  throw_refusal(inquiry);
  job = rebuilt<Huge, Int>(inquiry.job);
  target = *inquiry.target;
  f = proof::expanded(inquiry.runs.data(), ring.degree);

  const Operation& wanted = question.operation;
  if (order.transforms) add_domain(order);
  add_product("multiply", {}, inquiry.request);
  if (wanted.is_matrix())
    add_product("matvec", {.rows = wanted.rows, .columns = wanted.columns}, inquiry.request);
  if (wanted.prepared) add_product("multiply_prepared", {.prepared = true}, inquiry.request);
  if (wanted.prepared && wanted.is_matrix()) add_product("matvec_prepared", wanted, inquiry.request);
}

void Blueprint::add_product(std::string function, const Operation& operation, const Request& request) {
  const WideJob single = rebuilt<Int, Huge>(job);
  const Plan plan = choose_plan(rebuilt<Huge, Int>(job_for(single, operation)), target, request);
  if (!plan.refusal.empty()) decline(plan.refusal);
  if (plan.ending == Ending::divide && !division) add_division();

  // The operands are any integers with a sign, where the plan can take those. A bounded one is centered
  // first.
  Usage usage = usage_for(single, operation);
  for (Operand* const operand : {&usage.left.operand, &usage.right.operand}) {
    if (!operand->centered) operand->centered = operand->raw = true;
  }
  usage.output.centered = true;
  auto recording = std::make_unique<Recording>(plan, usage);
  proof::Findings findings;
  proof::check_recorded(*recording, division ? division->recording.get() : nullptr, f, {}, findings);
  // The C clears all its scratch in the end.
  recording->products.erasing = {};
  std::string account = steps_of(*recording) + passed(findings);
  products.push_back({std::move(function), operation, std::move(recording), std::move(account)});
}

void Blueprint::add_division() {
  const Int q = job.ring.q;
  const int n = job.ring.degree;
  const Plan plan = choose_plan(division_job(q, n), target);
  auto recording = std::make_unique<Recording>(plan, Usage::of_division(plan.job));
  std::vector<std::uint32_t> lower(f.begin(), f.end() - 1), reciprocal(static_cast<std::size_t>(padded(n)));
  lower.resize(reciprocal.size());
  write_reciprocal(q, n, lower.data(), reciprocal.data());
  std::vector<Int> of_f = images_of(*recording, lower), of_reciprocal = images_of(*recording, reciprocal);
  division = {std::move(recording), std::move(of_f), std::move(of_reciprocal)};
}

void Blueprint::add_domain(const Order& order) {
  const Quotient& ring = job.ring;
  const Int root = order.root ? root_in(*order.root, ring.q) : natural_root(ring);
  Splitting splitting(ring, root);
  splitting.keep(order.layers.value_or(splitting.layers()));
  if (!splitting.refusal.empty()) decline(splitting.refusal);
  const Plan plan = domain_plan(ring, splitting, target);
  if (const int longest = max_base_length({ring.q, 32}); splitting.piece_degree() > longest)
    decline(say("--transforms needs pieces of degree at most ", longest, ", and these have ",
                splitting.piece_degree(), "; --prepared serves any ring"));
  if (ring.degree % plan.machine.lanes != 0)
    decline(say("--transforms on ", target.name(), " needs a degree that is a multiple of ",
                plan.machine.lanes, "; choose the back end Cortex-M3 or portable, or use --prepared"));

  const bool takes_any = plan.machine.lane_bytes() == coefficient_bytes(ring.q);
  const Passing passing{.has_sign = takes_any, .raw = takes_any, .centers = takes_any};
  proof::Findings findings;
  proof::DomainCheck(plan, f, {}, findings).sum(1, passing);
  auto routines = std::make_unique<Routines>(plan, of_moves + 1, domain_layout);
  const DomainPrograms programs(*routines->layouts[of_transforms], *routines->layouts[of_moves]);
  domain = {.routines = nullptr,
            .forward = routines->record(programs.forward(passing)),
            .inverse = routines->record(programs.inverse(passing)),
            .product = routines->record(programs.sum(1, false, passing)),
            .takes_any = takes_any,
            .root = root,
            .layers = splitting.layers(),
            .piece_degree = splitting.piece_degree(),
            .account = passed(findings)};
  domain->routines = std::move(routines);
}

const Routine& Blueprint::routine_for(Conversion conversion) {
  std::unique_ptr<Routine>& routine = conversions_[conversion];
  if (routine == nullptr) {
    routine = std::make_unique<Routine>();
    routine->machine = target.machine(domain_bits(job.ring.q));
    record_conversion(*routine, Formula(conversion), job.ring.q, job.ring.degree);
    check_conversion(*routine, Formula(conversion), job.ring.q, job.ring.degree);
  }
  return *routine;
}

}  // namespace command::c
