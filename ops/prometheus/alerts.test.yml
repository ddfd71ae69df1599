# promtool test rules ops/prometheus/alerts.test.yml
rule_files:
  - alerts.yml

tests:
  - name: after a steady day, spending jumps and savings do not follow
    interval: 5m
    input_series:
      - {series: 'jurybox_model_cost_total{member="dear"}', values: 0+1x312 322+10x24}
      - {series: 'jurybox_model_saved_total{member="dear"}', values: 0+2x337}
    alert_rule_test:
      - {eval_time: 25h, alertname: SpendingJumped}
      - {eval_time: 25h, alertname: SavingsFell}
      - eval_time: 27h15m
        alertname: SpendingJumped
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The last hour's model calls cost over five times the mean hour of the day before.
              description: The service dashboard shows the cost of each member. Look for more traffic, longer prompts, or a cheap member that is down.
      - eval_time: 27h15m
        alertname: SavingsFell
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Closing early saves under half as much as it did, for the money spent.
              description: Expensive members are being asked more often. A cheap member may be failing, or the questions may be harder.

  - name: one team's key nears its budget
    interval: 1m
    input_series:
      - {series: 'jurybox_key_spent{key="team-a"}', values: 440+1x20}
      - {series: 'jurybox_key_budget{key="team-a"}', values: 500x20}
    alert_rule_test:
      - {eval_time: 5m, alertname: KeyBudgetNearlySpent}
      - eval_time: 15m
        alertname: KeyBudgetNearlySpent
        exp_alerts:
          - exp_labels: {severity: warning, key: team-a}
            exp_annotations:
              summary: The key team-a has spent over 90% of this month's budget.
              description: Once the budget is spent, the key's calls to models get a 402. Raise the budget in JURYBOX_KEY_BUDGETS, or wait for the next month.

  - name: half of the elections come to have no winner, and escalations do not count
    interval: 1m
    input_series:
      - {series: 'jurybox_elections_total{rule="jury", status="decided"}', values: 0+1x70}
      - {series: 'jurybox_elections_total{rule="jury", status="escalate"}', values: 0+1x70}
      - {series: 'jurybox_elections_total{rule="jury", status="no_winner"}', values: 0x30 2+2x39}
    alert_rule_test:
      - {eval_time: 30m, alertname: ElectionsUndecided}
      - eval_time: 65m
        alertname: ElectionsUndecided
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: 50% of recent elections ended in a tie, or with no winner.
              description: Each election's `reason` says why. Look for failed seats, a deadline that is too short, or a veto.

  - name: one panel's escalation waits, and another's is answered
    interval: 5m
    input_series:
      - {series: 'jurybox_panel_oldest_escalation_timestamp_seconds{panel="forgotten"}', values: 0x60}
      - {series: 'jurybox_panel_oldest_escalation_timestamp_seconds{panel="answered"}', values: 0x40 stale}
    alert_rule_test:
      - {eval_time: 3h, alertname: EscalationWaiting}
      - eval_time: 4h30m
        alertname: EscalationWaiting
        exp_alerts:
          - exp_labels: {panel: forgotten, severity: warning}
            exp_annotations:
              summary: An escalation on forgotten has waited over four hours for a person.
              description: Answer it in the queue of escalations on the panel's page, which shows the oldest first.

  - name: a judge's accuracy fell, and is reported once though two processes expose it
    interval: 1m
    input_series:
      - {series: 'jurybox_judge_accuracy_ratio{panel="p", voter="fallen", instance="api"}', values: 0.8x30}
      - {series: 'jurybox_judge_accuracy_ratio{panel="p", voter="fallen", instance="worker"}', values: 0.8x30}
      - {series: 'jurybox_judge_recent_accuracy_ratio{panel="p", voter="fallen", instance="api"}', values: 0.6x30}
      - {series: 'jurybox_judge_recent_accuracy_ratio{panel="p", voter="fallen", instance="worker"}', values: 0.6x30}
      - {series: 'jurybox_judge_recent_accuracy_bound_ratio{panel="p", voter="fallen", bound="high"}', values: 0.67x30}
      # As low, but on so few outcomes that it may be chance.
      - {series: 'jurybox_judge_accuracy_ratio{panel="p", voter="unlucky"}', values: 0.8x30}
      - {series: 'jurybox_judge_recent_accuracy_ratio{panel="p", voter="unlucky"}', values: 0.6x30}
      - {series: 'jurybox_judge_recent_accuracy_bound_ratio{panel="p", voter="unlucky", bound="low"}', values: 0.3x30}
      - {series: 'jurybox_judge_recent_accuracy_bound_ratio{panel="p", voter="unlucky", bound="high"}', values: 0.83x30}
    alert_rule_test:
      - {eval_time: 10m, alertname: JudgeAccuracyFell}
      - eval_time: 20m
        alertname: JudgeAccuracyFell
        exp_alerts:
          - exp_labels: {panel: p, voter: fallen, severity: warning}
            exp_annotations:
              summary: fallen on p is right 60% of the time lately, well below its long-run accuracy.
              description: Check whether the judge's model, its prompt or the questions changed. Then fit a new calibration.

  - name: one judge has drifted
    interval: 1m
    input_series:
      - {series: 'jurybox_judge_drift{panel="p", voter="swapped"}', values: 0x5 1x15}
      - {series: 'jurybox_judge_drift{panel="p", voter="steady"}', values: 0x20}
    alert_rule_test:
      - {eval_time: 8m, alertname: JudgeDrifted}
      - eval_time: 15m
        alertname: JudgeDrifted
        exp_alerts:
          - exp_labels: {panel: p, voter: swapped, severity: warning}
            exp_annotations:
              summary: swapped on p has changed, so a certified error rate may not hold.
              description: See `drift` in the panel's report. If the change is permanent, restart the judge's record and refit.

  - name: a judge keeps failing, where another had a short outage
    interval: 1m
    input_series:
      - {series: 'jurybox_judge_recent_failure_ratio{panel="p", voter="broken"}', values: 0.5x30}
      - {series: 'jurybox_judge_recent_failure_ratio{panel="p", voter="recovered"}', values: 0.5x10 0.1x20}
    alert_rule_test:
      - eval_time: 20m
        alertname: JudgeKeepsFailing
        exp_alerts:
          - exp_labels: {panel: p, voter: broken, severity: warning}
            exp_annotations:
              summary: broken on p failed 50% of its recent seats.
              description: The judge is giving no usable vote. The `failed` field of its ballots gives the cause.

  - name: effective size collapsed, or was always that of one voter
    interval: 1m
    input_series:
      - {series: 'jurybox_panel_effective_size{panel="fell"}', values: 4x30}
      - {series: 'jurybox_panel_recent_effective_size{panel="fell"}', values: 2x30}
      - {series: 'jurybox_panel_outcomes{panel="fell"}', values: 1000x30}
      - {series: 'jurybox_panel_effective_size{panel="clones"}', values: 1.1x30}
      - {series: 'jurybox_panel_recent_effective_size{panel="clones"}', values: 1.1x30}
      - {series: 'jurybox_panel_judges{panel="clones"}', values: 5x30}
      - {series: 'jurybox_panel_outcomes{panel="clones"}', values: 1000x30}
      - {series: 'jurybox_panel_effective_size{panel="steady"}', values: 2x30}
      - {series: 'jurybox_panel_recent_effective_size{panel="steady"}', values: 1.8x30}
      - {series: 'jurybox_panel_judges{panel="steady"}', values: 9x30}
      - {series: 'jurybox_panel_outcomes{panel="steady"}', values: 1000x30}
      - {series: 'jurybox_panel_recent_effective_size{panel="new"}', values: 1x30}
      - {series: 'jurybox_panel_judges{panel="new"}', values: 5x30}
      - {series: 'jurybox_panel_outcomes{panel="new"}', values: 4x30}
    alert_rule_test:
      - eval_time: 20m
        alertname: EffectiveSizeCollapsed
        exp_alerts:
          - exp_labels: {panel: fell, severity: warning}
            exp_annotations:
              summary: The judges of fell are lately worth 2.0 independent voters.
              description: &together >-
                The judges make the same mistakes, so their agreement proves little. The panel's report names the most similar pairs.
          - exp_labels: {panel: clones, severity: warning}
            exp_annotations:
              summary: The judges of clones are lately worth 1.1 independent voters.
              description: *together

  - name: the worker falls silent after ten minutes
    interval: 1m
    input_series:
      - {series: 'jurybox_worker_heartbeat_timestamp_seconds{instance="api"}', values: 0+60x10 600x10}
    alert_rule_test:
      - {eval_time: 11m, alertname: WorkerSilent}
      - eval_time: 15m
        alertname: WorkerSilent
        exp_alerts: &silent
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: No jurybox worker has been heard from for minutes.
              description: Check `jurybox worker`. Until a worker is back, the API servers run the background jobs themselves.

  - name: no worker ever started
    interval: 1m
    input_series:
      - {series: 'up{job="jurybox-api"}', values: 1x10}
    alert_rule_test:
      - {eval_time: 5m, alertname: WorkerSilent, exp_alerts: *silent}
      - {eval_time: 5m, alertname: ApiDown}

  - name: a refit fails for good; a benchmark's failure is for its caller to read
    interval: 1m
    input_series:
      - {series: 'jurybox_job_attempts_total{kind="refit", outcome="failed"}', values: 0x5 1x5}
      - {series: 'jurybox_job_attempts_total{kind="report", outcome="retried"}', values: 0x5 1x5}
      - {series: 'jurybox_job_attempts_total{kind="benchmark", outcome="failed"}', values: 0x5 1x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: JobsFailing}
      - eval_time: 8m
        alertname: JobsFailing
        exp_alerts:
          - exp_labels: {kind: refit, severity: warning}
            exp_annotations:
              summary: A refit job failed for good, so a panel's figures or weights are out of date.
              description: The job's row in the database table `jobs` names the panel and the cause.

  - name: one replica goes down, then the other
    interval: 1m
    input_series:
      - {series: 'up{job="jurybox-api", instance="a"}', values: 0x20}
      - {series: 'up{job="jurybox-api", instance="b"}', values: 1x10 0x10}
    alert_rule_test:
      - {eval_time: 9m, alertname: ApiDown}
      - eval_time: 15m
        alertname: ApiDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Prometheus cannot scrape any jurybox API.
              description: The API is down, or it refuses the API key that Prometheus sends.
