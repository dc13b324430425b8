"""Where the course is published. Every public link follows from this one setting."""

import os
import re
from typing import NamedTuple
from urllib.parse import quote

SETTING = "BIOENERGY_REPOSITORY"
SITE_BRANCH = "gh-pages"


class Repository(NamedTuple):
    """A repository on GitHub, from which Colab and Binder open notebooks."""

    name: str  # as owner/repository

    @property
    def url(self) -> str:
        """Its web page, which is also its git address."""
        return f"https://github.com/{self.name}"

    def page(self, file: str) -> str:
        """Give the address of a file in ``notebooks/``."""
        return f"{self.url}/blob/HEAD/notebooks/{file}"

    def colab(self, notebook: str) -> str:
        """Give the address that opens a notebook's Colab copy, which is published with the site."""
        place = f"{self.name}/blob/{SITE_BRANCH}/colab/{notebook}"
        return f"https://colab.research.google.com/github/{place}"

    def binder(self, notebook: str) -> str:
        """Give the address that opens a notebook in the copy that ``postBuild`` makes on Binder."""
        place = quote(f"lab/tree/my-course/{notebook}", safe="")
        return f"https://mybinder.org/v2/gh/{self.name}/HEAD?urlpath={place}"


def repository() -> Repository | None:
    """Read the setting, which is empty until the course is published."""
    if not (setting := os.environ.get(SETTING, "").strip()):
        return None
    found = re.fullmatch(r"(?:https://github\.com/)?([\w-]+/[\w.-]+?)(?:\.git)?/?", setting)
    if not found:
        raise ValueError(
            f"{SETTING} must name a repository on GitHub, as OWNER/NAME, and it is {setting!r}."
        )
    return Repository(found[1])
