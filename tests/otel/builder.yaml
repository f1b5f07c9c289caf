# The least Collector that the recipe of docs/opentelemetry.md needs, for the Collector's own builder.
dist:
  name: otelcol
  output_path: build/tools/otelcol
  build_tags: remove_all_sd
receivers:
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/receiver/prometheusreceiver v0.165.0
exporters:
  - gomod: go.opentelemetry.io/collector/exporter/otlphttpexporter v0.165.0
providers:
  - gomod: go.opentelemetry.io/collector/confmap/provider/envprovider v1.71.0
  - gomod: go.opentelemetry.io/collector/confmap/provider/fileprovider v1.71.0
