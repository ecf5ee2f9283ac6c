#include "report/suite.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <pugixml.hpp>
#include <sstream>

#include "report/comparison.hpp"
#include "report/table.hpp"
#include "star/words.hpp"

namespace mdsdf {
namespace {

using suite::CaseResult;
using suite::OutputResult;

int64_t countRecorded(const CaseResult& result) {
  return std::count_if(result.outputs.begin(), result.outputs.end(),
                       [](const OutputResult& output) { return output.recorded; });
}

int64_t countFailed(const CaseResults& results) {
  return std::count_if(results.begin(), results.end(), [](const CaseResult& result) { return !result.passed(); });
}

Json caseJson(const suite::Case& test) {
  Json params = Json::object();
  for (const auto& [name, value] : test.swept) params[name] = value;
  return {{"name", test.name}, {"graph", test.graph.string()}, {"params", params}};
}

// XML allows neither control characters nor broken UTF-8, which the JSON library can mend.
std::string xmlText(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' && c != '\n'; }, ' ');
  return Json::parse(jsonText(text)).get<std::string>();
}

// A spreadsheet would take text that starts like a formula for one.
std::string csvField(std::string text) {
  double number = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr == end && std::isfinite(number)) return text;
  if (trimmed(text).find_first_of("=+-@") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string csvRow(const std::vector<std::string>& fields) {
  std::string row;
  for (const std::string& field : fields) row += csvField(field) + (&field == &fields.back() ? "\n" : ",");
  return row;
}

std::vector<std::string> measuresOf(const CaseResult& result) {
  std::optional<double> error, psnr;
  for (const OutputResult& output : result.outputs) {
    if (!output.comparison || !output.comparison->mismatch.empty()) continue;
    error = std::max(error.value_or(0), output.comparison->maxError);
    psnr = std::min(psnr.value_or(output.comparison->psnr), output.comparison->psnr);
  }
  const auto text = [](const auto& number) { return number ? fmt::format("{}", *number) : ""; };
  const std::string reasons = reasonsOf(result);
  return {statusOf(result), fmt::format("{:.3f}", result.seconds), text(result.memoryBytes), text(error), text(psnr),
          reasons};
}

}  // namespace

const char* statusOf(const CaseResult& result) {
  return !result.passed() ? "failed" : countRecorded(result) > 0 ? "recorded" : "passed";
}

std::string reasonsOf(const CaseResult& result) {
  std::string text;
  for (const std::string& fault : result.faults) text.append(trimmed(fault)).push_back('\n');
  for (const OutputResult& output : result.outputs)
    if (output.comparison && !output.comparison->equal())
      text += fmt::format("'{}' is {}", output.name.string(), comparisonText(*output.comparison));
  return std::string(trimmed(text));
}

std::string caseText(const CaseResult& result) {
  std::string text = fmt::format("{:<8} {} ({:.2f} s)\n", result.passed() ? statusOf(result) : "FAILED",
                                 result.test->name, result.seconds);
  std::istringstream reasons(reasonsOf(result));
  for (std::string line; std::getline(reasons, line);) text += "    " + line + '\n';
  return text;
}

std::string summaryText(const CaseResults& results) {
  int64_t recorded = 0;
  for (const CaseResult& result : results) recorded += countRecorded(result);
  return fmt::format("{} passed, {} failed{}\n", std::ssize(results) - countFailed(results), countFailed(results),
                     recorded > 0 ? "; recorded " + counted(recorded, "baseline") : "");
}

std::string resultsJson(const CaseResults& results) {
  Json cases = Json::array();
  for (const CaseResult& result : results) {
    Json outputs = Json::array();
    for (const OutputResult& output : result.outputs) {
      outputs.push_back({{"name", output.name.string()}, {"recorded", output.recorded}});
      if (output.comparison) outputs.back().update(comparisonJson(*output.comparison));
    }
    cases.push_back(caseJson(*result.test));
    cases.back().update({{"status", statusOf(result)},
                         {"message", reasonsOf(result)},
                         {"seconds", result.seconds},
                         {"buffer_bytes", result.memoryBytes ? Json(*result.memoryBytes) : Json()},
                         {"outputs", outputs}});
  }
  const int64_t failed = countFailed(results);
  return jsonText({{"passed", std::ssize(results) - failed}, {"failed", failed}, {"cases", cases}}) + '\n';
}

std::string resultsJunit(const suite::Suite& suite, const CaseResults& results) {
  const std::string name = xmlText(suite.file.stem());
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites").append_child("testsuite");
  root.append_attribute("name") = name.c_str();
  root.append_attribute("tests") = results.size();
  root.append_attribute("failures") = countFailed(results);
  root.append_attribute("errors") = 0;
  double seconds = 0;
  for (const CaseResult& result : results) {
    seconds += result.seconds;
    pugi::xml_node node = root.append_child("testcase");
    node.append_attribute("classname") = name.c_str();
    node.append_attribute("name") = result.test->name.c_str();
    node.append_attribute("time") = fmt::format("{:.3f}", result.seconds).c_str();
    if (result.passed()) continue;
    const std::string reasons = xmlText(reasonsOf(result));
    pugi::xml_node failure = node.append_child("failure");
    failure.append_attribute("message") = reasons.substr(0, reasons.find('\n')).c_str();
    failure.text() = reasons.c_str();
  }
  root.append_attribute("time") = fmt::format("{:.3f}", seconds).c_str();
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

std::string resultsCsv(const CaseResults& results) {
  std::vector<std::string> params;
  for (const CaseResult& result : results)
    for (const auto& [name, value] : result.test->swept)
      if (!std::ranges::contains(params, name)) params.push_back(name);
  const auto row = [&](const std::string& name, std::vector<std::string> middle, const std::vector<std::string>& last) {
    middle.insert(middle.begin(), name);
    middle.insert(middle.end(), last.begin(), last.end());
    return csvRow(middle);
  };
  std::string text = row("case", params, {"status", "seconds", "buffer_bytes", "max_error", "psnr", "message"});
  for (const CaseResult& result : results) {
    std::vector<std::string> values(params.size());
    for (const auto& [name, value] : result.test->swept)
      values[std::ranges::find(params, name) - params.begin()] = value;
    text += row(result.test->name, values, measuresOf(result));
  }
  return text;
}

std::string listText(const suite::Suite& suite) {
  std::string text;
  for (const suite::Case& test : suite.cases) text += test.name + '\n';
  return text;
}

std::string listJson(const suite::Suite& suite) {
  Json cases = Json::array();
  for (const suite::Case& test : suite.cases) cases.push_back(caseJson(test));
  return jsonText({{"cases", cases}}) + '\n';
}

}  // namespace mdsdf
