if vim.g.loaded_plan_lsp or vim.fn.has("nvim-0.11") == 0 then
  return
end
vim.g.loaded_plan_lsp = true

vim.lsp.enable("plan_lsp")

local function command(name, action, options)
  vim.api.nvim_create_user_command(name, function(call)
    require("plan_lsp.commands")[action](call)
  end, options)
end

command("PlanExpand", "expand", { desc = "Fill in what this task lacks" })
command("PlanSplit", "split", { desc = "Split this task, by a number of parts or an instruction", nargs = "?" })
command("PlanRevise", "revise", { desc = "Change the plan as described", nargs = "?" })
command("PlanRun", "run", { desc = "Run the plan in a terminal" })
command("PlanRunTask", "run_task", { desc = "Run this task in a terminal" })

vim.api.nvim_create_user_command("PlanView", function()
  require("plan_lsp.view").open()
end, { desc = "Show the plan as a graph in the browser" })
