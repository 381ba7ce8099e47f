local commands = require("plan_lsp.commands")

---@type vim.lsp.Config
return {
  cmd = { require("plan_lsp.programs").default_server() },
  -- Not the project: Python and version managers read the current folder to decide what to run.
  cmd_cwd = vim.uv.os_homedir(),
  filetypes = { "plan", "markdown" },
  root_dir = function(buffer, attach)
    local function attach_if_plan()
      if require("plan_lsp.documents").is_plan(buffer) then
        -- Neovim will write a final line end. Unless the server sees it, formatting adds a second one.
        vim.bo[buffer].endofline = vim.bo[buffer].endofline or vim.bo[buffer].fixendofline
        attach(vim.fs.root(buffer, { "plan.toml", ".git" }))
      end
    end
    if vim.api.nvim_buf_get_name(buffer) ~= "" then
      return attach_if_plan()
    end
    -- Neovim gives every nameless buffer the same URI, and sends diagnostics and edits for it to the wrong one.
    local named = { "BufFilePost", "BufWritePost" }
    vim.api.nvim_create_autocmd(named, { buffer = buffer, once = true, callback = attach_if_plan })
  end,
  commands = commands.for_server,
  capabilities = { experimental = { commands = vim.tbl_keys(commands.for_server) } },
}
