// What the fuzzers share. They run in a scratch folder that seeds.py has furnished, and write nowhere else.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace mdsdf::fuzz {

/// Each fuzzer defines this. An Error is a fair answer to any input; any other exception is a finding.
void tryInput(std::string_view input);

/// Saves `bytes` in the current folder.
std::filesystem::path save(const char* name, std::string_view bytes);

/// Throws a finding unless `holds`.
void require(bool holds, const char* claim);

}  // namespace mdsdf::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);  // NOLINT(*-identifier-naming)
