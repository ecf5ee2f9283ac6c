#!/usr/bin/env bash
# Runs the examples against their baselines, with build/mdsdf or $MDSDF. Arguments go to `mdsdf test`, such as --update.
set -euo pipefail
project=$(dirname "$0")/..

exec "${MDSDF:-$project/build/mdsdf}" test "$project/tests/graphs/examples.yaml" --out out/regress "$@"
