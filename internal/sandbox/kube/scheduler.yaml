apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
clientConnection:
  kubeconfig: scheduler.kubeconfig
  qps: 500
  burst: 1000
leaderElection:
  leaderElect: false
profiles:
  - schedulerName: default-scheduler
    plugins:
      multiPoint:
        # Simulated pods use nothing, so they fit whatever they request, GPUs included.
        disabled: [{name: NodeResourcesFit}]
