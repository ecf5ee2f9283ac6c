cmake_minimum_required(VERSION 4.4)
project(mdsdf VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "A simulator for multidimensional synchronous dataflow")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "mdsdf needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
option(BUILD_TESTING "Build the tests" ON)

# Contraction would make a result depend on how the compiler happened to treat a loop's tail.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-sign-compare -ffp-contract=off -fno-math-errno)

find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(fftw REQUIRED IMPORTED_TARGET fftw3 fftw3f)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libpng libisal libjpeg libtiff-4 libexif sndfile)

# With CMAKE_UNITY_BUILD, each folder's sources are compiled and linted together, which reads their headers once.
# So the names in anonymous namespaces must differ within a folder.
function(mdsdf_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP
                        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH parent)
    cmake_path(GET parent FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# One library per folder of src/; it may use only the libraries named here.
function(mdsdf_layer name)
  add_library(${name} STATIC)
  mdsdf_sources(${name} src/${name})
  target_include_directories(${name} PUBLIC src)
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

mdsdf_layer(core fmt::fmt spdlog::spdlog Threads::Threads)
mdsdf_layer(kernels core PkgConfig::highway PkgConfig::fftw)
mdsdf_layer(expr core kernels)
mdsdf_layer(io core kernels yaml-cpp PkgConfig::codecs)
mdsdf_layer(star core expr io)
mdsdf_layer(graph star yaml-cpp pugixml::pugixml)
mdsdf_layer(model graph)
mdsdf_layer(schedule model)
mdsdf_layer(engine schedule)
mdsdf_layer(analysis schedule)
mdsdf_layer(cluster engine nlohmann_json::nlohmann_json)
mdsdf_layer(suite cluster)
mdsdf_layer(report engine analysis suite nlohmann_json::nlohmann_json)

# On x86, kernels are built for the baseline, AVX2 and AVX-512 alone. Highway 1.0.3 narrows integers wrongly on AVX3_DL,
# which -march=native would select.
target_compile_definitions(kernels PRIVATE MDSDF_FAULTY_TARGETS=HWY_AVX3_DL
                           "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|MDSDF_FAULTY_TARGETS)")
# Highway includes a kernel's file once for each instruction set, so it must be a unit of its own.
set_target_properties(kernels PROPERTIES UNITY_BUILD OFF)
# Each picture format gives its functions the same names.
set_source_files_properties(src/io/jpeg.cpp src/io/png.cpp src/io/pnm.cpp src/io/tiff.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# An object library, or the linker would drop the stars' registrations.
add_library(stars OBJECT)
mdsdf_sources(stars stars)
target_include_directories(stars PUBLIC stars)
target_link_libraries(stars PUBLIC star)

add_executable(mdsdf)
mdsdf_sources(mdsdf src/cli)
target_compile_definitions(mdsdf PRIVATE MDSDF_VERSION="${PROJECT_VERSION}")
target_link_libraries(mdsdf PRIVATE report stars CLI11::CLI11)

include(cmake/Install.cmake)
include(cmake/Package.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
