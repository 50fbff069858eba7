"""Makes what the benchmarks read: programs, and recordings of them."""
