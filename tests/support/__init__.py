"""What the end-to-end tests share: running programs, reading pages, and a real Prometheus."""
