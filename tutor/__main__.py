"""Lets `python -m tutor` stand in for the `tutor` command."""

from tutor.cli import main

if __name__ == "__main__":
    main()
