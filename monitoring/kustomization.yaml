resources: [prometheus-rule.yml]
