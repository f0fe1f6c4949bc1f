"""What drivers printed into a dump is kept, and what people wrote around it is not."""

import re

import pytest
from support.program import CASES, RECORDINGS, run, validated
from support.reports import save

FILES = ["clinfo.txt", "clinfo-raw.txt", "clinfo.json"]
NO_PLATFORMS = "Number of platforms                               0\n"
LLVM = [
    ": CommandLine Error: Option 'h' registered more than once!",
    "LLVM ERROR: inconsistency in registered CommandLine options",
]
MESSAGES = LLVM + [
    "WARNING: Small BAR detected for device 0000:03:00.0",
    "MESA-LOADER: failed to open iris: /usr/lib/dri/iris_dri.so: no such file",
    "beignet-opencl-icd: no supported GPU found, this is probably the wrong package",
    "DRM_IOCTL_I915_GEM_APERTURE failed: Invalid argument",
    "clinfo: symbol lookup error: /usr/lib/libx.so: undefined symbol: y",
]
PROSE = """Hello, since the update I get LLVM ERROR: something, and a small BAR warning.
It said CommandLine Error: Option 'h' registered more than once!
Note: MESA-LOADER is installed.
ann@box:~$ clinfo 2>&1 | grep -v WARNING:
"""


def dump(name):
    return (RECORDINGS / "pocl-3.1" / name).read_text()


def convert(text):
    return validated(run("convert", "-", stdin=text).json)


def lines(texts):
    return "".join(f"{text}\n" for text in texts)


def diagnosed(text, code):
    result = run("doctor", "-", "-f", "json", stdin=text, code=code).json
    return {finding["rule"]: finding for finding in result["findings"]}


@pytest.mark.parametrize("name", FILES)
def test_messages_are_kept_once_and_prose_is_not(name):
    report = convert(PROSE + lines(MESSAGES * 2) + dump(name) + "\n" + PROSE)
    assert report.pop("messages") == MESSAGES
    assert report == convert(dump(name))


@pytest.mark.parametrize("name", FILES)
def test_a_message_inside_the_dump_is_understood(name):
    text = dump(name)
    at = re.search(r'^.*(Max compute|\] +CL_DEVICE_MAX_COMP)|"CL_DEVICE_MAX_COMP', text, re.M)
    result = run("convert", "-", stdin=f"{text[:at.start()]}{MESSAGES[3]}\n{text[at.start():]}")
    assert result.json["messages"] == [MESSAGES[3]] and result.err == ""


def test_a_quoted_paste_loses_its_quoting():
    text = lines(f"> {line}" for line in [MESSAGES[2], NO_PLATFORMS.strip()])
    assert convert(text)["messages"] == [MESSAGES[2]]


def test_messages_are_bounded_and_leave_room_for_a_fatal_error():
    flood = [f"WARNING: {number:03} {'é' * 600}" for number in range(100)]
    messages = convert(lines(flood + LLVM) + NO_PLATFORMS)["messages"]
    assert messages[-3:] == LLVM + ["(38 more left out)"]
    assert messages[:-3] == [text.encode()[:511].decode() for text in flood[:62]]


def test_messages_change_nothing_that_is_stored(tmp_path):
    plain = save(tmp_path, dump(FILES[0]), "a/node.txt")
    noisy = save(tmp_path, lines(MESSAGES) + dump(FILES[0]), "b/node.txt")
    ids = [
        re.findall(r"'[0-9a-f]{16,32}'", run("export", "-f", "sql", path).out)
        for path in (plain, noisy)
    ]
    assert ids[0] and ids[0] == ids[1]
    findings = run("diff", plain, noisy, "-f", "json").json["findings"]
    assert [(f["severity"], f["rule"]) for f in findings] == [("warning", "drivers-clash")]


def test_a_small_bar_reaches_the_doctor():
    findings = diagnosed((CASES / "small-bar.txt").read_text(), code=1)
    assert "0000:03:00.0" in findings["bar-too-small"]["cause"]


@pytest.mark.parametrize("said", [LLVM, LLVM[:1], LLVM[1:], ["mesa" + LLVM[0]]])
def test_a_run_that_llvm_ended_reaches_the_doctor(said):
    text = lines(["$ clinfo", *said, "Aborted (core dumped)"])
    assert said[0] in diagnosed(text, code=1)["drivers-clash"]["cause"]
    assert convert(text)["incomplete"]


@pytest.mark.parametrize("text", [PROSE, "WARNING: low disk\n", lines(["hashcat (v6.2)", *LLVM])])
def test_other_text_is_still_refused(text):
    assert "neither a clreport report" in run("convert", "-", stdin=text, code=2).err
