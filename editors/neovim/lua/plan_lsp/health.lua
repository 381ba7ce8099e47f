--- :checkhealth plan_lsp
local M = {}

local function check_program(name, path)
  local result = vim.system({ path, "--version" }, { text = true, cwd = vim.uv.os_homedir() }):wait(30000)
  if result.code == 0 then
    vim.health.ok(("%s (%s)"):format(vim.trim(result.stdout), path))
  else
    vim.health.error(("`%s --version` failed: %s"):format(name, vim.trim(result.stderr or "")))
  end
end

function M.check()
  vim.health.start("plan-lsp")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or later is needed.")
  end

  local programs = require("plan_lsp.programs")
  if programs.server_is_missing() then
    return vim.health.error("plan-lsp was not found.", {
      "In a clone of plan-lsp, run: pipx install '.[all]'",
      "Or name it: vim.lsp.config('plan_lsp', { cmd = { '/path/to/plan-lsp' } })",
    })
  end
  if programs.server() then
    check_program("plan-lsp", programs.server())
  end
  if programs.cli() then
    check_program("plan", programs.cli())
  else
    vim.health.warn("The `plan` command is not beside plan-lsp, so :PlanRun will not work.")
  end

  local model = require("plan_lsp.client").options().model
  vim.health.info(model and "Model: " .. model or "No model is set in Neovim. `plan doctor` shows any set elsewhere.")
end

return M
