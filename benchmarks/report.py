"""Collect timings, and print or draw them."""

from pathlib import Path

import numpy as np

from benchmarks.yardsticks import PEERS

_RATIOS = [
    *((f"{peer}, 10,000", "turn, 10,000") for peer in PEERS),
    ("FTS5 query, 100,000", "turn, 100,000"),
    ("FTS5 query, 100,000", "keyword turn, 100,000"),
    ("turn, 1,000,000", "turn, 100,000"),
    *((f"{peer}, 10,000", "turn with digests and distillation, 10,000") for peer in PEERS),
    ("FTS5 query, 100,000", "turn with digests and distillation, 100,000"),
    ("turn just after an import, 100,000", "turn, 100,000"),
    ("turn while vectors follow, 100,000", "turn, 100,000"),
]
_PLOTTED = len(PEERS) + 3


class Timings:
    def __init__(self) -> None:
        #: The median and the 95th percentile, in milliseconds.
        self.milliseconds: dict[str, np.ndarray] = {}

    def add(self, name: str, seconds: list[float]) -> None:
        median, p95 = self.milliseconds[name] = np.percentile(seconds, [50, 95]) * 1000
        print(f"{name:50} p50 {median:7.1f} ms   p95 {p95:7.1f} ms", flush=True)

    def note(self, name: str, value: float, unit: str) -> None:
        print(f"{name:50} {value:11.1f} {unit}", flush=True)


def report(timings: Timings) -> None:
    measured = timings.milliseconds
    print("\nRatios")
    for slower, faster in _RATIOS:
        if slower in measured:
            median, p95 = measured[slower] / measured[faster]
            print(f"{slower + '  /  ' + faster:62} p50 {median:5.1f}x   p95 {p95:5.1f}x")


def plot(timings: Timings, path: Path) -> None:
    from matplotlib.figure import Figure

    shown = dict.fromkeys(name for pair in _RATIOS[:_PLOTTED] for name in pair)
    bars = sorted((p95, name) for name, (_, p95) in timings.milliseconds.items() if name in shown)
    figure = Figure(figsize=(7, 3), layout="constrained")
    axes = figure.subplots()
    labels = [f"Jiyi {name}" if "turn" in name else name for _, name in bars]
    colours = ["#2a7de1" if "turn" in name else "#9aa3ad" for _, name in bars]
    axes.bar_label(axes.barh(labels, [p95 for p95, _ in bars], color=colours), fmt=" %.1f")
    axes.invert_yaxis()
    axes.margins(x=0.12)
    axes.set_xlabel("milliseconds at p95 (peers: add plus search)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None})
