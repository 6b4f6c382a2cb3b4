#!/usr/bin/env bash
# Train on simulated good cogwheels, then score three more good ones and two cracked ones.
set -euo pipefail

python record_wheels.py
ndtbench resonance train good --model wheel.npz --pfa 0.1
ndtbench resonance score new --model wheel.npz
