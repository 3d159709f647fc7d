"""The `lwsw` command."""
