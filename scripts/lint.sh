#!/usr/bin/env bash
# Lints the files named, relative to the top folder, or else all. Needs a finished build in build/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

if (($#)); then
    files=$(printf '%s\n' "$@")
else
    files=$(git ls-files --cached --others --exclude-standard)
fi

# Debian has no ruff, and each version of these tools judges differently.
tools=build/lint-tools
if ! cmp -s scripts/lint-requirements.txt $tools/requirements.txt; then
    python3 -m venv $tools
    $tools/bin/pip install --quiet --disable-pip-version-check -r scripts/lint-requirements.txt
    cp scripts/lint-requirements.txt $tools/requirements.txt
fi

matching() { grep -E "$1" <<<"$files" || true; }
each() { xargs -r -d '\n' "$@" || failed=1; }
failed=0

each clang-format --dry-run --Werror < <(matching '\.(c|h|cpp|cxx)$')
each shellcheck -x < <(matching '\.sh$|^\.ci/run$')
each $tools/bin/ruff check --quiet < <(matching '\.py$')
each $tools/bin/ruff format --quiet --diff < <(matching '\.py$')
each $tools/bin/mypy --no-error-summary < <(matching '\.py$' | grep -v '^tests/')
each -n 1 -P "$(nproc)" clang-tidy --quiet -p build --extra-arg=-fno-caret-diagnostics \
    < <(matching '\.(c|cpp|cxx)$')
exit $failed
