"""How a deployment is set up. Every setting is read from FITSCOPE_<NAME>."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class Config(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="FITSCOPE_", env_ignore_empty=True)

    data_dir: Path = Field(
        default_factory=lambda: user_data_path("fitscope"),
        description="The only folder that is written to.",
    )
    database_url: str | None = Field(
        None, description="Where uploads are kept. By default SQLite in the data folder."
    )
    store_mb: int = Field(2048, ge=0, description="A store this full refuses new uploads.")
    cache_mb: int = Field(256, ge=0, description="Memory for parsed tables, in each worker.")

    @property
    def store_url(self) -> str:
        return self.database_url or f"sqlite:///{self.data_dir.resolve() / 'uploads.sqlite3'}"
