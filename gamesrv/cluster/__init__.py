"""Several processes as one server. PostgreSQL says who owns a world; Redis carries the rest."""
