"""The HTTP operations, and the table that gives both their routes and the OpenAPI document."""
