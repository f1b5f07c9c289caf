# It has no readiness probe, which would take the scheduler out of its own Service too.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: yunikorn-scheduler
spec:
  template:
    metadata:
      labels: {schedmetrics: yunikorn}
    spec:
      containers:
        - name: schedmetrics
          image: schedmetrics-yunikorn
          args:
            - --yunikorn=http://127.0.0.1:9080
            - --listen=:9464 # For Prometheus. It shows no pod's id, name or note.
            - --also-listen=127.0.0.1:9465 # For `kubectl port-forward`. It shows them.
            - --log-format=json
          ports:
            - name: schedmetrics
              containerPort: 9464
          livenessProbe:
            httpGet: {path: /healthz, port: schedmetrics}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
          securityContext:
            runAsNonRoot: true
            runAsUser: 65534
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
