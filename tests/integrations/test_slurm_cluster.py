"""ci/examples/slurm-health-check, as a real slurmd runs it for a real slurmctld."""

import pytest
from support.slurm import cluster_in

SHORT = "[clreport] 1 of 2 devices qualify"
REBOOTS = ["", "ASAP", "nextstate=RESUME", "ASAP nextstate=RESUME"]


@pytest.fixture
def cluster(tmp_path_factory):
    """The folder's name is short, since Slurm puts sockets in it."""
    with cluster_in(tmp_path_factory.mktemp("slurm")) as made:
        yield made


def wait_until_up(cluster):
    passing = "DOWN", "UNKNOWN", "FUTURE", "REBOOT", "POWER", "NOT_RESPONDING"
    cluster.wait_until(lambda: not any(map(cluster.state.__contains__, passing)))


def assert_out_until_repaired(cluster, job=None):
    wait_until_up(cluster)
    job = job or cluster.submit()
    assert cluster.holds(job), cluster.state
    assert cluster.state in ("IDLE+DRAIN", "IDLE+FAIL") and cluster.reason == SHORT
    assert cluster.check() == 1
    assert (cluster.state, cluster.reason, cluster.job(job)) == ("IDLE+DRAIN", SHORT, "PENDING")
    cluster.set_cards(2)
    assert cluster.check() == 0
    cluster.wait_for_end(job)
    assert cluster.reason == ""


def assert_out_until_resumed(cluster, state, reason):
    cluster.wait_for(state)
    job = cluster.submit()
    cluster.set_cards(2)
    assert cluster.check() == 0
    assert cluster.holds(job) and (cluster.state, cluster.reason) == (state, reason)
    cluster.update("State=RESUME")
    cluster.wait_for_end(job)


def test_a_fault_drains_and_a_repair_resumes(cluster):
    cluster.start()
    assert cluster.check() == 0
    cluster.wait_for_end(cluster.submit())
    cluster.set_cards(1)
    assert cluster.check() == 1
    assert_out_until_repaired(cluster)


def test_a_node_that_is_broken_at_its_first_start(cluster):
    cluster.start_controller()
    cluster.set_cards(1)
    cluster.boot()
    assert cluster.exit_code() == 1
    assert_out_until_repaired(cluster)


def test_a_future_node_is_drained_though_slurm_erases_the_reason(cluster):
    cluster.start_controller(state="FUTURE")
    cluster.set_cards(1)
    cluster.boot()
    assert cluster.exit_code() == 1
    assert_out_until_resumed(cluster, "IDLE+DRAIN", "")


def test_an_admin_s_reason_stays_and_the_node_stays_out(cluster):
    cluster.start()
    for state, shown in ("DRAIN", "IDLE+DRAIN"), ("FAIL", "IDLE+FAIL"), ("DOWN", "DOWN+FAIL"):
        cluster.update(f"State={state}", "Reason=new fans")
        for cards, code in (1, 1), (2, 0):
            cluster.set_cards(cards)
            assert (cluster.check(), cluster.state, cluster.reason) == (code, shown, "new fans")


def test_a_broken_check_changes_nothing(cluster):
    cluster.start()
    cluster.update("State=DRAIN", f"Reason={SHORT}")
    (cluster.folder / "policy.yaml").write_text("requier: [cl_khr_fp64]")
    assert (cluster.check(), cluster.state, cluster.reason) == (2, "IDLE+DRAIN", SHORT)


@pytest.mark.parametrize("options", REBOOTS)
def test_a_node_that_reboots_healthy_takes_jobs(cluster, options):
    cluster.start()
    cluster.reboot(*options.split())
    assert cluster.exit_code() == 0
    cluster.wait_for_end(cluster.submit())
    assert cluster.reason == ""


@pytest.mark.parametrize("options", REBOOTS)
def test_a_node_that_reboots_broken_takes_none(cluster, options):
    cluster.start()
    cluster.set_cards(1)
    cluster.reboot(*options.split())
    cluster.wait_until(lambda: "REBOOT_ISSUED" in cluster.state)
    waiting = cluster.submit()
    assert cluster.exit_code() == 1
    assert_out_until_repaired(cluster, job=waiting)


def test_a_repair_right_after_a_reboot_resumes(cluster):
    cluster.start()
    cluster.set_cards(1)
    cluster.reboot("ASAP")
    assert cluster.exit_code() == 1
    cluster.wait_for("IDLE+FAIL")
    cluster.set_cards(2)
    assert cluster.check() == 0
    cluster.wait_for_end(cluster.submit())


@pytest.mark.parametrize("options, cards", [("", 1), ("ASAP", 1), ("", 2), ("ASAP", 2)])
def test_a_drained_node_is_rebooted(cluster, options, cards):
    cluster.start()
    cluster.set_cards(1)
    assert cluster.check() == 1
    cluster.set_cards(cards)
    cluster.reboot(*options.split())
    assert cluster.exit_code() == (cards == 1)
    if cards == 1:
        assert_out_until_repaired(cluster)
    else:
        wait_until_up(cluster)
        assert cluster.check() == 0
        cluster.wait_for_end(cluster.submit())


@pytest.mark.parametrize(
    "options, state, added",
    [
        ("", "IDLE+DRAIN", ""),
        ("ASAP", "IDLE+FAIL", f" : {SHORT}"),
        ("nextstate=DOWN", "DOWN+FAIL", f" : {SHORT} : reboot complete"),
    ],
)
def test_an_admin_s_drain_outlasts_a_reboot_that_fails(cluster, options, state, added):
    cluster.start()
    cluster.update("State=DRAIN", "Reason=new fans")
    cluster.set_cards(1)
    cluster.reboot(*options.split())
    assert cluster.exit_code() == 1
    assert_out_until_resumed(cluster, state, f"new fans : reboot issued{added}")


def test_a_fault_before_a_reboot_drains_and_the_reboot_goes_ahead(cluster):
    cluster.start()
    running = cluster.occupy()
    cluster.reboot()
    cluster.set_cards(1)
    assert cluster.check() == 1
    waiting = cluster.submit()
    assert cluster.holds(waiting), cluster.state
    cluster.set_cards(2)
    assert cluster.check() == 0
    assert (cluster.state, cluster.reason) == ("MIXED+DRAIN+REBOOT_REQUESTED", SHORT)
    cluster.run("scancel", running)
    assert cluster.exit_code() == 0
    wait_until_up(cluster)
    assert cluster.check() == 0
    cluster.wait_for_end(waiting)


def test_a_fault_before_a_power_down_drains_and_so_does_the_power_up(cluster):
    cluster.start()
    running = cluster.occupy()
    cluster.update("State=POWER_DOWN")
    cluster.set_cards(1)
    assert cluster.check() == 1
    waiting = cluster.submit("touch ran")
    assert cluster.holds(waiting), cluster.state
    assert (cluster.state, cluster.reason) == ("MIXED+DRAIN+POWER_DOWN", SHORT)
    # Slurm drops the drain as it powers the node down, and then powers it up for the job.
    cluster.run("scancel", running)
    assert cluster.exit_code() == 1
    cluster.wait_for("IDLE+DRAIN")
    assert cluster.holds(waiting) and not (cluster.folder / "ran").exists()
    assert cluster.reason == SHORT


def test_a_node_that_slurm_returns_to_service_broken(cluster):
    cluster.start(return_to_service=2)
    cluster.halt()
    cluster.update("State=DOWN", "Reason=Not responding")  # as SlurmdTimeout does
    cluster.set_cards(1)
    cluster.boot()
    assert cluster.exit_code() == 1
    assert_out_until_repaired(cluster)


def test_a_node_that_an_admin_set_down_does_not_return_broken(cluster):
    cluster.start(return_to_service=2)
    cluster.halt()
    cluster.update("State=DOWN", "Reason=new fans\nand a card")
    cluster.set_cards(1)
    cluster.boot()
    assert cluster.exit_code() == 1
    assert_out_until_resumed(cluster, "IDLE+DRAIN", f"new fans\nand a card : {SHORT}")


def test_a_repair_does_not_bring_up_a_node_that_is_down(cluster):
    cluster.start()
    cluster.halt()
    cluster.set_cards(1)
    cluster.boot()  # which Slurm does not expect
    assert cluster.exit_code() == 1
    assert_out_until_resumed(cluster, "DOWN+DRAIN", SHORT)
