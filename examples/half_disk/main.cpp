#include "carom/command_line.hpp"

int main(int argc, char** argv) { return carom::command_line(argc, argv); }
