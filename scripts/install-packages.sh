#!/usr/bin/env bash
# Installs the Debian packages that are missing for the given purposes: build, test, package, fuzz, lint, benchmark.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
  echo "This system has no apt-get: install the equivalents of scripts/packages.txt yourself." >&2
  exit 0
fi

missing=()
for purpose in "$@"; do
  for package in $(sed -n "s/^$purpose: //p" "$(dirname "$0")/packages.txt"); do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
done
((${#missing[@]})) || exit 0

as_root=()
((EUID == 0)) || as_root=(sudo)
"${as_root[@]}" apt-get update
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
