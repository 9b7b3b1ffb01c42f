"""Every use case, once. Each returns plain results, and `use_cases.Service` is the way to them all."""
