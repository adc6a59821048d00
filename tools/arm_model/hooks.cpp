// The hooks for digests and traces, for Unicorn and as a plugin of QEMU. In Python they would take minutes.
#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace {

enum class Mode : std::uint64_t { off, digest, trace };

/// The start of the memory that record.py shares with the hooks. The tables follow it.
struct Record {
  Mode mode;
  std::uint64_t first;    ///< The address of a digest's first entries, or the bottom of the stack
  std::uint64_t room;     ///< The entries of a table
  std::uint64_t current;  ///< A digest's latest entry, or a trace's length
  std::uint64_t summary;  ///< A hash of all instructions' addresses, or the lowest access to the stack

  /// A digest has an entry for every two bytes: how often the instruction ran, and a hash of its accesses.
  std::uint64_t* executed() { return &summary + 1; }
  std::uint64_t* accessed() { return executed() + room; }
  std::uint32_t* trace() { return reinterpret_cast<std::uint32_t*>(executed()); }
};

void absorb(std::uint64_t& hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15;
  hash ^= hash >> 32;
}

}  // namespace

extern "C" {

void on_instruction(void* /*cpu*/, std::uint64_t address, std::uint32_t /*size*/, Record* record) {
  if (record->mode == Mode::digest) {
    record->current = (address - record->first) / 2;
    ++record->executed()[record->current];
    absorb(record->summary, address);
  } else if (record->mode == Mode::trace) {
    if (record->current < record->room)
      record->trace()[record->current] = static_cast<std::uint32_t>(address);
    ++record->current;
  }
}

void on_access(void* /*cpu*/, int /*kind*/, std::uint64_t address, int /*size*/, std::int64_t /*value*/,
               Record* record) {
  if (record->mode == Mode::digest) absorb(record->accessed()[record->current], address);
  if (record->mode == Mode::trace && address >= record->first && address < record->summary)
    record->summary = address;
}

#ifdef QEMU_PLUGIN
// Version 1 of QEMU's interface for plugins. Debian has no package with its header.
void qemu_plugin_register_vcpu_tb_trans_cb(std::uint64_t id, void (*hook)(std::uint64_t, void*));
std::size_t qemu_plugin_tb_n_insns(const void* block);
void* qemu_plugin_tb_get_insn(const void* block, std::size_t index);
std::uint64_t qemu_plugin_insn_vaddr(const void* instruction);
void qemu_plugin_register_vcpu_insn_exec_cb(void* instruction, void (*hook)(unsigned, void*), int flags,
                                            std::uintptr_t data);
void qemu_plugin_register_vcpu_mem_cb(void* instruction,
                                      void (*hook)(unsigned, std::uint32_t, std::uint64_t, void*), int flags,
                                      int directions, void* data);
int qemu_plugin_version = 1;

/// The arguments are the record's "descriptor=" and its "bytes=".
int qemu_plugin_install(std::uint64_t id, const void* /*information*/, int /*count*/, char** arguments) {
  const auto number = [&](int i) { return std::strtoul(std::strchr(arguments[i], '=') + 1, nullptr, 10); };
  static void* const shared =
      mmap(nullptr, number(1), PROT_READ | PROT_WRITE, MAP_SHARED, static_cast<int>(number(0)), 0);
  qemu_plugin_register_vcpu_tb_trans_cb(id, [](std::uint64_t /*id*/, void* block) {
    constexpr int loads_and_stores = 3;
    const auto executes = [](unsigned /*cpu*/, void* address) {
      on_instruction(nullptr, reinterpret_cast<std::uintptr_t>(address), 0, static_cast<Record*>(shared));
    };
    const auto accesses = [](unsigned /*cpu*/, std::uint32_t /*kind*/, std::uint64_t address, void* record) {
      on_access(nullptr, 0, address, 0, 0, static_cast<Record*>(record));
    };
    for (std::size_t i = 0; i < qemu_plugin_tb_n_insns(block); ++i) {
      void* const instruction = qemu_plugin_tb_get_insn(block, i);
      qemu_plugin_register_vcpu_insn_exec_cb(instruction, executes, 0, qemu_plugin_insn_vaddr(instruction));
      qemu_plugin_register_vcpu_mem_cb(instruction, accesses, 0, loads_and_stores, shared);
    }
  });
  return shared == MAP_FAILED ? 1 : 0;
}
#endif
}
