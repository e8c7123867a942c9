"""What the scripts of the benchmark share."""
