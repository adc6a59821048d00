#include "report.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace command {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json json_of(const Assessment& plan) {
  if (!plan.refusal.empty()) return {{"back_end", plan.back_end}, {"error", plan.refusal}};
  Json json{{"back_end", plan.back_end},
            {"engine", plan.engine},
            {"plan", or_null(plan.plan)},
            {"cycles", plan.cycles},
            {"scratch_bytes", plan.scratch_bytes},
            {"table_bytes", or_null(plan.table_bytes)},
            {"flash_bytes", or_null(plan.flash_bytes)},
            {"stack_bytes", or_null(plan.stack_bytes)}};
  if (plan.text) json["text"] = *plan.text;
  if (plan.verification) {
    json["verified"] = plan.verification->holds;
    json["verdict"] = plan.verification->text;
  }
  return json;
}

Json json_of(const Finding& ring) {
  const Facts& facts = ring.facts;
  Json factors, plans;
  for (const auto& [degree, count] : facts.factors) factors.push_back({{"degree", degree}, {"count", count}});
  for (const Assessment& plan : ring.plans) plans.push_back(json_of(plan));
  return {{"q", facts.q},
          {"f", ring.f},
          {"degree", facts.degree},
          {"q_is_prime", facts.q_is_prime},
          {"irreducible", or_null(facts.irreducible())},
          {"least_factor_degree", or_null(facts.least_factor_degree)},
          {"factors", factors},
          {"plans", plans}};
}

/// A user's text need not be UTF-8.
std::string printed(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string factors_in_words(const Facts& facts) {
  if (!facts.q_is_prime) return "-";
  if (!facts.least_factor_degree) return "unknown";
  if (facts.irreducible() == true) return "irreducible";
  if (facts.factors.empty()) return fmt::format("least of degree {}", *facts.least_factor_degree);
  std::string words;
  for (const auto& [degree, count] : facts.factors)
    words += fmt::format("{}{} of degree {}", words.empty() ? "" : ", ", count, degree);
  return words;
}

std::string costs_in_words(const Assessment& plan) {
  if (!plan.refusal.empty()) return "refused";
  std::string words = std::to_string(plan.cycles);
  if (plan.flash_bytes && plan.stack_bytes)
    words += fmt::format(" ({}, {})", *plan.flash_bytes, *plan.stack_bytes);
  return plan.verification && !plan.verification->holds ? words + " NOT verified" : words;
}

}  // namespace

std::string as_table(const std::vector<Finding>& rings) {
  if (rings.empty()) return "No ring passes the filters.\n";
  std::vector<std::vector<std::string>> rows{{"q", "degree", "q is prime"}};
  for (const Assessment& plan : rings[0].plans)
    rows[0].push_back(plan.back_end + (plan.flash_bytes ? " cycles (flash, stack)" : " cycles"));
  rows[0].emplace_back("factors of f");
  for (const Finding& ring : rings) {
    rows.push_back({ring.facts.q, std::to_string(ring.facts.degree), ring.facts.q_is_prime ? "yes" : "no"});
    for (const Assessment& plan : ring.plans) rows.back().push_back(costs_in_words(plan));
    rows.back().push_back(factors_in_words(ring.facts));
  }
  std::vector<std::size_t> widths(rows[0].size() - 1);
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string table;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) table += fmt::format("{:>{}}  ", row[i], widths[i]);
    table += row.back() + "\n";
  }
  return table + "All costs are modelled.\n";
}

std::string as_json(const Finding& ring) { return printed(json_of(ring)); }

std::string as_json(const std::vector<Finding>& rings) {
  Json list = Json::array();
  for (const Finding& ring : rings) list.push_back(json_of(ring));
  return printed(list);
}

std::string as_json(const Failure& failure) { return printed({{"error", failure.what()}}); }

}  // namespace command
