// What a program needs at its start and its end. Both bitcode libraries have it.
#include "exit.hpp"
#include "exit_handlers.hpp"
#include "static_guard.hpp"
