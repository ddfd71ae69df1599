"""Panels: their histories, reports and calibrations."""
