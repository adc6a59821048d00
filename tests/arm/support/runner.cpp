// Runs the tests that gtest/gtest.h registered. The exit code is 0 only if there are some, and all pass.
#include <vector>

#include "board.hpp"
#include "gtest/gtest.h"

namespace testing {
namespace {

Test* first = nullptr;
Test** last = &first;
std::vector<std::string>* traces = nullptr;
int failures = 0;

}  // namespace

Test::Test(const char* full_name, void (*function)()) : name(full_name), body(function) {
  *last = this;
  last = &next;
}

Trace::Trace(const Message& message) { traces->push_back(message.text); }
Trace::~Trace() { traces->pop_back(); }

void Failure::operator&(const Message& message) const {
  ++failures;
  Message report;
  report << "FAILED " << file << ":" << line << ": " << condition << " " << message.text.c_str() << "\n";
  for (const std::string& trace : *traces) report << "  with " << trace.c_str() << "\n";
  board::print(report.text.c_str());
}

}  // namespace testing

int main() {
  // Not static, since a destructor at exit needs start files that the boards lack.
  std::vector<std::string> traces;
  testing::traces = &traces;
  for (const testing::Test* test = testing::first; test != nullptr; test = test->next) {
    board::print(test->name);
    board::print("\n");
    test->body();
  }
  testing::traces = nullptr;
  return testing::first != nullptr && testing::failures == 0 ? 0 : 1;
}
