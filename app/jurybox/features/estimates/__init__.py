"""How good a system is: estimates and leaderboards."""
