#!/usr/bin/env bash
# Checks the format of all code, and lints it. It needs the build folder that scripts/test.sh configures.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh lint
git ls-files -z '*.cpp' '*.hpp' '*.c' | xargs -0 clang-format --dry-run --Werror
/usr/bin/python3 -m flake8
/usr/bin/python3 -m mypy --strict --ignore-missing-imports scripts
# A header's code is the same for each instruction set, so the linter reads it for one.
git ls-files -z '*.cpp' | xargs -0 -n 4 -P "$(nproc)" clang-tidy -p build --quiet --extra-arg=-DHWY_COMPILE_ONLY_STATIC
