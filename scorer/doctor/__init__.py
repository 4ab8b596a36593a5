"""The checks of `swineherd doctor`. Each imports what it needs itself, as that may be broken."""
