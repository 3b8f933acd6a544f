"""Threads, signals and processes."""

import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from ballstorm import Error, Simulation


def checksum_of(seed):
    sim = Simulation("galton", balls=200, seed=seed)
    sim.advance(20)
    return sim.checksum


@pytest.fixture
def ctrl_c_raises():
    """A process that a shell starts in the background ignores Ctrl+C."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_another_thread_runs_during_advance_and_ctrl_c_stops_it(ctrl_c_raises):
    sim = Simulation("galton", balls=200)

    def interrupt():
        # If `advance` kept the GIL, this would never see a tick.
        while sim.tick == 0:
            pass
        signal.raise_signal(signal.SIGINT)

    thread = threading.Thread(target=interrupt)
    with pytest.raises(KeyboardInterrupt):
        thread.start()
        sim.advance(10**12)
    thread.join()

    steady = Simulation("galton", balls=200)
    steady.advance(sim.tick + 3)
    sim.advance(3)
    assert sim.checksum == steady.checksum


def test_a_sweep_on_threads_matches_one_in_turn():
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(checksum_of, range(6)))
    assert together == [checksum_of(seed) for seed in range(6)]
    assert len(set(together)) == 6


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_is_refused_where_it_would_hang():
    Simulation("classic")
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool, pytest.raises(Error, match="spawn"):
        pool.submit(checksum_of, 1).result()


def test_simulations_share_a_device_and_the_process_ends_cleanly():
    script = """
import os, ballstorm
threads = []
sims = []
for _ in range(5):
    sims.append(ballstorm.Simulation("classic"))
    sims[-1].advance(2)
    threads.append(len(os.listdir("/proc/self/task")))
print(len(set(threads)))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    # A driver starts threads for each device that is opened.
    assert (done.returncode, done.stdout) == (0, "1\n"), done.stderr
