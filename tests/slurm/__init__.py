"""The companion on a real Slurm."""
