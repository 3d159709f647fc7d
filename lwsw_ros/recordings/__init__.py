"""Bags and tables, read as streams of samples."""
