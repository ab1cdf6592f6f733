#!/usr/bin/env bash
# A library has a versioned name, and exports what its headers declare and nothing else.
# Usage: exports_test.sh LIBRARY HEADER_FOLDER
set -euo pipefail

objdump -p "$1" | grep -E 'SONAME +libmote[a-z_]*\.so\.[0-9]+$'
declared=$(cat "$2"/*.h | tr '\n' ' ' | grep -oP '(?<!#define )\bMOTE_API\b[^;(]*?\K\w+(?=\()')
diff <(sort <<<"$declared") <(nm --dynamic --defined-only --format=just-symbols "$1" | sort)
