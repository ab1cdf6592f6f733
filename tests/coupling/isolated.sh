#!/usr/bin/env bash
# Runs a command with no network but a loopback of its own, or reports a skip if that is not allowed.
set -euo pipefail

if ! unshare --map-root-user --net ip link set lo up; then
    echo "skipped: no network namespace can be made here"
    exit 77
fi
exec unshare --map-root-user --net bash -c 'ip link set lo up && exec "$@"' - "$@"
