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
            well below its long-run accuracy.
          description: Check whether the judge's model, its prompt or the questions changed. Then fit a new calibration.

      - alert: JudgeDrifted
        expr: max by (panel, voter) (jurybox_judge_drift) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.voter }} on {{ $labels.panel }} has changed, so a certified error rate may not hold."
          description: See `drift` in the panel's report. If the change is permanent, restart the judge's record and refit.

      - alert: JudgeKeepsFailing
        expr: max by (panel, voter) (jurybox_judge_recent_failure_ratio) > 0.25
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.voter }} on {{ $labels.panel }} failed {{ $value | humanizePercentage }} of its recent seats.
          description: The judge is giving no usable vote. The `failed` field of its ballots gives the cause.

      # Either the effective size fell by a third, or three or more judges are worth barely one.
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
          description: The judges make the same mistakes, so their agreement proves little. The panel's report names the most similar pairs.

  - name: jurybox-costs
    rules:
      # Prices are in any currency, so spending is compared with its own past.
      - alert: SpendingJumped
        expr: |
          sum(increase(jurybox_model_cost_total[1h])) > 5 * (sum(increase(jurybox_model_cost_total[1d] offset 1h)) / 24 > 0)
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The last hour's model calls cost over five times the mean hour of the day before.
          description: The service dashboard shows the cost of each member. Look for more traffic, longer prompts, or a cheap member that is down.

      - alert: KeyBudgetNearlySpent
        expr: max by (key) (jurybox_key_spent) > 0.9 * max by (key) (jurybox_key_budget)
        labels:
          severity: warning
        annotations:
          summary: The key {{ $labels.key }} has spent over 90% of this month's budget.
          description: Once the budget is spent, the key's calls to models get a 402. Raise the budget in JURYBOX_KEY_BUDGETS, or wait for the next month.

      - alert: SavingsFell
        expr: |
          sum(increase(jurybox_model_saved_total[1h])) / sum(increase(jurybox_model_cost_total[1h]))
            < sum(increase(jurybox_model_saved_total[1d] offset 1h))
              / (sum(increase(jurybox_model_cost_total[1d] offset 1h)) > 0) / 2
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Closing early saves under half as much as it did, for the money spent.
          description: Expensive members are being asked more often. A cheap member may be failing, or the questions may be harder.

      # Escalations are intended, and a tie between equally typical wordings in a chat is harmless, so neither counts.
      - alert: ElectionsUndecided
        expr: |
          1 - (sum(increase(jurybox_elections_total{rule!="consensus", status!~"tie|no_winner"}[10m])) or vector(0))
            / (sum(increase(jurybox_elections_total{rule!="consensus"}[10m])) >= 10) > 0.25
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of recent elections ended in a tie, or with no winner."
          description: Each election's `reason` says why. Look for failed seats, a deadline that is too short, or a veto.

      - alert: EscalationWaiting
        expr: time() - max by (panel) (jurybox_panel_oldest_escalation_timestamp_seconds) > 4 * 3600
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: An escalation on {{ $labels.panel }} has waited over four hours for a person.
          description: Answer it in the queue of escalations on the panel's page, which shows the oldest first.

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
          description: Check `jurybox worker`. Until a worker is back, the API servers run the background jobs themselves.

      - alert: JobsFailing
        expr: sum by (kind) (increase(jurybox_job_attempts_total{outcome="failed", kind!~".*benchmark"}[30m])) > 0
        labels:
          severity: warning
        annotations:
          summary: A {{ $labels.kind }} job failed for good, so a panel's figures or weights are out of date.
          description: The job's row in the database table `jobs` names the panel and the cause.

      - alert: ApiDown
        expr: max(up{job="jurybox-api"}) == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Prometheus cannot scrape any jurybox API.
          description: The API is down, or it refuses the API key that Prometheus sends.
