# Prometheus alerts. Name this file under rule_files, and try your changes with alerts.test.yml.
groups:
  # Over the metrics of `clreport export -f prometheus`. For the cause and the remedy, run
  # `clreport doctor` on the host or on its report.
  - name: clreport
    rules:
      - alert: OpenCLUnhealthy
        expr: clreport_healthy == 0
        labels: {severity: critical}
        annotations:
          summary: clreport doctor does not pass on {{ $labels.host }}
      # A host whose report cannot be read has no series, so no other rule can fire for it.
      - alert: ReportsSkipped
        expr: clreport_skipped_inputs > 0
        labels: {severity: warning}
        annotations:
          summary: clreport export could not read {{ $value }} of its inputs. Its log names them
      # A card that fell off the bus leaves no trace in one report, so compare with the last day.
      - alert: CardLeftTheBus
        expr: clreport_physical_cards < max_over_time(clreport_physical_cards[1d])
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.host }} has fewer cards on its PCI bus than it had"
      # A narrow link is normal in a small slot, so only a change counts. An idle card may narrow
      # its link for a while.
      - alert: CardLinkNarrowed
        expr: clreport_card_link_width_lanes < max_over_time(clreport_card_link_width_lanes[1d])
        for: 3h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pci_slot }} on {{ $labels.host }} is down to {{ $value }} lanes"
      - alert: CardHasNewErrors
        expr: >-
          clreport_card_uncorrectable_errors > min_over_time(clreport_card_uncorrectable_errors[1d])
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pci_slot }} on {{ $labels.host }} has new uncorrectable errors"
      # One repair is two changes: a card goes, and it comes back.
      - alert: CardFlapping
        expr: changes(clreport_devices[7d]) >= 3
        labels: {severity: warning}
        annotations:
          summary: The number of devices on {{ $labels.host }} changed {{ $value }} times in a week

      # A card is known by what the system says of it. Some drivers make a device's UUID of its
      # address, so that equal hosts share it.
      - record: card:clreport_present
        expr: |
          group by (host, pci_slot, id) (
            label_replace(label_replace(label_replace(
              clreport_card_info{uuid!=""} or clreport_card_info{unique_id!=""}
                or clreport_card_info{serial!=""},
              "id", "$1", "serial", "(.+)"), "id", "$1", "unique_id", "(.+)"), "id", "$1", "uuid", "(.+)"))
      # The week before the last day, so these two alerts last for a day.
      - record: card:clreport_present:earlier
        expr: max_over_time(card:clreport_present[7d] offset 1d)
      # A card whose host has the key of one that is gone has not moved: its host was renamed.
      - record: card:clreport_present:with_key
        expr: card:clreport_present * on (host) group_left (machine_key) group by (host, machine_key) (clreport_host_info{machine_key!=""})
      - record: card:clreport_renamed
        expr: |
          card:clreport_present:with_key and on (id, machine_key) (
            max_over_time(card:clreport_present:with_key[8d]) unless on (host) clreport_host_info)
      - alert: CardMoved
        expr: |
          (card:clreport_present unless on (host, id) card:clreport_present:earlier
            unless on (id) card:clreport_renamed)
          * on (id) group_left (from)
          topk by (id) (1, label_replace(card:clreport_present:earlier, "from", "$1", "host", "(.*)"))
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.id }} moved from {{ $labels.from }} to {{ $labels.host }}"
      - alert: CardReplaced
        expr: |
          (card:clreport_present unless on (id) card:clreport_present:earlier)
          and on (host, pci_slot) card:clreport_present:earlier
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.pci_slot }} on {{ $labels.host }} holds a new card, {{ $labels.id }}"

  # Over the metrics of `clreport fleet NIGHTS --since 1d -f prometheus`, for one fleet whose hosts
  # report at least daily. A finding fires while it is new or open. For the details, run that command
  # without -f.
  - name: clreport-fleet
    rules:
      # One alert for a version and a model. The rules for single hosts leave out what follows one.
      - alert: RolloutRegressed
        expr: max by (device, follows, version) (clreport_fleet_rollout_hosts{severity="regression"})
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.device }} is worse with {{ $labels.follows }} {{ $labels.version }},
            on {{ $value }} hosts
      - alert: DeviceLost
        expr: |
          group by (host, device) (
            clreport_fleet_findings{severity="regression", follows="", rule="device-lost"})
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.host }} is short of {{ $labels.device }}"
      # DeviceLost is firing already, and so would not tell anyone.
      - alert: AnotherDeviceLost
        expr: |
          group by (host, device) (
            clreport_fleet_findings{severity="regression", rule="device-lost", status="new"})
          and on (host, device)
            clreport_fleet_findings{severity="regression", rule="device-lost", status="open"}
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.host }} has lost another {{ $labels.device }}"
      - alert: DriverFailed
        expr: |
          group by (host, item) (
            clreport_fleet_findings{severity="regression", follows="", rule="driver-failed"})
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.item }} fails on {{ $labels.host }}"
      # Any other regression, such as ECC that is off.
      - alert: HostRegressed
        expr: |
          group by (host, rule, property) (clreport_fleet_findings{
            severity="regression", follows="", rule!~"device-lost|driver-failed|report-stale"})
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.host }} has {{ $labels.rule }}{{ with $labels.property }}: {{ . }}{{ end }}"
      - alert: RequirementsUnmet
        expr: count by (group) (clreport_fleet_host_unmet)
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} hosts fall short of {{ or $labels.group \"the policy\" }}"
      # Held against the median host and not the clock, so that a job that stops is one alert. The
      # range finds a host whose report is gone altogether.
      - alert: HostSilent
        expr: |
          max by (host) (max_over_time(clreport_fleet_host_collected_timestamp_seconds[7d]))
            < scalar(quantile(0.5, clreport_fleet_host_collected_timestamp_seconds)) - 36 * 3600
          unless on (host) (
            clreport_fleet_host_retired
            or (clreport_fleet_host_renamed unless on (host) clreport_fleet_host_failing))
          or group by (host) (clreport_fleet_host_missing)
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.host }} has stopped reporting"
      - alert: FleetStale
        expr: time() - quantile(0.5, clreport_fleet_host_collected_timestamp_seconds) > 36 * 3600
        labels: {severity: critical}
        annotations:
          summary: Most reports are {{ $value | humanizeDuration }} old. Gathering or clreport fleet has stopped
      # Not absent(), which would fire where nobody runs fleet.
      - alert: FleetMetricsGone
        expr: group(max_over_time(clreport_fleet_hosts[30d])) unless group(clreport_fleet_hosts)
        for: 1h
        labels: {severity: critical}
        annotations:
          summary: The metrics of clreport fleet are no longer scraped
      # A driver that fails leaves an incomplete report, and has its own alert.
      - alert: FleetCannotTell
        expr: |
          max by (kind) (clreport_fleet_gaps{prevents_pass="true"} unless (
            clreport_fleet_gaps{kind="report-incomplete"}
            and on () clreport_fleet_findings{rule="driver-failed"}))
        labels: {severity: warning}
        annotations:
          summary: "clreport fleet could not compare everything: {{ $labels.kind }}"
