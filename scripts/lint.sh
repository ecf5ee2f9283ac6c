#!/usr/bin/env bash
# Checks the format of all code, and lints it. It needs the build folder that scripts/test.sh configures.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh lint
git ls-files -z '*.cpp' '*.hpp' '*.c' | xargs -0 clang-format-22 --dry-run --Werror
/usr/bin/python3 -m flake8
/usr/bin/python3 -m mypy --strict --ignore-missing-imports scripts

# A kernel's code is nearly the same for each instruction set, so the linter reads it for AVX-512 alone.
options=(-p build -quiet -extra-arg=-march=icelake-server -extra-arg=-DHWY_COMPILE_ONLY_STATIC)
run-clang-tidy-22 "${options[@]}" -j "$(nproc)"

tidy_each() { xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 "${options[@]}" -extra-arg=-I"$PWD/stars" "$@"; }
# The benchmarks compile their own sources.
git ls-files -z 'scripts/*.cpp' | tidy_each
# This check sees only the file that it is given, not those that a folder's combined unit includes.
git grep -lzE '^ *using [[:alnum:]_:]+;' 'src/*.cpp' 'stars/*.cpp' | tidy_each -checks='-*,misc-unused-using-decls'
