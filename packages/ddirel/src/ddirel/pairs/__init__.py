"""Pairs of mentions: the candidates, the classifier's protocol, calibration and scores."""
