// The programs of a transformed domain.
#pragma once

#include <polymul/recorded/program.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A domain's layouts, as its tasks number them. Where the layers cannot put the pieces in order as they go,
/// moves follow them.
enum DomainLayout : std::uint8_t { of_transforms, of_moves };

constexpr Layout domain_layout(const Plan& plan, int which) {
  return which == of_moves ? moves_of(transform_layout(plan)) : transform_layout(plan);
}

/// A transform's scratch is an image and a spare buffer.
class DomainPrograms {
 public:
  constexpr DomainPrograms(const Layout& transforms, const Layout& moves)
      : layout_(transforms),
        q_(transforms.z().q),
        n_(transforms.levels[0].shape.degree),
        ordered_(orders_in_passing(transforms)),
        image_{.area = Area::scratch, .bytes = transforms.image_bytes(Side::left), .fresh = true},
        spare_{.area = Area::scratch,
               .offset = image_.bytes,
               .bytes = larger(spare_bytes(transforms), spare_bytes(moves)),
               .fresh = true} {}

  /// From the coefficients in `left` to the pieces in `out`.
  constexpr Program forward(Passing passing) const {
    if (!ordered_) return declared(through_image(of_transforms, of_moves, passing), passing);
    Program program{.scratch_bytes = end_of(spare_)};
    program.calls.push({.task = task_for(Role::forward, passing),
                        .places = {{image_, stored(Area::left), spare_, stored(Area::out)}, 4}});
    return with_padding_cleared(declared(program, passing));
  }

  /// And back.
  constexpr Program inverse(Passing passing) const {
    if (!ordered_) return declared(through_image(of_moves, of_transforms, passing), passing);
    Program program{.scratch_bytes = end_of(spare_)};
    program.calls.push({.task = task_for(Role::inverse, passing),
                        .places = {{stored(Area::out), image_, spare_, stored(Area::left)}, 4}});
    return declared(program, passing);
  }

  /// Σ left[i]·right[i] for i < count, on stored pieces. If it `adds`, those in `sums` are one more term.
  constexpr Program sum(int count, bool adds, Passing passing) const {
    Call call{.task = task_for(Role::piece_product, passing),
              .places = {{stored(Area::out), stored(Area::left), stored(Area::right)}, 3}};
    call.task.count = count;
    call.task.adds = adds;
    if (adds) call.places.push(stored(Area::sums));
    return with_padding_cleared(declared({.calls = {{call}, 1}}, passing));
  }

  /// True if a matrix times a vector of so many entries has programs of its own. The vector and the result
  /// are both pieces if the order is `stored`, and both coefficients if it is `lazy`.
  constexpr bool has_rows(Order order, int count) const {
    const PieceProducts products(layout_);
    return count >= 1 && count <= products.largest_sum() &&
           (order == Order::lazy ? ordered_ : products.shares_factors());
  }

  /// Leaves the vector in `right` in the scratch, as the rows want it.
  constexpr Program shared_vector(Order order, int count, Passing passing) const {
    const bool lazy = order == Order::lazy, shares = PieceProducts(layout_).shares_factors();
    const Place terms = term_places(order);
    Program program{.scratch_bytes = end_of(terms) + static_cast<std::size_t>((count - 1) * terms.step)};
    Place pieces = stored(Area::right);
    if (lazy) {
      Task task = task_for(Role::forward, {.has_sign = passing.has_sign, .raw = passing.raw}, order);
      task.limit = lazy_limit(layout_, count);
      pieces = terms;
      program.calls.push(
          {.task = task, .places = {{image_, stored(Area::right), spare_, pieces}, 4}, .runs = count});
    }
    if (shares) {
      program.calls.push({.task = task_for(Role::piece_factor, lazy ? Passing{} : passing, order),
                          .places = {{lazy ? kept(terms) : terms, kept(pieces)}, 2},
                          .feeds = {{0}, lazy ? 1 : 0},
                          .runs = count});
    }
    return declared(program, passing);
  }

  /// Multiplies the stored pieces in `left` by that vector. A lazy row takes only residues.
  constexpr Program row(Order order, int count, Passing passing) const {
    const bool lazy = order == Order::lazy;
    Program program = shared_vector(order, count, passing);
    for (Call& call : program.calls) call.is_past = true;
    Task task = task_for(Role::piece_product, lazy ? Passing{} : passing, order);
    task.count = count;
    task.weighted[1] = PieceProducts(layout_).shares_factors();
    const int product = program.calls.push(
        {.task = task,
         .places = {{lazy ? lazy_places(0) : stored(Area::out), stored(Area::left), kept(term_places(order))},
                    3},
         .feeds = {{program.calls.size - 1}, 1}});
    if (!lazy) return with_padding_cleared(declared(program, passing));
    program.calls.push({.task = task_for(Role::inverse, {.centers = passing.centers}, order),
                        .places = {{stored(Area::out), image_, spare_, kept(lazy_places(0))}, 4},
                        .feeds = {{product}, 1}});
    return declared(program, passing);
  }

  /// The two halves of the inversion of the pieces in `left`, as `PieceInverses` describes them.
  constexpr Program norms(Passing passing) const {
    const Place blocks{.area = Area::scratch, .bytes = PieceInverses(layout_).scratch_bytes()};
    return {.calls = {{{.task = task_for(Role::piece_norms, passing),
                        .places = {{stored(Area::left), blocks}, 2}}},
                      1},
            .scratch_bytes = end_of(blocks)};
  }
  constexpr Program quotients(Passing passing) const {
    Program program = norms(passing);
    program.calls[0].is_past = true;
    program.calls.push({.task = task_for(Role::piece_quotients, passing),
                        .places = {{stored(Area::out), program.calls[0].places[1]}, 2},
                        .feeds = {{0}, 1}});
    return with_padding_cleared(program);
  }

 private:
  static constexpr std::size_t end_of(const Place& place) {
    return static_cast<std::size_t>(place.offset + place.bytes);
  }
  static constexpr Place kept(Place place) {
    place.fresh = false;
    return place;
  }

  constexpr Place stored(Area area) const {
    return {.area = area, .bytes = padded(n_) * coefficient_bytes(q_)};
  }

  /// Lazy pieces follow a transform's scratch: first a row's sum, and then the vector's entries.
  constexpr Place lazy_places(int first) const {
    const int offset = spare_.offset + spare_.bytes + first * image_.bytes;
    return {
        .area = Area::scratch, .offset = offset, .bytes = image_.bytes, .step = image_.bytes, .fresh = true};
  }

  /// Returns where a row finds the vector.
  constexpr Place term_places(Order order) const {
    const PieceProducts products(layout_);
    if (!products.shares_factors()) return lazy_places(1);
    const int bytes = products.factor_bytes(), offset = order == Order::lazy ? lazy_places(1).offset : 0;
    return {.area = Area::scratch, .offset = offset, .bytes = bytes, .step = bytes, .fresh = true};
  }

  /// It states only what the role reads, so that more tasks are equal.
  constexpr Task task_for(Role role, Passing passing, Order order = Order::stored) const {
    const bool reads = role != Role::piece_quotients,
               writes = role != Role::piece_norms && role != Role::piece_factor;
    return {.role = role,
            .layout = of_transforms,
            .order = order,
            .side = Side::left,
            .operand = {q_ / 2, n_, reads && passing.has_sign, reads && passing.raw},
            .limit = int_max,
            .canonical = role == Role::inverse,
            .output = {.centered = writes && passing.centers}};
  }

  constexpr Program declared(Program program, Passing passing) const {
    for (Call& call : program.calls)
      call.task.leaks = passing.is_public && layout_.machine.leaky_product != 0;
    return program;
  }

  constexpr Program through_image(DomainLayout there, DomainLayout back, Passing passing) const {
    Task in = task_for(Role::forward, {.has_sign = passing.has_sign, .raw = passing.raw}, Order::own),
         out = task_for(Role::inverse, {.centers = passing.centers}, Order::own);
    in.layout = there;
    out.layout = back;
    Program program{.scratch_bytes = end_of(spare_)};
    program.calls.push({.task = in, .places = {{image_, stored(Area::left), spare_}, 3}});
    program.calls.push(
        {.task = out, .places = {{stored(Area::out), kept(image_), spare_}, 3}, .feeds = {{0}, 1}});
    return program;
  }

  /// Pieces fill whole vectors, which need not reach the end of a stored polynomial.
  constexpr Program with_padding_cleared(Program program) const {
    const int each = coefficient_bytes(q_);
    if (padded(n_) == n_) return program;
    program.calls.push(
        {.task = {.role = Role::clear},
         .places = {{{.area = Area::out, .offset = n_ * each, .bytes = (padded(n_) - n_) * each}}, 1}});
    return program;
  }

  const Layout& layout_;
  Int q_;
  int n_;
  bool ordered_;
  Place image_, spare_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
