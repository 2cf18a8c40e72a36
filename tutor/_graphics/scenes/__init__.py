"""Scene builders: what each picture shows, whoever draws it."""
