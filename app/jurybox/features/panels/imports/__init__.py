"""Imports a panel's history: all rows or none, though the chain takes them only a few at a time.

1. `batches` validates and counts every row, in another process. A bad row ends the import with nothing stored.
2. The batches are staged in the database, where nothing reads them.
3. One small transaction accepts the import. From then on it will be finished, if need be by another process.
4. Each batch moves onto the chain in a short transaction. Until the last has, the panel shows none of them.
"""
