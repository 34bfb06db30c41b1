"""What benchmarks share: real servers, a load generator, interleaved rounds and a table."""
