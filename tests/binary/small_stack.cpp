// Multiplies in the largest NTRU Prime ring and in the longest ring, on a thread with 128 KiB of stack.
#include <pthread.h>

#include <polymul/polymul.hpp>

namespace {

namespace pm = polymul;

template <class R>
bool squares() {
  const auto a = pm::Poly<R>::from({1, 2});
  pm::Poly<R> c = a * a;
  pm::multiply<pm::simd::Portable>(c, c, a);
  return c[0] == 1 && c[1] == 6 && c[2] == 12 && c[3] == 8;
}

void* run(void* right) {
  *static_cast<bool*>(right) =
      squares<pm::Ring<7879, "x^1277 - x - 1">>() && squares<pm::Ring<1073479681, "x^4096 + 1">>();
  return nullptr;
}

}  // namespace

int main() {
  pthread_attr_t attributes;
  pthread_t thread{};
  bool right = false;
  const bool ran = pthread_attr_init(&attributes) == 0 &&
                   pthread_attr_setstacksize(&attributes, std::size_t{128} * 1024) == 0 &&
                   pthread_create(&thread, &attributes, run, &right) == 0 &&
                   pthread_join(thread, nullptr) == 0;
  return ran && right ? 0 : 1;
}
