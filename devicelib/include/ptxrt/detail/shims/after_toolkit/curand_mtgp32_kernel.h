// clang's CUDA support includes this cuRAND header, and a toolkit may be installed without cuRAND.
// This folder is searched last, so the real header wins.
