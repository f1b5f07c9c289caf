apiVersion: v1
kind: Service
metadata:
  name: schedmetrics-yunikorn
spec:
  selector: {schedmetrics: yunikorn}
  # A sidecar's pod is not ready while the scheduler is down, which is when the status page is wanted.
  publishNotReadyAddresses: true
  ports:
    - name: http
      port: 9464
      targetPort: schedmetrics
