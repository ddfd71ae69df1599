"""A panel's items, listed and exported one by one."""
