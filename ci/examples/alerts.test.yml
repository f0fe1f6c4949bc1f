# Tests of alerts.yml, to extend as you change it: promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1h
tests:
  - name: A bad rollout is one alert, and a fault of one host is another
    interval: 1h
    input_series:
      - series: clreport_fleet_rollout_hosts{rule="limit-reduced",severity="regression",device="NVIDIA H200",property="max_mem_alloc_size",follows="driver",version="590.44.01"}
        values: _ 2
      - series: clreport_fleet_findings{host="a",rule="limit-reduced",severity="regression",device="NVIDIA H200",property="max_mem_alloc_size",follows="driver"}
        values: _ 1
      - series: clreport_fleet_findings{host="b",rule="limit-reduced",severity="regression",device="NVIDIA H200",property="max_mem_alloc_size",follows="driver"}
        values: _ 1
      - series: clreport_fleet_findings{host="c",rule="feature-lost",severity="regression",device="NVIDIA H200",property="error_correction_support"}
        values: _ 1
    alert_rule_test:
      - {alertname: RolloutRegressed, eval_time: 0h, exp_alerts: []}
      - alertname: RolloutRegressed
        eval_time: 1h
        exp_alerts:
          - exp_labels: {severity: critical, device: NVIDIA H200, follows: driver, version: 590.44.01}
            exp_annotations: {summary: "NVIDIA H200 is worse with driver 590.44.01, on 2 hosts"}
      - alertname: HostRegressed
        eval_time: 1h
        exp_alerts:
          - exp_labels: {severity: warning, host: c, rule: feature-lost, property: error_correction_support}
            exp_annotations: {summary: "c has feature-lost: error_correction_support"}

  - name: A card moves from a to b after two days, and a gets a new one
    interval: 1h
    input_series:
      - series: clreport_card_info{host="a",pci_slot="0000:01:00.0",serial="S1"}
        values: 1+0x47
      - series: clreport_card_info{host="b",pci_slot="0000:02:00.0",serial="S1"}
        values: _x48 1+0x30
      - series: clreport_card_info{host="a",pci_slot="0000:01:00.0",serial="S2"}
        values: _x48 1+0x30
    alert_rule_test:
      - alertname: CardMoved
        eval_time: 48h
        exp_alerts:
          - exp_labels: {severity: info, id: S1, from: a, host: b, pci_slot: "0000:02:00.0"}
            exp_annotations: {summary: S1 moved from a to b}
      - alertname: CardReplaced
        eval_time: 48h
        exp_alerts:
          - exp_labels: {severity: info, id: S2, host: a, pci_slot: "0000:01:00.0"}
            exp_annotations: {summary: "0000:01:00.0 on a holds a new card, S2"}
      - {alertname: CardMoved, eval_time: 72h, exp_alerts: []}

  - name: One link is narrow for an hour, and another stays so
    interval: 1h
    input_series:
      - series: clreport_card_link_width_lanes{host="a",pci_slot="0000:01:00.0"}
        values: 16 1 16 16 16
      - series: clreport_card_link_width_lanes{host="b",pci_slot="0000:01:00.0"}
        values: 16 8 8 8 8
    alert_rule_test:
      - {alertname: CardLinkNarrowed, eval_time: 1h, exp_alerts: []}
      - alertname: CardLinkNarrowed
        eval_time: 4h
        exp_alerts:
          - exp_labels: {severity: warning, host: b, pci_slot: "0000:01:00.0"}
            exp_annotations: {summary: "0000:01:00.0 on b is down to 8 lanes"}

  - name: Two reports cannot be read for an hour
    interval: 1h
    input_series:
      - series: clreport_skipped_inputs
        values: 0 2 0
    alert_rule_test:
      - {alertname: ReportsSkipped, eval_time: 0h, exp_alerts: []}
      - alertname: ReportsSkipped
        eval_time: 1h
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: clreport export could not read 2 of its inputs. Its log names them
      - {alertname: ReportsSkipped, eval_time: 2h, exp_alerts: []}

  - name: The reports stop
    interval: 1h
    input_series:
      - series: clreport_fleet_host_collected_timestamp_seconds{host="a"}
        values: 0+0x48
    alert_rule_test:
      - {alertname: FleetStale, eval_time: 36h, exp_alerts: []}
      - {alertname: HostSilent, eval_time: 48h, exp_alerts: []}
      - alertname: FleetStale
        eval_time: 48h
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Most reports are 2d 0h 0m 0s old. Gathering or clreport fleet has stopped
