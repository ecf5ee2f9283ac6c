// Stands in for libFuzzer in other builds: tries each file that the command line names.
#include <iostream>

#include "harness.hpp"
#include "io/file.hpp"

int main(int argc, char** argv) {
  for (const std::string path : std::vector<char*>(argv + 1, argv + argc)) {
    std::cerr << "Running: " << path << '\n';
    const mdsdf::io::File file(path);
    const std::string input = file.head(file.size());
    LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
    std::cerr << "Executed " << path << '\n';
  }
}
