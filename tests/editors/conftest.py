from tests.support.neovim import neovim, start_neovim  # noqa: F401 - fixtures
