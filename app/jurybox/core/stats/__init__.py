"""The one home of each statistic that reports, fits, plans, benchmarks and gauges share."""
