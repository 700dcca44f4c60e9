"""The figures of a project's report. `report` gathers them; the package `report` words them."""
