"""Our methods timed beside their peers. Run `python -m benchmarks` from the checkout."""
