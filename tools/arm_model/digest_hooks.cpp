// Unicorn's hooks for digests and traces. In Python they would take minutes.
#include <cstdint>

namespace {

struct Digests {
  std::uint64_t first;      ///< The address of the tables' first entries. There is one for every two bytes.
  std::uint64_t* executed;  ///< How often each instruction ran
  std::uint64_t* accessed;  ///< A hash of the addresses that it accessed
  std::uint64_t order;      ///< A hash of all instructions' addresses
  std::uint64_t current;
};

struct Trace {
  std::uint32_t* executed;
  std::uint64_t room;
  std::uint64_t count;
  std::uint64_t stack_bottom;
  std::uint64_t deepest;  ///< The lowest access to the stack
};

void absorb(std::uint64_t& hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15;
  hash ^= hash >> 32;
}

}  // namespace

extern "C" {

void on_instruction(void* /*cpu*/, std::uint64_t address, std::uint32_t /*size*/, Digests* digests) {
  digests->current = (address - digests->first) / 2;
  ++digests->executed[digests->current];
  absorb(digests->order, address);
}

void trace_instruction(void* /*cpu*/, std::uint64_t address, std::uint32_t /*size*/, Trace* trace) {
  if (trace->count < trace->room) trace->executed[trace->count] = static_cast<std::uint32_t>(address);
  ++trace->count;
}

void trace_access(void* /*cpu*/, int /*kind*/, std::uint64_t address, int /*size*/, std::int64_t /*value*/,
                  Trace* trace) {
  if (address >= trace->stack_bottom && address < trace->deepest) trace->deepest = address;
}

void on_access(void* /*cpu*/, int /*kind*/, std::uint64_t address, int /*size*/, std::int64_t /*value*/,
               Digests* digests) {
  absorb(digests->accessed[digests->current], address);
}
}
