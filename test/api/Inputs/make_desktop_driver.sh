#!/bin/sh
# make_desktop_driver.sh FOLDER CPU_DEVICE: builds FOLDER/libcuda.so.1 over the CPU device.
# Both are called libcuda.so.1, so the mock links the CPU device under the name device.so.
set -eu
mkdir "$1"
gcc -shared -xc /dev/null -o "$1/device.so"
g++ -shared -fPIC "$(dirname "$0")/desktop_driver.cpp" -L"$1" -Wl,--no-as-needed -l:device.so \
  -o "$1/libcuda.so.1"
ln -sf "$2" "$1/device.so"
