"""The loop over any Gymnasium environment, scoring and runs."""
