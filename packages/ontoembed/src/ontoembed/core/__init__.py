"""What both packages and the plugins build on: errors, settings, the plugin registry and arrays."""
