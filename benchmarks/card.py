"""All that a first GPU should show, in under ten minutes: its tests, and then its figures."""

import argparse
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).parent
TESTS = ["-m", "pytest", "-q", "-x", str(HERE.parent / "tests/scale/test_gpu.py"), "-k", "card and not host"]
FIGURES = [str(HERE / "scale.py"), "--parts"]
STEPS = [
    ("Tests", 200, TESTS),
    ("15-puzzles", 90, [*FIGURES, "fifteen", "--count", "4"]),
    ("Cubes", 150, [*FIGURES, "cubes", "--count", "10"]),
    ("24-puzzles", 140, [*FIGURES, "twenty-four", "--count", "4"]),
]
"""Each with the most seconds that it may take. Those that it leaves go to the next."""

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memory", default="12GB", help="for the tables, which must fit on the card too")
    memory = parser.parse_args().memory
    # Without a card the tests would be skipped, and seem to pass.
    if subprocess.run([sys.executable, "-m", "fewest", "solve", "1 2/0 3", "--device", "gpu"]).returncode:
        sys.exit("The card cannot solve a board, so nothing else is tried.")
    deadline, failed = time.monotonic(), []
    for name, seconds, arguments in STEPS:
        deadline += seconds
        print(f"\n## {name}", flush=True)
        command = [sys.executable, "-u", *arguments, *([] if arguments is TESTS else ["--memory", memory])]
        try:
            subprocess.run(command, timeout=deadline - time.monotonic(), check=True)
        except subprocess.SubprocessError as error:
            failed.append(f"{name}: {error}")
    sys.exit("\n".join(failed) or None)
