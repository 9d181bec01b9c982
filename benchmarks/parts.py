"""Every option of every group, at its usual budgets and at ten times those.

    python benchmarks/parts.py [GROUP | GROUP=OPTION ...]

Each row is one replicate, beside its scratch baseline, on one thread and at settings that nobody
tuned. The command is timed whole: start-up, compiling whatever earlier rows have not, the store,
analysis, figures and MLflow. `headstart.run` is timed after it, without figures or MLflow.
Times are CPU seconds. The last columns show whether a step gets dearer as a run gets longer.
"""

import contextlib
import io
import os
import resource
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

CACHE = TemporaryDirectory()
os.environ["NUMBA_CACHE_DIR"] = CACHE.name

import headstart  # noqa: E402
from headstart.config.arms import checked_arm  # noqa: E402
from headstart.config.composer import Composer  # noqa: E402
from headstart.learners.td import TD  # noqa: E402

# An option is timed in the first of these runs that takes it.
RUNS = (
    {"domain": "mountain_car_3d"},
    {"domain": "stock_trading"},
    {"domain": "mountain_car", "learner": "fitted_rmax"},
    {"domain": "job_scheduling"},
    {"domain": "keepaway_4v3"},
)
composer = Composer()


def planned(group, option):
    for run in [{}] if group == "domain" else RUNS:
        alone = {"transfer_method": "none"} if group in ("learner", "approximator") else {}
        with contextlib.suppress(headstart.HeadstartError):
            arm = checked_arm(composer, run | alone | {group: option})
            if group not in arm.unused or option == "none":
                return arm
    return None


def words(arm, scale):
    settings = arm.overrides | {"seed": 77, "replicates": 1, "threads": 1, "placebo": False}
    if isinstance(arm.built.arm.learner, TD):
        settings["learner.epsilon"] = 0.07
    for side in ("source", "target"):
        unit = f"{side}.steps" if arm.values[f"{side}.steps"] else f"{side}.episodes"
        settings[unit] = scale * arm.values[unit]
    return [f"{key}={value}" for key, value in settings.items()]


def command_line(arguments, folder):
    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start, command = spent(), [sys.executable, "-m", "headstart", *arguments]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return spent() - start


def python(arguments):
    """The seconds, and the environment steps that they bought."""
    quiet = contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO())
    with TemporaryDirectory() as folder, quiet[0], quiet[1]:
        start = time.process_time()
        results = headstart.run(
            [*arguments, f"output_dir={folder}", "figures=false", "tracking=false"]
        )
        seconds = time.process_time() - start
    return seconds, results.replicates[["steps", "source_time", "exploration_time"]].sum().sum()


def main(wanted):
    print(f"{'':<42}{'command':>16}{'headstart.run':>18}{'µs a step':>18}")
    print(f"{'':<42}" + f"{'1×':>8}{'10×':>8}  " * 3)
    for group in sorted(set(composer.groups) - {"study"}):
        for option in composer.options(group):
            name = f"{group}={option}"
            if wanted and not {group, name} & wanted:
                continue
            if (arm := planned(group, option)) is None:
                print(f"{name:<42}needs settings of yours")
                continue
            sizes = [words(arm, scale) for scale in (1, 10)]
            with TemporaryDirectory() as folder:
                commands = [command_line(each, folder) for each in sizes]
            runs = [python(each) for each in sizes]
            pairs = commands, [t for t, _ in runs], [1e6 * t / steps for t, steps in runs]
            print(f"{name:<42}" + "".join(f"{a:8.2f}{b:8.2f}  " for a, b in pairs), flush=True)


if __name__ == "__main__":
    main(set(sys.argv[1:]))
