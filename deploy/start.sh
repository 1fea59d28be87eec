#!/bin/sh
# Runs a command with the solver that was compiled into the image.
#
# Numba files its cache under the CPU's model and features, so another server would compile anew.
# The image has code for two standard levels of x86-64 instead: v3, with AVX2 and FMA, and v2, for
# virtual machines that hide those. This picks the best that the CPU runs and the image has.
for level in x86-64-v3 x86-64-v2; do
  if [ -d "$NUMBA_CACHE_DIR/$level" ] && ld.so --help | grep -q "$level (supported"; then
    export NUMBA_CPU_NAME="$level" NUMBA_CPU_FEATURES="" NUMBA_CACHE_DIR="$NUMBA_CACHE_DIR/$level"
    break
  fi
done
exec "$@"
