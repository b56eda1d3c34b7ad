"""How a deployment is set up. Every setting is read from FITSCOPE_<NAME>."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

MB = 2**20


class Config(BaseSettings):
    """docs/deployment.md has these as a table, and a test compares the two."""

    model_config = SettingsConfigDict(env_prefix="FITSCOPE_", env_ignore_empty=True)

    host: str = Field("127.0.0.1", description="The address to listen on.")
    port: int = Field(8000, ge=0, le=65535, description="The port. 0 takes any free one.")
    workers: int | None = Field(
        None, ge=1, description="Server processes. By default one for each core, up to 4."
    )
    data_dir: Path = Field(
        default_factory=lambda: user_data_path("fitscope"),
        description="The only folder that is written to.",
    )
    database_url: str | None = Field(
        None, description="Where uploads are kept. By default SQLite in the data folder."
    )
    store_mb: int = Field(2048, ge=0, description="A store this full refuses new uploads.")
    cache_mb: int = Field(256, ge=0, description="Memory for parsed tables, in each process.")
    body_mb: int = Field(32, ge=1, le=128, description="The largest JSON request.")
    path_prefix: str = Field(
        "",
        pattern=r"^(/[A-Za-z0-9_.~-]+)*/?$",
        description="The path that a proxy serves Fitscope under, such as /fitscope.",
    )
    allowed_origins: str = Field(
        "", description="Other sites whose scripts may call the API, separated by commas."
    )
    frame_ancestors: str = Field(
        "",
        pattern=r"^[A-Za-z0-9*'.:/, _-]*$",
        description="The only sites that may show the pages in a frame. By default any may.",
    )
    lessons_dir: Path | None = Field(
        None, description="A folder of lesson files to offer beside the built-in lessons."
    )
    precompiled_dir: Path | None = Field(
        None, description="Compiled solvers to start from, if they suit this processor."
    )

    @property
    def store_url(self) -> str:
        return self.database_url or f"sqlite:///{self.data_dir.resolve() / 'uploads.sqlite3'}"

    @property
    def prefix(self) -> str:
        return self.path_prefix.rstrip("/")


def sites(setting: str) -> list[str]:
    """The origins in a setting that lists them."""
    return [site.rstrip("/") for site in setting.replace(",", " ").split()]
