local M = {}

--- The server that is attached to the current buffer. Without one, tells the user.
---@return vim.lsp.Client?
function M.current()
  local client = vim.lsp.get_clients({ name = "plan_lsp", bufnr = 0 })[1]
  if not client then
    vim.notify("plan-lsp is not attached to this buffer. See :checkhealth plan_lsp", vim.log.levels.WARN)
  end
  return client
end

--- The user's settings.
---@return table
function M.options()
  return vim.lsp.config.plan_lsp.init_options or {}
end

return M
