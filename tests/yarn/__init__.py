"""The plugin on a real ResourceManager."""
