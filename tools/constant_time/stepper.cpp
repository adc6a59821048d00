// Linked into a checked program, for the instructions that Valgrind cannot run. If POLYMUL_STEP is set, the
// program runs twice over, an instruction at a time, and answers memcheck's requests by itself. The
// follower's secrets are scrambled, and what becomes public it takes from the leader. Both must then run the
// same instructions on the same addresses.
#include <link.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "access.hpp"

namespace stepper {
namespace {

/// The exit statuses. The first is the one that scripts/constant-time gives memcheck.
constexpr int found = 99, unable = 98;

std::FILE* trace;
bool leads;

[[noreturn]] void stop(int status, const char* what, Word instruction) {
  std::fprintf(stderr, "%s at %#lx\n", what, instruction - _r_debug.r_map->l_addr);
  _exit(status);
}

/// Gives the follower the leader's bytes.
void share(void* address, std::size_t size) {
  if ((leads ? std::fwrite(address, 1, size, trace) : std::fread(address, 1, size, trace)) != size)
    _exit(unable);
}

/// The lowest bit always changes, so that a secret of one bit does.
void scramble(unsigned char* bytes, std::size_t size) {
  static Word state = 1;
  for (std::size_t i = 0; i < size; ++i) {
    state = state * 6364136223846793005 + 1442695040888963407;
    bytes[i] ^= static_cast<unsigned char>(state >> 56 | (i == 0 ? 1 : 0));
  }
}

/// A request to Valgrind ends in `xchg %rbx, %rbx`, with its words at rax and its answer in rdx.
void answer_request(greg_t* registers) {
  const unsigned char* const code = Instruction::bytes_at(registers[REG_RIP]);
  if (code[0] != 0x48 || code[1] != 0x87 || code[2] != 0xDB) return;
  greg_t request[3];
  std::memcpy(request, Instruction::bytes_at(registers[REG_RAX]), sizeof request);
  unsigned char* const bytes = Instruction::bytes_at(request[1]);
  const auto size = static_cast<std::size_t>(request[2]);
  if (request[0] == VG_USERREQ__MAKE_MEM_DEFINED) {
    // Bytes that are public already may be constants, which cannot be written.
    for (std::size_t i = 0; i < size; ++i) {
      unsigned char leaders = bytes[i];
      share(&leaders, 1);
      if (leaders != bytes[i]) bytes[i] = leaders;
    }
  } else if (request[0] == VG_USERREQ__MAKE_MEM_UNDEFINED) {
    if (!leads) scramble(bytes, size);
    registers[REG_RDX] = -1;
  }
}

void on_step(int /*signal*/, siginfo_t* /*info*/, void* context) {
  static Word previous;
  mcontext_t& saved = static_cast<ucontext_t*>(context)->uc_mcontext;
  const Access own = Instruction(saved).access();
  Access leaders = own;
  share(&leaders, sizeof leaders);
  if (leaders.instruction != own.instruction) stop(found, "A branch depends on a secret", previous);
  if (leaders != own) stop(found, "An address or its mask depends on a secret", own.instruction);
  previous = own.instruction;
  answer_request(saved.gregs);
}

void set_trap_flag(bool on) {
  // The pushed flags would overwrite the red zone.
  __asm__ volatile("sub $128, %%rsp; pushf; andq $~0x100, (%%rsp); or %0, (%%rsp); popf; add $128, %%rsp"
                   :
                   : "r"(Word{on} << 8)
                   : "memory", "cc");
}

/// Returns in the two runs, which start from the same memory. The first process waits for their verdict.
void split() {
  static char buffer[1 << 16];
  int ends[2];
  if (pipe(ends) != 0) _exit(unable);
  pid_t runs[2];
  for (int end = 0; end < 2; ++end) {
    runs[end] = fork();
    if (runs[end] < 0) _exit(unable);
    if (runs[end] > 0) continue;
    leads = end == 1;
    close(ends[1 - end]);
    trace = fdopen(ends[end], leads ? "w" : "r");
    std::setvbuf(trace, buffer, _IOFBF, sizeof buffer);
    return;
  }
  close(ends[0]);
  close(ends[1]);
  int follower = 0, leader = 0;
  waitpid(runs[0], &follower, 0);
  waitpid(runs[1], &leader, 0);
  // When the follower stops early, the leader dies of the broken pipe.
  const bool broken = WIFSIGNALED(leader) && WTERMSIG(leader) == SIGPIPE;
  const int status = leader == 0 || broken || WEXITSTATUS(follower) == found ? follower : leader;
  _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

[[gnu::constructor(102)]] void start() {
  if (std::getenv("POLYMUL_STEP") == nullptr) return;
  static char handlers_stack[1 << 17];
  const stack_t stack{handlers_stack, 0, sizeof handlers_stack};
  struct sigaction action{};
  action.sa_sigaction = on_step;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  if (sigaltstack(&stack, nullptr) != 0 || sigaction(SIGTRAP, &action, nullptr) != 0) _exit(unable);
  split();
  set_trap_flag(true);
}

[[gnu::destructor(102)]] void finish() {
  if (trace != nullptr) set_trap_flag(false);
}

}  // namespace
}  // namespace stepper
