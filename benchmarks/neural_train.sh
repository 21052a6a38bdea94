#!/usr/bin/env bash
# Train the weights that benchmarks/neural.py scores: neural_train.sh FOLDER VARIANT FOLD
# VARIANT is a row of the table below, and FOLD names the sets that are held out.
set -euo pipefail

shipped=(--epochs 30 --steps 100 --batch 16 --learning-rate 3e-3 --loss cross-entropy dice)
short=("${shipped[@]}" --epochs 8)
declare -A variants=(
  [shipped]="${shipped[*]}"
  [untrained]="--epochs 0"
  [short]="${short[*]}"
  [cross-entropy]="${short[*]} --loss cross-entropy"
  [bootstrapped]="${short[*]} --loss bootstrapped"
  [dice]="${short[*]} --loss dice"
  [resnet-50]="${short[*]} --backbone microsoft/resnet-50"
)
declare -A folds=(
  [a]="--without vdt_fold0 uav_rural street_day"
  [b]="--without vdt_fold1 uav_brick thermal_street"
  [c]="--without vdt_fold3 uav_crossing street_dusk"
  [none]=""
)
read -ra flags <<<"${variants[$2]} ${folds[$3]}"
roadseg train "$ROADSEG_DATA" --output "$1/$2-$3.safetensors" "${flags[@]}"
