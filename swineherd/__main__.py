"""`python -m swineherd` is the `swineherd` command."""

from scorer.cli.app import main

if __name__ == "__main__":
    main()
