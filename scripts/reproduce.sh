#!/usr/bin/env bash
# Runs every shipped experiment and prints its table. Arguments go to `faultda run`,
# for example: scripts/reproduce.sh --trials 2
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
for config in "$root"/configs/*.yaml; do
  python3 "$root/scripts/run.py" "$config" "$@"
done
