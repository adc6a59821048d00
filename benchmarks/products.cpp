// Absolute times of the public operations, on Google Benchmark.
#include <benchmark/benchmark.h>

#include "operands.hpp"

namespace {

namespace pm = polymul;
using operands::MatrixProduct;
using operands::Product;

using MlKem = pm::Ring<3329, "x^256 + 1">;
using MlDsa = pm::Ring<8380417, "x^256 + 1">;
using NewHope = pm::Ring<12289, "x^1024 + 1">;
using NtruPrime = pm::Ring<4591, "x^761 - x - 1">;
using Ntru = pm::Ring<2048, "x^677 - 1">;
using Saber = pm::Ring<8192, "x^256 + 1">;

template <class Operation>
void time(benchmark::State& state) {
  const auto operation = std::make_unique<Operation>();
  for ([[maybe_unused]] const auto iteration : state) {
    operation->run();
    benchmark::DoNotOptimize(operation->c);
  }
}

template <class R>
struct Sum : Product<R> {
  void run() { pm::add(this->c, this->a, this->b); }
};

template <class R>
struct Preparation : Product<R> {
  pm::Prepared<R> c;
  void run() { pm::prepare(c, this->a); }
};

void wipe_64_kib_of_stack(benchmark::State& state) {
  for ([[maybe_unused]] const auto iteration : state) pm::wipe_stack_after<std::size_t{64} * 1024>([] {});
}

BENCHMARK(time<Product<MlKem>>);
BENCHMARK(time<Sum<MlKem>>);
BENCHMARK(time<Preparation<MlKem>>);
BENCHMARK(time<MatrixProduct<MlKem, 3, 3, true>>);
BENCHMARK(time<Product<MlDsa>>);
BENCHMARK(time<MatrixProduct<MlDsa, 6, 5, true>>);
BENCHMARK(time<Product<NewHope>>);
BENCHMARK(time<Product<NtruPrime>>);
BENCHMARK(time<Product<NtruPrime, pm::Small<NtruPrime, 1>>>);
BENCHMARK(time<Product<Ntru, pm::Small<Ntru, 1>>>);
BENCHMARK(time<MatrixProduct<Saber, 3, 3, false, pm::Small<Saber, 4>>>);
BENCHMARK(wipe_64_kib_of_stack);

}  // namespace

BENCHMARK_MAIN();
