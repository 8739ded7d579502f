from typing import Any

import pydantic
from pydantic import BaseModel, Field, ValidationError
from pydantic.fields import ModelField


class Release(BaseModel):
    project: str = Field(min_length=1, description="As the upstream spells it.")
    version: str
    size: int = Field(default=0, ge=0)
    yanked: bool = False

    @pydantic.root_validator(allow_reuse=True)
    def has_version(cls, values: dict[str, Any]) -> dict[str, Any]:
        if not values.get("version"):
            raise ValueError("a release needs a version")
        return values

    @property
    def filename(self) -> str:
        return f"{self.project}-{self.version}.tar.gz"


class Subscription(BaseModel):
    email: str
    requirements: list[str] = Field(default_factory=list)

    def renamed(self, email: str) -> "Subscription":
        return self.copy(update={"email": email})


def label(field: ModelField) -> str:
    return field.name.replace("_", " ").title()


def explain(error: ValidationError) -> list[str]:
    problems = [f"{problem['loc']}: {problem['msg']}" for problem in error.errors()]
    return [f"{error.model.__name__} is not valid", *problems]
