"""The bundled games. Every module or package here that defines a Game is served."""
