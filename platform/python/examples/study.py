"""What a slower multiplier and a second lane do to a theta isogeny's step: study.py PLOT.png"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt

import isovp

STEP = Path(__file__).parents[3] / "firmware/microcode/examples/theta_step.uc"

sweep = isovp.command(
    "sweep",
    workload=STEP,
    design="mont",
    prime="sqisign1",
    vary={"issue.lanes": [1, 2], "mul.interval": [1, 2, 4]},
)
points = isovp.frame(sweep)
print(points[["issue.lanes", "mul.interval", "cycles.total", "area.dsp"]].to_string(index=False))

figure, axes = plt.subplots()
for lanes, rows in points.groupby("issue.lanes"):
    axes.plot(rows["area.dsp"], rows["cycles.total"], marker="o", label=f"issue.lanes = {lanes}")
axes.set(xlabel="DSP blocks", ylabel="cycles of one step")
axes.legend()
figure.savefig(sys.argv[1])
