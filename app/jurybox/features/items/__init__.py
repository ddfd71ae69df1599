"""Lists and exports a panel's items, one by one."""
