// libFuzzer's entry point: for the rings if POLYMUL_FUZZ_RINGS is defined, and otherwise for the decoders.
#ifdef POLYMUL_FUZZ_RINGS
#include "rings.hpp"
#else
#include "decoders.hpp"
#endif

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
#ifdef POLYMUL_FUZZ_RINGS
  const std::string fault = fuzz::check_ring(std::string(data, data + size)).fault;
#else
  const std::string fault = size == 0 ? "" : fuzz::check_decoder(data[0], {data + 1, data + size});
#endif
  if (!fault.empty()) polymul::detail::fail(fault.c_str());
  return 0;
}
