"""Running methods and finders over a project's documents."""
