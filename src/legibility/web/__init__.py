"""The local studio and the experiment page. Needs the `web` extra."""

from legibility.errors import require_extra

require_extra("web", "fastapi", "uvicorn")
