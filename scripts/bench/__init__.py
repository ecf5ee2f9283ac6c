"""Benchmarks. Each module that has a function `main(bench)` is one group."""
