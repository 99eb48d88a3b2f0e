"""Runs PTX from Python, for the scripts beside the tests of test/cpu/.

driver          Loads, links and launches PTX through the CUDA driver API
toolkit_builds  Compiles CUDA with clang and with nvcc, and runs each build with `ptxrt run`
"""
