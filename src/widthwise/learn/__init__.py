"""The estimators, each a thin shell around a plain function."""
