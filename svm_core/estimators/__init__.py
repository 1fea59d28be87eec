"""The models in scikit-learn's conventions."""
