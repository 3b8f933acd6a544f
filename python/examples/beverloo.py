"""Beverloo's law: grains d wide leave an outlet D wide at a rate that goes as (D - k d)^1.5."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np

import ballstorm

G, GRAIN = 600, 6
# The outlet's edges take this many grains from its width.
K = 1.4


def rate(outlet: float, across: int, deep: int) -> float:
    """The balls a second that leave by a gap in a flat floor. All three lengths are in grains."""
    balls, width, floor = across * deep, across * GRAIN, 1.6 * deep * GRAIN
    ledge = (across - outlet) / 2 * GRAIN
    grains = {"radius": [0.42 * GRAIN, 0.58 * GRAIN], "retention": 0.2, "friction": 0}
    sim = ballstorm.Simulation(
        {
            "world": {"size": [width, floor + 60], "gravity": [0, G], "spin": True, "contact_friction": 0.6},
            "swarm": {"count": balls, "region": [0, 0, width, floor], **grains},
            "obstacle": [{"box": [x, floor, ledge, GRAIN]} for x in (0, width - ledge)],
            "sink": {"box": [0, floor + 30, width, 30], "name": "out"},
        }
    )
    # The flow is steady from when the grains have landed until the hopper runs low.
    sim.advance(round(60 * np.sqrt(2 * floor / G)))
    counts = [sim.stats()["out_count"]]
    while counts[-1] < 0.7 * balls:
        sim.advance(6)
        counts.append(sim.stats()["out_count"])
        if len(counts) > 10 and counts[-1] == counts[-10]:
            raise RuntimeError(f"the outlet of {outlet} grains has jammed")
    return float(np.polyfit(np.arange(len(counts)) / 10, counts, 1)[0])


def main(outlets: Sequence[float] = (10, 12, 14, 17, 20), across: int = 50, deep: int = 80) -> float:
    """Draws beverloo.png, and returns the exponent."""
    rates = np.array([rate(outlet, across, deep) for outlet in outlets])
    clear, smooth = np.array(outlets) - K, np.linspace(K, 1.1 * max(outlets), 200)
    exponent, scale = np.polyfit(np.log(clear), np.log(rates), 1)[0], np.mean(rates / clear**1.5)

    figure, axes = plt.subplots(figsize=(6, 4), layout="constrained")
    axes.plot(smooth, scale * (smooth - K) ** 1.5, label=f"theory: C (D − {K}d)$^{{1.5}}$")
    axes.plot(outlets, rates, "o", label=f"ballstorm: exponent {exponent:.2f}")
    axes.set(xlabel="outlet D / d", ylabel="balls a second", title="Flow from a hopper, μ = 0.6", xlim=0, ylim=0)
    axes.legend()
    figure.savefig("beverloo.png")
    return float(exponent)


if __name__ == "__main__":
    print(f"exponent: {main():.2f}")
