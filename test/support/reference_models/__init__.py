"""What the CPU device must compute, written in Python from the PTX manual and the CUDA guide.

The models share no code with the product, and run nothing on it. The scripts beside the tests of
test/cpu/ run a kernel and compare its results with them.

    integer, floating_point,  PTX instructions. Each module has a list `CASES` of `case.Case`.
    conversion, memory        A new instruction gets a case in one of these.
    maths                     CUDA's mathematical functions, with their error bounds
    tiles                     The inputs and the functions of the models in CUB's test kernels
    exact_floats              PTX's floating-point formats, and exact arithmetic on them
    cuda_floats               CUDA's floating-point types, as Python floats
"""
