# Sample alerts, as a Prometheus rule file. docs/guides/operations.md says what to do about each.
# Every replica of the hub states the fleet, hence `max by`.
groups:
  - name: slipway-hub
    rules:
      - alert: SlipwayHubHasNoLeader
        expr: absent(leader_election_master_status{name="slipway-hub"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "No hub is leading, so releases stand still."}
      - alert: SlipwayClusterUnreachable
        expr: max by (cluster) (slipway_cluster_reachable) == 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The agent of {{ $labels.cluster }} is not renewing its Lease."}
      - alert: SlipwayReleaseHalted
        expr: max by (tenant, placement) (slipway_release_state{phase="Halted"}) == 1
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "A release of {{ $labels.tenant }}/{{ $labels.placement }} failed, and clusters are still on it."}
      # Each release is timed by itself, and its time starts again after it has waited for its turn, a window or a Freeze.
      - alert: SlipwayReleaseStuck
        expr: max by (tenant, placement, release) (slipway_release_state{phase!="Halted", reason!~"Queued|OutsideWindow|Frozen"}) == 1
        for: 6h
        labels: {severity: warning}
        annotations: {summary: "Release {{ $labels.release }} of {{ $labels.tenant }}/{{ $labels.placement }} has been under way for six hours."}
      - alert: SlipwayPlacementFailing
        expr: max by (tenant, placement) (slipway_placement_clusters{verdict="Failed"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.tenant }}/{{ $labels.placement }} fails on {{ $value }} of its clusters."}
      - alert: SlipwayWebhookFailing
        expr: sum(rate(slipway_webhook_deliveries_total{result="failed"}[5m])) > 0 or max(slipway_webhook_gone) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The hub cannot call its webhook."}
      - alert: SlipwaySourceNotReady
        expr: max by (tenant, source) (slipway_source_ready{reason!="Suspended"}) == 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The Source {{ $labels.tenant }}/{{ $labels.source }} is not ready, so pushes may not be released."}
      - alert: SlipwayCommitStatusesFailing
        expr: sum(increase(slipway_commit_statuses_total{result="failed"}[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The hub cannot post commit statuses."}
  - name: slipway-member
    rules:
      - alert: SlipwayAgentHasNoLeader
        expr: absent(leader_election_master_status{name="slipway-agent"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "No agent is leading, so nothing is repaired and canaries stand still."}
      - alert: SlipwayCredentialNotRenewed
        expr: time() - max(slipway_agent_credential_renew_at_seconds) > 3600
        labels: {severity: warning}
        annotations: {summary: "The agent's credential for the hub is an hour overdue for renewal."}
      - alert: SlipwayCredentialExpired
        expr: time() > max(slipway_agent_credential_expires_at_seconds)
        labels: {severity: critical}
        annotations: {summary: "The agent's credential for the hub has expired; run `slipway join` again."}
