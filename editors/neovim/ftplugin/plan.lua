if vim.b.did_ftplugin then
  return
end
vim.b.did_ftplugin = 1

vim.bo.commentstring = "# %s"
vim.bo.comments = "b:#,fb:-"
vim.bo.expandtab = true
vim.bo.shiftwidth = 2
vim.bo.softtabstop = -1
vim.opt_local.iskeyword:append("-")
vim.opt_local.formatoptions:remove("t") -- a wrapped value would turn into description

vim.b.undo_ftplugin = "setlocal commentstring< comments< expandtab< shiftwidth< softtabstop< iskeyword< formatoptions<"

-- Neovim only logs a server that it cannot start.
if vim.g.loaded_plan_lsp and require("plan_lsp.programs").server_is_missing() then
  vim.notify_once("plan-lsp was not found. See :checkhealth plan_lsp", vim.log.levels.WARN)
end
