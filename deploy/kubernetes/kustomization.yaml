# The companion in a pod of its own, beside YuniKorn in the namespace `yunikorn`. See docs/yunikorn.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: yunikorn
resources:
  - rbac.yaml
  - deployment.yaml
  - scraping
images:
  - name: schedmetrics-yunikorn
    newName: registry.example/schedmetrics-yunikorn # Where you pushed it.
    newTag: 1.2.0
