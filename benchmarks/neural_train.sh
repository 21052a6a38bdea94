#!/usr/bin/env bash
# Train the shipped weights, or those that benchmarks/neural.py scores.
# VARIANT is one of the cases below, and FOLD names the sets that are held out.
set -euo pipefail

usage="usage: ROADSEG_DATA=DATA $0 FOLDER VARIANT FOLD"
folder=${1:?$usage} variant=${2:?$usage} fold=${3:?$usage}

shipped=(--epochs 13 --steps 50 --batch 12 --learning-rate 3e-3 --loss cross-entropy dice)
light=("${shipped[@]}" --batch 3 --tokens 192)
short=("${light[@]}" --epochs 2)
case $variant in
  shipped) flags=("${shipped[@]}") ;;
  light) flags=("${light[@]}") ;;
  short) flags=("${short[@]}") ;;
  untrained) flags=(--epochs 0) ;;
  cross-entropy | bootstrapped | dice) flags=("${short[@]}" --loss "$variant") ;;
  resnet-50) flags=("${short[@]}" --backbone microsoft/resnet-50) ;;
  plain) flags=("${short[@]}" --blocks plain) ;;
  *) echo "no variant '$variant'" >&2 && exit 2 ;;
esac
case $fold in
  a) flags+=(--without vdt_fold0 uav_rural street_day) ;;
  b) flags+=(--without vdt_fold1 uav_brick thermal_street) ;;
  c) flags+=(--without vdt_fold3 uav_crossing street_dusk) ;;
  none) ;;
  *) echo "no fold '$fold': choose a, b, c or none" >&2 && exit 2 ;;
esac
roadseg train "${ROADSEG_DATA:?$usage}" --output "$folder/$variant-$fold.safetensors" "${flags[@]}"
