"""A panel's record, in the one form that every statistic reads.

contest → `observe` → `Observation` → `pack` → (stored, or not) → `build_record` → `PanelRecord`
"""
