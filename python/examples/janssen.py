"""Janssen's law: a silo's walls take the weight, so the force on its floor levels off as 1 - exp(-depth / λ)."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np

import ballstorm

G, WIDTH, WALL = 1800, 60, 10
# This many grains fill a silo about one width deep.
LAYER = 104


def floor_force(layers: float, silos: int) -> float:
    """The force on the floor, in weights of a layer. Silos side by side even out the chance."""
    pitch, floor, count = WIDTH + WALL, 66 * layers + 40, round(layers * LAYER)
    grains = {"radius": [2.5, 3.5], "mass": 1, "retention": 0.3, "friction": 0, "velocity": [[-30, 30], 300]}
    # The law assumes that the grains slip down the walls everywhere. As in a laboratory, a floor that sinks sees to it.
    piston = {"name": "piston", "box": [0, floor, silos * pitch, 10], "patrol": {"by": [0, 150], "speed": 15}}
    sim = ballstorm.Simulation(
        {
            "world": {"size": [silos * pitch - WALL, floor + 160], "spin": True, "contact_friction": 0.5},
            "obstacle": [piston, *({"box": [at * pitch - WALL, 0, WALL, floor + 160]} for at in range(1, silos))],
            "emitter": [
                {"position": [at * pitch + WIDTH / 2, 8], "width": 56, "rate": 300, "total": count, **grains}
                for at in range(silos)
            ],
        }
    )
    sim.advance(count // 5 + 90)
    # A force is the mean since the last call, so this one leaves out the filling.
    sim.stats()
    sim.advance(90)
    return float(sim.stats()["piston_fy"]) / (G * LAYER * silos)


def main(fills: Sequence[float] = (0.5, 1, 2, 3, 4, 6, 9, 12), silos: int = 8) -> tuple[float, float]:
    """Draws janssen.png. Returns λ in layers, and the fit's relative rms error."""
    layers, forces = np.array(fills), np.array([floor_force(fill, silos) for fill in fills])
    # The law has one constant, which is both the depth λ and the force at which it levels off.
    depths = np.linspace(0.1, 100, 10_000)[:, None]
    errors = np.sqrt(np.mean((forces / (depths * -np.expm1(-layers / depths)) - 1) ** 2, axis=1))
    depth, smooth = depths[errors.argmin(), 0], np.linspace(0, layers[-1], 200)

    figure, axes = plt.subplots(figsize=(6, 4), layout="constrained")
    axes.plot(smooth, depth * -np.expm1(-smooth / depth), label=f"theory: λ = {depth:.1f} layers")
    axes.plot(smooth, smooth, ":", color="gray", label="a liquid")
    axes.plot(layers, forces, "o", label="ballstorm")
    axes.set(xlabel="fill (layers, each about one width deep)", ylabel="force on the floor / a layer's weight")
    axes.set(title="A silo, μ = 0.5", xlim=0, ylim=(0, 1.6 * forces.max()))
    axes.legend()
    figure.savefig("janssen.png")
    return float(depth), float(errors.min())


if __name__ == "__main__":
    print("λ: {:.2f} layers; rms error of the fit: {:.1%}".format(*main()))
