"""One card is one card, whichever drivers list it and whatever they call it."""

import copy
import json
import re

import pytest
from support.cards import idle_amd_card
from support.fleets import copies, fleet, fleet_of, outliers
from support.program import CASES, DRIVERS, SHARED, run
from support.reports import GIB, devices, diff, drop_extension, drop_fp64, found
from support.reports import properties, recorded, save, set_bytes, with_gpus


def case(name):
    return json.loads((CASES / f"{name}.json").read_text())


def public(name):
    path = SHARED / "public-dumps" / name
    if not path.exists():
        pytest.skip("no public dumps")
    return path


def counted(report):
    return run("check", "-", "-f", "json", stdin=json.dumps(report)).json["matched"]


def amd_cards(count, **changes):
    """Cards that list each other as peers, as ROCm's do."""
    report = case("rocm")
    cards = report["platforms"][0]["devices"]
    cards[:] = [copy.deepcopy(cards[0]) for _ in range(count)]
    for slot, card in enumerate(cards):
        card["properties"].update(topology_amd=f"0000:{slot + 1:02x}:00.0", extensions=[])
        if count > 1:
            card["properties"].update(
                extensions=["cl_amd_copy_buffer_p2p"], num_p2p_devices_amd=count - 1
            )
        card["properties"].update(changes)
    return report


def test_one_card_under_two_drivers():
    path = CASES / "one-card-two-drivers.json"
    assert "but 2 are needed" in run("check", path, "--count", 2, code=1).out
    assert "opencl.gpu.count=1\n" in run("export", path, "-f", "nfd").out
    row = run("export", path, "-f", "ndjson").json
    assert (row["name"], row["also_listed_by"]) == ("gfx1031", "rusticl (unknown version)")
    assert "'also_listed_by', 'rusticl" in run("export", path, "-f", "sql").out
    result = fleet_of(path, code=0)
    assert (result["devices"], [model["devices"] for model in result["models"]]) == (1, [1])


def test_two_cards_under_rocm_and_clover(tmp_path):
    path = public("amd-amd-vega20-x2-rocm-and-clover-1.txt")
    run("check", path, "--require", "type=gpu", "--count", 2)
    run("check", path, "--require", "type=gpu", "--count", 4, code=1)
    assert "opencl.gpu.count=2\n" in run("export", path, "-f", "nfd").out
    for slot in 0, 1:
        fewer = run("convert", path).json
        for platform in fewer["platforms"]:
            del platform["devices"][slot]
        assert found(diff(tmp_path, path, fewer, code=1)) == [("device-lost", None)]


def test_one_card_under_two_releases_of_a_driver():
    text = run("show", CASES / "one-card-two-versions.json").out
    assert "1 device on 2 platforms, listed twice" in text
    assert re.search(r"Same device as +gfx900 .*, driver 1.0", text)


@pytest.mark.parametrize(
    "change, cards",
    [
        ({"pci_bus_info_khr": "0000:01:00.0"}, 1),
        ({"pci_bus_info_khr": "0001:01:00.0"}, 1),  # AMD's topology has no domain to differ in
        ({"pci_bus_info_khr": "0000:02:00.0"}, 2),
        ({"uuid": "00000000-0200-0000-0000-000000000000"}, 2),
        ({"name": "Other", "vendor_id": 4318}, 2),
        ({"type": {"raw": 2}}, 2),
    ],
)
def test_what_tells_two_listings_apart(change, cards):
    report = case("one-card-two-drivers")
    properties(report).update(change)
    assert counted(report) == cards
    report["platforms"].reverse()
    assert counted(report) == cards


def test_a_card_that_one_of_its_drivers_no_longer_lists(tmp_path):
    result = diff(tmp_path, case("one-card-two-drivers"), case("rusticl"), code=1)
    (finding,) = result["findings"]
    assert finding["message"].endswith("from this platform, though rusticl still lists it")


def test_cards_that_differ_only_in_a_domain_that_the_driver_does_not_give(tmp_path):
    four = amd_cards(4, topology_amd="0000:02:00.0")
    rows = run("export", save(tmp_path, four), "-f", "ndjson").out.splitlines()
    assert [json.loads(row)["pci_address"] for row in rows] == [None] * 4
    three = amd_cards(3, topology_amd="0000:02:00.0")
    (finding,) = diff(tmp_path, four, three, code=1)["findings"]
    assert finding["message"] == "gfx1031 is gone"


@pytest.mark.parametrize("domains, address", [([0, 1, 2, 3], None), ([2], "pci-0002:02:00.0")])
def test_an_address_without_a_domain_names_a_card_only_if_one_fits(tmp_path, domains, address):
    report = amd_cards(1, topology_amd="0000:02:00.0")
    report["cards"] = [idle_amd_card(f"000{domain}:02:00.0") for domain in domains]
    row = run("export", save(tmp_path, report), "-f", "ndjson").json
    assert (row["pci_address"], row["card_pci_address"]) == (address, address)
    assert len(row["cards_in_doubt"].split()) == (0 if address else 4)


def test_the_clock_of_a_cpu_under_pocl_is_not_in_the_fingerprint(tmp_path):
    def fingerprint(name, clock):
        report = recorded(name)
        properties(report)["max_clock_frequency"]["value"] = clock
        return devices(run("convert", save(tmp_path, report)).json)[0]["fingerprint"]

    assert fingerprint("pocl-3.1", 1200) == fingerprint("pocl-3.1", 3400)
    assert fingerprint("nvidia-h100", 1200) != fingerprint("nvidia-h100", 3400)


def test_a_uuid_that_only_spells_the_address(tmp_path):
    result = diff(tmp_path, case("slots-old"), case("slots-new"), "--fail-on", "change", code=0)
    assert [pair["basis"] for pair in result["pairs"]] == ["name", "name"]


def test_two_releases_of_a_driver_keep_their_partners(tmp_path):
    path = public("amd-amd-rx7900xtx-windows-1.txt")
    for first, second in ("3700.0", "3690.0"), ("3690.0", "3700.0"), ("1.0", "2.0"):
        text = path.read_text().replace("3661.0", first).replace("3652.0", second)
        assert found(diff(tmp_path, path, save(tmp_path, text), code=0)) == []


def test_the_newer_release_goes_with_the_newer_where_both_changed(tmp_path):
    old, new = case("one-card-two-versions"), case("one-card-two-versions")
    for report, versions, samplers in (old, "12", (8, 32)), (new, "43", (64, 16)):
        for index in 0, 1:
            properties(report, index).update(
                driver_version=versions[index], max_samplers=samplers[index]
            )
    assert (
        found(diff(tmp_path, old, new, code=0), "improvement")
        == [("limit-raised", "max_samplers")] * 2
    )


def test_a_renamed_card(tmp_path):
    result = diff(tmp_path, case("rename-old"), case("rename-new"), "--fail-on", "warning", code=0)
    assert found(result, "info") == [("value-changed", "name")]
    other = case("rename-new")
    properties(other).update(max_compute_units=72, board_name_amd="Ellesmere [Radeon RX 480]")
    assert found(diff(tmp_path, case("rename-old"), other, code=0)) == [("device-replaced", None)]


@pytest.mark.parametrize(
    "old, new, is_other",
    [
        ("AMD Radeon Graphics (gfx1103)", "AMD Radeon Graphics (gfx90c)", True),
        ("Intel(R) Graphics [0x56a2]", "Intel(R) Graphics [0x7d55]", True),
        ("Intel(R) Graphics [0x56a2]", "Intel(R) Arc(TM) A580 [0x56a2]", False),
        ("remote (host) GPU", "remote gpu-17 GPU", False),
        ("RX 5500 (NAVI14, DRM 3.40.0)", "RX 5500 (radeonsi, navi14, LLVM 15.0.7)", False),
        ("RX 6700 (navy_flounder, LLVM 15.0.6)", "RX 6700 (radeonsi, navi22, ACO)", False),
    ],
)
def test_a_chip_in_brackets_is_part_of_the_model(tmp_path, old, new, is_other):
    reports = case("rusticl"), case("rusticl")
    properties(reports[0])["name"], properties(reports[1])["name"] = old, new
    assert found(diff(tmp_path, *reports, code=0)) == [("device-replaced", None)] * is_other


@pytest.mark.parametrize(
    "single, pairs, to_rocm, from_rocm", [(40, 20, 0, 0), (40, 18, 1, 0), (30, 20, 0, 1)]
)
def test_rocm_counts_pairs_of_units(tmp_path, single, pairs, to_rocm, from_rocm):
    mesa, rocm = case("rusticl"), case("rocm")
    properties(mesa)["max_compute_units"], properties(rocm)["max_compute_units"] = single, pairs
    diff(tmp_path, mesa, rocm, "--fail-on", "warning", code=to_rocm)
    diff(tmp_path, rocm, mesa, "--fail-on", "warning", code=from_rocm)


@pytest.mark.parametrize("count", [7, 2])
def test_a_lost_card_takes_its_peers_count_with_it(tmp_path, count):
    (finding,) = diff(tmp_path, amd_cards(count), amd_cards(count - 1), code=1)["findings"]
    assert (finding["rule"], finding["related"]) == ("device-lost", ["num_p2p_devices_amd"])
    hosts = copies(amd_cards(count), 3) + [amd_cards(count - 1) | {"host": {"name": "ill"}}]
    assert outliers(fleet(hosts, code=1)) == {"ill": ["device-lost"]}


def test_peers_that_are_lost_without_a_card_are_a_regression(tmp_path):
    result = diff(tmp_path, amd_cards(4), amd_cards(4, num_p2p_devices_amd=1), code=1)
    assert found(result) == [("limit-reduced", "num_p2p_devices_amd")]


@pytest.mark.slow
def test_a_host_does_not_fail_against_itself():
    assert len(fleet_of(CASES / "intel-two-models.json", code=0)["models"]) == 2
    report = run(env=DRIVERS["pocl"] | {"POCL_DEVICES": "pthread basic"}).json
    assert len(devices(report)) == 2 and outliers(fleet([report], code=0)) == {}


@pytest.mark.parametrize("damaged, code", [(None, 0), (0, 1), (1, 1)])
def test_unlike_cards_of_one_name_on_every_host(damaged, code):
    report = with_gpus(3)
    for lesser in 1, 2:
        drop_fp64(properties(report, lesser))
    hosts = copies(report, 4)
    if damaged == 0:
        drop_fp64(properties(hosts[2], 0))  # now no worse than the lesser cards, but one too many
    elif damaged == 1:
        drop_extension(properties(hosts[2], 1), "cl_khr_icd")
    assert outliers(fleet(hosts, code=code)) == ({"h2": ["extension-lost"]} if code else {})


def test_a_wrapped_packet_size_follows_its_allocation_limit():
    hosts = copies(recorded(), 5)
    for report, offset in zip(hosts, (-8192, -4096, 4096, 8192, 2**20)):
        properties(report)["max_pipe_args"] = 16
        set_bytes(properties(report), "max_mem_alloc_size", 8 * GIB + offset)
        set_bytes(properties(report), "pipe_max_packet_size", offset % 2**32)
    assert outliers(fleet(hosts, code=0)) == {}


@pytest.mark.parametrize(
    "name, label",
    [
        (
            "AMD Radeon RX 6700 XT (radeonsi, navi22, LLVM 21.1.5, 6.17.9-2)",
            "AMD-Radeon-RX-6700-XT",
        ),
        (
            "AMD Radeon Graphics (radeonsi, gfx1103_r1, LLVM 17.0.6)",
            "AMD-Radeon-Graphics-gfx1103_r1",
        ),
        ("gfx906:sramecc+:xnack-", "gfx906"),
        ("Intel(R) Arc(TM) A580 Graphics", "Intel-R-Arc-TM-A580-Graphics"),
    ],
)
def test_the_model_label_outlasts_an_update(tmp_path, name, label):
    report = case("rusticl")
    properties(report)["name"] = name
    assert f"gpu.model={label}\n" in run("export", save(tmp_path, report), "-f", "nfd").out


def test_an_emulator_is_not_its_vendor_s_card():
    report = case("one-card-two-drivers")
    properties(report)["name"] = "Intel(R) FPGA Emulation Device"
    assert counted(report) == 2
