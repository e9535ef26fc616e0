#!/usr/bin/env bash
# A CI gate: fails when a method's average drops under a floor, or one of its trials is missing.
# Usage: ci_gate.sh CONFIG METHOD PERCENT, for example: ci_gate.sh rig.yaml Auto 95
set -euo pipefail
faultda run "$1" --name gate --methods "$2" > /dev/null
faultda table results/gate --methods "$2" --metric balanced_accuracy --fail-under "$3"
