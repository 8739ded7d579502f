from pathlib import Path

from pydantic import BaseModel, Field, SecretStr, validator


class Settings(BaseModel):
    upstream: str = Field(default="https://registry.example.com", regex="^https?://")
    proxy: str | None = None
    secret: SecretStr = SecretStr("development")
    storage: Path = Path("storage")
    workers: int = Field(default=4, ge=1, le=64)

    @validator("upstream")
    def without_slash(cls, value: str) -> str:
        return value.rstrip("/")


def load(path: Path) -> Settings:
    if not path.exists():
        raise FileNotFoundError(f"{path} is missing")
    return Settings.parse_file(path)


def describe() -> list[str]:
    return [str(name) for name in Settings.schema()["properties"]]
