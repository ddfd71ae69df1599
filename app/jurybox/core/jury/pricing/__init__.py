"""Asking by price: in which order to ask a panel's judges, and when to stop, so that a decision costs least.

`replay` shows what part of a panel would have decided in past elections. `search` learns cascades from that, each an
order with its stopping points. `schedule` picks one for a poll's budget, and `frontier` tests them on outcomes.
"""
