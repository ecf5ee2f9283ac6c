# Each NAME_fuzzer.cpp is a program. Without libFuzzer, it only replays files.
option(MDSDF_LIBFUZZER "Link the fuzzers with libFuzzer" OFF)

add_library(fuzz_support STATIC harness.cpp exercise.cpp)
target_link_libraries(fuzz_support PUBLIC engine)
if(MDSDF_LIBFUZZER)
  target_link_options(fuzz_support INTERFACE -fsanitize=fuzzer)
else()
  target_sources(fuzz_support PRIVATE replay.cpp)
endif()

add_custom_target(fuzzers)
foreach(name IN ITEMS arcs expression graph npy table)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE fuzz_support stars)
  add_dependencies(fuzzers ${name}_fuzzer)
endforeach()
