apiVersion: v1
kind: ServiceAccount
metadata:
  name: schedmetrics-yunikorn
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: schedmetrics-yunikorn
rules:
  - apiGroups: [""]
    resources: [pods, nodes]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: schedmetrics-yunikorn
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: schedmetrics-yunikorn
subjects:
  - kind: ServiceAccount
    name: schedmetrics-yunikorn
