#!/usr/bin/env bash
# Builds build/mdsdf, and runs the 2-D FFT example to out/spectrum.png.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh build
cmake --preset release -DBUILD_TESTING=OFF
cmake --build --preset release --parallel "$(nproc)"
build/mdsdf run graphs/fft2d.yaml --out out
