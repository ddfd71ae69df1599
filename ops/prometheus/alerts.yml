# Every process reports the same stored gauges, so each is read with `max by`.
groups:
  - name: jurybox-judges
    rules:
      # The whole interval must be clear of the record, so that a few unlucky outcomes wake nobody.
      - alert: JudgeAccuracyFell
        expr: |
          max by (panel, voter) (jurybox_judge_recent_accuracy_ratio)
          and
          max by (panel, voter) (jurybox_judge_recent_accuracy_bound_ratio{bound="high"})
            < max by (panel, voter) (jurybox_judge_accuracy_ratio) - 0.03
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.voter }} on {{ $labels.panel }} is right {{ $value | humanizePercentage }} of the time lately,
            well below its record.
          description: Check whether its model, its prompt or the questions changed, then fit a new calibration.

      - alert: JudgeDrifted
        expr: max by (panel, voter) (jurybox_judge_drift) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.voter }} on {{ $labels.panel }} has changed, so a certified error rate may not hold."
          description: The report's `drift` says how. If the change is to stay, restart the judge and fit again.

      - alert: JudgeKeepsFailing
        expr: max by (panel, voter) (jurybox_judge_recent_failure_ratio) > 0.25
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.voter }} on {{ $labels.panel }} failed {{ $value | humanizePercentage }} of its recent seats.
          description: The `failed` field of its ballots has the cause.

      # Either it fell by a third, or three or more judges have become one voice.
      - alert: EffectiveSizeCollapsed
        expr: |
          (
            max by (panel) (jurybox_panel_recent_effective_size) < 2 / 3 * max by (panel) (jurybox_panel_effective_size)
            or
            (max by (panel) (jurybox_panel_recent_effective_size) < 1.2 and max by (panel) (jurybox_panel_judges) >= 3)
          )
          and max by (panel) (jurybox_panel_outcomes) >= 100
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The judges of {{ $labels.panel }} are lately worth {{ $value | printf "%.1f" }} independent voters.
          description: They err together, so their agreement proves little. The panel's report names the closest pairs.

  - name: jurybox-service
    rules:
      # Drop this rule where `jurybox serve` runs the jobs itself.
      - alert: WorkerSilent
        expr: |
          time() - max(jurybox_worker_heartbeat_timestamp_seconds) > 60
          or absent(jurybox_worker_heartbeat_timestamp_seconds)
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: No jurybox worker has been heard from for minutes.
          description: Until one is back, the API runs the jobs on its own processors.

      - alert: JobsFailing
        expr: sum by (kind) (increase(jurybox_job_attempts_total{outcome="failed", kind!~".*benchmark"}[30m])) > 0
        labels:
          severity: warning
        annotations:
          summary: A {{ $labels.kind }} job failed for good, so a panel's figures or weights are out of date.
          description: Its row in the table `jobs` has the panel and the cause.

      - alert: ApiDown
        expr: max(up{job="jurybox-api"}) == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Prometheus cannot scrape any jurybox API.
          description: It is down, or it refuses the key that Prometheus sends.
