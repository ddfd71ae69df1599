"""Counts what each API key spends on models, and keeps that within the key's monthly budget across replicas."""
