"""Command-line flags and TOML keys, both derived from one settings model."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args, get_origin

import typer
from pydantic.fields import FieldInfo

from srl_spark.settings import Settings, read_toml

Model = TypeVar("Model", bound=Settings)
Command = Callable[..., None]


def with_settings(model: type[Model]) -> Callable[[Command], Command]:
    """Replace a command's `settings` parameter by `--config` and one flag a field. Flags win over the file.

    @with_settings(LabelSettings)
    def label(text: str, settings: LabelSettings) -> None: ...
    """

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(config: Path | None, **given: Any) -> None:
            flags = {name: value for name in model.model_fields if (value := given.pop(name)) is not None}
            command(settings=model.of((read_toml(config) if config else {}) | flags), **given)

        own = [p for p in inspect.signature(command, eval_str=True).parameters.values() if p.name != "settings"]
        config = typer.Option(metavar="FILE", help="A TOML file whose keys are these flags, with _ for -.")
        parameters = [
            *own,
            _parameter("config", Path, config),
            *(_flag(name, field) for name, field in model.model_fields.items()),
        ]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def _flag(name: str, field: FieldInfo) -> inspect.Parameter:
    """Values reach pydantic as strings, so that a flag and its key are checked by the same code."""
    origin = get_origin(field.annotation)
    kind = bool if field.annotation is bool else list[str] if origin in (tuple, dict) else str
    metavar = "KEY=VALUE" if origin is dict else "|".join(_choices(field.annotation)) or "VALUE"
    default = field.default if not field.is_required() and field.default not in (None, (), {}) else None
    shown = ", ".join(default) if isinstance(default, tuple) else str(default).lower()
    option = typer.Option(
        help=f"{field.description}{' Repeat the flag for more.' if kind == list[str] else ''}",
        metavar=None if kind is bool else metavar,
        show_default=default is not None and shown,
    )
    return _parameter(name, kind, option)


def _choices(annotation: Any) -> list[str]:
    """The values of a `Literal`, also inside a tuple or an optional."""
    if isinstance(annotation, str):
        return [annotation]
    return [choice for argument in get_args(annotation) for choice in _choices(argument)]


def _parameter(name: str, kind: Any, option: Any) -> inspect.Parameter:
    annotation = Annotated[kind | None, option]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
