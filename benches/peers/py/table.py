"""Prints the speed and quality of ballstorm and its peers on the same balls, as a Markdown table."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import workloads
from common import read_balls, write_balls
from drivers import HOME, SUBSTEPS, Arena, Run
from judge import judge
from workloads import Start

DEFAULT_CASES = [
    "flight:4000000",
    *(f"{workload}:{count}" for workload in ("gas", "pile", "fall") for count in (10_000, 100_000)),
    "gas:2000:600",
]
WARM_TICKS = 10
# Without a number of ticks, a case is timed for about this many ball-ticks, within these numbers of ticks.
TIMED_BALL_TICKS = 1_000_000
TIMED_TICKS = (4, 40)
# These are timed for a set number. A `fall` is the pile before it has settled, until its crash is over.
SET_TICKS = {"flight": 20, "fall": 90}
# A pile is settled by Box2D, and a larger one than this is that one repeated.
MAX_SETTLED = 100_000
SETTLING_TICKS = 300


def starting_state(folder: Path, workload: str, count: int) -> Start:
    if workload not in workloads.PILE_DEPTHS or workload == "fall":
        return workloads.make(workload, count)
    times = -(-count // MAX_SETTLED)
    start = workloads.make(workload, count // times)
    settled = HOME / f"settled-{workload}-{len(start.balls)}.csv"
    if not settled.exists():
        write_balls(settled, Arena(folder, workload, start).run("box2d", SETTLING_TICKS, 1).balls)
    start.balls = read_balls(settled)
    return start.repeated(times)


def fastest_runs(arena: Arena, peers: list[str], ticks: int, rounds: int) -> dict[str, Run]:
    """The peers take turns, so that all meet the same noise."""
    best: dict[str, Run] = {}
    for peer in peers * rounds:
        try:
            run = arena.run(peer, WARM_TICKS, ticks)
        except subprocess.CalledProcessError as error:
            print(f"{peer} failed:\n{error.stderr}", file=sys.stderr)
            continue
        if peer not in best or run.ms_per_tick < best[peer].ms_per_tick:
            best[peer] = run
    return best


def shown(value: float | None, form: str) -> str:
    return "" if value is None else format(value, form)


def print_case(case: str, chosen: list[str] | None, rounds: int) -> bool:
    """Returns whether every peer ran."""
    workload, count, *given_ticks = case.split(":")
    usual = SET_TICKS.get(workload, min(max(TIMED_BALL_TICKS // int(count), TIMED_TICKS[0]), TIMED_TICKS[1]))
    ticks = int(given_ticks[0]) if given_ticks else usual
    peers = ["ballstorm", *(peer for peer in SUBSTEPS[workload] if not chosen or peer in chosen)]
    with tempfile.TemporaryDirectory() as folder:
        start = starting_state(Path(folder), workload, int(count))
        runs = fastest_runs(Arena(Path(folder), workload, start), peers, ticks, rounds)
    for run in runs.values():
        quality = judge(start, run.balls, collides=workload != "flight")
        ratio = run.ms_per_tick / runs["ballstorm"].ms_per_tick if "ballstorm" in runs else None
        speed = [f"{run.ms_per_tick:.1f}", shown(ratio, ".2f"), f"{run.substeps:.3g}"]
        looks = [shown(quality.overlap, ".1%"), shown(quality.rms_speed, ".1f"), shown(quality.energy_ratio, ".1%")]
        print("|", " | ".join([f"{workload} {count} x {ticks}", run.name, *speed, *looks, str(quality.outside)]), "|")
    sys.stdout.flush()
    return len(runs) == len(peers)


def case_text(text: str) -> str:
    workload, *numbers = text.split(":")
    if workload not in SUBSTEPS or len(numbers) not in (1, 2) or min(map(int, numbers)) < 1:
        raise ValueError(text)
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    workload_names = ", ".join(SUBSTEPS)
    parser.add_argument("cases", nargs="*", type=case_text, help=f"WORKLOAD:BALLS[:TICKS], of {workload_names}")
    parser.add_argument("--peer", action="append", choices=sorted({*SUBSTEPS["pile"], *SUBSTEPS["flight"]}))
    parser.add_argument("--rounds", type=int, default=3, help="the fastest of this many runs counts")
    args = parser.parse_args()
    print("| balls x ticks | peer | ms a tick | over ours | substeps | overlap | rms px/s | energy | outside |")
    print("| --- | --- | --: | --: | --: | --: | --: | --: | --: |")
    outcomes = [print_case(case, args.peer, args.rounds) for case in args.cases or DEFAULT_CASES]
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
