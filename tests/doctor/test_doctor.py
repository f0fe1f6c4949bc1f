"""Why a device is missing: each cause, and each oddity of a healthy machine."""

import ctypes
import os
import shutil

import pytest
from support import cards, machines, mock
from support.hosts import host, listing_only
from support.program import CASES, DRIVERS, RECORDINGS, run, validated
from support.reports import save

NAME, VENDOR_ID, PLATFORM_NAME, PCI = 0x102B, 0x1001, 0x0902, 0x410F
RUNTIMES = {
    "nvidia": ("libnvidia-opencl.so.1", b"NVIDIA CUDA\0", 0x10DE),
    "amd": ("libamdocl64.so", b"AMD Accelerated Parallel Processing\0", 0x1002),
    "intel": ("libigdrcl.so", b"Intel(R) OpenCL Graphics\0", 0x8086),
    "rusticl": ("libRusticlOpenCL.so.1", b"rusticl\0", 0x1002),
}
NOTHING = "clGetPlatformIDs none"


def give_up_root():
    """Root's programs then get no capabilities, so permissions hold as for anyone."""
    if os.getuid() == 0:
        set_securebits, no_root = 28, 1
        assert ctypes.CDLL(None).prctl(set_securebits, no_root, 0, 0, 0) == 0


class Machine:
    """A captured tree, and a folder of drivers that starts with a working CPU device."""

    def __init__(self, folder, name="nvidia-h200"):
        self.folder, self.vendors = folder, folder / "vendors"
        self.root = machines.unpack(name, folder)
        self.bus = self.root / "sys/bus/pci/devices"
        self.card = next(d for d in self.bus.iterdir() if "0x03" in (d / "class").read_text())
        self.address = self.card.name
        self.vendors.mkdir()
        self.env = mock.install(self.vendors, "cpu", device={0x1000: mock.u64(2)})

    def bind(self, module):
        (self.card / "driver").unlink()
        if module:
            (self.root / "sys/bus/pci/drivers" / module).mkdir(parents=True, exist_ok=True)
            (self.card / "driver").symlink_to(f"../../../bus/pci/drivers/{module}")

    def become(self, vendor, device, module):
        """Stands in for the captures that the project cannot keep."""
        (self.card / "vendor").write_text(f"{vendor:#06x}\n")
        (self.card / "device").write_text(f"{device:#06x}\n")
        self.bind(module)
        (self.card / "drm/renderD128").mkdir(parents=True, exist_ok=True)
        (self.root / "dev/dri").mkdir(exist_ok=True)
        for node in ("dri/renderD128", "kfd"):
            (self.root / "dev" / node).touch()
        for node in (self.root / "dev").glob("nvidia*"):
            node.unlink()
        shutil.rmtree(self.root / "sys/module")
        return self

    def set_bar(self, size):
        (self.card / "resource").write_text(f"0x{size:016x} 0x{2 * size - 1:016x} 0x14220c\n")

    def add_card(self, address):
        copy = self.card.resolve().with_name(address)
        shutil.copytree(self.card.resolve(), copy, symlinks=True)
        (self.bus / address).symlink_to(os.path.relpath(copy, self.bus))
        return copy

    def install(self, runtime, *faults, count=1, release=None):
        library, platform, vendor = RUNTIMES[runtime]
        domain, bus, rest = self.address.split(":")
        place = mock.u32(*(int(part, 16) for part in (domain, bus, *rest.split("."))))
        answers = {VENDOR_ID: mock.u32(vendor), PCI: place, NAME: b"Some GPU\0"}
        mock.install(
            self.vendors,
            runtime,
            *faults,
            count=count,
            device=answers,
            platform={PLATFORM_NAME: platform},
        )
        real = self.vendors / (library.replace(".so.1", f".so.{release}") if release else library)
        (self.vendors / f"lib{runtime}.so").rename(real)
        if release:
            (self.vendors / library).symlink_to(real.name)
        for name in {library, real.name}:
            shutil.copy(self.vendors / f"lib{runtime}.so.conf", self.vendors / f"{name}.conf")
        (self.vendors / f"{runtime}.icd").write_text(f"{self.vendors / library}\n")

    def run(self, *arguments, code=0, **variables):
        return run(
            *arguments,
            "--sysroot",
            self.root,
            env=self.env | variables,
            code=code,
            preexec_fn=give_up_root,
        )

    def doctor(self, *options, code, **variables):
        result = self.run("doctor", "-f", "json", *options, code=code, **variables)
        return validated(result.json, "doctor")["findings"]

    def diagnosis(self, severity, **variables):
        """All that is said of the one card that is not offered."""
        findings = self.doctor(code=int(severity == "fault"), **variables)
        [finding] = [f for f in findings if f["rule"] == "card-not-offered"]
        assert finding["severity"] == severity, finding
        return f"{finding['message']}: {finding['cause']}. {finding['remedy']}"


@pytest.fixture
def nvidia(tmp_path):
    return Machine(tmp_path)


@pytest.fixture(params=["made-up", "amd-rx6600", "amd-vega56"])
def amd(request, tmp_path):
    if request.param == "made-up":
        return Machine(tmp_path).become(0x1002, 0x73FF, "amdgpu")
    return Machine(tmp_path, request.param)


@pytest.fixture(params=["made-up", "intel-b580", "intel-a380-i915"])
def arc(request, tmp_path):
    if request.param == "made-up":
        return Machine(tmp_path).become(0x8086, 0xE20B, "xe")
    return Machine(tmp_path, request.param)


def rules(findings):
    return [(f["severity"], f["rule"]) for f in findings if f["rule"] != "spec-violated"]


@pytest.mark.parametrize("node", ["kfd", "dri/renderD*"])
def test_a_node_that_cannot_be_opened(amd, node):
    amd.install("amd", count=0)
    [path] = (amd.root / "dev").glob(node)
    path.chmod(0)
    assert amd.diagnosis("fault").startswith(
        f"the card at {amd.address} (AMD, amdgpu) is not available to OpenCL: "
        f"/{path.relative_to(amd.root)} cannot be opened. Add this user to the group render"
    )


def test_a_missing_kfd_matters_only_to_amds_own_driver(amd):
    (amd.root / "dev/kfd").unlink()
    amd.install("rusticl", count=0)
    assert "set RUSTICL_ENABLE=radeonsi" in amd.diagnosis("warning")
    assert "it is 'iris'" in amd.diagnosis("warning", RUSTICL_ENABLE="iris")
    assert ": not known." in amd.diagnosis("fault", RUSTICL_ENABLE="radeonsi")
    amd.install("amd", count=0)
    assert "/dev/kfd is missing" in amd.diagnosis("fault")


def test_a_card_that_another_driver_offers_is_only_a_warning(amd):
    (amd.root / "dev/kfd").chmod(0)
    amd.install("rusticl")
    amd.install("amd", count=0)
    findings = amd.doctor(code=0)
    assert rules(findings) == [("warning", "platform-empty")]
    assert "/dev/kfd cannot be opened" in [f["cause"] for f in findings]


def test_nvidia_uvm_is_missing(nvidia):
    nvidia.install("nvidia", NOTHING)
    (nvidia.root / "dev/nvidia-uvm").unlink()
    said = nvidia.diagnosis("fault")
    assert "/dev/nvidia-uvm is missing" in said and "nvidia_uvm" in said


def test_module_and_library_differ(nvidia):
    nvidia.install("nvidia", NOTHING, release="590.44.01")
    module = (nvidia.root / "sys/module/nvidia/version").read_text().strip()
    said = nvidia.diagnosis("fault")
    assert f"nvidia is {module}, " in said and "is 590.44.01. Restart" in said


def test_an_unknown_cause_is_not_guessed(nvidia):
    module = (nvidia.root / "sys/module/nvidia/version").read_text().strip()
    nvidia.install("nvidia", NOTHING, release=module)
    assert "is not available to OpenCL: not known. " in nvidia.diagnosis("fault")
    assert "is not available to OpenCL: not known. " in nvidia.diagnosis(
        "fault", CUDA_VISIBLE_DEVICES="0"
    )


def test_a_library_that_is_not_registered(nvidia):
    nvidia.install("nvidia")
    (nvidia.vendors / "nvidia.icd").unlink()
    (nvidia.root / "dev/nvidia-uvm").unlink()  # it comes with the driver's first run
    said = nvidia.diagnosis("fault", LD_LIBRARY_PATH=str(nvidia.vendors))
    assert "libnvidia-opencl.so.1 is installed" in said and "nothing registers it" in said


@pytest.mark.parametrize(
    "module, cause",
    [(None, "no kernel driver is bound"), ("nouveau", "its kernel driver is nouveau")],
)
def test_no_kernel_driver_or_the_wrong_one(nvidia, module, cause):
    nvidia.bind(module)
    assert cause in nvidia.diagnosis("warning")
    nvidia.install("nvidia", NOTHING)
    assert cause in nvidia.diagnosis("fault")


def test_a_small_bar(arc):
    arc.set_bar(256 << 20)
    arc.install("intel", NOTHING)
    assert "BAR is only 256 MiB. Turn on Resizable BAR" in arc.diagnosis("fault")
    arc.install("intel")
    assert rules(arc.doctor(code=0)) == [("warning", "bar-too-small")]
    arc.set_bar(16 << 30)
    assert rules(arc.doctor(code=0)) == []


def test_a_small_bar_in_a_dump():
    result = run("doctor", CASES / "small-bar.txt", code=1).out
    assert "Small BAR detected for device 0000:03:00.0" in result and "Resizable BAR" in result


def test_a_stale_icd_file_gets_no_advice_about_modules(nvidia):
    (nvidia.vendors / "nvidia.icd").write_text("libnvidia-opencl.so.9\n")
    result = nvidia.run("doctor", code=1).out
    assert "nvidia.icd names a library that is not there" in result
    assert "module" not in result + nvidia.run().err


@pytest.mark.parametrize(
    "detail",
    [
        "libLLVM-15.so.1: cannot open shared object file: No such file or directory",
        "Error loading shared library libLLVM-15.so.1: No such file or directory (needed by x)",
    ],
)
def test_a_missing_dependency(tmp_path, detail):
    report = run(env=mock.install(tmp_path)).json
    report["drivers"].append({"library": "libx.so", "status": "load_failed", "detail": detail})
    assert "it needs libLLVM-15.so.1," in run("doctor", save(tmp_path, report), code=1).out
    report["drivers"][-1]["detail"] = "libx.so: wrong ELF class: ELFCLASS32"
    assert "another word size" in run("doctor", save(tmp_path, report), code=0).out


def test_a_container_without_the_compute_capability(nvidia):
    said = nvidia.diagnosis("warning", NVIDIA_DRIVER_CAPABILITIES="utility")
    assert "NVIDIA_DRIVER_CAPABILITIES is 'utility'" in said


@pytest.mark.parametrize("value", ["", "-1", "NoDevFiles", "3"])
def test_a_variable_that_hides_every_card(nvidia, value):
    nvidia.install("nvidia", NOTHING)
    assert "CUDA_VISIBLE_DEVICES is" in nvidia.diagnosis("warning", CUDA_VISIBLE_DEVICES=value)
    (nvidia.vendors / "cpu.icd").unlink()
    assert rules(nvidia.doctor(code=1, CUDA_VISIBLE_DEVICES=value)) == [
        ("fault", "no-usable-device"),
        ("warning", "card-not-offered"),
    ]


def test_a_variable_is_named_where_the_bus_shows_no_card(nvidia):
    nvidia.card.unlink()
    nvidia.install("nvidia", NOTHING)
    assert rules(nvidia.doctor(code=0)) == [("info", "platform-empty")]
    assert "CUDA_VISIBLE_DEVICES is empty" in nvidia.run("doctor", CUDA_VISIBLE_DEVICES="").out


def test_a_scheduler_gives_one_card_of_two(nvidia):
    nvidia.add_card("0000:00:07.0")
    nvidia.install("nvidia")
    said = nvidia.diagnosis("warning", CUDA_VISIBLE_DEVICES="0")
    assert said.startswith("the card at 0000:00:07.0") and "CUDA_VISIBLE_DEVICES is '0'" in said


def test_a_control_group_hides_a_card(nvidia):
    nvidia.install("nvidia", NOTHING)
    report = nvidia.run().json
    report["cards"][0]["nodes"]["/dev/nvidia0"] = "forbidden"
    result = run("doctor", save(nvidia.folder, report)).out
    assert "a control group keeps this process from /dev/nvidia0" in result


def test_a_container_that_was_not_given_the_card(nvidia):
    nvidia.install("nvidia", NOTHING)
    for node in (nvidia.root / "dev").iterdir():
        node.unlink()
    assert "/dev/nvidia0 is missing" in nvidia.diagnosis("warning")


def test_a_card_that_a_guest_has(nvidia):
    nvidia.install("nvidia", NOTHING)
    nvidia.bind("vfio-pci")
    assert "vfio-pci" in nvidia.diagnosis("info")


def test_an_excluded_card(nvidia):
    nvidia.install("nvidia", NOTHING)
    [information] = nvidia.root.glob("proc/driver/nvidia/gpus/*/information")
    information.write_text("Device Minor: \t 0\nGPU Excluded:\t Yes\n")
    assert "NVreg_ExcludedGpus" in nvidia.diagnosis("warning")


@pytest.mark.parametrize("name", ["made-up", "intel-cometlake"])
def test_an_integrated_gpu_without_a_driver(tmp_path, name):
    made_up = name == "made-up"
    machine = (
        Machine(tmp_path).become(0x8086, 0x9BC4, "i915") if made_up else Machine(tmp_path, name)
    )
    # This machine's own Intel library, if it has one, is no part of that one.
    report = machine.run().json
    report["host"].pop("libraries", None)
    findings = run("doctor", save(tmp_path, report), "-f", "json", "--fail-on", "warning").json
    assert rules(findings["findings"]) == [("info", "card-not-offered")]
    machine.install("intel", NOTHING)
    assert "not known" in machine.diagnosis("warning")


@pytest.mark.parametrize("vendor", "1a03 102b 1013 1af4 1234 15ad 1414".split())
def test_a_management_chip_is_no_card(nvidia, vendor):
    (nvidia.add_card("0000:00:07.0") / "vendor").write_text(f"0x{vendor}\n")
    nvidia.install("nvidia")
    assert rules(nvidia.doctor(code=0)) == []


@pytest.mark.parametrize(
    "name",
    """nvidia-h200 nvidia-rtx4080 amd-rx5500xt amd-rx6600 amd-rx6900xt amd-vega56 intel-a380-i915
    intel-b580 intel-cometlake""".split(),
)
def test_a_healthy_machine(tmp_path, name):
    machine = Machine(tmp_path, name)
    machine.install(name.split("-")[0])
    assert rules(machine.doctor(code=0)) == []


def test_a_slow_narrow_link_a_placeholder_and_a_sleeping_card_are_healthy(amd):
    amd.install("amd")
    (amd.card / "power").mkdir(exist_ok=True)
    for file, text in {
        "current_link_speed": "2.5 GT/s PCIe\n",
        "current_link_width": "1\n\0\0\0",
        "vbios_version": "xxx-xxx-xxx\n",
        "power/runtime_status": "suspended\n",
    }.items():
        (amd.card / file).write_text(text)
        assert rules(amd.doctor(code=0)) == []


def test_one_card_may_be_several_devices_or_not_on_the_bus(nvidia):
    nvidia.install("nvidia", count=3)
    assert rules(nvidia.doctor(code=0)) == []
    shutil.rmtree(nvidia.bus)
    assert rules(nvidia.doctor(code=0)) == []
    assert "Not looked at, as the report does not say which cards" in nvidia.run("doctor").out


@pytest.mark.parametrize(
    "fault, rule, words",
    [
        ("clGetDeviceIDs crash", "driver-failed", "SIGSEGV"),
        ("clBuildProgram error", "probe-failed", 'the compiler says "error: mock compiler'),
        ("clBuildProgram crash", "probe-failed", "SIGSEGV"),
    ],
)
def test_a_failed_driver_or_probe(nvidia, fault, rule, words):
    nvidia.card.unlink()
    mock.install(nvidia.vendors, "bad", fault)
    findings = nvidia.doctor(code=1)
    assert rules(findings) == [("fault", rule)]
    assert words in findings[0]["message"] + findings[0]["cause"]


def test_drivers_that_clash(tmp_path):
    mock.install(tmp_path, "first")
    run("doctor", "--fail-on", "warning", env=mock.install(tmp_path, "second"))
    mock.install(tmp_path, "second", "clGetPlatformIDs clash")
    result = run(
        "doctor", env=mock.install(tmp_path, "first", "clGetPlatformIDs clash"), code=1
    ).out
    assert "libfirst.so" in result and "libsecond.so" in result and "built on LLVM" in result


def test_a_kernel_that_fails_only_beside_another_driver(tmp_path):
    mock.install(tmp_path, "first")
    env = mock.install(tmp_path, "second", "clBuildProgram +error")
    findings = run("doctor", "-f", "json", env=env).json["findings"]
    assert rules(findings) == [("warning", "drivers-clash")]


def test_an_npu_is_not_intels_gpu(arc):
    npu = arc.add_card("0000:00:0b.0")
    (npu / "class").write_text("0x120000\n")
    (npu / "driver").unlink()
    arc.install("intel")
    assert rules(arc.doctor(code=0)) == [("info", "card-not-offered")]


def test_a_duplicated_platform(tmp_path):
    env = mock.install(tmp_path)
    shutil.copy(tmp_path / "mock.icd", tmp_path / "twice.icd")
    assert f"Remove {tmp_path}/twice.icd" in run("doctor", env=env).out
    run("doctor", "--fail-on", "warning", env=env, code=1)


def test_no_driver_at_all(nvidia):
    (nvidia.vendors / "cpu.icd").unlink()
    result = nvidia.run("doctor", "--fail-on", "fault", code=1).out
    assert "no OpenCL driver is registered" in result and "nvidia-opencl-icd" in result


@pytest.mark.slow
def test_real_drivers_are_healthy():
    result = validated(run("doctor", "-f", "json", env=DRIVERS["pocl"]).json, "doctor")
    assert result["usable_devices"] == 1 and "not-probed" not in str(result["gaps"])


def test_a_dump_says_what_it_lacks(tmp_path):
    dump = RECORDINGS / "nvidia-h100/clinfo.txt"
    gaps = [gap["kind"] for gap in run("doctor", dump, "-f", "json").json["gaps"]]
    assert gaps == ["cards-unknown", "drivers-unknown", "not-probed"]
    cut = "".join(dump.read_text().splitlines(keepends=True)[:12])
    assert "no usable" not in run("doctor", "-", stdin=cut, code=3).out


def test_a_policy_accepts_a_finding(nvidia):
    nvidia.install("nvidia", NOTHING)
    policy = nvidia.folder / "policy.yaml"
    policy.write_text(f'accept: [{{rule: card-not-offered, item: "{nvidia.address}", reason: r}}]')
    assert nvidia.doctor("--policy", policy, code=0)[-1]["accepted"] == {"reason": "r"}
    policy.write_text("accept: [{rule: card-not-offered, reason: r, expires: 2020-01-01}]")
    assert "2020-01-01" in nvidia.doctor("--policy", policy, code=1)[0]["beyond_acceptance"]


def test_other_commands_give_the_diagnosis(nvidia):
    nvidia.install("nvidia", NOTHING)
    (nvidia.root / "dev/nvidiactl").chmod(0)
    cause = "/dev/nvidiactl cannot be opened"
    assert cause in nvidia.run().err
    assert cause in nvidia.run("show").out
    assert cause in nvidia.run("check").out
    assert cause in nvidia.run("check", "--require", "type=gpu", code=1).out


def test_a_hidden_card_is_told_only_where_it_is_missed(nvidia):
    nvidia.install("nvidia", NOTHING)
    hidden = {"CUDA_VISIBLE_DEVICES": ""}
    assert nvidia.run(**hidden).err == ""
    assert "CUDA_VISIBLE" not in nvidia.run("check", **hidden).out
    assert "CUDA_VISIBLE" in nvidia.run("check", "--require", "type=gpu", code=1, **hidden).out


def test_requirements_on_the_card(nvidia):
    nvidia.install("nvidia")
    nvidia.run("check", "--require", "card.bar_size>=64GiB", "--require", "card.vendor_id=0x10de")
    unmet = nvidia.run(
        "check", "--require", "type=gpu", "--require", "card.kernel_driver=xe", code=1
    )
    assert "card.kernel_driver=xe: wanted" in unmet.out
    unknown = run(
        "check", RECORDINGS / "nvidia-h100/clinfo.txt", "--require", "card.link_width>=8", code=1
    )
    assert "unknown (no card on the PCI bus" in unknown.out
    assert "card.link_width" in run("check", "--require", "link_width>=8", code=2).err


def test_show_all_has_the_cards(nvidia):
    shown = nvidia.run("show", "--all").out
    assert f"the card at {nvidia.address} (NVIDIA, nvidia)" in shown and "/dev/nvidia-uvm" in shown


def test_what_drivers_printed_into_a_dump_is_shown():
    said = "beignet-opencl-icd: no supported GPU found"
    dump = f"{said}\n" + (RECORDINGS / "pocl-3.1/clinfo.txt").read_text()
    assert f"Printed into the dump: {said}" in run("doctor", "-", stdin=dump).out


def test_undated_reports_that_differ_only_in_a_node_have_no_latest(nvidia):
    nvidia.install("nvidia")
    reports = nvidia.folder / "reports"
    reports.mkdir()
    nvidia.run("--reproducible", "-o", reports / "a.json")
    (nvidia.root / "dev/nvidiactl").chmod(0)
    nvidia.run("--reproducible", "-o", reports / "b.json")
    assert "cannot be told" in run("export", reports, "-f", "nfd", code=3).err


def uuid_of(machine):
    return machine.run().json["cards"][0]["properties"]["uuid"]


def test_a_variable_that_names_the_card_is_not_blamed(nvidia):
    nvidia.install("nvidia", NOTHING)
    own = f"GPU-{uuid_of(nvidia)[:13]}"
    assert "not known" in nvidia.diagnosis("fault", CUDA_VISIBLE_DEVICES=own)
    assert "does not name" in nvidia.diagnosis("warning", CUDA_VISIBLE_DEVICES="GPU-abcdef01")
    nvidia.add_card("0000:00:07.0")
    nvidia.install("nvidia")
    assert "not known" in nvidia.diagnosis("warning", CUDA_VISIBLE_DEVICES="0,1")


def test_an_anonymous_report_has_the_same_cause(nvidia):
    nvidia.install("nvidia", NOTHING, "load say")
    (nvidia.root / "dev/nvidia-uvm").unlink()
    uuid = uuid_of(nvidia)
    bare = uuid.replace("-", "")
    report = nvidia.run("--anonymous", CUDA_VISIBLE_DEVICES=f"GPU-{uuid}", MOCK_DRIVER_SAYS=bare)
    assert bare in report.err and bare not in report.out
    assert "/dev/nvidia-uvm is missing" in run("doctor", "-", stdin=report.out, code=1).out


def test_a_mismatch_is_named_although_no_node_was_made(nvidia):
    nvidia.install("nvidia", NOTHING, release="590.44.01")
    shutil.rmtree(nvidia.root / "dev")
    assert "590.44.01" in nvidia.diagnosis("fault")


def test_a_remedy_is_whole_without_a_driver(nvidia):
    (nvidia.root / "dev/nvidia0").chmod(0)
    assert nvidia.diagnosis("warning").endswith("Install NVIDIA's OpenCL driver too.")


def test_a_card_whose_vendor_is_unreadable_is_known_by_its_module(amd):
    amd.install("amd")
    amd.run("-o", amd.folder / "before.json")
    amd.install("amd", NOTHING)
    (amd.card / "vendor").write_text("")
    (amd.card / "device").write_text("")
    assert "(AMD, amdgpu) is not available to OpenCL" in amd.diagnosis("fault")
    assert "still on the bus" in amd.run("diff", amd.folder / "before.json", code=1).out


def test_a_sandbox_has_not_lost_its_card(nvidia):
    nvidia.install("nvidia")
    before = nvidia.run().json
    del before["cards"]
    nvidia.card.unlink()
    nvidia.install("nvidia", NOTHING)
    baseline = save(nvidia.folder, before)
    assert "left the bus" in nvidia.run("diff", baseline, code=1).out
    hidden = nvidia.run("diff", baseline, code=1, CUDA_VISIBLE_DEVICES="").out
    assert "left the bus" not in hidden and "cause: CUDA_VISIBLE_DEVICES is empty" in hidden


def test_the_closest_device_is_one_whose_card_is_known(nvidia):
    nvidia.install("nvidia")
    (nvidia.card / "current_link_width").write_text("8\n")
    assert "found 8" in nvidia.run("check", "--require", "card.link_width>=16", code=1).out


def test_intels_runtime_for_processors_is_no_driver_of_its_gpus(arc):
    (arc.vendors / "cpu.icd").rename(arc.vendors / "intel.icd")
    assert "install that driver (on Debian, intel-opencl-icd)" in arc.diagnosis("warning")


@pytest.mark.parametrize(
    "excuse", [None, "variable", "other model", "virtual function", "MIG", "no node of its own"]
)
def test_one_of_four_equal_cards_is_not_listed(tmp_path, excuse):
    report = listing_only(host(0), 3)
    card = report["cards"][3]
    if excuse == "variable":
        report["host"]["environment"] = {"CUDA_VISIBLE_DEVICES": "0,1,2"}
    elif excuse == "other model":
        card["properties"]["device_id"] = 0x1DB4
    elif excuse == "virtual function":
        card["properties"]["virtual_function"] = True
    elif excuse == "MIG":
        report["platforms"][0]["devices"][0]["properties"]["name"] += " MIG 1g.10gb"
    elif excuse:
        del card["nodes"]["/dev/nvidia3"]
    for command in "doctor", "fleet":
        run(command, save(tmp_path, report), code=int(not excuse))


def findings_of_report(folder, report, code):
    return run("doctor", save(folder, report), "-f", "json", code=code).json["findings"]


@pytest.mark.parametrize("listed, severity, code", [(0, "fault", 1), (1, "warning", 0)])
def test_mig_mode_explains_a_missing_card_and_does_not_excuse_all(tmp_path, listed, severity, code):
    report = cards.with_cards(2)
    del report["platforms"][0]["devices"][listed:]
    cards.facts(report, 1)["mig_mode"] = "enabled"
    findings = findings_of_report(tmp_path, report, code)
    (finding,) = [each for each in findings if "MIG mode" in each["cause"]]
    assert (finding["rule"], finding["severity"]) == ("card-not-offered", severity)


def test_a_prohibited_card_explains_its_failed_probe(tmp_path):
    report = cards.with_probe(cards.with_cards(1), log="no context")
    cards.facts(report)["compute_mode"] = "prohibited"
    assert {each["cause"] for each in findings_of_report(tmp_path, report, 1)} == {
        "the card's compute mode is prohibited"
    }
