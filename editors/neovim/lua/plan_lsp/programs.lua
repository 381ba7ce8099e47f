--- Where the two commands are.
local M = {}

local WINDOWS = vim.fn.has("win32") == 1

--- The server on PATH, else where pipx and uv put it. A relative entry of PATH is passed over, as it
--- would let an opened repository supply the program.
---@return string
function M.default_server()
  for folder in vim.gsplit(vim.env.PATH or "", WINDOWS and ";" or ":") do
    local is_absolute = folder:find(WINDOWS and "^%a:[/\\]" or "^/")
    local found = is_absolute and vim.fn.exepath(vim.fs.joinpath(folder, "plan-lsp")) or ""
    if found ~= "" then
      return found
    end
  end
  return vim.fs.joinpath(vim.uv.os_homedir(), ".local", "bin", "plan-lsp")
end

--- The configured server's program, or nil if the user starts it through a function.
---@return string?
function M.server()
  local cmd = vim.lsp.config.plan_lsp.cmd
  return type(cmd) == "table" and cmd[1] or nil
end

---@return boolean
function M.server_is_missing()
  local server = M.server()
  return server ~= nil and vim.fn.executable(server) == 0
end

--- The `plan` command, which is installed beside the server.
---@return string?
function M.cli()
  local server = vim.uv.fs_realpath(vim.fn.exepath(M.server() or M.default_server()))
  local found = server and vim.fn.exepath(vim.fs.joinpath(vim.fs.dirname(server), "plan")) or ""
  return found ~= "" and found or nil
end

return M
