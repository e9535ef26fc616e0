#!/usr/bin/env bash
# Runs the experiments of docs/papers.md and prints their tables. Arguments go to `faultda run`,
# for example: scripts/reproduce.sh --trials 2
set -euo pipefail
exec python3 "$(dirname "$0")/run.py" \
  cwru_imbalanced cwru_search cwru_ablation cwru_sensitivity cwru_imbalance_ratio \
  gear_imbalanced gear_full sqi_mfs_imbalanced cwru_tcaplms sqi_mfs_tcaplms cwru_psffc_sweep "$@"
