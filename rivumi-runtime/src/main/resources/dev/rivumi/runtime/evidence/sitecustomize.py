"""Starts the probe, and then gives way to the sitecustomize that it hides. Python 2 must be able to read this."""
import os
import sys

if sys.version_info >= (3, 6):
    import rivumi_probe  # noqa: F401

_folder = os.path.dirname(__file__)
sys.path[:] = [entry for entry in sys.path if entry != _folder]
_self = sys.modules.pop("sitecustomize")
try:
    import sitecustomize  # noqa: F401
except ImportError:
    sys.modules["sitecustomize"] = _self
