"""Training the arrival classifier, on clips of cut-outs that move over pictures of tables."""
