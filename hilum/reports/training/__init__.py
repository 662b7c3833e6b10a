"""Train the parser's networks, on whole reports that a program lays out in many ways. It needs the `train` extra."""
