import pytest

from headstart.core.random import Random
from headstart.domains.hand_brake import HandBrake, HandBrake3D
from headstart.domains.mountain_car import MountainCar, MountainCar3D


@pytest.mark.parametrize(
    ("kind", "plain"), [(HandBrake, MountainCar), (HandBrake3D, MountainCar3D)]
)
def test_it_drives_like_the_plain_car_until_it_brakes(kind, plain):
    car, twin, rng = kind(power=0.002), plain(power=0.002), Random()
    state, other = car.blank_state(), twin.blank_state()
    car.reset(state, rng)
    twin.reset(other, rng)
    for action in list(range(len(twin.actions))) * 3:
        assert car.step(state, action, rng) == twin.step(other, action, rng)
        assert (state == other).all() and car.duration() == 1
    assert other.all()
    assert car.step(state, car.actions.index("brake"), rng) == (-5, False)
    assert car.duration() == 5
    for name, now, before in zip(car.names, state, other, strict=True):
        assert now == (0 if name.endswith("velocity") else before)


@pytest.mark.parametrize(("source", "twin"), [(HandBrake(), "brake"), (MountainCar(), "neutral")])
def test_the_brake_maps_to_a_brake_where_there_is_one(source, twin):
    table = HandBrake3D().hand_coded(source)["hand_coded"].table(HandBrake3D(), source)
    assert set(table["source"][table["target"] == "brake"]) == {twin}
    assert set(table["source"][table["target"] == "north"]) == {"right"}
