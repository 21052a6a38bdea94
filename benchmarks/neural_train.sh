#!/usr/bin/env bash
# Train the weights that benchmarks/neural.py scores: neural_train.sh FOLDER VARIANT FOLD
# VARIANT is a row of the table below, and FOLD names the sets that are held out.
set -euo pipefail

usage="usage: ROADSEG_DATA=DATA $0 FOLDER VARIANT FOLD"
folder=${1:?$usage} variant=${2:?$usage} fold=${3:?$usage}

common=(--steps 50 --batch 12 --learning-rate 3e-3 --loss cross-entropy dice --epochs 5)
case $variant in
  first) flags=(--epochs 13) ;;
  shipped) flags=(--epochs 30 --learning-rate 2e-3 --seed 1 --start "$folder/first-$fold.safetensors") ;;
  untrained) flags=(--epochs 0) ;;
  short) flags=() ;;
  cross-entropy | bootstrapped | dice) flags=(--loss "$variant") ;;
  resnet-50) flags=(--backbone microsoft/resnet-50) ;;
  plain) flags=(--blocks plain) ;;
  *) echo "no variant '$variant'" >&2 && exit 2 ;;
esac
case $fold in
  a) flags+=(--without vdt_fold0 uav_rural street_day) ;;
  b) flags+=(--without vdt_fold1 uav_brick thermal_street) ;;
  c) flags+=(--without vdt_fold3 uav_crossing street_dusk) ;;
  none) ;;
  *) echo "no fold '$fold': choose a, b, c or none" >&2 && exit 2 ;;
esac
roadseg train "${ROADSEG_DATA:?$usage}" --output "$folder/$variant-$fold.safetensors" "${common[@]}" "${flags[@]}"
