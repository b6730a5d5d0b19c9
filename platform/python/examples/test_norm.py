"""A pytest suite for norm.uc. Each test runs on the fast model and on the clocked one."""

import random
from pathlib import Path

import pytest

import isovp


@pytest.fixture(scope="module", params=["tlm", "cycle"])  # Add "cosim" for the RTL in lockstep.
def program(request):
    with isovp.load(Path(__file__).with_name("norm.uc"), prime="p434", level=request.param) as it:
        yield it


def test_norm_agrees_with_integers(program):
    draw = random.Random(1)
    for _ in range(100):
        re, im = draw.randrange(program.p), draw.randrange(program.p)
        assert program.run("norm", z=(re, im)).out["n"] == (re * re + im * im) % program.p


def test_the_inverse_of_i_is_minus_i(program):
    assert program.run("invert", z=(0, 1)).out["w"] == (0, program.p - 1)


def test_zero_is_refused(program):
    with pytest.raises(isovp.CheckError, match="0 has no inverse"):
        program.run("invert", z=(0, 0))


def test_norm_keeps_its_budget(program):
    assert program.run("norm", z=(3, 4)).cycles <= 30
