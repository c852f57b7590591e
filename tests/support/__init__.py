"""Real servers, databases and certificates on loopback, for tests and benchmarks alike."""
