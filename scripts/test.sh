#!/usr/bin/env bash
# Builds everything and runs the tests, with a preset of CMakePresets.json: release (the default), sanitize or races.
set -euo pipefail
cd "$(dirname "$0")/.."
preset=${1:-release}

scripts/install-packages.sh build test package
cmake --preset "$preset" -DBUILD_TESTING=ON
cmake --build --preset "$preset" --parallel "$(nproc)"
ctest --preset "$preset" --parallel "$(nproc)"
