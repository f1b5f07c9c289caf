# For docs/tutorial.md, which writes the rules.
global: {scrape_interval: 2s, evaluation_interval: 2s}
rule_files: [../../build/quick-alerts.yml]
scrape_configs:
  - job_name: toy
    static_configs: [{targets: ["127.0.0.1:9464"]}]
