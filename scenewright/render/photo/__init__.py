"""Path-traced pictures. Only `worker`, which runs in a child process, imports the libraries of the photo extra."""
