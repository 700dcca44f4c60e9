from tests.project.conftest import project

__all__ = ["project"]
