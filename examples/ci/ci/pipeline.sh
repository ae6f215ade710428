#!/usr/bin/env bash
# Usage: pipeline.sh plan | staging | production RELEASE
set -euo pipefail

app=web
inputs=(--filename deploy --namespace web --revision "$GITHUB_SHA")

case $1 in
plan)
  slipway plan "$app" "${inputs[@]}"
  ;;
staging)
  # Prints the release's number, or nothing if every cluster already runs these manifests.
  slipway release "$app" "${inputs[@]}" --wait-for staging --timeout 30m --output json |
    jq 'select(.phase != "Succeeded") | .release'
  ;;
production)
  slipway approve "$app" production --release "$2"
  slipway wait "$app" --release "$2" --timeout 2h
  ;;
*)
  echo "unknown job: $1" >&2
  exit 2
  ;;
esac
