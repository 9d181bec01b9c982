"""What `target.pilot` does to an arm."""

from headstart.core.errors import SettingError
from headstart.core.records import settings
from headstart.pipeline import Arm
from headstart.transfer.similarity.pilot import MAX_STEPS, Piloted


def with_pilot(arm: Arm, steps: int, *_: object) -> Arm:
    if steps > MAX_STEPS:
        raise SettingError("target.pilot", f"should be at most {MAX_STEPS:,}, not {steps}")
    return Piloted(**settings(arm), pilot_steps=steps)
