# The companion as a container of the scheduler's pod, whose account can already watch pods and nodes. Name this folder
# under `components` in the kustomization that installs YuniKorn. See docs/yunikorn.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - ../scraping
patches:
  - path: patch.yaml
    target: {kind: Deployment, name: yunikorn-scheduler}
