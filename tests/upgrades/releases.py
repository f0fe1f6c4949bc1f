"""The earlier releases, as ci/test-upgrades builds them, and the inputs that their manuals use."""

import re
import shutil
import sys
from dataclasses import dataclass

from support.program import ROOT, run, tool

# This runs in a release's own tests/ folder, with its own program.
MAKE_INPUTS = """
import json, pathlib, sys
from support import fleets
from support.program import RECORDINGS, run

folder = pathlib.Path(sys.argv[1])
for name in "clover-22.3", "rusticl-22.3", "nvidia-h100":
    short = name.removeprefix("nvidia-").split("-")[0]
    run("convert", RECORDINGS / name / "clinfo.json", "-o", folder / f"{short}.json")
fleets.generate(folder / "yesterday", hosts=12, faults=0)
fleets.generate(folder / "reports", hosts=12, faults=3)
# Those two have one time. Here the first is a day earlier, so that a query can put them in order.
fleets.generate(folder / "earlier", hosts=12, faults=0)
for path in folder.glob("earlier/*/*"):
    path.write_text(path.read_text().replace("2026-12-01T", "2026-11-30T"))

if pathlib.Path(fleets.__file__).with_name("nights.py").exists():
    from support import nights

    nights.write_night(folder / "tonight", hosts=25, night=9)
    nights.write_nights(folder / "nights", hosts=25)
    report = run("convert", RECORDINGS / "pocl-3.1/clinfo.json").json
    report["drivers"].append({"library": "libamdocl64.so", "status": "no_platforms"})
    card = {"address": "0000:03:00.0", "vendor_id": 0x1002, "kernel_driver": "amdgpu"}
    report["cards"] = [{"properties": card, "nodes": {"/dev/kfd": "denied"}}]
    (folder / "no-access.json").write_text(json.dumps(report))
"""


@dataclass(frozen=True)
class Release:
    version: str

    def __str__(self):
        return self.version

    @property
    def folder(self):
        return ROOT / "build/releases" / self.version

    @property
    def pages(self):
        return [self.folder / "README.md", *sorted(self.folder.glob("docs/*.md"))]

    @property
    def commands(self):
        return re.findall(r"(?m)^  (\w+)  +[A-Z]", self.run("--help").out)

    @property
    def dumps(self):
        """Their paths within the inputs."""
        data = self.folder / "tests/data"
        patterns = "recordings/*/clinfo*", "cases/*", "amd-clinfo.txt"
        return sorted(str(p.relative_to(data)) for pattern in patterns for p in data.glob(pattern))

    def run(self, *arguments, **options):
        return run(*arguments, program=[self.folder / "clreport"], **options)

    def make_inputs(self, folder):
        shutil.copytree(self.folder / "tests/data", folder, dirs_exist_ok=True)
        env = {"CLREPORT_BUILD": str(self.folder), "PYTHONPATH": str(self.folder / "tests")}
        tool(sys.executable, "-c", MAKE_INPUTS, folder, env=env)
        return folder


def blocks(page, *languages):
    """The language and the text of each such block of code."""
    return re.findall(rf"(?ms)^```({'|'.join(languages)})\n(.*?)^```", page.read_text())


RELEASES = [
    Release(line.split()[0])
    for line in (ROOT / "tests/upgrades/releases.txt").read_text().splitlines()
]
