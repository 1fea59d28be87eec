"""Kernels, scaling, and each SVM stated as the solver's problem."""
