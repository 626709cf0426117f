# docs/operations.md says how to make the secrets and the config map that these need.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - replicas.yaml
  - replica-services.yaml
  - nginx.yaml
  - network-policy.yaml
  - service.yaml
  - disruption-budget.yaml
labels:
  - pairs: {app.kubernetes.io/name: matchctl}
    includeSelectors: true
images:
  # Where you have pushed the image.
  - {name: matchctl, newName: registry.example.org/matchctl, newTag: 0.1.0}
