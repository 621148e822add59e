#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image that grades.
set -euo pipefail
apt-get update
apt-get install -y --no-install-recommends gcc libc6-dev perl util-linux
