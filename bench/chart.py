"""Draws the chart of docs/performance.md.

carom bench --isa avx2 --json | python bench/chart.py FILE
"""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt

PEER = Path(__file__).parent / "baselines" / "dynamical_billiards.json"
OBSERVERS = ("", "boundary-map", "lyapunov", "escape")


def main() -> None:
    peer = json.loads(PEER.read_text())["rates"]
    millions = {
        (row["precision"], row["workload"]): row.get("collisions_per_second", 0) / 1e6
        for row in json.load(sys.stdin)
    }
    figure, panels = plt.subplots(
        1, 4, figsize=(10, 3.2), sharex=True, sharey=True, layout="constrained"
    )
    for panel, observer in zip(panels, OBSERVERS, strict=True):
        for precision, marker in (("f64", "o"), ("f32", "|")):
            rates = [millions[precision, f"{table} {observer}".strip()] for table in peer]
            panel.plot(rates, list(peer), marker, label=f"carom, {precision}")
        theirs = [rates.get(observer, float("nan")) for rates in peer.values()]
        panel.plot(theirs, list(peer), "x", color="grey", label="DynamicalBilliards.jl, f64")
        panel.set(title=observer or "plain", xscale="log")
        panel.grid(alpha=0.3)
    panels[0].invert_yaxis()
    figure.supxlabel("millions of collisions a second, on one core", fontsize="medium")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.savefig(sys.argv[1], dpi=90)


if __name__ == "__main__":
    main()
