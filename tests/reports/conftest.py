from project_support import tieout

__all__ = ["tieout"]
