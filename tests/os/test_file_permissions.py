"""Nobody gains or loses access to a file that an output replaces."""

import os
import pwd
import resource
import shutil
import stat
import struct
import subprocess
import tempfile
from pathlib import Path

import pytest
from support.program import PROGRAM, run

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as other users")

WRITER, STRANGER, GROUP = 61001, 61002, 61003
ACL = "system.posix_acl_access"


@pytest.fixture
def folder():
    """Other users cannot enter pytest's own folders, nor perhaps that of the program."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o777)
        shutil.copy(PROGRAM, name)
        yield Path(name)


def existing(folder, owner, group, mode, text="old"):
    path = folder / "out.txt"
    path.write_text(text)
    os.chown(path, owner, group)
    path.chmod(mode)
    return path


def replace(path, groups, code=0, **options):
    """Returns whether another file took the name, which is what makes it atomic."""
    before = path.stat().st_ino
    options |= {"user": WRITER, "group": WRITER, "extra_groups": groups, "code": code}
    run("explain", "-o", path, program=[path.parent / "clreport"], **options)
    assert sorted(os.listdir(path.parent)) == ["clreport", "out.txt"]
    assert (path.read_text() == run("explain").out) == (code == 0)
    return path.stat().st_ino != before


def access(path):
    status = path.stat()
    return status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)


def acl_with_reader(user):
    """What `setfacl -m u:USER:r` makes of mode 600."""
    entries = (0x01, 6, -1), (0x02, 4, user), (0x04, 0, -1), (0x10, 4, -1), (0x20, 0, -1)
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


def set_acl(path, name):
    try:
        os.setxattr(path, name, acl_with_reader(STRANGER))
    except OSError:
        pytest.skip("this file system has no access control lists")


def test_the_file_of_another_member_keeps_its_group(folder):
    owner = pwd.getpwnam("daemon")
    path = existing(folder, owner.pw_uid, owner.pw_gid, 0o660)
    assert replace(path, [owner.pw_gid])
    assert access(path) == (WRITER, owner.pw_gid, 0o660)
    as_owner = {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": []}
    subprocess.run(["test", "-r", path, "-a", "-w", path], check=True, **as_owner)


@pytest.mark.parametrize("text", ["old", "old" * 10**5], ids=["shorter", "longer"])
@pytest.mark.parametrize(
    "owner, mode, groups",
    [(STRANGER, 0o660, [GROUP]), (WRITER, 0o640, []), (STRANGER, 0o606, [])],
    ids=["owner outside the group", "writer outside the group", "both outside"],
)
def test_a_file_is_written_in_place_if_replacing_would_change_access(
    folder, owner, mode, groups, text
):
    path = existing(folder, owner, GROUP, mode, text)
    assert not replace(path, groups)
    assert access(path) == (owner, GROUP, mode)


def test_a_failed_write_leaves_such_a_file_whole(folder):
    path = existing(folder, STRANGER, GROUP, 0o660)
    replace(path, [GROUP], 2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9)))
    assert path.read_text() == "old"


def test_a_file_keeps_its_access_control_list(folder):
    path = existing(folder, WRITER, WRITER, 0o600)
    set_acl(path, ACL)
    assert replace(path, [])
    assert os.getxattr(path, ACL) == acl_with_reader(STRANGER)


def test_a_file_does_not_gain_the_list_of_its_folder(folder):
    path = existing(folder, WRITER, WRITER, 0o640)
    set_acl(folder, "system.posix_acl_default")
    assert replace(path, [])
    assert ACL not in os.listxattr(path) and access(path) == (WRITER, WRITER, 0o640)
