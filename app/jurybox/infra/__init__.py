"""The infrastructure that every feature runs on: storage, jobs, HTTP, processes and settings."""
