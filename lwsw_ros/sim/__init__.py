"""MuJoCo plants."""
