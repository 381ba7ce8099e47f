local M = {}

--- Opens the buffer's graph in a browser. The server keeps the page in step with the buffer.
function M.open()
  local client = require("plan_lsp.client").current()
  if not client then
    return
  end
  client:request("plan/view/serve", { uri = vim.uri_from_bufnr(0) }, function(error, result)
    if error then
      return vim.notify(error.message, vim.log.levels.ERROR)
    end
    vim.notify("The graph is at " .. result.url)
    vim.ui.open(result.ticket) -- with no browser to open, the address above still serves
  end, 0)
end

return M
