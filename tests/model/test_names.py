"""The manufacturer, the model and the board of a device, as the exports give them."""

import json

import pytest
from support.cards import facts, idle_amd_card, with_cards
from support.marks import in_databases
from support.program import SHARED, run
from support.reports import properties

AMD = {"vendor": "Advanced Micro Devices, Inc.", "vendor_id": 0x1002}
NVIDIA = {"vendor": "NVIDIA Corporation", "vendor_id": 0x10DE}
INTEL = {"vendor": "Intel(R) Corporation", "vendor_id": 0x8086}
CPU = {"type": {"raw": 2, "flags": ["CL_DEVICE_TYPE_CPU"]}}
VII, MESA = "Vega 20 [Radeon VII]", " (radeonsi, navi22, LLVM 21.1.5, DRM 3.64, 6.17.9)"
RX = "Radeon RX 6700 XT"


def amd(name, board):
    return AMD | {"name": name, "board_name_amd": board}


# The driver's answers, the card's name, and the model, board and manufacturer.
CASES = [
    (amd("gfx906", "AMD Radeon VII"), None, ("gfx906", "Radeon VII", "AMD")),
    (amd("gfx906+sram-ecc", "Vega 20"), None, ("gfx906", None, "AMD")),
    (amd("gfx906:sramecc+:xnack-", "Vega 20"), VII, ("gfx906", "Radeon VII", "AMD")),
    (amd("gfx906", VII), None, ("gfx906", "Radeon VII", "AMD")),
    (amd("gfx908", "Device 738c"), None, ("gfx908", None, "AMD")),
    (amd("gfx90a", "AMD Radeon Graphics"), None, ("gfx90a", "Radeon Graphics", "AMD")),
    (
        amd("gfx90a", "AMD Radeon Graphics"),
        "MI200 [Instinct MI210]",
        ("gfx90a", "Instinct MI210", "AMD"),
    ),
    (amd("gfx1036", "AMD Radeon Graphics"), "Raphael", ("gfx1036", "Radeon Graphics", "AMD")),
    (amd("gfx1031", f"AMD {RX}"), "Navi 22 [Radeon RX 6700/6750]", ("gfx1031", RX, "AMD")),
    (AMD | {"name": f"AMD {RX}{MESA}", "vendor": "AMD"}, None, (f"AMD {RX}", RX, "AMD")),
    (
        NVIDIA | {"name": "GeForce GTX 1080"},
        None,
        ("NVIDIA GeForce GTX 1080", "GeForce GTX 1080", "NVIDIA"),
    ),
    (NVIDIA | {"name": "NVIDIA Tesla T4"}, None, ("Tesla T4", "Tesla T4", "NVIDIA")),
    (
        NVIDIA | {"name": "NVIDIA H200 MIG 1g.18gb"},
        None,
        ("NVIDIA H200 MIG 1g.18gb", "H200", "NVIDIA"),
    ),
    (NVIDIA | {"name": "NV167", "vendor": "NVIDIA"}, "TU117 [T600]", ("NV167", "T600", "NVIDIA")),
    (
        INTEL | {"name": "Intel(R) Graphics [0x56a0]"},
        "DG2 [Arc A770]",
        ("Intel(R) Graphics [0x56a0]", "Arc A770", "Intel"),
    ),
    (INTEL | CPU | {"name": "AMD EPYC"}, None, ("AMD EPYC", None, "AMD")),
    ({"name": "Board 7", "vendor": "Acme", "vendor_id": 1}, None, ("Board 7", "Board 7", "Acme")),
]


def report_of(answers, card_name):
    report = with_cards(1)
    properties(report).update(answers)
    facts(report).update(
        {"vendor_id": answers["vendor_id"]} | ({"name": card_name} if card_name else {})
    )
    return report


def names_in(row):
    return row["model"], row["board"], row["manufacturer"]


@pytest.mark.parametrize(
    "answers, card_name, names", CASES, ids=[case[0]["name"] for case in CASES]
)
def test_names_in_rows(answers, card_name, names):
    named, unnamed = (
        run("export", "-f", "ndjson", "-", stdin=json.dumps(report_of(answers, name))).json
        for name in (card_name, None)
    )
    assert names_in(named) == names and unnamed["model"] == named["model"]


@in_databases
def test_names_in_a_database(database):
    reports = [report_of(*case[:2]) for case in CASES]
    for number, report in enumerate(reports):
        report["host"]["name"] = f"{number:02}"
    database.load(run("export", "-f", "sql", "-", stdin="".join(map(json.dumps, reports))).out)
    rows = database.query("SELECT model, board, manufacturer FROM latest_devices ORDER BY host")
    assert rows == [list(case[2]) for case in CASES]


def test_names_in_metrics_and_labels():
    report = json.dumps(report_of(*CASES[2][:2]))
    metrics, labels = (run("export", "-f", f, "-", stdin=report).out for f in ("prometheus", "nfd"))
    assert 'model="gfx906",board="Radeon VII",manufacturer="AMD"} 1' in metrics
    assert f'name="{VII}"' in metrics
    assert all(
        f".gpu.{label}\n" in labels
        for label in ("model=gfx906", "board=Radeon-VII", "manufacturer=AMD")
    )


def test_hosts_with_and_without_pci_ids_have_one_finding(tmp_path):
    hosts = [with_cards(1, f"h{number}", number) for number in range(2)]
    for report in hosts:
        report["cards"].append(idle_amd_card())
    facts(hosts[0], 1)["name"] = "Navi 23 [Radeon RX 6600]"
    later = [
        dict(report, cards=report["cards"][:1], collected_at="2027-01-01T00:00:00Z")
        for report in hosts
    ]
    stream = "".join(map(json.dumps, hosts + later))
    (event,) = run("history", "-", "-f", "json", stdin=stream).json["events"]
    assert event["hosts"] == ["h0", "h1"] and "the AMD Radeon RX 6600 at" in event["message"]


@pytest.mark.skipif(not (SHARED / "public-dumps").exists(), reason="no shared/public-dumps")
def test_names_in_the_public_dumps():
    dumps = sorted((SHARED / "public-dumps").glob("*-[0-9].*"))
    rows = [json.loads(line) for line in run("export", "-f", "ndjson", *dumps).out.splitlines()]
    vega = [names_in(row) for row in rows if "gfx906" in (row["name"] or "")]
    assert len(vega) == 6 and set(vega) == {
        ("gfx906", "Radeon VII", "AMD"),
        ("gfx906", None, "AMD"),
    }
    assert {row["manufacturer"] for row in rows} == {
        *("AMD", "Apple", "Arm", "Broadcom", "Euler Project", "Intel", "NVIDIA", "Qualcomm", None)
    }
    for row in rows:
        assert bool(row["model"]) == bool(row["name"])
        assert not any(part in str(row["model"]) for part in ("xnack", "LLVM", "DRM", "pthread-"))
        assert not any(
            part in str(row["board"]) for part in ("Device ", "[", "(TM)", "(R)", "AMD ")
        )
