--- Which buffers are plans.
local M = {}

M.MARKDOWN_GLOBS = {
  "**/*.plan.md",
  "**/specs/*/tasks.md",
  "**/specs/*/spec.md",
  "**/.kiro/specs/*/requirements.md",
  "**/openspec/changes/*/tasks.md",
}

--- A user's glob matches at any depth, as the built-in ones do.
local function anywhere(glob)
  return (vim.startswith(glob, "**/") or vim.startswith(glob, "/")) and glob or "**/" .. glob:gsub("^%./", "")
end

---@param buffer integer
---@return boolean
function M.is_plan(buffer)
  if vim.bo[buffer].filetype == "plan" then
    return true
  end
  local path = vim.fs.normalize(vim.api.nvim_buf_get_name(buffer), { expand_env = false })
  local own = require("plan_lsp.client").options().markdownGlobs or {}
  return vim.iter({ M.MARKDOWN_GLOBS, own }):flatten():any(function(glob)
    return vim.glob.to_lpeg(anywhere(glob)):match(path) ~= nil
  end)
end

return M
