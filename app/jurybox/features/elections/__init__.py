"""Elections: counted, stored, and only then answered. Every other feature holds its elections through here."""
