"""ci/assets, in a tree where the slow builds are stand-ins."""

import hashlib
import shutil

import pytest
from support.program import ROOT, run
from support.reports import save

ARCHIVES = ["clreport-1.2.3-linux-x86_64.tar.gz", "clreport-1.2.3-windows-x86_64.zip"]
STAND_INS = {
    "package": "echo deb >build/clreport_1.2.3_amd64.deb; echo $PWD/build/clreport_1.2.3_amd64.deb",
    "portable": f"mkdir build/portable; cd build/portable; touch SHA256SUMS {' '.join(ARCHIVES)}",
}
COMMON = """
need_packages() { :; }
build() { mkdir -p "$root/build/$1"; echo "$2" >"$root/build/$1/clreport-1.2.3.tar.gz"; }
"""


@pytest.fixture
def assets(tmp_path):
    save(tmp_path, "AC_INIT([clreport], [1.2.3])\n", "configure.ac")
    save(tmp_path, (ROOT / "ci/common.sh").read_text() + COMMON, "ci/common.sh")
    for name, script in STAND_INS.items():
        save(tmp_path, f"#!/bin/sh\n{script}\n", f"ci/{name}").chmod(0o755)
    return {"program": [shutil.copy(ROOT / "ci/assets", tmp_path / "ci")], "cwd": tmp_path}


@pytest.mark.parametrize("tag", ["v1.2.4", "v1.2.3-rc1", "1.2.3", ""])
def test_a_tag_of_another_version_builds_nothing(tmp_path, assets, tag):
    assert "configure.ac has version 1.2.3" in run(tag, code=1, **assets).err
    assert not (tmp_path / "build").exists()


def test_one_list_has_the_checksum_of_every_asset_and_of_nothing_stale(tmp_path, assets):
    folder = save(tmp_path, "stale", "build/assets/clreport-1.2.2.tar.gz").parent
    run("v1.2.3", **assets)
    assert sorted((folder / "SHA256SUMS").read_text().splitlines()) == sorted(
        f"{hashlib.sha256((folder / name).read_bytes()).hexdigest()}  {name}"
        for name in [*ARCHIVES, "clreport-1.2.3.tar.gz", "clreport_1.2.3_amd64.deb"]
    )
