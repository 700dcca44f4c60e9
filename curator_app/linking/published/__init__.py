"""The parts that the first paper's systems are built from."""
