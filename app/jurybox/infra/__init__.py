"""What every feature runs on: storage, jobs, HTTP, processes and settings."""
