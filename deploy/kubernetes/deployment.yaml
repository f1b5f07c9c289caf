apiVersion: apps/v1
kind: Deployment
metadata:
  name: schedmetrics-yunikorn
spec:
  replicas: 1
  selector:
    matchLabels: {schedmetrics: yunikorn}
  template:
    metadata:
      labels: {schedmetrics: yunikorn}
    spec:
      serviceAccountName: schedmetrics-yunikorn
      containers:
        - name: schedmetrics
          image: schedmetrics-yunikorn
          args:
            - --yunikorn=http://yunikorn-service:9080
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
