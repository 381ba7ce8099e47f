from tests.support.browser import browser  # noqa: F401 - fixtures
from tests.support.neovim import neovim, start_neovim  # noqa: F401
from tests.support.vscode import start_vscode, vscode  # noqa: F401
