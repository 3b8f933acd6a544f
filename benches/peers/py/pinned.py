"""Runs a command with its worker threads dealt out over the cores, one core each.

Linux often leaves all of a software driver's workers on one core for seconds, which halves their speed at random.
"""

import os
import subprocess
import sys
from contextlib import suppress

# How often to look for new threads, in seconds.
PERIOD = 0.05


def main() -> int:
    cores = sorted(os.sched_getaffinity(0))
    with subprocess.Popen(sys.argv[1:]) as process:
        placed = {process.pid}
        while True:
            # A driver starts its workers one after another, so their ids are consecutive. Any may end at any time.
            with suppress(OSError):
                for thread in {int(name) for name in os.listdir(f"/proc/{process.pid}/task")} - placed:
                    placed.add(thread)
                    os.sched_setaffinity(thread, [cores[thread % len(cores)]])
            with suppress(subprocess.TimeoutExpired):
                return process.wait(PERIOD)


if __name__ == "__main__":
    sys.exit(main())
