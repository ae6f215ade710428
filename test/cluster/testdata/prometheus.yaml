global: {scrape_interval: 1s, evaluation_interval: 15s}
rule_files: ["${ALERTS}"]
scrape_configs:
  - job_name: traefik
    static_configs: [{targets: ["${TRAEFIK}"]}]
  - job_name: slipway
    scrape_interval: 5s
    kubernetes_sd_configs:
      - {role: pod, kubeconfig_file: "${KUBECONFIG}", namespaces: {names: [slipway-system, hub]}}
    relabel_configs:
      - {source_labels: [__meta_kubernetes_pod_container_port_name], regex: metrics, action: keep}
      - {source_labels: [__meta_kubernetes_pod_container_name], target_label: part}
