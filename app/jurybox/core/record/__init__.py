"""Holds a panel's record, in the one form that every statistic reads.

contest → `observe` → `Observation` → (stored, or not) → `RecordRow` → `build_record` → `PanelRecord`
"""
