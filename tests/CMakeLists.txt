find_package(GTest REQUIRED)

set(CMAKE_UNITY_BUILD OFF)
add_subdirectory(fuzz)

# Tests are mostly glue; optimising them would double the build's time.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC report GTest::gmock GTest::gtest_main)

add_library(cap_vectors MODULE targets/cap_vectors.cpp)
target_link_libraries(cap_vectors PRIVATE PkgConfig::highway)
set_target_properties(cap_vectors PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Each folder of C++ tests is one program, FOLDER_tests.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
foreach(source IN LISTS test_sources)
  string(REGEX REPLACE "/.*" "_tests" program ${source})
  if(NOT TARGET ${program})
    add_executable(${program})
    target_link_libraries(${program} PRIVATE test_support stars)
    add_test(NAME ${program} COMMAND ${program} --gtest_brief=1)
  endif()
  target_sources(${program} PRIVATE ${source})
endforeach()

# Python tests drive build/mdsdf as users do, with NumPy and SciPy as independent references.
set(MDSDF_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pytest, NumPy, SciPy and Pillow")
file(GLOB_RECURSE python_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(source IN LISTS python_tests)
  add_test(NAME ${source} COMMAND ${MDSDF_PYTHON} -B -m pytest -q -p no:cacheprovider ${source}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${source} PROPERTIES ENVIRONMENT MDSDF=$<TARGET_FILE:mdsdf>)
endforeach()
