#!/usr/bin/python3
"""Fits the weights of the clues by which a bare mesh is read, and rewrites their table.

Usage: build/pinion_list_readings 200000 678 | scripts/fit_clue_weights.py && ./dev format

A reading's odds are exp(-cost). The fit makes the right readings as likely as it can. Each weight is its guess times a
factor, whose logarithm has a normal prior, since real models differ from generated ones in ways that these cannot show.
"""

import json
import re
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

TABLE = Path(__file__).parent.parent / "rig/common/anatomy/shape/clue_weights.cpp"
ROW = re.compile(r"\{Clue::(\w+), (-?[\d.]+)F, -?[\d.]+F\}")
PRIOR_SPREAD = 0.15
# These rest on how people model, or on what they say. Generated creatures have evenly fine skin and face any way.
UNTAUGHT = {"against_artist", "plain_head", "face_behind", "eyes_behind", "unusual_facing", "not_upright", "off_axis",
            "rare_plan"}
STEPS = 3000
STEP_SIZE = 0.002

Floats = NDArray[np.float64]


def read_creatures(lines: list[str]) -> tuple[Floats, Floats, Floats]:
    """The amounts by creature, reading and clue, and masks of the readings that there are and those that are right."""
    creatures = [json.loads(line)["readings"] for line in lines]
    creatures = [readings for readings in creatures if any(not reading["faults"] for reading in readings)]
    shape = len(creatures), max(map(len, creatures))
    amounts = np.zeros((*shape, len(creatures[0][0]["amounts"])))
    listed = np.zeros(shape)
    right = np.zeros(shape)
    for c, readings in enumerate(creatures):
        for r, reading in enumerate(readings):
            amounts[c, r] = reading["amounts"]
            listed[c, r] = 1
            right[c, r] = not reading["faults"]
    return amounts, listed, right


def likelihoods(costs: Floats, among: Floats) -> Floats:
    masked = np.where(among > 0, costs, np.inf)
    odds: Floats = np.exp(masked.min(axis=1, keepdims=True) - masked)
    totals: Floats = odds.sum(axis=1, keepdims=True)
    return odds / totals


def fit(guesses: Floats, taught: Floats, amounts: Floats, listed: Floats, right: Floats) -> Floats:
    logs = np.zeros(len(guesses))
    for _ in range(STEPS):
        weights = guesses * np.exp(logs)
        costs = amounts @ weights
        surprise = likelihoods(costs, right) - likelihoods(costs, listed)
        slopes = weights * np.einsum("cr,crk->k", surprise, amounts) + logs / PRIOR_SPREAD**2
        logs -= STEP_SIZE * taught * slopes
    fitted: Floats = guesses * np.exp(logs)
    return fitted


def main() -> None:
    source = TABLE.read_text()
    rows = ROW.findall(source)
    guesses = np.array([float(guess) for _, guess in rows])
    taught = np.array([float(name not in UNTAUGHT) for name, _ in rows])
    amounts, listed, right = read_creatures(sys.stdin.readlines())
    weights = fit(guesses, taught, amounts, listed, right)
    for title, tried in ("guessed", guesses), ("fitted", weights):
        best = likelihoods(amounts @ tried, listed).argmax(axis=1)
        print(f"{title}: the best reading is right for {right[range(len(best)), best].sum():.0f} of {len(best)}")
    by_name = {name: weight for (name, _), weight in zip(rows, weights)}
    TABLE.write_text(ROW.sub(lambda row: f"{{Clue::{row[1]}, {row[2]}F, {by_name[row[1]]:.2f}F}}", source))


if __name__ == "__main__":
    main()
