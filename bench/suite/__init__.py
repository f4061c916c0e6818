"""What scripts/bench runs: the C benchmark, the peers in Python, and the report."""
