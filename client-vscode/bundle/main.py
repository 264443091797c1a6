"""The script that PyInstaller freezes."""

import sys

from tieout.cli.main import main

sys.exit(main())
