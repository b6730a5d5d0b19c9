import gc
import itertools
import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy
import pytest

import isovp

PACKAGE = Path(isovp.__file__).parents[1]
NORM = PACKAGE / "examples/norm.uc"
QUICKLY = {"prime": "p434", "level": "tlm"}

SHAPES = """
struct Point(x: fp2, tag: bytes[2])
routine turn(p: Point[2], k: scalar[12], n: uint, t: fp[3]) -> (
    q: Point[2], j: scalar[12], m: uint, r: fp) {
  print n
  q = [p[1], p[0]]
  j = k
  m = n + 1
  r = t[n]
}
"""
POINTS = [{"x": (1, 2), "tag": b"\x01\x02"}, {"x": (3, 4), "tag": b"ab"}]
CYCLE = []
CYCLE.append(CYCLE)


def children():
    return [
        pid
        for each in Path("/proc/self/task").glob("*/children")
        for pid in each.read_text().split()
    ]


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


@pytest.fixture(autouse=True)
def no_process_is_left():
    yield
    gc.collect()
    assert children() == []


@pytest.fixture
def write(tmp_path):
    def written(text, name="my program.uc"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return written


@pytest.mark.parametrize("level", ["tlm", "cycle", "rtl", "cosim"])
def test_a_program_survives_a_refused_input_and_a_failed_assertion(level):
    with isovp.load(NORM, prime="p434", level=level) as program:
        first = program.run("norm", z=(3, 4))
        with pytest.raises(isovp.InputError, match="takes a list of 2 integers"):
            program.run("norm", z=(1, 2, 3))
        with pytest.raises(isovp.CheckError, match="0 has no inverse") as failure:
            program.run("invert", z=(0, 0))
        assert failure.value.diagnostics == [
            isovp.Diagnostic(str(NORM), 7, 3, "the assertion fails: 0 has no inverse")
        ]
        again = program.run("norm", z=(-3, program.p + 4))
        assert (first.out, first.cycles) == ({"n": 25}, again.cycles)
        assert again.out == first.out
        assert again.ops["checked"] == 3
        assert len(children()) == 1
    alone = isovp.command("run", NORM, entry="norm", in_={"z": (3, 4)}, prime="p434")
    assert first.cycles == alone["cycles"]["total"]


def test_values_are_pythons_own(write):
    with isovp.load(write(SHAPES), design="mont", **QUICKLY) as program:
        assert program.entries["turn"].inputs["p[1].tag"] == "bytes[2]"
        result = program.run(p=POINTS, k=4095, n=numpy.int64(2), t=numpy.array([5, 6, 7]))
        assert result.out == {"q": POINTS[::-1], "j": 4095, "m": 3, "r": 7}
        assert [line.split(": ")[-1] for line in result.printed] == ["n = 2"]
        with pytest.raises(isovp.MachineError, match="index"):
            program.run(p=POINTS, k=1, n=3, t=[1, 2, 3])
        assert program.run(p=POINTS, k=1, n=0, t=[10**5000, 2, 3]).out["r"] == 10**5000 % program.p


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"t": [b"12", 2, 3]}, r"'t\[0\]' is fp, and takes no bytes"),
        ({"p": [{"x": (b"1", 2), "tag": b"ab"}] * 2}, "is fp2, and takes no bytes"),
        ({"p": [{"x": (1, 2), "tag": 0x1234}] * 2}, "takes bytes, not an int"),
        ({"p": [{"x": (1, 2), "tag": b"abc"}] * 2}, "was given 3 bytes"),
        ({"k": 4096}, r"from 0 to 2\^12 - 1"),
        ({"k": 1.0}, "is a float"),
        ({"k": "12"}, "is a str"),
        ({"t": {1, 2, 3}}, "is a set"),
        ({"t": [1, 2]}, r"'t\[2\]' .* is missing"),
        ({"kk": 1}, "no input at '/kk'"),
        ({"t": CYCLE}, "more than 256 levels"),
        ({"t": itertools.count()}, "more than 20000 values"),
        ({"k": 1 << (1 << 26)}, "16 MiB"),
    ],
)
def test_a_wrong_value_is_refused_by_name(write, change, cause):
    inputs = {"p": POINTS, "k": 1, "n": 0, "t": [1, 2, 3]} | change
    program = isovp.load(write(SHAPES), design="mont", **QUICKLY)
    with program, pytest.raises(isovp.InputError, match=cause):
        program.run("turn", **inputs)


@pytest.mark.parametrize(
    ("seed", "cause"),
    [
        (CYCLE, "more than 256 levels"),
        (itertools.count(), "more than 20000 values"),
        (bytes(1 << 16), "below 128 KiB"),
        ("0\0", "zero byte"),
        (b"", "0 bytes"),
        (memoryview(b"abc"), "3 bytes"),
        (1 << 20_004, "2501 bytes"),
    ],
    ids=itertools.count(),
)
def test_an_argument_that_cannot_serve_is_refused_by_its_cause(seed, cause):
    with pytest.raises(isovp.InputError, match=cause):
        isovp.command("keygen", seed=seed, **QUICKLY)


def test_a_reply_holds_only_the_first_printed_lines(write):
    chatty = write("routine f(n: uint) {\n repeat i in 0..n { print i }\n}")
    with isovp.load(chatty, design="mont", **QUICKLY) as program:
        printed = program.run(n=100_002).printed
        assert printed[-2].endswith("i = 99999")
        assert printed[-1].startswith("2 lines left out")
        assert len(program.run(n=1).printed) == 1


def test_a_reply_holds_only_16_mib_of_printed_lines(write):
    chatty = write("routine f(k: bytes[1000]) {\n repeat 9000 { print k }\n}")
    with isovp.load(chatty, **QUICKLY) as program:
        *kept, last = program.run(k=bytes(1000)).printed
        assert 15 << 20 < sum(map(len, kept)) <= 16 << 20
        assert last.startswith(f"{9000 - len(kept)} lines left out")


def test_options_reach_the_design(tmp_path):
    def cycles(**options):
        with isovp.load(NORM, entries=["norm"], **QUICKLY, **options) as program:
            with pytest.raises(isovp.InputError, match="invert"):
                program.run("invert", z=(1, 1))
            return program.run(z=(1, 1)).cycles

    assert cycles(set={"mul.latency": 24}) == cycles(trace=tmp_path / "run.log") + 8
    assert "mul" in (tmp_path / "run.log").read_text()
    with pytest.raises(isovp.MachineError, match="--max-cycles"):
        cycles(max_cycles=5)


def test_a_refused_file_raises_all_its_diagnostics(write):
    path = write("routine f(a: fp) -> (b: fp) {\n  b = a *\n  b = = a\n}\n")
    with pytest.raises(isovp.InputError) as refusal:
        isovp.load(path)
    assert [(d.file, d.line, d.column) for d in refusal.value.diagnostics] == [
        (str(path), 2, 10),
        (str(path), 3, 7),
    ]
    with pytest.raises(isovp.InputError, match=r"absent\.uc"):
        isovp.load("absent.uc")
    with pytest.raises(isovp.InputError, match="--colour"):
        isovp.load(NORM, colour="red")


def test_a_missing_program_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("ISOVP", str(tmp_path / "absent"))
    with pytest.raises(isovp.InputError, match=r"\$ISOVP is .*absent"):
        isovp.load(NORM)
    monkeypatch.delenv("ISOVP")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(isovp.InputError, match="not on PATH"):
        isovp.command("designs")


def test_a_process_that_dies_gives_an_error():
    with isovp.load(NORM, **QUICKLY) as program:
        os.kill(int(children()[0]), signal.SIGKILL)
        with pytest.raises(isovp.Error, match="signal 9"):
            program.run("norm", z=(1, 1))
        with pytest.raises(isovp.InputError, match="closed"):
            program.run("norm", z=(1, 1))


def test_ctrl_c_ends_a_long_run(write):
    endless = write("routine f(x: fp, n: uint) -> (r: fp) {\n r = x\n repeat n { r = r * r }\n}")
    with isovp.load(endless, design="mont", **QUICKLY) as program:
        threading.Timer(0.1, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            program.run(x=3, n=2**32 - 1)
        assert children() == []


@pytest.mark.parametrize("ending", ["", "os.kill(os.getpid(), 9)"])
def test_a_program_that_is_never_closed_ends_with_the_interpreter(ending):
    script = f"""import isovp, os
program = isovp.load({str(NORM)!r}, level="tlm")
print(open(f"/proc/self/task/{{os.getpid()}}/children").read(), flush=True)
{ending}"""
    pid = int(subprocess.run([sys.executable, "-c", script], capture_output=True).stdout)
    deadline = time.monotonic() + 60
    while not has_ended(pid):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_command_raises_its_status_with_its_report(write):
    with pytest.raises(isovp.CheckError) as failure:
        isovp.command("check", write(".entry f\n  read r1, r2\n", "bad.s"), prime="p434")
    assert failure.value.report["findings"]


def test_a_sweep_becomes_a_frame():
    sweep = isovp.command("sweep", NORM, entry="norm", vary=["mul.latency=16,24"], prime="p434")
    for points in (isovp.frame(sweep), isovp.frame(sweep["points"])):
        assert list(points["mul.latency"]) == [16, 24]
        assert list(points["cycles.total"].diff().dropna()) == [8]


def test_serve_answers_a_bad_request_and_goes_on():
    requests = [
        "[",
        "3",
        '{"entry": 1, "inputs": {}}',
        '{"entry": "norm", "inputs": {"z": [1, 2]}}',
    ]
    served = subprocess.run(
        [os.environ["ISOVP"], "serve", NORM, "--level", "tlm"],
        input="\r\n".join(requests).encode(),
        capture_output=True,
        check=True,
    )
    replies = [json.loads(line) for line in served.stdout.splitlines()[1:]]
    assert [reply.get("status") for reply in replies] == [2, 2, 2, None]
    assert replies[-1]["out"] == {"n": "0x5"}


def test_a_wheel_works_in_a_new_environment(tmp_path):
    outside = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(*words):
        return subprocess.run(
            words, cwd=tmp_path, env=outside, check=True, stdout=subprocess.PIPE
        ).stdout

    run(sys.executable, "-m", "pip", "wheel", "--no-index", "--no-build-isolation", PACKAGE)
    run(sys.executable, "-m", "venv", "--without-pip", "new")
    wheel = next(tmp_path.glob("isovp-*-py3-none-any.whl"))
    run(sys.executable, "-m", "pip", "--python", "new/bin/python", "install", "--no-index", wheel)
    script = f"import isovp; print(isovp.load({str(NORM)!r}).run('norm', z=(3, 4)).out)"
    assert run("new/bin/python", "-c", script) == b"{'n': 25}\n"
    assert list(tmp_path.glob("new/lib/*/site-packages/isovp/py.typed"))
    assert wheel.name.split("-")[1].encode() in run(os.environ["ISOVP"], "--version")
