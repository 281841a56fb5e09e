from typing import Any

# It has the variables of a module of the workspace.
settings: Any
