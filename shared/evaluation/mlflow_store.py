"""The only module that talks to MLflow."""

import logging
import math
import warnings
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import shared.evaluation.no_telemetry  # noqa: F401

# isort: split
import mlflow
import numpy as np
import polars as pl
from mlflow.types.type_hints import TypeFromExample

from shared import atomic
from shared.evaluation.tracking import Model, Report, follow_moved_home
from shared.home import Home

logging.getLogger("mlflow").setLevel(logging.CRITICAL)  # it raises the errors that it logs
logging.getLogger("alembic").setLevel(logging.ERROR)


class _Loadable(mlflow.pyfunc.PythonModel):
    """Lets `mlflow.pyfunc.load_model` run any of our models on a pandas frame."""

    def __init__(self, model: Model) -> None:
        self.model = model

    # MLflow would take any other hint on the input for a schema to enforce.
    def predict(self, context: Any, model_input: TypeFromExample, params: Any = None) -> np.ndarray:
        return self.model.predict(pl.DataFrame(model_input))


class MlflowStore:
    def __init__(self, home: Home, experiment: str) -> None:
        uri, folder = home.tracking_uri, home / "mlflow"
        follow_moved_home(home)
        with atomic.setting_up(folder / "mlflow.db", folder / "mlflow.db-journal"):
            self.client = mlflow.MlflowClient(uri, uri)
            if found := self.client.get_experiment_by_name(experiment):
                if found.lifecycle_stage == "deleted":
                    self.client.restore_experiment(found.experiment_id)
                self.experiment = found.experiment_id
            else:
                artifacts = None if uri.startswith("http") else (folder / "artifacts" / experiment).as_uri()
                kind = {"mlflow.experimentKind": "custom_model_development"}
                self.experiment = self.client.create_experiment(experiment, artifacts, kind)

    def log(
        self,
        name: str,
        params: Mapping[str, Any],
        tags: Mapping[str, str],
        report: Report,
        model: Model | None,
        parent_id: str | None,
    ) -> str:
        """Write one run, and return its id."""
        tags = {**tags, "mlflow.parentRunId": parent_id} if parent_id else tags
        run_id = self.client.create_run(self.experiment, tags=tags, run_name=name).info.run_id
        with TemporaryDirectory() as scratch:
            for title, image in report.plots.items():
                Path(scratch, f"{title}.png").write_bytes(image)
            for title, table in report.tables.items():
                table.write_csv(Path(scratch, f"{title}.csv"))
            if model is not None:
                _save_model(Path(scratch), model)
            self.client.log_artifacts(run_id, scratch)
        # Last, as MLflow reads all of a run's parameters whenever it looks the run up.
        metrics = {key: float(value) for key, value in report.metrics.items() if math.isfinite(value)}
        self.client.log_batch(
            run_id,
            [mlflow.entities.Metric(key, value, 0, 0) for key, value in metrics.items()],
            [mlflow.entities.Param(key, str(value)[:6000]) for key, value in params.items()],
        )
        self.client.set_terminated(run_id)
        return run_id

    def register(self, name: str, run_id: str, model: Model, tags: Mapping[str, str]) -> str:
        """Make a run's model a version in the registry, and return its number."""
        if versions := self.client.search_model_versions(f"name = '{name}' and run_id = '{run_id}'"):
            return versions[0].version
        try:
            self.client.get_registered_model(name)
        except mlflow.MlflowException:
            self.client.create_registered_model(name)
        if not self.client.list_artifacts(run_id, "model"):
            with TemporaryDirectory() as scratch:
                _save_model(Path(scratch), model)
                self.client.log_artifacts(run_id, scratch)
        source = f"{self.client.get_run(run_id).info.artifact_uri}/model"
        description = f"First published in the edition of {tags['edition']}."
        return self.client.create_model_version(name, source, run_id, dict(tags), description=description).version

    def make_champion(self, name: str, version: str) -> None:
        self.client.set_registered_model_alias(name, "champion", version)


def _save_model(folder: Path, model: Model) -> None:
    # Stating the requirements spares MLflow six seconds of inferring them.
    needs = [f"pressbox=={version('pressbox')}"]
    with warnings.catch_warnings(action="ignore"):
        mlflow.pyfunc.save_model(folder / "model", python_model=_Loadable(model), pip_requirements=needs)
