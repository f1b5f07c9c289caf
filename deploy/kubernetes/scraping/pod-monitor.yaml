apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: schedmetrics-yunikorn
spec:
  selector:
    matchLabels: {schedmetrics: yunikorn}
  podMetricsEndpoints:
    - port: schedmetrics
