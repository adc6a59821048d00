// A program: which routines an operation calls, in what order, and on which bytes. The kernels, the checker
// and the interpreter all read the same one.
#pragma once

#include <polymul/codelet/erasure.hpp>
#include <polymul/recorded/domain.hpp>
#include <polymul/recorded/finish.hpp>
#include <polymul/recorded/piece_inverses.hpp>
#include <polymul/recorded/piece_products.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

enum class Role : std::uint8_t {
  forward,          ///< From coefficients to an image.
  base_product,     ///< From pairs of images to the image of their sum of products.
  inverse,          ///< From an image to coefficients.
  finish,           ///< From the channels' results to a stored polynomial.
  piece_factor,     ///< From a domain's pieces to a factor that several products share.
  piece_product,    ///< From pairs of a domain's pieces to their sum of products.
  piece_norms,      ///< The first half of their inversion,
  piece_quotients,  ///< and the second.
  clear,            ///< Zeroes its only place, with no routine.
};

/// All that a routine is recorded from, beside its plan. Equal tasks share a routine.
struct Task {
  Role role{};
  int layout = 0;  ///< For a product, the channel.
  Order order = Order::own;

  Side side{};        ///< `forward`: what it transforms.
  Operand operand{};  ///< How coefficients or stored pieces are read.
  Int limit = 0;      ///< `forward`: the magnitude above which it reduces the image.

  bool canonical = false;  ///< `inverse`: true if it writes a stored polynomial.
  bool adds = false;       ///< True if a product adds to a running sum, or to one more argument.
  int count = 0;           ///< Of the products in the sum.
  bool weighted[2] = {};   ///< True if an image has a weighted copy. A product has one for each side.
  int stride[2] = {};      ///< As in `Image`.
  Range inputs[max_channels] = {};  ///< What holds the lanes of each image or result that it reads.
  Output output{};                  ///< How the last step stores the polynomial.
  bool leaks = false;               ///< True if its data is public, and it takes `Machine::leaky_product`.

  friend constexpr bool operator==(const Task&, const Task&) = default;
};

/// Records a routine, or its next installment.
constexpr void record_task(Routine& routine, const Plan& plan, const Layout& layout, const Task& task) {
  Progress& progress = routine.progress;
  progress.limited = true, progress.statements = 0;
  if (progress.has_draft()) return Assembler::resume(routine);
  if (task.leaks) {
    // The data lies as it does for secrets, so that a prepared operand serves both.
    Plan opened = plan;
    Layout same = layout;
    opened.machine = same.machine = plan.machine.for_public();
    if (is_same_text(layout.policy.name, best_policy(plan.machine, layout.z().q).name))
      same.policy = best_policy(same.machine, layout.z().q);
    Task rest = task;
    rest.leaks = false;
    return record_task(routine, opened, same, rest);
  }
  switch (task.role) {
    case Role::forward:
      Transform(routine, plan, layout, task.side, task.order)
          .forward(task.operand, task.limit, task.output.centered);
      if (!task.weighted[0]) break;
      if (progress.is_done()) return record_weighted(routine, layout);
      if (progress.resumes_at == 0) progress.resumes_at = Groups::capacity;  // past the transform
      break;
    case Role::base_product:
      record_pointwise(routine, layout, {task.inputs[0], task.weighted[0], task.stride[0]},
                       {task.inputs[1], task.weighted[1], task.stride[1]}, task.count, task.adds);
      break;
    case Role::inverse:
      Transform(routine, plan, layout, Side::result, task.order)
          .inverse(task.inputs[0], task.canonical, task.output, task.operand);
      break;
    case Role::finish: Finish(routine, plan, task.output).record(task.inputs, task.count); break;
    case Role::piece_factor:
      PieceProducts(layout).record_factor(routine, task.order, task.operand, task.inputs[0]);
      break;
    case Role::piece_product:
      PieceProducts(layout).record_sum(routine, {.count = task.count,
                                                 .order = task.order,
                                                 .operand = task.operand,
                                                 .centered = task.output.centered,
                                                 .factors = task.weighted[1],
                                                 .lanes = task.inputs[0],
                                                 .adds = task.adds});
      break;
    case Role::piece_norms: PieceInverses(layout).record_norms(routine, task.operand); break;
    case Role::piece_quotients:
      PieceInverses(layout).record_quotients(routine, task.inputs[0], task.output.centered);
      break;
    case Role::clear: break;
  }
}

/// The memory that a program is given. `left` and `right` have an array for each term of a sum.
enum class Area : std::uint8_t { out, left, right, sums, scratch };

/// The bytes that one argument of a call points to.
struct Place {
  Area area{};
  int offset = 0;
  int bytes = 0;
  int step = 0;        ///< If not 0, the places of consecutive terms lie so many bytes apart.
  bool fresh = false;  ///< True if the call needs nothing that was there, and may overwrite it all.
  int term = 0;

  constexpr bool has_terms() const { return area == Area::left || area == Area::right; }
};

struct Call {
  Task task;
  List<Place, 4> places;
  /// The earlier calls whose outputs are the task's `inputs`.
  List<int, max_channels> feeds{};
  int runs = 1;   ///< It is made for so many terms, one after another.
  int twin = -1;  ///< If not -1, a call whose routine may differ from this one's only in its constants.
  bool is_past = false;  ///< True if another program has made it, and it stands here only as a feed.

  /// A product takes its second and third places again for each of its terms. A fourth follows those.
  constexpr bool takes_pairs() const {
    return task.role == Role::base_product || task.role == Role::piece_product;
  }
  constexpr int argument_count() const { return places.size + (takes_pairs() ? 2 * (task.count - 1) : 0); }

  constexpr Place argument(int run, int index) const {
    const bool is_pair = takes_pairs() && index > 0 && index <= 2 * task.count;
    Place place = places[is_pair ? 2 - index % 2 : smaller(index, places.size - 1)];
    place.term = is_pair ? (index - 1) / 2 : run;
    if (!place.has_terms()) place.offset += place.term * place.step;
    // A product may reach the later terms from this one.
    if (is_pair) place.bytes += (task.count - 1 - place.term) * place.step;
    return place;
  }

  /// Returns the task, given the output of each feed. It copies by members, for the reason that `rebuilt`
  /// gives.
  constexpr Task fed(const Range* outputs) const {
    const Task& t = task;
    Task whole{t.role,
               t.layout,
               t.order,
               t.side,
               {t.operand.bound, t.operand.weight, t.operand.centered, t.operand.raw},
               t.limit,
               t.canonical,
               t.adds,
               t.count,
               {t.weighted[0], t.weighted[1]},
               {t.stride[0], t.stride[1]}};
    for (int k = 0; k < max_channels; ++k) {
      const Range& range = k < feeds.size ? outputs[k] : t.inputs[k];
      whole.inputs[k] = {range.low, range.high};
    }
    whole.output = {t.output.factor, t.output.centered, t.output.packed};
    whole.leaks = t.leaks;
    return whole;
  }
};

struct Program {
  List<Call, 4 * max_channels + 1> calls{};
  std::size_t scratch_bytes = 0;
};

/// A program with the routine of each call.
struct RecordedProgram {
  const Program& program;
  const Routine* const* routines;

  /// Counts past calls too, and a table that two transforms share only once.
  constexpr Tally tally() const {
    Tally total{};
    for (int i = 0; i < program.calls.size; ++i) {
      const Task& task = program.calls[i].task;
      Tally own = routines[i]->tally;
      if (i > 0 && task.role == Role::forward && task == program.calls[i - 1].task) own.table_bytes = 0;
      total += own;
    }
    return total;
  }

  /// Returns where the scratch ends that is overwritten from call `first` on.
  constexpr int overwritten_from(int first) const {
    int end = 0;
    for (int i = first; i < program.calls.size; ++i) {
      const Call& call = program.calls[i];
      for (int k = 0; k < call.places.size; ++k) {
        const Place last = call.argument(call.runs - 1, k);
        if (last.area == Area::scratch && last.fresh && routines[i]->uses(k))
          end = larger(end, last.offset + last.bytes);
      }
    }
    return end;
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
