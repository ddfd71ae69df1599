"""One package for each part of the API, with its routes, service and store."""
