"""What a panel host runs. With no arguments it is `snakes run`, straight from the checkout."""

import os
import sys

# Panels offer Pythons back to 2.7, so this file uses only syntax that all of them can parse.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("This bot needs Python 3.11 or later. Choose a newer Docker image in the panel.")

if __name__ == "__main__":
    sys.path[0] = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))  # noqa: PTH100, PTH120
    sys.argv[1:] = sys.argv[1:] or ["run"]
    try:
        from bot.__main__ import main

        main()
    except ModuleNotFoundError as error:
        sys.exit(
            str(error) + ". Upload the whole repository, and set the panel's requirements file "
            "to deploy/requirements.txt."
        )
