"""The bundled strategies. Each file is an ordinary plug-in, named as it is entered."""
