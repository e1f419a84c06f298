"""Everything that is the same for every sport."""

import os

os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
