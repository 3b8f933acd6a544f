"""A disc rolls down a slope at 2/3 g sin θ, until tan θ passes three times the friction and it slides."""

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

import ballstorm

G, FRICTION, RADIUS = 600, 0.3, 20


def acceleration(degrees: float) -> float:
    """The disc's acceleration along the slope, as a share of g. Tilting gravity makes a slope of the floor."""
    slope = np.radians(degrees)
    gravity = [G * np.sin(slope), G * np.cos(slope)]
    sim = ballstorm.Simulation(
        {
            "world": {"size": [1000, 100], "gravity": gravity, "spin": True, "contact_friction": FRICTION},
            "ball": {"position": [50, 100 - RADIUS], "radius": RADIUS, "friction": 0},
        }
    )
    sim.advance(60)
    return float(sim.velocities[0, 0] / sim.time / G)


def theory(degrees: NDArray[np.float64]) -> NDArray[np.float64]:
    slope = np.radians(degrees)
    rolls = np.tan(slope) <= 3 * FRICTION
    return np.where(rolls, 2 / 3 * np.sin(slope), np.sin(slope) - FRICTION * np.cos(slope))


def main(step: float = 5) -> float:
    """Draws rolling_disc.png, and returns the largest relative error."""
    slopes, smooth = np.arange(5.0, 81, step), np.linspace(0, 85, 200)
    measured = np.array([acceleration(slope) for slope in slopes])

    figure, axes = plt.subplots(figsize=(6, 4), layout="constrained")
    axes.plot(smooth, theory(smooth), label="theory: it rolls, then slides")
    axes.plot(smooth, np.sin(np.radians(smooth)), ":", color="gray", label="without friction")
    axes.plot(slopes, measured, "o", label="ballstorm")
    axes.axvline(np.degrees(np.arctan(3 * FRICTION)), color="gray", linewidth=0.8, label="tan θ = 3μ")
    axes.set(xlabel="slope θ (degrees)", ylabel="acceleration / g", title=f"A disc on a slope, μ = {FRICTION}")
    axes.legend()
    figure.savefig("rolling_disc.png")
    return float(np.abs(measured / theory(slopes) - 1).max())


if __name__ == "__main__":
    print(f"largest error: {main():.4%}")
