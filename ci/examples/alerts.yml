# Prometheus alerts over the metrics of `clreport export -f prometheus`. Name this file under
# rule_files. For the cause and the remedy, run `clreport doctor` on the host or on its report.
groups:
  - name: clreport
    rules:
      - alert: OpenCLUnhealthy
        expr: clreport_healthy == 0
        labels: {severity: critical}
        annotations:
          summary: clreport doctor does not pass on {{ $labels.host }}
      # A card that fell off the bus leaves no trace in one report, so compare with the last day.
      - alert: CardLeftTheBus
        expr: clreport_cards < max_over_time(clreport_cards[1d])
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.host }} has fewer cards on its PCI bus than it had"
      # A narrow link is normal in a small slot, so only a change counts.
      - alert: CardLinkNarrowed
        expr: clreport_card_link_width_lanes < max_over_time(clreport_card_link_width_lanes[1d])
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pci_slot }} on {{ $labels.host }} is down to {{ $value }} lanes"
      - alert: CardHasNewErrors
        expr: >-
          clreport_card_uncorrectable_errors > min_over_time(clreport_card_uncorrectable_errors[1d])
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pci_slot }} on {{ $labels.host }} has new uncorrectable errors"
