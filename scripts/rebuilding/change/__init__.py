"""Training the change classifier, on pairs of views that are laid together from cut-outs."""
