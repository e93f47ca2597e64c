import os
import subprocess
import sys
from pathlib import Path


def test_the_properties_hold_with_bounds_checks_on():
    """The switch is read at import, and selects a compile cache of its own."""
    command = [sys.executable, "-m", "pytest", "-q", Path(__file__).with_name("checked_properties.py")]
    result = subprocess.run(command, env=os.environ | {"NUMBA_BOUNDSCHECK": "1"}, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
