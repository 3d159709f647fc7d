"""The typed API over the compiled core."""
