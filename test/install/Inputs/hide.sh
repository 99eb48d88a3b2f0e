# hide.sh BUILD CHECKOUT COMMAND...: runs the command with both folders empty.
# It needs a mount namespace of its own.
set -e
mount -t tmpfs none "$1"
mount -t tmpfs none "$2"
shift 2
exec "$@"
