"""What an earlier release writes opens whole: reports, policies and databases."""

import pytest
import yaml
from differences import differences, unintended
from releases import RELEASES, blocks
from support.databases import SQLite
from support.program import ALL_DRIVERS, DRIVERS, run, validated
from support.reports import save
from support.tables import columns_of, rows_of

each_release = pytest.mark.parametrize("release", RELEASES, ids=str)
in_databases = pytest.mark.xdist_group("postgresql")
KERNEL = '#include "factor.h"\nkernel void scale(global float *x) { x[0] *= FACTOR; }\n'
LIVE = DRIVERS | {"all": ALL_DRIVERS}
OPTIONS = [
    "--label=rack=r7",
    "--deep",
    "--together",
    "--deep --anonymous --reproducible",
    "--kernel scale.cl --build-options=-I.",
]
COLLECTIONS = [(driver, options) for driver in LIVE for options in OPTIONS]
COLLECTIONS += [("pocl", "--measure")]
OSQUERY = """CREATE TABLE pci_devices AS SELECT machine_id, pci_slot, vendor_id,
    device_id AS model_id, 'a card' AS model FROM latest_cards;"""


def assert_opens_whole(path, stored):
    """Reading derives the machine key, and the fingerprint of a CPU under PoCL, anew."""
    now = run("convert", path, "-f", "json", code=(0, 3)).json
    if "machine_id" in stored["host"]:
        del now["host"]["machine_key"]
    for old, new in zip(stored["platforms"], now["platforms"]):
        if old["properties"].get("name") == "Portable Computing Language":
            for device in old["devices"] + new["devices"]:
                del device["fingerprint"]
    assert now == stored


@pytest.mark.parametrize(
    "release, driver, options",
    [
        (release, driver, options)
        for release in RELEASES
        for driver, options in COLLECTIONS
        if options.split()[0].split("=")[0] in release.run("collect", "--help").out
    ],
    ids=str,
)
def test_a_live_report_opens_whole_and_serves_as_a_baseline(tmp_path, release, driver, options):
    save(tmp_path, KERNEL, "scale.cl")
    save(tmp_path, "#define FACTOR 2\n", "factor.h")
    here = {"cwd": tmp_path, "env": LIVE[driver]}
    name = "old.yaml" if "--deep" in options else "old.json"
    release.run(*options.split(), "-o", name, **here)
    stored = validated(yaml.safe_load((tmp_path / name).read_text()))
    assert any(platform["devices"] for platform in stored["platforms"])
    assert_opens_whole(tmp_path / name, stored)

    again = options.split() if "--kernel" in options else []
    result = run("diff", name, *again, "-f", "json", code=(0, 1), **here).json
    worse = [f for f in result["findings"] if f["severity"] in ("regression", "warning")]
    assert result["pairs"] and [f for f in worse if "measured_" not in f.get("property", "")] == []


@each_release
def test_a_converted_dump_opens_whole(tmp_path, inputs, release):
    for index, dump in enumerate(release.dumps):
        path = tmp_path / f"{index}.{'json' if index % 4 else 'yaml'}"
        if release.run("convert", inputs[release] / dump, "-o", path, code=(0, 2, 3)).code != 2:
            assert_opens_whole(path, yaml.safe_load(path.read_text()))
    assert len(list(tmp_path.iterdir())) >= len(release.dumps) - 1  # one is damaged on purpose


@pytest.mark.parametrize(
    "release", [r for r in RELEASES if "-f policy" in r.run("diff", "--help").out], ids=str
)
def test_a_written_policy_still_accepts_its_findings(tmp_path, inputs, release):
    folder, policy = inputs[release], tmp_path / "policy.yaml"
    dumps = [folder / name for name in release.dumps if name.endswith(".json")]
    pairs = [*zip(dumps, dumps[1:]), *zip(dumps[1:], dumps)]
    pairs += zip(sorted(folder.glob("nights/*-01/*")), sorted(folder.glob("nights/*-10/*")))
    pairs += zip(sorted(folder.glob("yesterday/*/*")), sorted(folder.glob("reports/*/*")))
    found, tried = [], 0
    for pair in pairs:
        written = release.run("diff", *pair, "-f", "policy", "--reason", "known", code=(0, 1, 3))
        if written.code == 1:
            policy.write_text(written.out)
            validated(yaml.safe_load(written.out), "policy")
            arguments = "diff", *pair, "--policy", policy, "-f", "json"
            old, new = (
                {"code": result.code, "unused": result.json["unused_acceptances"]}
                for result in (each(*arguments, code=(0, 3, 1)) for each in (release.run, run))
            )
            names = " ".join(str(path.relative_to(folder)) for path in pair)
            found += differences(old, new, f"accepted {names}: ")
            tried += 1
    assert tried and unintended(release, found) == []


def empty(database):
    if isinstance(database, SQLite):
        database.path.unlink(missing_ok=True)
    else:
        database.load("DROP SCHEMA public CASCADE; CREATE SCHEMA public;")


def fleet_of(folder):
    return [name for name in ("earlier", "reports")] + [
        str(night.relative_to(folder)) for night in sorted(folder.glob("nights/*"))[1::3]
    ]


@in_databases
@each_release
def test_a_database_keeps_its_rows_and_takes_new_ones(tmp_path, inputs, release, database):
    folder, live = inputs[release], tmp_path / "live.json"
    release.run("--deep", "-o", live, env=ALL_DRIVERS)
    export = "export", "-f", "sql", *fleet_of(folder), "h100.json", "clover.json", live
    database.load(release.run(*export, cwd=folder).out)
    columns = columns_of(database)
    stored = rows_of(database, columns)
    assert stored["devices"]

    database.load(run(*export, cwd=folder).out)
    assert rows_of(database, columns) == stored
    widened = columns_of(database)
    assert {name: widened[name][: len(old)] for name, old in columns.items()} == columns

    hosts = database.query("SELECT host FROM latest_snapshots ORDER BY host")
    [[count]] = database.query("SELECT count(*) FROM snapshots")
    tomorrow = ALL_DRIVERS | {"SOURCE_DATE_EPOCH": "4102444800"}
    database.load(run("export", "-f", "sql", "--deep", env=tomorrow).out)
    database.load(run("history", "-f", "sql", *fleet_of(folder), cwd=folder).out)
    assert database.query("SELECT count(*) FROM snapshots") == [[count + 1]]
    assert database.query("SELECT host FROM latest_snapshots ORDER BY host") == hosts
    assert database.query("SELECT id FROM events")


@in_databases
@each_release
def test_the_statements_of_the_manual_give_the_same_rows(inputs, release, database):
    folder = inputs[release]
    export = "export", "-f", "sql", *fleet_of(folder), "clover.json"
    statements = [block for page in release.pages for _, block in blocks(page, "sql")]

    def answers(*scripts):
        empty(database)
        for script in scripts:
            database.load(script)
        if any("pci_devices" in statement for statement in statements):
            database.load(OSQUERY)
        for statement in statements:
            if statement.startswith("DELETE"):
                database.load(statement)
                statement = "SELECT host, collected_at FROM snapshots"
            yield sorted(map(str, database.query(statement.rstrip(";\n"))))

    old, new = release.run(*export, cwd=folder).out, run(*export, cwd=folder).out
    before = list(answers(old))
    assert any(before)
    assert list(answers(old, new)) == before
    assert list(answers(new)) == before
