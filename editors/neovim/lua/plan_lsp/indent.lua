local M = {}

--- The 'indentexpr'. Indentation carries meaning in a plan, so a line that has text keeps its own.
---@param line integer
---@return integer
function M.of(line)
  if vim.fn.getline(line):find("%S") then
    return -1
  end
  local above = vim.fn.getline(line - 1)
  return above:find("^[^%s#]") and vim.fn.shiftwidth() or math.max(vim.fn.indent(line - 1), 0)
end

return M
